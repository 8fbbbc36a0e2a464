import { type Entry, isButton } from '../../catalog/entry.js';
import { Failure } from '../../common/failure.js';
import { lastSegment, parentId } from '../../common/ids.js';
import { quote } from '../../common/text.js';
import type { Key, Origin, Scalar } from '../../rule-engine/program.js';
import type { Press, RuleTrigger } from '../rule.js';

/** How one state tells one kind of press. */
interface Way extends Pick<Key, 'counts' | 'takesCommands'> {
  press: Press;
  /** Which of the device's buttons it is. */
  button: string;
  entry: Entry;
  /** Without any, true. */
  values?: Scalar[];
  counter?: Entry;
}

const WORDS: [Press, RegExp][] = [
  ['double', /\b(?:double|ss)\b/],
  ['long', /\b(?:long|hold|held|l)\b/],
  ['short', /\b(?:short|single|click|press|pressed|push|toggle|on|off|up|down|left|right|open|close|s)\b/],
];
const NO_PRESS = /\b(?:release|released|stop|start|cont|triple|quadruple|many|move|btn|repeat)\b/;
const GESTURE = /\b(?:double|long|hold|held|short|single|click|press|pressed|push|ss|s|l|action|button)\b/g;
// deCONZ and Hue report a button's number times 1000, plus what happened to it.
const EVENT_CODES: [Press, number][] = [
  ['short', 2],
  ['long', 1],
  ['double', 4],
];
const MOST_BUTTONS = 8;

const wordsIn = (text: string): string =>
  text
    .replace(/([a-z])([A-Z\d])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ');

function gestureIn(text: string): Pick<Way, 'press' | 'button'> | undefined {
  const words = wordsIn(text);
  const press = NO_PRESS.test(words) ? undefined : WORDS.find(([, pattern]) => pattern.test(words))?.[0];
  return press && { press, button: words.replace(GESTURE, '').trim() };
}

function waysOf(entry: Entry, siblings: Entry[], unit: string): Way[] {
  const key = lastSegment(entry.id);
  const channel = parentId(entry.id).slice(unit.length + 1);
  const way = (found: Pick<Way, 'press' | 'button'> & Partial<Way>): Way => ({
    entry,
    // Homematic repeats a long press for as long as the key is down.
    counts: found.press === 'long' && !found.counter ? 'burst' : 'each',
    ...found,
    button: [channel, found.button].filter(Boolean).join(' '),
  });
  if (/^PRESS_(?:SHORT|LONG)$/.test(key)) return [way({ ...gestureIn(key)!, takesCommands: true })];
  if (key === 'buttonevent')
    return Array.from({ length: MOST_BUTTONS }, (_, index) => index + 1).flatMap((number) =>
      EVENT_CODES.filter(([press]) => press !== 'double' || !entry.id.startsWith('hue.')).map(([press, code]) =>
        way({ press, button: String(number), values: [number * 1000 + code] }),
      ),
    );
  if (entry.valueType === 'string' && /^(?:action|event)$/i.test(key)) {
    const counter = siblings.find(({ id }) => id === `${entry.id}Count`);
    const known =
      key === 'Event'
        ? ['S', 'SS', 'L', 'single_push', 'double_push', 'long_push']
        : ['single', 'double', 'hold', 'long'];
    return Object.keys(entry.labels ?? Object.fromEntries(known.map((text) => [text, text]))).flatMap((text) => {
      const gesture = gestureIn(text);
      return gesture ? way({ ...gesture, values: [text], counter }) : [];
    });
  }
  if (entry.valueType !== 'boolean' || entry.writable) return [];
  const isNamedSo = wordsIn(key).search(GESTURE) >= 0;
  const byRole = `${entry.role === 'button.long' ? 'long' : 'short'} ${key}`;
  const gesture = (isNamedSo ? gestureIn(key) : undefined) ?? (isButton(entry) ? gestureIn(byRole) : undefined);
  return gesture ? [way(gesture)] : [];
}

/** The ways in which the states of a device, or one state, tell presses. */
export function waysAmong(states: Entry[], unit: string, siblings: Entry[] = states): Way[] {
  return states.flatMap((entry) => waysOf(entry, siblings, unit));
}

/** A state that is true while its key is down, or is set to true at each press. */
export function plainWays(entry: Entry): Way[] {
  if (entry.valueType !== 'boolean') return [];
  const way = { entry, button: '', takesCommands: entry.writable || undefined };
  return [
    { ...way, press: 'short', counts: 'each' },
    ...(isButton(entry) && entry.writable ? [] : [{ ...way, press: 'long', counts: 'held' } as const]),
  ];
}

function onButton(ways: Way[], typed: string | undefined, name: string): Way[] {
  const buttons = [...new Set(ways.map(({ button }) => button))];
  const wanted = typed === undefined ? undefined : wordsIn(typed).trim();
  const exact = buttons.filter((button) => wordsIn(button).trim() === wanted);
  const found =
    exact.length > 0
      ? exact
      : buttons.filter((button) => wanted === undefined || ` ${wordsIn(button)} `.includes(` ${wanted} `));
  if (found.length === 1) return ways.filter(({ button }) => button === found[0]);
  const message =
    found.length > 0 ? `${name} has ${buttons.length} buttons.` : `${name} has no button ${quote(typed)}.`;
  throw new Failure(
    found.length > 0 ? 'ambiguous' : 'invalid_argument',
    message,
    'Give one of the candidates as button.',
    { candidates: buttons },
  );
}

/** Where a device knows no double press, two short ones make it. With `waitsForSecond`, the first of those is no short press. */
export function keysFor(all: Way[], { press, button }: RuleTrigger, origin: Origin, waitsForSecond: boolean): Key[] {
  const ways = onButton(all, button, origin.name);
  const having = (kind: Press): Way[] => ways.filter((way) => way.press === kind);
  const counts = press === 'double' ? 'twice' : waitsForSecond ? 'once' : 'each';
  const found =
    press !== 'long' && having('double').length === 0
      ? having('short').map((way): Way => ({ ...way, counts }))
      : having(press!);
  if (found.length === 0)
    throw new Failure('unsupported', `${origin.name} reports no ${press} press.`, 'Use another kind of press.');
  return [...Map.groupBy(found, ({ entry }) => entry).values()].map((same) => {
    const [{ entry, counter, takesCommands, counts: how }] = same as [Way];
    const table = same.flatMap(({ values = [true] }) => values.map((value): [Scalar, Scalar] => [value, true]));
    const source = { name: origin.name, inputs: [{ read: entry.id, as: { table, otherwise: false } }] };
    return {
      source,
      test: { equals: true },
      origin,
      counts: how,
      counter: counter && { read: counter.id },
      takesCommands,
    };
  });
}
