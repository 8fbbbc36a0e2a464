import type { HomeView } from './home-view.js';
import type { Device } from './model/device.js';
import { isAppliance } from './model/vocabulary.js';
import type { DeviceStatus } from './status/device-status.js';

/** Less than this lies within the error of two household sensors. */
const CLEAR_GRAMS = 1;

export interface Air {
  celsius: number;
  humidity: number;
}

export interface Climate {
  room: string;
  temperature?: number;
  humidity?: number;
  target?: number;
  unit?: string;
  /** In `unit`. */
  dewPoint?: number;
  /** In g/m³. */
  absoluteHumidity?: number;
  airing?: 'dries' | 'no_effect' | 'dampens';
  /** Named where it is no room sensor for certain. */
  measuredBy?: string;
}

const tenths = (value: number): number => Math.round(value * 10) / 10;

/** In hPa, by the Magnus formula with the constants of Sonntag (1990). */
function vapourPressure({ celsius, humidity }: Air): number {
  return (humidity / 100) * 6.112 * Math.exp((17.62 * celsius) / (243.12 + celsius));
}

export function dewPointOf(air: Air): number {
  const ratio = Math.log(vapourPressure(air) / 6.112);
  return (243.12 * ratio) / (17.62 - ratio);
}

/** In g/m³, once the air has that temperature. */
export function waterIn(air: Air, celsius: number = air.celsius): number {
  return (216.7 * vapourPressure(air)) / (273.15 + celsius);
}

export function airOf(temperature: number | undefined, unit: string | undefined, humidity?: number): Air | undefined {
  if (temperature === undefined || !humidity || humidity < 0 || humidity > 100) return undefined;
  const celsius = /f/i.test(unit ?? '') ? (temperature - 32) / 1.8 : temperature;
  return celsius >= -45 && celsius <= 60 ? { celsius, humidity } : undefined;
}

/** Air from outside takes on the room's temperature, and only then is it drier or damper. */
export function withAiring(climate: Climate, outside: Air | undefined): Climate {
  const inside = airOf(climate.temperature, climate.unit, climate.humidity);
  if (!inside || !outside) return climate;
  const gain = waterIn(outside, inside.celsius) - waterIn(inside);
  return { ...climate, airing: Math.abs(gain) < CLEAR_GRAMS ? 'no_effect' : gain < 0 ? 'dries' : 'dampens' };
}

function reliable(status: DeviceStatus | undefined, slot: string): number | undefined {
  const value = status?.number(slot);
  return value !== undefined && !status?.stateOf(slot)?.q && !status?.is('offline') ? tenths(value) : undefined;
}

const isWhole = ({ id, main, slots }: Device): boolean => id !== main.id || slots.humidity !== undefined;
const rankOf = ({ type }: Device, hasHumidity: boolean): number => (hasHumidity ? 2 : 0) + (type === 'climate' ? 1 : 0);

/** A boiler's or a fridge's thermometer stands in a room too. One that also measures humidity is meant for the air. */
export function airSensorsAmong(devices: Device[]): Device[] {
  const rank = (device: Device): number => rankOf(device, 'humidity' in device.slots) + (isWhole(device) ? 4 : 0);
  return devices.filter(({ nameText }) => !isAppliance(nameText)).sort((a, b) => rank(b) - rank(a));
}

export function climateFrom(temperature?: number, unit?: string, humidity?: number): Omit<Climate, 'room'> {
  const air = airOf(temperature, unit, humidity);
  const dewPoint = air && (air.celsius === temperature ? dewPointOf(air) : dewPointOf(air) * 1.8 + 32);
  return {
    temperature,
    humidity,
    unit,
    dewPoint: dewPoint && tenths(dewPoint),
    absoluteHumidity: air && tenths(waterIn(air)),
  };
}

export function climateOf(view: HomeView, all: DeviceStatus[]): Omit<Climate, 'room'> | undefined {
  const inRoom = all.filter(
    ({ device: { slots, nameText } }) => (slots.temperature ?? slots.setpoint) && !isAppliance(nameText),
  );
  const rank = (status: DeviceStatus): number => rankOf(status.device, reliable(status, 'humidity') !== undefined);
  const wholeDevices = inRoom.filter(({ device }) => isWhole(device));
  const [best] = (wholeDevices.length > 0 ? wholeDevices : inRoom)
    .filter((status) => reliable(status, 'temperature') !== undefined)
    .sort((a, b) => rank(b) - rank(a));
  const thermostat = best?.device.slots.setpoint ? best : inRoom.find(({ device }) => device.slots.setpoint);
  if (!best && !thermostat) return undefined;
  const unit = best?.unitOf('temperature') ?? thermostat?.unitOf('setpoint');
  return {
    ...climateFrom(reliable(best, 'temperature'), unit, reliable(best, 'humidity')),
    target: reliable(thermostat, 'setpoint'),
    measuredBy: best && rank(best) < 2 ? view.nameOf(best.device) : undefined,
  };
}
