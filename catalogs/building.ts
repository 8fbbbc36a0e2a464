import { MODELS as HMIP } from './layouts/hmip.js';
import { MODELS as HUE } from './layouts/hue.js';
import type { Model, StoredObject } from './model.js';
import { installPackages } from './packages.js';
import { homematicModels, isHomematic } from './sources/homematic.js';
import { readExport } from './sources/object-export.js';
import { shellyModels } from './sources/shelly.js';
import { zigbee2mqttModels } from './sources/zigbee2mqtt.js';

const ROOMS = ['Wohnzimmer', 'Küche', 'Bad', 'Schlafzimmer', 'Büro', 'Flur'];

/** What each room holds: the name, the catalogs' kind, and the function that it is assigned to. */
const FURNISHING = [
  ['Deckenlampe', 'light', 'Licht'],
  ['Stehlampe', 'hue', 'Licht'],
  ['Rollladen', 'cover', 'Beschattung'],
  ['Thermostat', 'thermostat', 'Heizung'],
  ['Fenster', 'contact', 'Sicherheit'],
  ['Steckdose', 'switch', 'Steckdosen'],
  ['Bewegungsmelder', 'motion', 'Sicherheit'],
  ['Klima', 'climate', 'Klima'],
] as const;

export interface Building {
  objects: ioBroker.AnyObject[];
  states: Record<string, Partial<ioBroker.State>>;
  rooms: string[];
  devices: { id: string; name: string; room: string; stateIds: string[] }[];
}

/** For each kind, the models of each catalog that has any. */
export type Stock = Map<string, Model[][]>;

/** The models with one output or sensor. Homematic's come from an export, as no package holds them. */
export async function loadStock(exportFiles: string[] = []): Promise<Stock> {
  const packages = await installPackages();
  const catalogs = [
    await zigbee2mqttModels(packages),
    await shellyModels(packages),
    HMIP,
    homematicModels(exportFiles.flatMap(readExport).filter(isHomematic)),
  ];
  const ofKind = (models: Model[], kind: string) =>
    models.filter(({ things }) => things.length === 1 && things[0]!.kind === kind);
  return new Map(
    FURNISHING.map(([, kind]) => [
      kind,
      (kind === 'hue' ? [ofKind(HUE, 'light')] : catalogs.map((models) => ofKind(models, kind))).filter(
        (models) => models.length > 0,
      ),
    ]),
  );
}

/** A copy with a serial number of its own. Hue has the lamp's name in that place. */
function copyOf(model: Model, name: string, index: number): Model {
  const root = model.objects.find(({ _id }) => _id.split('.').length > 2)!._id;
  const old = root.slice(root.lastIndexOf('.') + 1);
  const serial = (Math.imul(index + 1, 0x9e_37_79) & 0xff_ff_ff).toString(16).padStart(6, '0');
  const own = root.startsWith('hue.') ? name.replaceAll(' ', '_') : old.replace(/\w{6}(?=(?:#\d)?$)/, serial);
  const objects = model.objects.filter(({ _id }) => `${_id}.`.startsWith(`${root}.`));
  const copy = JSON.parse(
    JSON.stringify({
      objects,
      states: model.states,
      things: model.things.map(({ stateIds }) => ({ stateIds })),
    }).replaceAll(old, own),
  ) as Model;
  copy.objects[0]!.common.name = name;
  return copy;
}

function anyValueOf({ common: { type, min, role } }: StoredObject, index: number): ioBroker.StateValue {
  if (type === 'boolean') return /reach|connect/.test(String(role)) ? !/unreach/.test(String(role)) : index % 7 === 0;
  return type === 'number' ? (typeof min === 'number' ? min : 20 + (index % 50) / 10) : '';
}

/** Flats of six rooms, numbered as in "Rollladen Bad 7". The catalogs take turns, and each goes through its models. */
export function buildingOf(stock: Stock, size: number): Building {
  const building: Building = { objects: [], states: {}, rooms: [], devices: [] };
  const functions = new Map<string, string[]>(FURNISHING.map(([, , purpose]) => [purpose, []]));
  const group = (_id: string, name: string, members: string[]) =>
    building.objects.push({ _id, type: 'enum', common: { name, members }, native: {} } as ioBroker.AnyObject);
  for (let count = 0; building.objects.length < size; count++) {
    const room = `${ROOMS[count % ROOMS.length]} ${Math.floor(count / ROOMS.length) + 1}`;
    const members = FURNISHING.map(([label, kind, purpose], place) => {
      const catalogs = stock.get(kind)!;
      const models = catalogs[(count + place) % catalogs.length]!;
      const name = `${label} ${room}`;
      const model = models[(count * 37) % models.length]!;
      const { objects, states, things } = copyOf(model, name, building.devices.length);
      for (const object of objects) {
        const index = building.objects.push({ native: {}, ...object } as unknown as ioBroker.AnyObject);
        if (object.type === 'state')
          building.states[object._id] = { val: states?.[object._id] ?? anyValueOf(object, index) };
      }
      const id = objects[0]!._id;
      building.devices.push({ id, name, room, stateIds: things[0]!.stateIds });
      functions.get(purpose)!.push(id);
      return id;
    });
    group(`enum.rooms.r${count}`, room, members);
    building.rooms.push(room);
  }
  for (const [name, members] of functions) group(`enum.functions.${name.toLowerCase()}`, name, members);
  return building;
}
