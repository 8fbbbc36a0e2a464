import type { Links, Slot } from '../slots/slot.js';
import { brightness } from './brightness.js';
import type { Action, Capability, Setting } from './capability.js';
import { cleaning } from './cleaning.js';
import { colorTemperature } from './color-temperature.js';
import { color } from './color.js';
import { detection } from './detection.js';
import { fade } from './fade.js';
import { fanSpeed } from './fan-speed.js';
import { heating } from './heating.js';
import { level } from './level.js';
import { lock } from './lock.js';
import { measurements } from './measurements.js';
import { mode } from './mode.js';
import { playback } from './playback.js';
import { position } from './position.js';
import { power } from './power.js';
import { tilt } from './tilt.js';
import { upkeep } from './upkeep.js';

/** In the order of their writes. The mode goes before the set-point, which switching it resets on many thermostats. */
export const CAPABILITIES: Capability[] = [
  power,
  brightness,
  color,
  colorTemperature,
  position,
  tilt,
  mode,
  heating,
  fanSpeed,
  level,
  playback,
  lock,
  cleaning,
  fade,
  detection,
  measurements,
  upkeep,
];

const merged = <T>(part: (capability: Capability) => Record<string, T> | undefined): ReadonlyMap<string, T> =>
  new Map(CAPABILITIES.flatMap((capability) => Object.entries(part(capability) ?? {})));

export const SLOTS = merged<Slot>(({ slots }) => slots);
export const SETTINGS = merged<Setting>(({ settings }) => settings);
export const ACTIONS = merged<Action>(({ actions }) => actions);
export const UNITS = merged(({ units }) => units);
export const WORDS = merged(({ words }) => words);

export function capabilitiesOf(slots: Links): string[] {
  return [...SETTINGS].filter(([, setting]) => setting.isOffered(slots)).map(([name]) => name);
}

export function isSettable({ slots }: { slots: Links }): boolean {
  return capabilitiesOf(slots).length > 0;
}

export function actionsOf(slots: Links): string[] {
  return [...ACTIONS].filter(([, { ways }]) => ways.some(([slot]) => slots[slot]?.command)).map(([name]) => name);
}
