import { describe, expect, it } from 'vitest';
import { readDays } from '../common/weekdays.js';
import { readDate, readDuration, readInterval, readMonthDays, readOffset, readTimeOfDay } from './times.js';

describe('the times of a rule', () => {
  it.each([
    ['Mo-Fr', [1, 2, 3, 4, 5]],
    ['fri to Mon', [0, 1, 5, 6]],
    ['Di, donnerstags', [2, 4]],
    ['TUE,Sonnabend', [2, 6]],
    ['Wochenende', [0, 6]],
    ['werktags', [1, 2, 3, 4, 5]],
  ])('reads the days %s', (typed, days) => expect(readDays([typed])).toEqual(days));

  it.each([
    ['6:30', 23_400],
    ['06.30 Uhr', 23_400],
    ['6:30 PM', 66_600],
    ['12am', 0],
    [' Sonnenuntergang', 'sunset'],
  ])('reads the time %s', (typed, time) => expect(readTimeOfDay(typed)).toBe(time));

  it('reads durations, offsets and intervals', () => {
    expect([readDuration('1,5 h'), readOffset('- 30 Minuten'), readOffset('+10s')]).toEqual([
      5_400_000, -1_800_000, 10_000,
    ]);
    expect(['30s', '15min', 'hour'].map(readInterval)).toEqual([30, 900, 3600]);
    expect(readMonthDays('1., 15th, letzter')).toEqual([1, 15, -1]);
  });

  it.each([
    ['1 December', 1201],
    ['1. Dez.', 1201],
    ['Jan 6th', 106],
    ['24.12.', 1224],
    ['24.12', 1224],
    ['12-24', 1224],
    ['24/12', 1224],
    ['29. Februar', 229],
    ['März', 331],
    ['6 January 2027', 20_270_106],
    ['2027-01-06', 20_270_106],
  ])('reads the last day %s', (typed, date) => expect(readDate(typed, true)).toBe(date));

  it('refuses what it would have to guess', () => {
    for (const day of ['s', '1', 'holiday', '']) expect(() => readDays([day])).toThrow('not a weekday');
    for (const time of ['6', '25:00', 'tomorrow 6:00']) expect(() => readTimeOfDay(time)).toThrow('not a time of day');
    for (const span of ['7min', '0s', '1d']) expect(() => readInterval(span)).toThrow('does not divide');
    for (const date of ['31.2.', 'soon', '12']) expect(() => readDate(date, false)).toThrow('not a date');
    expect(() => readDuration('8d')).toThrow('longer than');
  });
});
