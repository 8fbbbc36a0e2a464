import { expect, it } from 'vitest';
import { sunCalc } from '../timers/sun.js';
import { createCalendar } from './calendar.js';
import type { Period, Timetable } from './program.js';

// Kassel. On 21 June the sun rises at 5:07 and sets at 21:41.
const calendar = createCalendar([51.31, 9.49], sunCalc());
const [sunrise, sunset] = [
  { sun: 'sunrise', offsetMs: 0 },
  { sun: 'sunset', offsetMs: 0 },
] as const;
const at = (local: string) => new Date(local).getTime();

it.each<[Period, string[]]>([
  [{ after: 22 * 3600, before: 6 * 3600, spansMidnight: true }, ['03:00', '22:00', '23:00']],
  [{ after: 6 * 3600, before: 22 * 3600 }, ['06:00', '13:00']],
  [{ after: sunset, before: sunrise, spansMidnight: true }, ['03:00', '22:00', '23:00']],
  [{ after: sunset, before: 21 * 3600 }, []],
  [{ after: 6 * 3600, before: sunrise }, []],
  [{ sunOn: 180 }, ['13:00']],
  [{ sunOn: 90 }, ['06:00']],
])('holds %j on a summer day at %j', (period, expected) => {
  const times = ['03:00', '06:00', '13:00', '22:00', '23:00'];
  expect(times.filter((time) => calendar.holds(period, at(`2026-06-21T${time}`)))).toEqual(expected);
});

it('holds from 1 December to 6 January over the new year', () => {
  const days = ['2026-11-30T23:59', '2026-12-01T00:00', '2027-01-06T23:59', '2027-01-07T00:00'];
  expect(days.map((day) => calendar.holds({ dates: [1201, 106] }, at(day)))).toEqual([false, true, true, false]);
});

it.each<[Timetable, string, string[]]>([
  [{ at: 8 * 3600, monthDays: [-1] }, '2028-01-31T09:00', ['2028-02-29T08:00', '2028-03-31T08:00']],
  [{ at: 0, monthDays: [31] }, '2026-04-01T00:00', ['2026-05-31T00:00', '2026-07-31T00:00']],
  // The hour that is left out in spring, and the one that comes twice in autumn.
  [{ at: 2.5 * 3600 }, '2026-03-29T00:00', ['2026-03-29T03:30', '2026-03-30T02:30']],
  [{ at: 2.5 * 3600 }, '2026-10-25T00:00', ['2026-10-25T02:30+02:00', '2026-10-26T02:30']],
  [{ everySeconds: 6 * 3600 }, '2026-10-25T00:00', ['2026-10-25T06:00', '2026-10-25T12:00']],
  [{ everySeconds: 900, weekdays: [1] }, '2026-06-20T10:00', ['2026-06-22T00:00', '2026-06-22T00:15']],
])('finds %j after %s', (timetable, from, expected) => {
  const first = calendar.next(timetable, at(from));
  expect([first, calendar.next(timetable, first)]).toEqual(expected.map(at));
});

it('fires a random time once a day, and at the same time when asked again', () => {
  const timetable = { at: 20 * 3600, randomMs: 3_600_000, seed: 7 };
  const moments = [calendar.next(timetable, at('2026-06-01T12:00'))];
  while (moments.length < 20) moments.push(calendar.next(timetable, moments.at(-1)!));
  const dates = moments.map((moment) => new Date(moment));
  expect(dates.map((date) => [date.getDate(), date.getHours()])).toEqual(dates.map((_, index) => [index + 1, 20]));
  expect(new Set(dates.map((date) => date.getMinutes())).size).toBeGreaterThan(10);
  expect(calendar.next(timetable, moments[3]! - 1)).toBe(moments[3]);
});
