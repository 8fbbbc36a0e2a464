import { Device } from './device.js';
import { power, reading } from './points.js';

const DAY_MS = 86_400_000;
const PEAK_WATTS = 4200;

export const IMPORT_ID = 'smartmeter.0.1-0:1_8_0__255.value';
export const FEED_IN_ID = 'smartmeter.0.1-0:2_8_0__255.value';
export const GRID_POWER_ID = 'smartmeter.0.1-0:16_7_0__255.value';
export const YIELD_ID = 'opendtu.0.total.yieldtotal';
export const SOLAR_POWER_ID = 'opendtu.0.total.power';
export const TARIFF_HOME = 'tibberlink.0.Homes.7c1f3a52';
export const PRICE_ID = `${TARIFF_HOME}.CurrentPrice.total`;

/** A moment, with its local hour as a fraction and its local day as a running number. */
export interface Moment {
  ts: number;
  hour: number;
  day: number;
}

export function momentAt(ts: number, offsetMinutes: number): Moment {
  const local = ts + offsetMinutes * 60_000;
  return { ts, hour: (local % DAY_MS) / 3_600_000, day: Math.floor(local / DAY_MS) };
}

/** 1 at midsummer and -1 at midwinter. */
export function season({ day }: Moment): number {
  return Math.cos(((day - 171) / 365.25) * 2 * Math.PI);
}

/** From 0 to 1, and the same whenever it is asked for that day. */
export function cloudiness({ day }: Moment): number {
  return (Math.imul(day, 0x9e_37_79_b1) >>> 0) / 2 ** 32;
}

export function isMealTime({ hour }: Moment): boolean {
  return (hour >= 6.5 && hour < 7.5) || (hour >= 18 && hour < 21);
}

/** Without the appliances that have a plug of their own. */
export function baseWatts(moment: Moment): number {
  const isNight = moment.hour < 6 || moment.hour >= 23;
  return Math.round((isNight ? 140 : 260 - 50 * season(moment)) + (isMealTime(moment) ? 900 : 0));
}

export function solarWatts(moment: Moment): number {
  const height = 1 - ((moment.hour - 12.8) / (6.1 + 2.1 * season(moment))) ** 2;
  return height > 0
    ? Math.round(PEAK_WATTS * height ** 2 * (0.62 + 0.38 * season(moment)) * (1 - 0.8 * cloudiness(moment)))
    : 0;
}

/** In euros for one kWh, for each whole hour: dear in the morning and evening, cheap at night and under the sun. */
export function priceAt(moment: Moment): number {
  const hour = Math.floor(moment.hour);
  const peaks = Math.exp(-((hour - 8) ** 2) / 4) + 1.4 * Math.exp(-((hour - 19) ** 2) / 5);
  const sun = solarWatts({ ...moment, hour }) / PEAK_WATTS;
  return Number(
    (0.26 + 0.07 * peaks - 0.09 * sun + 0.004 * Math.abs(hour - 3) ** 0.5 + 0.03 * cloudiness(moment)).toFixed(4),
  );
}

function register(id: string, name: ioBroker.Translated, point: ReturnType<typeof reading>): Device {
  return new Device(id.replace('.value', ''), 'channel', { name }).add({ value: { ...point, name } });
}

export function electricityMeter(): Device[] {
  const counter = (kWh: number): ReturnType<typeof reading> => reading('value.power.consumption', kWh, { unit: 'kWh' });
  return [
    register(IMPORT_ID, { de: 'Stromzähler', en: 'Electricity meter' }, counter(18_432.5)),
    register(FEED_IN_ID, { de: 'Einspeisung', en: 'Feed-in' }, counter(9120.4)),
    register(GRID_POWER_ID, { de: 'Netzleistung', en: 'Grid power' }, power(420)),
  ];
}

export function solarPlant(): Device {
  return new Device('opendtu.0.total', 'channel', { name: { de: 'Solaranlage', en: 'Solar plant' } }).add({
    power: power(0),
    yieldtotal: reading('value.power.production', 13_560.8, { unit: 'kWh' }),
  });
}
