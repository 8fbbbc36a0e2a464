import type { Rgb } from 'culori';
import { Failure } from '../../common/failure.js';
import { BUTTON, NUMBER, TEXT, WORD } from '../slots/codecs.js';
import { choicesOf } from '../slots/labels.js';
import type { Readings } from '../slots/readings.js';
import { PERCENT } from '../slots/scale.js';
import { type Codec, type Point, pointOf, type Slot, type Write } from '../slots/slot.js';
import { type Capability, type Setting, takes } from './capability.js';
import { parseColor, storedColor } from './color-names.js';
import { culori } from './culori.js';
import { isPowered, switchingOn } from './power.js';

const PALEST_HUE = 0.3;
const NEUTRAL_KELVIN = 4000;
const PARTS = ['red', 'green', 'blue'] as const;
const MODELS = [['rgb'], ['rgbw'], ['hue', 'saturation'], ['cie'], [...PARTS, 'white'], ['colorName']];

/** How far apart two colours are, whatever their brightness: 0 for the same, 1 or more for another. */
function distance(a: Rgb, b: Rgb): number {
  const [topA, topB] = [Math.max(a.r, a.g, a.b) || 1, Math.max(b.r, b.g, b.b) || 1];
  return Math.hypot(a.r / topA - b.r / topB, a.g / topA - b.g / topB, a.b / topA - b.b / topB);
}

const CODE: Codec = {
  ...TEXT,
  // A lamp reports the nearest colour that it can show.
  agrees(_, asked, reported) {
    const [a, b] = [storedColor(String(asked)), storedColor(String(reported))];
    return a !== undefined && b !== undefined && distance(a, b) < 0.3;
  },
};

const part = (name: string, codec: Codec): Slot => ({
  codec,
  commandRole: new RegExp(`^level\\.color\\.${name}$`),
  makes: 'light',
});

const topOf = ({ entry, range }: Point, otherwise: number): number => range?.[1] ?? entry.max ?? otherwise;

function modelOf(has: (slot: string) => boolean): string[] {
  return MODELS.find(([first]) => (first === 'red' ? PARTS.every(has) : has(first!)))?.filter(has) ?? [];
}

function hueWrites(color: Rgb, now: Readings): Write[] {
  const { h = 0, s } = culori().hsv(color);
  const wheel = now.device.slots.hue!.command!;
  const hue = now.write('hue', Math.round((h / 360) * topOf(wheel, 360)));
  if (now.takes('saturation')) return [hue, now.write('saturation', s * 100)];
  if (s >= PALEST_HUE) return [hue];
  if (wheel.white !== undefined) return [now.write('hue', wheel.white)];
  if (now.takes('colorTemperature')) return [now.write('colorTemperature', NEUTRAL_KELVIN)];
  throw new Failure('unsupported', 'It has a hue but no saturation, so it shows no white.', 'Choose a full colour.');
}

function nearestName(color: Rgb, point: Point): string {
  const named = choicesOf(point).flatMap(([, label]) => {
    const shown = storedColor(label);
    return shown && shown.r + shown.g + shown.b > 0 ? [{ label, away: distance(color, shown) }] : [];
  });
  return named.sort((a, b) => a.away - b.away)[0]?.label ?? culori().formatHex(color);
}

/** In the one colour model that the lamp is driven by. */
function colorWrites(color: Rgb, now: Readings): Write[] {
  const { slots } = now.device;
  const model = colorModelOf(now);
  if (model[0] === 'rgb') return [now.write('rgb', culori().formatHex(color))];
  if (model[0] === 'rgbw') return [now.write('rgbw', `${culori().formatHex(color)}00`)];
  if (model[0] === 'hue') return hueWrites(color, now);
  if (model[0] === 'colorName') return [now.write('colorName', nearestName(color, slots.colorName!.command!))];
  if (model[0] === 'cie') {
    const { x, y, z } = culori().xyz65(color);
    return [now.write('cie', JSON.stringify([x, y].map((share) => Number((share / (x + y + z)).toFixed(4)))))];
  }
  const shares = [color.r, color.g, color.b, 0].map((share) => Math.min(1, Math.max(0, share)));
  return model.map((slot, index) => now.write(slot, Math.round(shares[index]! * topOf(slots[slot]!.command!, 255))));
}

function presentColor(now: Readings): string | undefined {
  const { slots } = now.device;
  const [code, hue] = [now.value('rgb') ?? now.value('rgbw') ?? now.value('colorName'), now.number('hue')];
  if (typeof code === 'string') return culori().formatHex(storedColor(code));
  if (hue !== undefined) {
    const wheel = pointOf(slots.hue!);
    const s = hue === wheel.white ? 0 : (now.number('saturation') ?? 100) / 100;
    return culori().formatHex({ mode: 'hsv', h: (hue / topOf(wheel, 360)) * 360, s, v: 1 });
  }
  if (PARTS.some((slot) => now.number(slot) === undefined)) return undefined;
  const [r, g, b] = PARTS.map((slot) => now.number(slot)! / topOf(pointOf(slots[slot]!), 255));
  return culori().formatHex({ mode: 'rgb', r: r!, g: g!, b: b! });
}

/** The slots of the one colour model that a lamp is driven by. */
export const colorModelOf = (now: Readings): string[] => modelOf((slot) => now.takes(slot));

/** A lamp shows either a colour or a white. Unless it says which, that is the one that changed last. */
export function shownColorSlots(now: Readings): string[] {
  const model = colorModelOf(now);
  if (!now.takes('colorTemperature')) return model;
  const changedAt = (slot: string): number => now.stateOf(slot)?.lc ?? 0;
  const isWhite = now.flag('showsWhite') ?? Math.max(0, ...model.map(changedAt)) <= changedAt('colorTemperature');
  return isWhite ? ['colorTemperature'] : model;
}

export const COLOR_SLOTS: string[] = [...MODELS.flat(), 'colorTemperature'];

const setting: Setting<Rgb> = {
  help: 'Name or #rrggbb',
  types: ['string'],
  parse: (typed) => parseColor(String(typed)),
  isOffered: (slots) => modelOf((slot) => takes(slot)(slots)).length > 0,
  plan: (color, now, requested, planned) => [
    ...(requested.brightness ? [] : switchingOn(now, planned)),
    ...(now.takes('colorMode') ? [now.write('colorMode')] : []),
    ...colorWrites(color, now),
  ],
};

export const color: Capability = {
  slots: {
    rgb: part('rgb', CODE),
    rgbw: part('rgbw', CODE),
    hue: part('hue', NUMBER),
    saturation: part('saturation', PERCENT),
    cie: part('cie', TEXT),
    red: part('red', NUMBER),
    green: part('green', NUMBER),
    blue: part('blue', NUMBER),
    white: { codec: NUMBER, commandRole: /^level\.color\.white$/ },
    colorName: { codec: WORD },
    colorMode: { codec: BUTTON, isQualifier: true },
  },
  settings: { color: setting },
  read: (now) => ({ color: presentColor(now) }),
  keeps: (now) => (isPowered(now) === false ? [] : shownColorSlots(now)),
};
