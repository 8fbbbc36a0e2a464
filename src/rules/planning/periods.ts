import { isDeepStrictEqual } from 'node:util';
import { fold, quote } from '../../common/text.js';
import { parseQuantity } from '../../common/typed-input.js';
import { readDays } from '../../common/weekdays.js';
import { wordList } from '../../devices/slots/flag.js';
import type { Check, TimeOfDay } from '../../rule-engine/program.js';
import { readDate, readMonthDays, readOffset, readTimeOfDay, wrong } from '../../timers/times.js';
import type { RuleCondition } from '../rule.js';
import type { Draft } from './draft.js';

const HOUR = 3600;
const COMPASS = [
  'north, norden, nord, n',
  'north east, northeast, nordost, nordosten, ne, no',
  'east, osten, ost, e, o',
  'south east, southeast, südost, südosten, se, so',
  'south, süden, süd, s',
  'south west, southwest, südwest, südwesten, sw',
  'west, westen, w',
  'north west, northwest, nordwest, nordwesten, nw',
].map(wordList);

export const PERIOD = ['after', 'before', 'days', 'day_of_month', 'from', 'to', 'sun_on'];

/** The offset may also follow the sun in one text, as in "sunset -30min". */
export function timeOfDay(draft: Draft, typed: string, offset?: string): TimeOfDay {
  const [, base = typed, own] = /^(\s*\p{L}+)\s*([+\u2212-].*)$/u.exec(typed) ?? [];
  const time = readTimeOfDay(base);
  if (typeof time === 'number' && offset)
    throw wrong('offset goes only with sunrise or sunset.', 'Give the time itself, and random to vary it.');
  if (own && offset) throw wrong('The offset is given twice.', 'Leave one out.');
  if (typeof time === 'number') return time;
  draft.usesSun = true;
  return { sun: time, offsetMs: readOffset(own ?? offset ?? '0s') };
}

function facing(typed: string): number {
  const index = COMPASS.findIndex((words) => words.includes(fold(typed)));
  const degrees = index >= 0 ? index * 45 : parseQuantity(typed)?.number;
  if (degrees !== undefined && degrees >= 0 && degrees <= 360) return degrees;
  throw wrong(`${quote(typed)} is not a direction.`, 'Write the way that the window faces, like south, SW or 200.');
}

/** Decided once: "from sunset to 21:00" must be empty in June, and not turn into nearly the whole day. */
function spansMidnight(after: TimeOfDay, before: TimeOfDay): boolean {
  if (typeof after === 'number' && typeof before === 'number') return after > before;
  const typical = (time: TimeOfDay): number =>
    typeof time === 'number' ? time : (time.sun === 'sunrise' ? 6 : 18) * HOUR + time.offsetMs / 1000;
  return typical(after) - typical(before) > 3 * HOUR;
}

function datesOf({ from, to }: RuleCondition): [number, number] | undefined {
  if (!from && !to) return undefined;
  const [first, last] = [from ? readDate(from, false) : undefined, to ? readDate(to, true) : undefined];
  const hasYear = (first ?? last)! > 9999;
  const dates: [number, number] = [first ?? (hasYear ? 19_000_101 : 101), last ?? (hasYear ? 29_991_231 : 1231)];
  if (hasYear !== dates[1] > 9999)
    throw wrong('Only one of from and to has a year.', 'Give it to both, or to neither for every year.');
  if (hasYear && dates[0] > dates[1]) throw wrong('from is later than to.', 'Swap them.');
  return dates;
}

export function isLoneSunset({ after, before }: RuleCondition): boolean {
  return Boolean(after) && !before && /^\s*(?:sunset|sonnenuntergang)/i.test(after!);
}

export function periodOf(draft: Draft, typed: RuleCondition): Check {
  const { words } = draft;
  // After sunset it is dark, also past midnight.
  const end = isLoneSunset(typed) ? 'sunrise' : typed.before;
  const [after, before] = [typed.after, end].map((time) => (time ? timeOfDay(draft, time) : undefined));
  if (after !== undefined && isDeepStrictEqual(after, before))
    throw wrong('after and before are the same time.', 'Change one.');
  const days = { weekdays: readDays(typed.days), monthDays: readMonthDays(typed.day_of_month) };
  const [dates, sunOn] = [datesOf(typed), typed.sun_on === undefined ? undefined : facing(typed.sun_on)];
  draft.usesSun ||= sunOn !== undefined;
  const says = [
    (after ?? before) !== undefined &&
      words.say('rule.between', { after: words.time(after ?? 0), before: words.time(before ?? 24 * HOUR) }),
    ...words.days(days),
    dates &&
      words.say(
        !typed.to && dates[0] > 9999 ? 'rule.since' : !typed.from && dates[0] > 9999 ? 'rule.upTo' : 'rule.dates',
        { from: words.date(dates[0]), to: words.date(dates[1]) },
      ),
    sunOn !== undefined && words.say('rule.sunOn', { degrees: sunOn }),
  ];
  const wraps = after !== undefined && before !== undefined && spansMidnight(after, before);
  return {
    is: 'time',
    says: says.filter(Boolean).join(', ') || words.say('rule.always'),
    after,
    before,
    spansMidnight: wraps || undefined,
    ...days,
    dates,
    sunOn,
  };
}
