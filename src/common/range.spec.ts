import { DateTime } from 'luxon';
import { expect, it } from 'vitest';
import { comparedRangeOf, type Range, rangeOf } from './range.js';
import { parseTime } from './time.js';

// A Wednesday.
const NOW = DateTime.fromISO('2026-04-01T15:30');
const shown = ({ from, to }: Range) =>
  [from, to].map((ms) => DateTime.fromMillis(ms).toFormat('yy-MM-dd HH:mm')).join(' to ');

it.each([
  ['last night', '26-03-31 22:00 to 26-04-01 06:00'],
  ['Letzte Nacht', '26-03-31 22:00 to 26-04-01 06:00'],
  ['heute Nacht', '26-03-31 22:00 to 26-04-01 06:00'],
  ['in der vergangenen Nacht', '26-03-31 22:00 to 26-04-01 06:00'],
  ['Samstag Nacht', '26-03-28 22:00 to 26-03-29 06:00'],
  ['this morning', '26-04-01 06:00 to 26-04-01 12:00'],
  ['heute Morgen', '26-04-01 06:00 to 26-04-01 12:00'],
  ['heute Nachmittag', '26-04-01 12:00 to 26-04-01 15:30'],
  ['gestern Abend', '26-03-31 18:00 to 26-04-01 00:00'],
  ['am Montag', '26-03-30 00:00 to 26-03-31 00:00'],
  ['last Wednesday', '26-03-25 00:00 to 26-03-26 00:00'],
  ['Friday 18:00', '26-03-27 18:00 to 26-04-01 15:30'],
  ['am Wochenende', '26-03-28 00:00 to 26-03-30 00:00'],
  ['im März', '26-03-01 00:00 to 26-04-01 00:00'],
  ['November', '25-11-01 00:00 to 25-12-01 00:00'],
  ['June 2024', '24-06-01 00:00 to 24-07-01 00:00'],
  ['December 24', '25-12-24 00:00 to 25-12-25 00:00'],
])('reads %s', (from, range) => {
  expect(shown(rangeOf(from, '', NOW))).toBe(range);
});

it('takes last night at three in the morning for the night that is', () => {
  expect(shown(rangeOf('last night', '', NOW.set({ hour: 3 })))).toBe('26-03-31 22:00 to 26-04-01 03:30');
});

it.each([
  ['tonight', '26-04-01 22:00 to 26-04-02 06:00'],
  ['morgen früh', '26-04-02 06:00 to 26-04-02 12:00'],
  ['Monday', '26-04-06 00:00 to 26-04-07 00:00'],
  ['weekend', '26-04-04 00:00 to 26-04-06 00:00'],
  ['6.1.', '27-01-06 00:00 to 27-01-07 00:00'],
  ['6. Januar', '27-01-06 00:00 to 27-01-07 00:00'],
])('reads %s ahead', (text, range) => {
  const { at, end } = parseTime(text, NOW, 'ahead');
  expect(shown({ from: at, to: end! })).toBe(range);
});

it.each([
  [{ from: 'last month' }, 'previous', '26-02-01 00:00 to 26-03-01 00:00'],
  [{ from: 'this month' }, 'previous', '26-03-01 00:00 to 26-03-01 15:30'],
  [{ from: 'this week' }, 'Previous', '26-03-23 00:00 to 26-03-25 15:30'],
  [{ from: 'this year' }, 'previous', '25-01-01 00:00 to 25-04-01 15:30'],
  [{ from: 'last night' }, 'previous', '26-03-30 22:00 to 26-03-31 06:00'],
  [{ from: 'heute' }, 'gestern', '26-03-31 00:00 to 26-03-31 15:30'],
  [{ from: 'last weekend' }, 'previous', '26-03-21 00:00 to 26-03-23 00:00'],
  [{ from: 'gestern' }, 'Vorwoche', '26-03-24 00:00 to 26-03-25 00:00'],
  [{ from: '-7d' }, 'previous', '26-03-18 15:30 to 26-03-25 15:30'],
  [{ from: '2026-01', to: '2026-02' }, 'previous', '25-11-01 00:00 to 26-01-01 00:00'],
  [{ from: 'last month' }, 'year', '25-03-01 00:00 to 25-04-01 00:00'],
  [{ from: 'last month' }, 'previous_year', '25-03-01 00:00 to 25-04-01 00:00'],
  [{ from: 'last month' }, '2025-06', '25-06-01 00:00 to 25-07-01 00:00'],
  [{ from: '2026-02-02', to: '2026-02-04' }, '2026-01-10', '26-01-10 00:00 to 26-01-13 00:00'],
])('compares %j with %s', (request, compare, range) => {
  expect(shown(comparedRangeOf(request, compare, NOW))).toBe(range);
});
