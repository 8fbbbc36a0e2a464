import { DateTime, Info } from 'luxon';
import { fold } from './text.js';
import { weekdayNamed } from './weekdays.js';

// Everything here works on folded text.

/** Whether a bare "Monday" or "June" is the last one or the next. */
export type Direction = 'back' | 'ahead';

type Period = [start: DateTime, end: DateTime];

const DAY_WORDS = new Map([
  ['vorgestern', -2],
  ['yesterday', -1],
  ['gestern', -1],
  ['today', 0],
  ['heute', 0],
  ['tomorrow', 1],
  ['morgen', 1],
  ['ubermorgen', 2],
]);
/** The hours at which each starts and ends. A night ends on the next day. */
const DAY_PARTS: [RegExp, from: number, to: number][] = [
  [/^(?:morning|morgens?|fruh|vormittags?)$/, 6, 12],
  [/^(?:afternoon|nachmittags?)$/, 12, 18],
  [/^(?:evening|abends?)$/, 18, 24],
  [/^(?:night|nachts?)$/, 22, 30],
];
const LEAD = /^(?:(?:in|on|at|over|the|im|am|der) )*/;
const WHICH =
  /^(?:(last|letzte[mnrs]?|vorige[mnrs]?|vergangene[mnrs]?)|(next|nachste[mnrs]?|kommende[mnrs]?)|this|diese[mnrs]?) /;

/** From 1, or 0 for another word. */
export function monthNamed(word: string): number {
  const isMeant = (name: string): boolean => word.length >= 3 && fold(name).startsWith(fold(word));
  return Math.max(...['en', 'de'].map((locale) => Info.months('long', { locale }).findIndex(isMeant))) + 1;
}

/** A word such as "yesterday", or a weekday. */
export function spokenDayOf(text: string, now: DateTime, direction: Direction): DateTime | undefined {
  const days = DAY_WORDS.get(text);
  if (days !== undefined) return now.plus({ days }).startOf('day');
  const [which = '', last, next] = WHICH.exec(text) ?? [];
  const weekday = weekdayNamed(text.slice(which.length));
  if (weekday === undefined) return undefined;
  const ahead = (weekday - now.weekday + 14) % 7;
  const isBack = last !== undefined || (direction === 'back' && !next);
  return now.plus({ days: ahead === 0 && !last && !next ? 0 : isBack ? ahead - 7 : ahead || 7 }).startOf('day');
}

function dayPartOf(text: string, now: DateTime, direction: Direction): Period | undefined {
  const words = text
    .replace('tonight', 'today night')
    .replace(/^(?:this|diese[nr]?) (?=\S+$)/, 'today ')
    .split(' ');
  const [, from, to] = DAY_PARTS.find(([spelling]) => spelling.test(words.at(-1)!)) ?? [];
  const before = words.slice(0, -1).join(' ') || 'today';
  const [, last, next] = words.length === 2 ? (WHICH.exec(`${before} `) ?? []) : [];
  let day = spokenDayOf(last ? 'yesterday' : next ? 'today' : before, now, direction);
  if (!day || from === undefined || to === undefined) return undefined;
  // "Heute Nacht" is the night that has been or is, and of what is to come the one that is or will be.
  const isBehind = direction === 'back' ? now.hour < from : now.hour + 24 < to;
  if (to > 24 && !next && day.hasSame(now, 'day') && isBehind) day = day.minus({ days: 1 });
  return [day.set({ hour: from }), day.plus({ days: Math.floor(to / 24) }).set({ hour: to % 24 })];
}

function weekendOf(text: string, now: DateTime, direction: Direction): Period | undefined {
  const [which = '', last, next] = WHICH.exec(text) ?? [];
  if (!/^(?:weekend|wochenende)$/.test(text.slice(which.length))) return undefined;
  const isNow = now.weekday >= 6;
  const weeks = last || (direction === 'back' && !isNow && !next) ? -1 : next && isNow ? 1 : 0;
  const saturday = now.startOf('week').plus({ weeks, days: 5 });
  return [saturday, saturday.plus({ days: 2 })];
}

/** "Juni", "June 2026", "24. Dezember" or "December 24". */
function monthOrDayOf(text: string, now: DateTime, direction: Direction): Period | undefined {
  const [, before, word = '', after, year] =
    /^(?:(\d\d?)(?:st|nd|rd|th)? (?:of )?)?(\p{L}+)(?: (\d\d?)(?:st|nd|rd|th)?)?(?: (\d{4}))?$/u.exec(text) ?? [];
  const month = monthNamed(word);
  if (!month) return undefined;
  const [day, unit] = [Number(before ?? after ?? 1), (before ?? after) ? 'day' : 'month'];
  const periodIn = (itsYear: number): Period => {
    const start = DateTime.fromObject({ year: itsYear, month, day }, { zone: now.zone });
    return [start, start.plus({ [unit]: 1 })];
  };
  const [start, end] = periodIn(now.year);
  return periodIn(Number(year ?? now.year + (direction === 'back' ? -Number(start > now) : Number(end <= now))));
}

/** "last night", "gestern Abend", "am Wochenende" or "im Juni". */
export function spokenPeriodOf(folded: string, now: DateTime, direction: Direction): Period | undefined {
  const text = folded.replace(LEAD, '');
  const day = spokenDayOf(text, now, direction);
  if (day) return [day, day.plus({ days: 1 })];
  return dayPartOf(text, now, direction) ?? weekendOf(text, now, direction) ?? monthOrDayOf(text, now, direction);
}
