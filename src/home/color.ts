import { type Color, converter, formatHex, parse as parseCss, type Rgb } from 'culori';
import { Failure } from '../common/failure.js';
import { numberOf } from '../common/json.js';
import { fold, quote } from '../common/text.js';
import type { Slot, Slots } from './model/device.js';
import { fromPercent, toPercent } from './scale.js';

const toRgb = converter('rgb');
const toHsv = converter('hsv');

/** culori throws on some malformed functions, such as `rgb(0s`. */
function parse(text: string): Color | undefined {
  try {
    return parseCss(text);
  } catch {
    return undefined;
  }
}
const toXyz = converter('xyz65');

// CSS "green" is a dim colour; for a lamp people mean the pure one.
const NAMES = new Map(
  Object.entries({
    rot: 'red',
    grün: 'lime',
    green: 'lime',
    blau: 'blue',
    gelb: 'yellow',
    weiß: 'white',
    lila: 'blueviolet',
    violett: 'violet',
    rosa: 'pink',
    türkis: 'turquoise',
    hellblau: 'lightskyblue',
    dunkelblau: 'navy',
    hellgrün: 'lightgreen',
    dunkelgrün: 'darkgreen',
    dunkelrot: 'darkred',
    braun: 'saddlebrown',
    purpur: 'purple',
    grau: 'gray',
    schwarz: 'black',
  }).map(([name, css]) => [fold(name), css]),
);

const WHITES: [RegExp, number][] = [
  [/^warm(?:es)?(?: ?(?:weiss|white))?$/, 2700],
  [/^neutral(?:es)?(?: ?(?:weiss|white))?$/, 4000],
  [/^(?:kalt|kuhl|cold|cool)(?:es)?(?: ?(?:weiss|white))?$|^(?:tageslicht(?:weiss)?|daylight)$/, 6000],
];

export function kelvinForWord(text: string): number | undefined {
  return WHITES.find(([words]) => words.test(fold(text)))?.[1];
}

export function parseColor(text: string): Rgb {
  const typed = text.trim().toLowerCase();
  const color = toRgb(parse(NAMES.get(fold(typed)) ?? typed) ?? parse(typed.replaceAll(' ', '')));
  if (color && Math.max(color.r, color.g, color.b) > 0) return color;
  const problem = color ? 'is no colour that a lamp can show' : 'is not a colour';
  throw new Failure(
    'invalid_value',
    `${quote(text)} ${problem}.`,
    'Send a name such as "red" or a code such as "#ff8800".',
  );
}

export function hasColor(slots: Slots): boolean {
  return Boolean(slots.rgb ?? slots.rgbw ?? slots.hue ?? slots.cie ?? (slots.red && slots.green && slots.blue));
}

/** The values that make a lamp show a colour, in the one colour model that it is driven by. */
export function colorValues(slots: Slots, color: Rgb): [Slot, ioBroker.StateValue][] {
  if (slots.rgb) return [['rgb', formatHex(color)]];
  if (slots.rgbw) return [['rgbw', `${formatHex(color)}00`]];
  if (slots.hue) {
    const { h = 0, s } = toHsv(color);
    const hue: [Slot, number] = ['hue', Math.round((h / 360) * (slots.hue.max ?? 360))];
    return slots.saturation ? [hue, ['saturation', fromPercent(slots.saturation, s * 100)]] : [hue];
  }
  if (slots.cie) {
    const { x, y, z } = toXyz(color);
    return [['cie', JSON.stringify([x, y].map((part) => Number((part / (x + y + z)).toFixed(4))))]];
  }
  const parts: [Slot, number][] = [
    ['red', color.r],
    ['green', color.g],
    ['blue', color.b],
    ['white', 0],
  ];
  return parts.flatMap(([slot, part]) =>
    slots[slot] ? [[slot, Math.round(Math.min(1, Math.max(0, part)) * (slots[slot].max ?? 255))]] : [],
  );
}

export function presentColor(slots: Slots, valueOf: (slot: Slot) => unknown): string | undefined {
  const [code, hue, saturation] = [valueOf('rgb') ?? valueOf('rgbw'), valueOf('hue'), valueOf('saturation')];
  if (typeof code === 'string') return formatHex(parse(code.slice(0, code.startsWith('#') ? 7 : 6)));
  if (slots.hue && typeof hue === 'number') {
    const s = slots.saturation && typeof saturation === 'number' ? toPercent(slots.saturation, saturation) / 100 : 1;
    return formatHex({ mode: 'hsv', h: (hue / (slots.hue.max ?? 360)) * 360, s, v: 1 });
  }
  const [r, g, b] = (['red', 'green', 'blue'] as const).map(
    (slot) => (numberOf(valueOf(slot)) ?? Number.NaN) / (slots[slot]?.max ?? 255),
  );
  return Number.isNaN(r! + g! + b!) ? undefined : formatHex({ mode: 'rgb', r: r!, g: g!, b: b! });
}
