import type { Slot } from './device.js';

type SlotNames = Record<string, Slot>;

/** The detector's names for states that mean the same on every type. */
const EVERYWHERE: SlotNames = {
  ON: 'power',
  ON_SET: 'power',
  POWER: 'power',
  ON_ACTUAL: 'powerActual',
  DIMMER: 'brightness',
  BRIGHTNESS: 'brightness',
  RGB: 'rgb',
  RGBW: 'rgbw',
  RED: 'red',
  GREEN: 'green',
  BLUE: 'blue',
  WHITE: 'white',
  HUE: 'hue',
  SATURATION: 'saturation',
  CIE: 'cie',
  OPEN: 'open',
  CLOSE: 'close',
  STOP: 'stop',
  MODE: 'mode',
  BOOST: 'boost',
  VOLUME: 'volume',
  HUMIDITY: 'humidity',
  PRESSURE: 'pressure',
  CO2: 'co2',
  ELECTRIC_POWER: 'watts',
  CONSUMPTION: 'energy',
};

const LAMP: SlotNames = { TEMPERATURE: 'colorTemperature' };
const CLIMATE_CONTROL: SlotNames = { SET: 'setpoint', SET_HEATING: 'setpoint', ACTUAL: 'temperature' };
const ALARM: SlotNames = { ACTUAL: 'alarm' };
const CONTACT: SlotNames = { ACTUAL: 'contact' };
const FAN: SlotNames = { SPEED: 'mode' };

const BY_TYPE: Record<string, SlotNames> = {
  ...Object.fromEntries(['rgb', 'rgbSingle', 'rgbwSingle', 'hue', 'cie', 'ct'].map((type) => [type, LAMP])),
  dimmer: { SET: 'brightness', ACTUAL: 'brightnessActual' },
  light: { SET: 'power' },
  socket: { SET: 'power', ACTUAL: 'powerActual' },
  blind: { SET: 'position', ACTUAL: 'positionActual' },
  gate: { SET: 'gate', ACTUAL: 'positionActual' },
  lock: { SET: 'lock', DOOR_STATE: 'contact' },
  thermostat: CLIMATE_CONTROL,
  airCondition: CLIMATE_CONTROL,
  fan: FAN,
  airPurifier: FAN,
  media: { STATE: 'playing', PAUSE: 'stop' },
  volume: { SET: 'volume' },
  volumeGroup: { SET: 'volume' },
  percentage: { SET: 'level' },
  slider: { SET: 'level' },
  fireAlarm: ALARM,
  coAlarm: ALARM,
  floodAlarm: ALARM,
  window: CONTACT,
  windowTilt: CONTACT,
  door: CONTACT,
  contact: CONTACT,
  motion: { ACTUAL: 'motion', SECOND: 'illuminance' },
  temperature: { ACTUAL: 'temperature', SECOND: 'humidity' },
  weatherCurrent: { ACTUAL: 'temperature' },
  airQuality: { TEMPERATURE: 'temperature' },
  humidity: { ACTUAL: 'humidity' },
  illuminance: { ACTUAL: 'illuminance' },
  fillLevel: { ACTUAL: 'fill' },
};

export function slotFor(detected: string, name: string): Slot | undefined {
  return BY_TYPE[detected]?.[name] ?? EVERYWHERE[name];
}
