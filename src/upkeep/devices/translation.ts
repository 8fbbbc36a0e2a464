import { isDeepStrictEqual } from 'node:util';
import { attempt, Failure } from '../../common/failure.js';
import { fold, quote } from '../../common/text.js';
import { canonicalUnit } from '../../common/typed-input.js';
import { SLOTS } from '../../devices/capabilities/index.js';
import { BUTTON } from '../../devices/slots/codecs.js';
import { choicesOf, labelAt } from '../../devices/slots/labels.js';
import type { Link, Point, Value } from '../../devices/slots/slot.js';
import { decoding, isChoice, isFlag } from '../../rules/planning/codings.js';

/** One state, with what is known of the meaning of its values. */
export interface Side {
  point: Point;
  link?: Link;
  sample?: ioBroker.StateValue;
  /** Its yes is the other side's no, as reachable is to unreachable. */
  isOpposite?: boolean;
}

export type Convert = (stored: Value) => Value | undefined;

/** How the values of one state become those of another. Empty where they are the same. */
export interface Translation {
  differs?: { kind: 'polarity' | 'scale' | 'unit' | 'values' | 'type' | 'unknown'; detail: string };
  forth?: Convert;
  back?: Convert;
  /** The values of either side, where they are few. `otherwise` is the old side's for all that the new may hold besides. */
  listed?: { olds: Value[]; news: Value[]; otherwise?: Value };
}

const PREFIXES: Record<string, number> = { m: 1e-3, h: 100, k: 1e3, K: 1e3, M: 1e6 };
const SCALED_UNIT = /^([mhkKM]?)(wh?|v|a|pa|bar)$/i;
const WARM_KELVIN = 2700;
const MILLION = 1_000_000;
// Their ranges say what a device takes, and not how it counts.
const ABSOLUTE = ['setpoint', 'colorTemperature', 'level'].map((name) => SLOTS.get(name));

function line([fromLow, fromHigh]: number[], [low, high]: number[]): Convert {
  return (stored) =>
    typeof stored === 'number' ? low! + ((stored - fromLow!) * (high! - low!)) / (fromHigh! - fromLow!) : undefined;
}

function alongLine(kind: 'polarity' | 'scale' | 'unit', detail: string, olds: number[], news: number[]): Translation {
  return isDeepStrictEqual(olds, news)
    ? {}
    : { differs: { kind, detail }, forth: line(olds, news), back: line(news, olds) };
}

function storedFor({ link, point, sample, isOpposite }: Side, meaning: Value | undefined): Value | undefined {
  const stored =
    meaning === undefined
      ? null
      : attempt(() => link!.slot.codec.encode(point, isOpposite ? !meaning : meaning, sample));
  return stored instanceof Failure ? undefined : (stored ?? undefined);
}

function meaningOf({ link, point, isOpposite }: Side, stored: Value): Value | undefined {
  const meaning = link!.slot.codec.decode(point, stored);
  return isOpposite && meaning !== undefined ? !meaning : meaning;
}

function byMeaning(from: Side, to: Side): Convert {
  return (stored) => {
    const [label, meaning] = [labelAt(from.point, stored), meaningOf(from, stored)];
    const isTwin = ([other, own]: [Value, string]): boolean =>
      label !== undefined && fold(own) === fold(label) && (!isFlag(to.link!) || meaningOf(to, other) === meaning);
    return choicesOf(to.point).find(isTwin)?.[0] ?? storedFor(to, meaning);
  };
}

function ofListed(old: Side, fresh: Side): Translation {
  const [forth, back] = [byMeaning(old, fresh), byMeaning(fresh, old)];
  const valuesOf = (side: Side): Value[] => {
    const own = isFlag(side.link!) ? [true, false].map((meaning) => storedFor(side, meaning)) : [];
    return [...new Set([...own, ...choicesOf(side.point).map(([stored]) => stored)])].filter(
      (value) => value !== undefined,
    );
  };
  const [olds, news] = [valuesOf(old), valuesOf(fresh)];
  if (olds.every((value) => forth(value) === value) && news.every((value) => back(value) === value)) return {};
  const wordFor = (side: Side, value: Value): string => {
    const yes = side.link!.slot.codec.words?.[0] ?? 'on';
    return labelAt(side.point, value) ?? (side.link!.slot.codec.decode(side.point, value) ? yes : `not ${yes}`);
  };
  const show = (side: Side, values: Value[]): string =>
    values.map((value) => `${quote(value)} = ${wordFor(side, value)}`).join(', ');
  const isTurned = olds.length === 2 && forth(olds[0]!) === olds[1];
  const coding = decoding(fresh.link!, fresh.point);
  const spellings = coding?.table?.map(([stored]) => stored) ?? [];
  const otherwise = isFlag(fresh.link!)
    ? storedFor(old, Boolean(coding?.otherwise) !== Boolean(fresh.isOpposite))
    : undefined;
  return {
    differs: { kind: isTurned ? 'polarity' : 'values', detail: `${show(old, olds)}; now ${show(fresh, news)}` },
    forth,
    back,
    listed: { olds, news: [...new Set([...news, ...spellings])], otherwise },
  };
}

