import { attempt, Failure } from '../../common/failure.js';
import { fold } from '../../common/text.js';
import { SLOTS } from '../../devices/capabilities/index.js';
import { TEXT } from '../../devices/slots/codecs.js';
import { choicesOf } from '../../devices/slots/labels.js';
import type { Readings } from '../../devices/slots/readings.js';
import type { Link, Point, Value } from '../../devices/slots/slot.js';
import type { Coding } from '../../rule-engine/program.js';
import { createValues } from '../../rule-engine/values.js';

// A script cannot call a device's codec, so the codec is asked for its values here, and the answers go into the script.

type Curve = NonNullable<Coding['curve']>;

const SPELLINGS: Value[] = [true, false, 1, 0, 'true', 'false', 'on', 'off'];
const [UNLISTED_NUMBER, UNLISTED_TEXT] = [987_654, 'unlisted'];
const PERCENTS = Array.from({ length: 101 }, (_, percent) => percent);
const KELVINS = [100, 20_000] as const;

/** The fewest points between which straight lines stay within a hundredth of the function. */
function curveOf(convert: (value: number) => number, low: number, high: number): Curve {
  const [first, last] = [convert(low), convert(high)];
  const isStraight = [1, 2, 3, 4, 5, 6].every((seventh) => {
    const value = Math.round(low + ((high - low) * seventh) / 7);
    const expected = first + ((last - first) * (value - low)) / (high - low);
    return Math.abs(convert(value) - expected) <= Math.max(0.5, Math.abs(expected) / 100);
  });
  if (isStraight || high - low <= 1)
    return [
      [low, first],
      [high, last],
    ];
  const middle = Math.round((low + high) / 2);
  return [...curveOf(convert, low, middle), ...curveOf(convert, middle, high).slice(1)];
}

function numberCoding(convert: (value: number) => unknown, [low, high]: readonly [number, number]): Coding | undefined {
  const isPlain = [low, Math.round((low + high) / 2), high].every((value) => convert(value) === value);
  return isPlain ? undefined : { curve: curveOf((value) => Number(convert(value)), low, high), digits: 0 };
}

function decodedFlags({ slot: { codec } }: Link, point: Point): Coding {
  const { valueType } = point.entry;
  const own = [...choicesOf(point).map(([stored]) => stored), ...(point.yes ?? []), ...(point.no ?? [])];
  const isText = valueType !== 'boolean' && valueType !== 'number';
  const possible = [...own, ...SPELLINGS, ...codec.words!].filter((stored) =>
    isText
      ? !point.entry.labels || own.includes(stored)
      : typeof stored === valueType || (valueType === 'boolean' && typeof stored === 'number'),
  );
  const table = [...new Set(possible)].flatMap((stored): [Value, Value][] => {
    const value = codec.decode(point, stored);
    return value === undefined ? [] : [[stored, value]];
  });
  return {
    table,
    otherwise: valueType === 'boolean' ? undefined : codec.decode(point, isText ? UNLISTED_TEXT : UNLISTED_NUMBER),
  };
}

export function isFlag({ slot }: Link): boolean {
  return slot.codec.words !== undefined;
}

/** A mode, or a speed that goes by its labels. */
export function isChoice({ slot: { codec } }: Link, point: Point): boolean {
  return (
    choicesOf(point).some(([stored, label]) => codec !== TEXT && codec.decode(point, stored) === label) &&
    codec.words === undefined
  );
}

/** From what a state stores to the slot's value. */
export function decoding(link: Link, point: Point): Coding | undefined {
  const { codec } = link.slot;
  if (isFlag(link)) return decodedFlags(link, point);
  if (isChoice(link, point)) return { table: choicesOf(point) };
  const ends = codec.endsOf?.(point);
  if (ends)
    return {
      curve: ends.map((end, index): [number, number] => [end, index * 100]).sort(([a], [b]) => a - b),
      digits: 0,
    };
  const decode = (stored: number): unknown => codec.decode(point, stored);
  if (point.fromStored) return numberCoding(decode, [point.entry.min ?? 0, point.entry.max ?? 65_535]);
  return link.slot === SLOTS.get('colorTemperature') ? numberCoding(decode, KELVINS) : undefined;
}

/** From a slot's value to the command for it. */
export function encoding(now: Readings, slot: string): Coding | undefined {
  const link = now.device.slots[slot]!;
  const point = link.command!;
  const encode = (value: Value): Value => now.write(slot, value).value as Value;
  const tableOf = (values: Value[]): Coding['table'] =>
    values.flatMap((value): [Value, Value][] => {
      const stored = attempt(() => encode(value));
      return stored instanceof Failure ? [] : [[value, stored]];
    });
  if (isFlag(link)) return { table: tableOf([true, false]) };
  if (isChoice(link, point)) {
    const labels = [point, link.status ?? point].flatMap(choicesOf).map(([, label]) => label);
    return { table: tableOf([...new Set(labels)]) };
  }
  const ends = link.slot.codec.endsOf?.(point);
  if (!ends) return slot === 'colorTemperature' ? numberCoding(encode, [1000, 10_000]) : undefined;
  const isWhole = PERCENTS.every((percent) => Number.isInteger(encode(percent)));
  const line: Coding = {
    curve: [
      [0, ends[0]],
      [100, ends[1]],
    ],
    digits: isWhole ? 0 : 4,
  };
  const { convert } = createValues(new Map(), '', { fold });
  const table = tableOf(PERCENTS.filter((percent) => convert(percent, line) !== encode(percent)))!;
  return table.length > 0 ? { ...line, table } : line;
}
