import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { attempt, Failure } from '../common/failure.js';
import { quote } from '../common/text.js';
import { localTime, parseDuration, parseTime } from '../common/time.js';
import { readDays } from '../common/weekdays.js';
import { createCalendar } from '../rule-engine/calendar.js';
import type { SunEvent } from '../rule-engine/program.js';
import { Sun, sunCalc } from './sun.js';
import { readDate, readOffset, readTimeOfDay } from './times.js';

const CLOCK_TIME = /^\d{1,2}(?::\d\d){0,2}\s*(?:uhr|[ap]m)?$/i;
const FILLER = /\b(?:at|on|um|am(?= \p{L})|bei|zum|next|nächste[nr]?|kommenden?)\s+/giu;
const NOT_TODAY = /next|nächste|kommende/i;
const WITHOUT_YEAR = /^\d\d?\. ?\d\d?\.(?: |$)/;
const BY_SUN = /^(.*?) ?(sunrise|sunset|sonnenaufgang|sonnenuntergang) ?([+\u2212-].*)?$/i;
const BESIDE_SUN = /^(.*?) ?(\d+(?:[.,]\d+)? ?\p{L}+) (before|vor|after|nach)$/iu;
const WEEKDAY = /^(\p{L}+)\.?,?(?: (.+))?$/u;

export function notSet(message: string, hint: string): Failure {
  return new Failure('invalid_argument', `${message} Nothing was set.`, hint);
}

/** The weekday that a word names. "Morgen" and "month" are none. */
function weekdaysOf(word: string): number[] | undefined {
  const days = attempt(() => readDays([word]));
  return days instanceof Failure ? undefined : days;
}

/** Reads the time of something that is to happen once. A time of day, a weekday or the sun means the next such moment. */
@Injectable()
export class Moments {
  constructor(private readonly sun: Sun) {}

  /** With `takesDay`, a whole day stands for its start. */
  async next(typed: string, takesDay: boolean = false): Promise<number> {
    const at = await this.read(typed.trim().replace(/\s+/g, ' '), takesDay);
    if (at <= Date.now()) throw notSet(`${localTime(at)} has passed.`, 'Give a time in the future.');
    return at;
  }

  private async read(typed: string, takesDay: boolean): Promise<number> {
    const bare = typed.replace(FILLER, '');
    const [, before = '', event, offset] = BY_SUN.exec(bare) ?? [];
    if (event) return this.bySun(readTimeOfDay(event) as SunEvent, before, offset);
    const [, word, clock] = WEEKDAY.exec(bare) ?? [];
    const weekdays = word ? weekdaysOf(word) : undefined;
    const noTime = notSet(`${quote(typed)} names no time of day.`, 'Add one, as in "tomorrow 7:30".');
    if (weekdays) {
      if (!clock && !takesDay) throw noTime;
      const at = readTimeOfDay(clock ?? '0:00') as number;
      const from = NOT_TODAY.test(typed) ? DateTime.now().endOf('day').toMillis() : Date.now();
      return createCalendar(undefined, undefined).next({ at, weekdays }, from);
    }
    const span = parseDuration(typed);
    if (span !== undefined) return Date.now() + span;
    const day = takesDay && /\p{L}/u.test(typed) ? attempt(() => readDate(typed, false)) : undefined;
    const text =
      typeof day === 'number' ? `${day % 100}.${Math.floor(day / 100) % 100}.${Math.floor(day / 10_000) || ''}` : typed;
    const { at, end } = parseTime(text);
    if (end !== undefined && !takesDay) throw noTime;
    if (at > Date.now()) return at;
    if (CLOCK_TIME.test(text)) return parseTime(text, DateTime.now().plus({ days: 1 })).at;
    // In December, 6 January is the coming one. A day of last week is more likely a slip.
    const isLongAgo = WITHOUT_YEAR.test(text) && at < DateTime.now().minus({ months: 6 }).toMillis();
    return isLongAgo ? parseTime(text, DateTime.now().plus({ years: 1 })).at : at;
  }

  private async bySun(sun: SunEvent, before: string, signed: string = '0s'): Promise<number> {
    const [, day = before, span, side] = BESIDE_SUN.exec(before) ?? [];
    const offsetMs = readOffset(span ? `${/^(?:before|vor)$/i.test(side!) ? '-' : ''}${span}` : signed);
    const weekdays = day ? weekdaysOf(day) : undefined;
    const calendar = createCalendar(await this.sun.place(), sunCalc());
    if (!day || weekdays) return calendar.next({ at: { sun, offsetMs }, weekdays }, Date.now());
    return (
      calendar.next({ at: { sun, offsetMs: 0 } }, DateTime.fromMillis(parseTime(day).at).startOf('day').toMillis()) +
      offsetMs
    );
  }
}
