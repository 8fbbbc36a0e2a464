const ROOMS = {
  ground: { de: 'Erdgeschoss', en: 'Ground floor' },
  'ground.kitchen': { de: 'Küche', en: 'Kitchen' },
  'ground.living_room': { de: 'Wohnzimmer', en: 'Living room' },
  'ground.hall': { de: 'Flur', en: 'Hall' },
  upper: { de: 'Obergeschoss', en: 'Upper floor' },
  'upper.bedroom': { de: 'Schlafzimmer', en: 'Bedroom' },
  'upper.bathroom': { de: 'Bad', en: 'Bathroom' },
  'upper.nursery': { de: 'Kinderzimmer', en: "Children's room" },
  'upper.office': 'Büro',
  basement: { de: 'Keller', en: 'Basement' },
  garage: 'Garage',
  garden: { de: 'Garten', en: 'Garden' },
};

const FUNCTIONS = {
  light: { de: 'Licht', en: 'Light' },
  heating: { de: 'Heizung', en: 'Heating' },
  blinds: { de: 'Rollläden', en: 'Blinds' },
  security: { de: 'Sicherheit', en: 'Security' },
  climate: { de: 'Raumklima', en: 'Climate' },
  sockets: { de: 'Steckdosen', en: 'Sockets' },
  energy: { de: 'Energie', en: 'Energy' },
  media: { de: 'Medien', en: 'Media' },
};

export type Room = keyof typeof ROOMS;
export type HomeFunction = keyof typeof FUNCTIONS;

export function enumObjects(membersOf: (enumId: string) => string[]): ioBroker.EnumObject[] {
  return Object.entries({ rooms: ROOMS, functions: FUNCTIONS }).flatMap(([kind, names]) =>
    Object.entries<ioBroker.StringOrTranslated>(names).map(([key, name]) => {
      const _id = `enum.${kind}.${key}` as const;
      return { _id, type: 'enum', common: { name, members: membersOf(_id) }, native: {} };
    }),
  );
}
