import type { Color, Rgb } from 'culori';
import { Failure } from '../../common/failure.js';
import { fold, quote } from '../../common/text.js';
import { culori } from './culori.js';

/** culori throws on some malformed functions, such as `rgb(0s`. */
function parse(text: string): Color | undefined {
  try {
    return culori().parse(text);
  } catch {
    return undefined;
  }
}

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
  const color = culori().rgb(parse(NAMES.get(fold(typed)) ?? typed) ?? parse(typed.replaceAll(' ', '')));
  if (color && Math.max(color.r, color.g, color.b) > 0) return color;
  const problem = color ? 'is no colour that a lamp can show' : 'is not a colour';
  throw new Failure(
    'invalid_value',
    `${quote(text)} ${problem}.`,
    'Send a name such as "red" or a code such as "#ff8800".',
  );
}

/** A colour as a state holds it: a code, perhaps with further channels for white, or a label. */
export function storedColor(text: string): Rgb | undefined {
  const code = /^#?([\da-f]{6})/i.exec(text)?.[1];
  return culori().rgb(parse(code ?? NAMES.get(fold(text)) ?? text.toLowerCase()));
}