function unitOf({ point }: Side): string {
  return canonicalUnit(point.unit ?? point.entry.unit ?? '')
    .replace(/^%.*/, '%')
    .replace(/^lux$/i, 'lx');
}

/** What 0 and 100 of the base unit are in this one. */
function marksIn(unit: string): [base: string, marks: number[]] {
  if (unit === '°F') return ['°c', [32, 212]];
  const [, prefix = '', base = unit] = SCALED_UNIT.exec(unit) ?? [];
  const isBar = base.toLowerCase() === 'bar';
  return [isBar ? 'pa' : base.toLowerCase(), [0, 100 / ((PREFIXES[prefix] ?? 1) * (isBar ? 1e5 : 1))]];
}

function ofUnits(old: Side, fresh: Side): Translation {
  const [was, is] = [unitOf(old), unitOf(fresh)];
  const [[base, olds], [other, news]] = [marksIn(was), marksIn(is)];
  const detail = `${was || 'no unit'}; now ${is || 'no unit'}`;
  if (base === other) return alongLine('unit', detail, olds, news);
  // Of what a device is known to measure, only power and energy are commonly counted in more than one unit.
  return (was && is) || !old.link || /^wh?$/.test(base + other) ? { differs: { kind: 'unit', detail } } : {};
}

function ofColorTemperatures(old: Side, fresh: Side): Translation {
  const [was, is] = [old, fresh].map((side) => (Number(storedFor(side, WARM_KELVIN)) > 1000 ? 'kelvin' : 'mired'));
  const swap: Convert = (stored) => (typeof stored === 'number' && stored > 0 ? MILLION / stored : undefined);
  return was === is ? {} : { differs: { kind: 'unit', detail: `${was}; now ${is}` }, forth: swap, back: swap };
}

function ofNumbers(old: Side, fresh: Side): Translation {
  const slot = old.link?.slot;
  if (slot && slot === SLOTS.get('colorTemperature')) return ofColorTemperatures(old, fresh);
  const [olds, news] = [old, fresh].map(({ link, point }) => link?.slot.codec.endsOf?.(point));
  if (old.point.toStored !== fresh.point.toStored)
    return { differs: { kind: 'scale', detail: 'One of the scales is not even.' } };
  if (olds && news) {
    const isTurned = olds[0] < olds[1] !== news[0] < news[1];
    return alongLine(
      isTurned ? 'polarity' : 'scale',
      `0 to 100 % is ${olds.join(' to ')}; now ${news.join(' to ')}`,
      olds,
      news,
    );
  }
  const [was, is] = [old, fresh].map(({ point }) => point.range?.[1] ?? point.entry.max);
  const counts =
    !ABSOLUTE.includes(slot) && !slot?.reportsAlone && !unitOf(old).startsWith('°C') && old.point.entry.writable;
  if (!counts || was === undefined || is === undefined || was === is) return ofUnits(old, fresh);
  const scaled = alongLine('scale', `up to ${was}; now up to ${is}`, [0, was], [0, is]);
  return slot ? scaled : { differs: scaled.differs };
}

export function translationBetween(old: Side, fresh: Side): Translation {
  const isListed = ({ link, point }: Side): boolean => link !== undefined && (isFlag(link) || isChoice(link, point));
  if (old.link?.slot.codec === BUTTON && fresh.link) {
    const [was, is] = [storedFor(old, true)!, storedFor(fresh, true)!];
    const differs = { kind: 'values', detail: `pressed with ${quote(was)}; now with ${quote(is)}` } as const;
    return was === is ? {} : { differs, forth: () => is, back: () => was, listed: { olds: [was], news: [is] } };
  }
  if (isListed(old) && isListed(fresh)) return ofListed(old, fresh);
  const [was, is] = [old.point.entry, fresh.point.entry];
  const typeOf = (side: Side): string =>
    `${side.point.entry.valueType ?? 'any type'}${isListed(side) ? ' with a few meanings' : ''}`;
  if (typeOf(old) !== typeOf(fresh))
    return { differs: { kind: 'type', detail: `${typeOf(old)}; now ${typeOf(fresh)}` } };
  // On a scale, labels only name its ends.
  if (!old.link && !isDeepStrictEqual(was.labels, is.labels))
    return {
      differs: {
        kind: 'values',
        detail: [was, is].map(({ labels }) => (labels ? quote(labels) : 'no labels')).join('; now '),
      },
    };
  return was.valueType === 'number' ? ofNumbers(old, fresh) : {};
}
