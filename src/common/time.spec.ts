import * as fc from 'fast-check';
import { DateTime } from 'luxon';
import { describe, expect, it } from 'vitest';
import { attempt, Failure } from './failure.js';
import { localTime, parseTime } from './time.js';

// The Monday after the clocks went back.
const NOW = DateTime.fromISO('2026-10-26T01:15:00');

describe('parseTime', () => {
  it.each([
    ['2026-12-24T18:30:00Z', '2026-12-24T19:30:00+01:00'],
    ['2026-12-24t18:30:00.250z', '2026-12-24T19:30:00+01:00'],
    ['2026-12-24 18:30 -05:00', '2026-12-25T00:30:00+01:00'],
    ['2026-12-24T18:30', '2026-12-24T18:30:00+01:00'],
    ['2026-07-01 6:05:09', '2026-07-01T06:05:09+02:00'],
    ['2026-12-24T24:00', '2026-12-25T00:00:00+01:00'],
    ['24.12.2026 18:30', '2026-12-24T18:30:00+01:00'],
    ['24.12.26, 18:30 Uhr', '2026-12-24T18:30:00+01:00'],
    ['18:30', '2026-10-26T18:30:00+01:00'],
    ['Morgen um 7 Uhr', '2026-10-27T07:00:00+01:00'],
    ['yesterday at 6:30 PM', '2026-10-25T18:30:00+01:00'],
    ['today 12am', '2026-10-26T00:00:00+01:00'],
    [' JETZT ', '2026-10-26T01:15:00+01:00'],
    ['-24h', '2026-10-25T02:15:00+02:00'],
    ['-1d', '2026-10-25T01:15:00+02:00'],
    ['now-7D', '2026-10-19T01:15:00+02:00'],
    ['+10m', '2026-10-26T01:25:00+01:00'],
    ['in 1,5 Stunden', '2026-10-26T02:45:00+01:00'],
    ['vor 2 Tagen', '2026-10-24T01:15:00+02:00'],
    ['15 minutes ago', '2026-10-26T01:00:00+01:00'],
    ['last 3 months', '2026-07-26T01:15:00+02:00'],
    ['1798133400000', '2026-12-24T18:30:00+01:00'],
    ['1798133400', '2026-12-24T18:30:00+01:00'],
  ])('reads %j as the moment %s', (text, expected) => {
    const { at, end } = parseTime(text, NOW);
    expect([localTime(at), end]).toEqual([expected, undefined]);
  });

  it.each([
    ['2026-12-24', '2026-12-24', '2026-12-25'],
    ['01.12.2026', '2026-12-01', '2026-12-02'],
    ['1.12.', '2026-12-01', '2026-12-02'],
    ['24/12/2026', '2026-12-24', '2026-12-25'],
    ['12/24/2026', '2026-12-24', '2026-12-25'],
    ['05/05/2026', '2026-05-05', '2026-05-06'],
    ['yesterday', '2026-10-25', '2026-10-26'],
    ['Gestern', '2026-10-25', '2026-10-26'],
    ['heute', '2026-10-26', '2026-10-27'],
    ['übermorgen', '2026-10-28', '2026-10-29'],
    ['this week', '2026-10-26', '2026-11-02'],
    ['letzte Woche', '2026-10-19', '2026-10-26'],
    ['last_month', '2026-09-01', '2026-10-01'],
    ['diesen Monat', '2026-10-01', '2026-11-01'],
    ['letztes Jahr', '2025-01-01', '2026-01-01'],
    ['2026-02', '2026-02-01', '2026-03-01'],
    ['2026-W01', '2025-12-29', '2026-01-05'],
    ['2025', '2025-01-01', '2026-01-01'],
  ])('reads %j as the period from %s to %s', (text, start, end) => {
    expect(parseTime(text, NOW)).toEqual({ at: Date.parse(`${start}T00:00`), end: Date.parse(`${end}T00:00`) });
  });

  it.each([
    ['01/12/2026', /1 December 2026 and 12 January 2026/],
    ['01/12/2026 18:30', /two readings/],
    ['25.10.2026 02:30', /clocks go back/],
    ['-1M', /minutes and months/],
  ])('names both readings of %j', (text, message) => {
    expect(attempt(() => parseTime(text, NOW))).toMatchObject({
      code: 'ambiguous',
      message: expect.stringMatching(message),
    });
  });

  it.each(['', 'soon', '31.02.2026', '2026-13', '25:00', '13pm', '24h', '42', '-999999999y', '29.03.2026 02:30'])(
    'refuses %j',
    (text) => expect(attempt(() => parseTime(text, NOW))).toMatchObject({ code: 'invalid_argument' }),
  );

  it('reads back what localTime writes', async () => {
    await fc.assert(
      fc.property(fc.integer({ min: 0, max: 2 ** 32 }), (s) => parseTime(localTime(s * 1000)).at === s * 1000),
    );
  });

  it('gives a time or a Failure for any text', async () => {
    const piece = fc.constantFrom(...'0 1 12 31 2026 . - / : + t z h d last week heute pm'.split(' '), ' ');
    await fc.assert(
      fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
        const result = attempt(() => parseTime(pieces.join(''), NOW));
        return result instanceof Failure || Number.isInteger(result.at);
      }),
      { numRuns: 3000 },
    );
  });
});
