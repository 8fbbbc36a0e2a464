import { fold } from '../../common/text.js';

// Everything here works on folded text.

const words = (text: string): string[] => text.split(',').map(fold);

/** What people call the same floor or room. */
export const ROOM_SYNONYMS = [
  'Erdgeschoss, EG, unten, Parterre, ground floor, downstairs',
  'Obergeschoss, OG, oben, 1. OG, 1. Stock, erster Stock, upper floor, first floor, upstairs',
  'Dachgeschoss, DG, Dachboden, Speicher, attic, loft',
  'Keller, Untergeschoss, UG, Kellergeschoss, basement, cellar',
  'Bad, Badezimmer, bathroom, bath',
  'Wohnzimmer, Stube, living room, livingroom, lounge',
  'Küche, kitchen',
  'Schlafzimmer, bedroom',
  'Flur, Diele, Gang, hall, hallway, corridor',
  'Büro, Arbeitszimmer, office, study',
  "Kinderzimmer, nursery, children's room, kids room",
  'Esszimmer, dining room',
  'Garten, garden, yard',
  'Terrasse, terrace, patio',
  'WC, Toilette, Klo, toilet',
].map(words);

export const OUTDOORS = words('draußen, außen, Außenbereich, outdoors, outdoor, outside');
export const INDOORS = words('drinnen, innen, Innenbereich, indoors, indoor, inside');
export const EVERYWHERE = words(
  'überall, Haus, ganzes Haus, ganzen Haus, alle Räume, everywhere, house, whole house, all rooms',
);

const OUTDOOR_ROOM =
  /(?<!winter)garten|terrasse|balkon|\bhof\b|aussen|einfahrt|carport|\bpool\b|veranda|\b(?:garden|terrace|patio|balcony|(?:back|front)? ?yard|outdoors?|outside|driveway|porch)\b/;

export function isOutdoors(roomText: string): boolean {
  return OUTDOOR_ROOM.test(roomText);
}

/** The other names of a room that has these, which are between bars. */
export function synonymsOf(roomText: string): string[] {
  return ROOM_SYNONYMS.filter((same) => same.some((name) => roomText.includes(`|${name}|`))).flat();
}
