import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { localTime } from '../common/time.js';
import { Moments } from './moments.js';

// A Sunday in Kassel, where the sun then rises at 5:07 and sets at 21:41.
const moments = new Moments({ place: async () => [51.31, 9.49] } as never);
beforeEach(() => void vi.useFakeTimers({ now: new Date('2026-06-21T12:00'), toFake: ['Date'] }));
afterEach(() => void vi.useRealTimers());

it.each([
  ['Montag 8:00', '06-22T08:00'],
  ['am nächsten Montag um 8 Uhr', '06-22T08:00'],
  ['next Friday at 6:30 pm', '06-26T18:30'],
  ['So. 11:00', '06-28T11:00'],
  ['sunday 13:00', '06-21T13:00'],
  ['morgen 7:30', '06-22T07:30'],
  ['7:30', '06-22T07:30'],
  ['nächsten Sonntag 13:00', '06-28T13:00'],
  ['2h', '06-21T14:00'],
  ['1h 30min', '06-21T13:30'],
  ['sunset', '06-21T21:4'],
  ['bei Sonnenaufgang', '06-22T05:0'],
  ['sunset -30min', '06-21T21:1'],
  ['1 Stunde nach Sonnenuntergang', '06-21T22:4'],
  ['tomorrow 30 minutes before sunset', '06-22T21:1'],
  ['Freitag Sonnenaufgang', '06-26T05:0'],
])('reads %s', async (typed, expected) => {
  expect(localTime(await moments.next(typed))).toContain(`2026-${expected}`);
});

it.each([
  ['Montag', 'names no time of day'],
  ['today sunrise', 'has passed'],
  ['Montag 25:00', 'not a time of day'],
])('refuses %s', async (typed, message) => {
  await expect(moments.next(typed)).rejects.toThrow(message);
});

it.each(['6.1.', '6 January', '6. Januar 2027'])('takes %s in December for the coming one', async (typed) => {
  vi.setSystemTime(new Date('2026-12-30T12:00'));
  expect(localTime(await moments.next(typed, true))).toContain('2027-01-06T00:00');
  await expect(moments.next('23.12.', true)).rejects.toThrow('has passed');
});
