import { type Building, buildingOf, type Stock } from '../catalogs/building.js';
import type { History } from '../src/demo/home/history.js';

export const DEVICES_PER_ROOM = 8;
export const METERS_PER_PANEL = 200;
export const PANELS = 5;
export const GROUP = 'Treppenlicht';
const GROUP_SIZE = 100;
const HOUR_MS = 3_600_000;

/** A main meter with both directions, an inverter, and seven meters below them, with what each counts an hour. */
export const ENERGY_METERS = new Map([
  ['smartmeter.0.1-0:1_8_0__255.value', 2],
  ['smartmeter.0.1-0:2_8_0__255.value', 0.2],
  ['opendtu.0.total.yieldtotal', 0.5],
  ...Array.from({ length: 7 }, (_, index) => [`sonoff.0.Kreis${index}.ENERGY_Total`, 0.05 + index / 40] as const),
]);

export interface GeneratedHome extends Building {
  groupSize: number;
}

export const meterId = (index: number): string =>
  `modbus.0.panel${Math.floor(index / METERS_PER_PANEL)}.m${index % METERS_PER_PANEL}`;

export function numberState(_id: string, common: object = {}): ioBroker.StateObject {
  return {
    _id,
    type: 'state',
    common: { name: 'Register', type: 'number', role: 'value', read: true, write: true, ...common },
    native: {},
  };
}

export function yearOfHours(): History {
  const end = Math.floor(Date.now() / HOUR_MS) * HOUR_MS;
  const hours = 367 * 24;
  const seriesOf = (perHour: number): History[string] =>
    Array.from({ length: hours + 1 }, (_, hour) => ({
      ts: end - (hours - hour) * HOUR_MS,
      val: Number((1000 + perHour * (hour + Math.sin(hour) / 2)).toFixed(3)),
    }));
  return Object.fromEntries([...ENERGY_METERS].map(([id, perHour]) => [id, seriesOf(perHour)]));
}

/** A building from the catalogs, ten logged meters, and a thousand registers that hold their own index. */
export function generateHome(stock: Stock, size: number): GeneratedHome {
  const home = buildingOf(stock, size - PANELS * METERS_PER_PANEL);
  for (let index = 0; index < PANELS * METERS_PER_PANEL; index++) {
    home.objects.push(numberState(meterId(index)));
    home.states[meterId(index)] = { val: index };
  }
  const custom = { 'history.0': { enabled: true, retention: 0 } };
  for (const id of ENERGY_METERS.keys())
    home.objects.push(numberState(id, { name: id, unit: 'kWh', write: false, custom }));
  const members = home.devices
    .filter(({ name }) => name.includes('lampe'))
    .slice(0, GROUP_SIZE)
    .map(({ id }) => id);
  home.objects.push({ _id: 'enum.functions.stairs', type: 'enum', common: { name: GROUP, members }, native: {} });
  return { ...home, groupSize: members.length };
}
