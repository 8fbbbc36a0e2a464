import { textOf } from '../common/json.js';
import { fold, quote } from '../common/text.js';
import type { RequestedValues, Setting } from '../devices/capabilities/capability.js';
import { kelvinForWord } from '../devices/capabilities/color-names.js';
import { ACTIONS, SETTINGS } from '../devices/capabilities/index.js';
import { type Amount, flagOf, invalid, isStep } from '../devices/capabilities/typed-values.js';
import { wordList } from '../devices/slots/flag.js';
import type { Value } from '../devices/slots/slot.js';

export type TypedValues = Partial<Record<string, Value>>;

function actionNamed(typed: Value): string {
  const word = fold(String(typed));
  const found = [...ACTIONS].find(([name, { words }]) => name === word || wordList(words).includes(word));
  if (found) return found[0];
  throw invalid(
    `There is no action ${quote(typed)}.`,
    `Use one of the device's actions: ${[...ACTIONS.keys()].join(', ')}.`,
  );
}

/** The fields of `set`: those of the capabilities, and two that choose among them. */
export const FIELDS: ReadonlyMap<string, Pick<Setting, 'help' | 'types' | 'parse'>> = new Map<
  string,
  Pick<Setting, 'help' | 'types' | 'parse'>
>([
  ...SETTINGS,
  [
    'toggle',
    {
      help: 'The opposite of now',
      types: ['boolean'],
      parse: (typed, name): true | undefined => flagOf(typed, name) || undefined,
    },
  ],
  ['action', { help: "One of the device's actions", types: ['string'], parse: actionNamed }],
]);

export function hasStep(requested: RequestedValues): boolean {
  return Object.values(requested).some(isStep) || /^\s*[+-]/.test(textOf(requested.fan_speed));
}

function checkConsistent(requested: RequestedValues): void {
  const { power, color, color_temperature: kelvin, stop, position, toggle, fade, locked, action } = requested;
  const brightness = requested.brightness as Amount | undefined;
  const isLit = brightness && (brightness.isRelative || brightness.number > 0);
  const conflicts: [unknown, string][] = [
    [power === false && (isLit ?? color ?? kelvin), 'power false with a brightness or colour'],
    [power === false && requested.fan_speed, 'power false with fan_speed'],
    [power === true && brightness && !isLit, 'power true with brightness 0'],
    [brightness && !isLit && (color ?? kelvin), 'brightness 0 with a colour'],
    [color && kelvin, 'color with color_temperature'],
    [stop && (position ?? requested.tilt), 'stop with position'],
    [locked && action === 'unlatch', 'locked with unlatch'],
    [toggle && Object.keys(requested).length > (fade ? 2 : 1), 'toggle with another value'],
  ];
  const conflict = conflicts.find(([holds]) => holds)?.[1];
  if (conflict) throw invalid(`The request contradicts itself: ${conflict}.`, 'Leave one of them out.');
}

export function readRequestedValues(typed: TypedValues): RequestedValues {
  // "Warm white" is typed as a colour, and is a colour temperature.
  const isWhite = typed.color !== undefined && kelvinForWord(String(typed.color)) !== undefined;
  const fields: TypedValues = isWhite
    ? { ...typed, color: undefined, color_temperature: typed.color_temperature ?? typed.color }
    : typed;
  const parsed = [...FIELDS].map(
    ([name, field]) => [name, fields[name] === undefined ? undefined : field.parse(fields[name], name)] as const,
  );
  const requested = Object.fromEntries(parsed.filter(([, wanted]) => wanted !== undefined));
  if (Object.keys(requested).every((name) => name === 'fade'))
    throw invalid(
      'set asks for nothing.',
      `Give one of ${[...FIELDS.keys()].filter((name) => name !== 'fade').join(', ')}.`,
    );
  checkConsistent(requested);
  return requested;
}
