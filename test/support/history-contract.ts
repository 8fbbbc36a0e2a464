import { describe, expect, it } from 'vitest';
import { stateObject, type TestHome } from './home.js';

export const T = '0_userdata.0.h';
const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = { from: '2025-06-10', to: '2025-06-10' };
const WEEK = { from: '2025-06-02', to: '2025-06-08' };

export const at = (local: string) => Date.parse(local);
const every = (start: string, step: number, length: number, value: (index: number) => unknown) =>
  Array.from({ length }, (_, index) => ({ ts: at(start) + index * step, val: value(index) }));
export const onDay = (values: Record<string, unknown>) =>
  Object.entries(values).map(([clock, val]) => ({ ts: at(`2025-06-10T${clock}`), val }));

const PEAK = 5 * 1440 + 777;
export const SAMPLES: Record<string, { ts: number; val: unknown }[]> = {
  room: [{ ts: at('2025-05-20T08:00'), val: 10 }, ...every('2025-06-10T23:00', MINUTE, 60, () => 30)],
  steps: onDay({ '00:00': 4, '06:00': 8, '09:00': 2, '12:00': 6 }),
  minutes: every('2025-06-02T00:00', MINUTE, 7 * 1440, (index) =>
    index === PEAK ? 99.5 : Number((20 + Math.sin(index / 50)).toFixed(4)),
  ),
  dense: every('2025-06-02T00:00', 4000, 3 * 21_600, (index) => index),
  meter: every('2025-06-01T00:00', HOUR, 30 * 24 + 1, (hour) => (hour < 350 ? 7000 + hour / 2 : (hour - 349) / 2)),
  power: onDay({ '00:00': 100, '12:00': 2000, '13:00': 0 }),
  pump: [{ ts: at('2025-06-09T22:00'), val: true }, ...onDay({ '01:30': false, '11:00': true, '13:00': false })],
  outage: onDay({ '00:00': 10, '06:00': null, '18:00': 20 }),
  always: [{ ts: at('2025-01-01T00:00'), val: true }],
  text: every('2025-06-10T00:00', MINUTE, 500, (index) => `${index} password=hunter2 ${'"😀'.repeat(400)}`),
  password: onDay({ '08:00': 'hunter2', '09:00': 471_147 }),
  spiked: every('2025-06-09T00:00', HOUR, 73, (hour) => 4000 + hour / 2 + (hour === 37 ? 65_535 : 0)),
  wrapping: every('2025-06-09T00:00', HOUR, 73, (hour) => Number(((835_000 + hour * 100) % 838_860.7).toFixed(1))),
  forgotten: [{ ts: at('2021-01-01T00:00'), val: 7 }],
  handle: onDay({ '00:00': 0, '07:00': 2, '07:30': 1, '09:00': 0, '20:00': 2, '20:15': 0 }),
};

const COMMONS: Record<string, object> = {
  room: { name: { en: 'Room', de: 'Zimmer' }, unit: '°C' },
  pump: { type: 'boolean' },
  always: { type: 'boolean' },
  text: { type: 'string' },
  password: { type: 'string' },
  meter: { unit: 'kWh' },
  spiked: { unit: 'kWh' },
  wrapping: { unit: 'Wh' },
  power: { unit: 'W' },
  handle: { states: { 0: 'Closed', 1: 'Tilted', 2: 'Open' } },
};

export const vals = ({ values }: { values: { val: unknown }[] }) => values.map(({ val }) => val);

export function statesLoggedBy(instance: string) {
  const custom = { [instance]: { enabled: true, changesOnly: true } };
  return [...Object.keys(SAMPLES), 'live'].map((name) => stateObject(`${T}.${name}`, { custom, ...COMMONS[name] }));
}

/** What history_query must answer from `SAMPLES`, whichever adapter keeps them. */
export function historyContract(home: TestHome, instance: string) {
  const query = (name: string, args: object = {}) => home.ai.data('history_query', { id: `${T}.${name}`, ...args });
  const refusal = (name: string, args: object = {}) =>
    home.ai.failure('history_query', { id: `${T}.${name}`, ...args });

  describe('aggregations', () => {
    it.each([
      [{ agg: 'raw' }, [4, 8, 2, 6]],
      [{ agg: 'min' }, [2, 6]],
      [{ agg: 'max' }, [8, 6]],
      [{ agg: 'avg' }, [4.5, 6]],
      [{ agg: 'sum' }, [14, 6]],
      [{ agg: 'count' }, [3, 1]],
      [{ agg: 'minmax' }, [8, 2, 6]],
      [{ agg: 'percentile', percentile: 90 }, [8, 6]],
      [{ agg: 'percentile', percentile: 0 }, [2, 6]],
      [{ agg: 'quantile', quantile: 0.5 }, [4, 6]],
      [{ agg: 'integral' }, [54, 72]],
    ])('computes %j', async (args, expected) => {
      expect(vals(await query('steps', { ...DAY, interval: '12h', ...args }))).toEqual(expected);
    });

    it('weights the mean by time, starting with a value from weeks before', async () => {
      const start = { ts: at('2025-06-10T00:00'), time: '2025-06-10T00:00:00+02:00' };
      expect(await query('room', { ...DAY, agg: 'avg' })).toMatchObject({
        id: `${T}.room`,
        name: 'Zimmer',
        unit: '°C',
        agg: 'avg',
        instance,
        values: [{ val: 10.833333, ...start }],
        summary: { count: 60, coverage: 1, avg: 10.833333, min: { val: 10, ...start }, max: { val: 30 } },
      });
    });

    it('has one day of 25 hours when the clocks go back', async () => {
      const days = await query('always', { from: '2025-10-25', to: '2025-10-27', agg: 'on_time', interval: '1d' });
      expect(days.values).toMatchObject([
        { val: 24, time: '2025-10-25T00:00:00+02:00' },
        { val: 25, time: '2025-10-26T00:00:00+02:00' },
        { val: 24, time: '2025-10-27T00:00:00+01:00' },
      ]);
    });

    it('follows calendar months and marks a part of one', async () => {
      const { values } = await query('always', {
        from: '2025-01-31',
        to: '2025-03',
        agg: 'on_time',
        interval: 'month',
      });
      expect(values.map(({ val, partial }) => [val, partial])).toEqual([
        [24, true],
        [28 * 24, undefined],
        [31 * 24 - 1, undefined],
      ]);
    });

    it('gives extremes their real time beside the start of their bucket', async () => {
      const { values } = await query('minutes', { ...WEEK, agg: 'max', interval: '1d' });
      expect(values[5]).toMatchObject({ ...SAMPLES.minutes[PEAK], start: at('2025-06-07T00:00') });
    });

    it('counts a meter that was reset without the jump', async () => {
      const june = await query('meter', { from: '2025-06', to: '2025-06', agg: 'consumption', interval: '1d' });
      expect(vals(june)).toEqual(Array(30).fill(12));
      expect(june).toMatchObject({ unit: 'kWh', summary: { consumption: 360, resets: 1 } });
    });

    it('leaves a false reading out, and says so', async () => {
      expect(await query('spiked', { ...DAY, agg: 'consumption' })).toMatchObject({
        summary: { consumption: 12, resets: 0, outliers: 1, max: { val: 4023.5 } },
        note: expect.stringMatching(/outlier.*69553.5 at 2025-06-10T13:00/),
      });
    });

    it('counts through the wrap of a Homematic counter', async () => {
      const { summary } = await query('wrapping', { ...DAY, agg: 'consumption' });
      expect(summary).toMatchObject({ consumption: 2400, resets: 0, last: { val: 839.3 } });
    });

    it('looks back 1,024 days for the value in force, and no further', async () => {
      expect((await query('forgotten', { to: '2023-06-01' })).summary).toMatchObject({ avg: 7, coverage: 1 });
      expect((await query('forgotten', DAY)).summary).toMatchObject({ coverage: 0 });
    });

    it('turns power into energy', async () => {
      const energy = { unit: 'kWh', stateUnit: 'W', values: [{ val: 3.2 }] };
      expect(await query('power', { ...DAY, agg: 'consumption' })).toMatchObject(energy);
      expect(await query('power', { ...DAY, agg: 'integral' })).toMatchObject({ unit: 'Wh', values: [{ val: 3200 }] });
    });

    it('tells how long a switch was on', async () => {
      expect(vals(await query('pump', { ...DAY, agg: 'on_time', interval: '12h' }))).toEqual([2.5, 1]);
      expect(await query('pump', DAY)).toMatchObject({
        values: [{ val: false }, { val: true }, { val: false }],
        summary: { onHours: 3.5, switchedOn: 1, first: { val: true } },
      });
    });

    it('leaves out the time in which nothing was logged', async () => {
      const result = await query('outage', { ...DAY, agg: 'avg', interval: '6h' });
      // InfluxDB stores no nulls, so there the last value holds.
      const hasGap = !instance.startsWith('influxdb');
      expect(vals(result)).toEqual(hasGap ? [10, null, null, 20] : [10, 10, 10, 20]);
      expect(result.summary).toMatchObject(hasGap ? { avg: 15, coverage: 0.5 } : { avg: 12.5, coverage: 1 });
      expect(/no known/.test(result.note)).toBe(hasGap);
      expect(vals(await query('outage', DAY))).toEqual([10, 20]);
    });

    it('sees values that the adapter has not saved yet', async () => {
      const ts = Date.now();
      await home.db.setState(`${T}.live`, { val: 42, ack: true, ts });
      await expect.poll(async () => (await query('live', { from: '-1h' })).values).toMatchObject([{ val: 42, ts }]);
    });

    it('has no mean of text', async () => {
      expect(await refusal('text', { ...DAY, agg: 'avg' })).toMatchObject({ code: 'unsupported' });
    });
  });

  describe('size', () => {
    it('thins a week of minute values, says so, and keeps the exact maximum', async () => {
      const { values, thinned, summary } = await query('minutes', WEEK);
      expect(thinned).toBe(true);
      expect(values.length).toSatisfy((length: number) => length > 300 && length <= 1000);
      expect([values[0], values.at(-1)]).toEqual([SAMPLES.minutes[0], SAMPLES.minutes.at(-1)]);
      expect(values).toContainEqual(SAMPLES.minutes[PEAK]);
      expect(summary).toMatchObject({ count: 10_080, max: { val: 99.5, time: '2025-06-07T12:57:00+02:00' } });
    });

    it('reads every value once where the adapter would cut', async () => {
      const total = SAMPLES.dense.length;
      const { summary } = await query('dense', { ...WEEK, agg: 'sum' });
      expect(summary).toMatchObject({ count: total, sum: (total * (total - 1)) / 2 });
      const morning = await query('dense', { from: '2025-06-03 06:00:02', to: '2025-06-03 06:00:10' });
      expect([morning.summary.first.val, ...vals(morning)]).toEqual([27_000, 27_001, 27_002]);
    });

    it('widens an interval that gives too many values, and says so', async () => {
      const result = await query('minutes', { ...WEEK, agg: 'count', interval: '1m', limit: 10 });
      expect(result).toMatchObject({
        interval: '1d',
        thinned: true,
        note: expect.stringMatching(/1m .* widened to 1d/),
      });
      expect(vals(result)).toEqual(Array(7).fill(1440));
    });

    it.each([
      [['minutes'], 'raw'],
      [['minutes'], 'minmax'],
      [['text'], 'raw'],
      [['minutes', 'text', 'meter', 'room', 'steps', 'power', 'pump', 'outage', 'always', 'password'], 'raw'],
      [['minutes', 'meter', 'room', 'steps', 'power', 'pump', 'outage', 'always'], 'avg'],
    ])('fits %j as %s into one result', async (names, agg) => {
      const ids = names.map((name) => `${T}.${name}`);
      const args = { ids, from: WEEK.from, to: DAY.to, agg, interval: '1s', limit: 1e9 };
      const text = await home.ai.text('history_query', args);
      const { data, truncated } = JSON.parse(text);
      expect(text.length).toBeLessThanOrEqual(50_000);
      expect([truncated, data.series[0].thinned]).toEqual([undefined, true]);
      expect(data.series.map(({ id, error }) => error ?? id)).toEqual(ids);
    });
  });

  describe('questions', () => {
    const moment = (clock: string) => `2025-06-10T${clock}:00+02:00`;

    it.each([
      ['steps', { above: 5 }, 'above 5', 2, 15],
      ['steps', { below: '4,5' }, 'below 4.5', 2, 9],
      ['steps', { above: 3, below: 7 }, 'above 3 and below 7', 2, 18],
      ['steps', { above: 7, below: 3 }, 'above 7 or below 3', 1, 6],
      ['steps', { is: 8 }, '8', 1, 3],
      ['handle', { is: 'open' }, 'Open', 2, 0.75],
      ['pump', { is: 'aus' }, 'not on', 2, 20.5],
      ['pump', {}, 'on', 2, 3.5],
      ['pump', { hours: '1-12' }, 'on', 2, 1.5],
      ['pump', { hours: '0:30-1, 12.30 bis 14 Uhr' }, 'on', 2, 1],
    ])('counts how often and how long %s was %j', async (name, args, of, count, onHours) => {
      expect((await query(name, { ...DAY, ...args })).summary).toMatchObject({
        onHours,
        coverage: 1,
        episodes: { of, count },
      });
    });

    it('names the longest and the last time, from when it really began', async () => {
      expect((await query('pump', DAY)).summary.episodes).toMatchObject({
        longest: { from: '2025-06-09T22:00:00+02:00', to: moment('01:30'), hours: 3.5 },
        last: { from: moment('11:00'), to: moment('13:00'), hours: 2 },
      });
      expect((await query('steps', { ...DAY, above: 5 })).summary.episodes.last).toEqual({
        from: moment('12:00'),
        hours: 12,
      });
    });

    it('does not take the edge of what it read for the start', async () => {
      expect(
        (await query('minutes', { from: '2025-06-08', to: '2025-06-08', above: 0 })).summary.episodes.last.atLeast,
      ).toBe(true);
      expect(
        (await query('minutes', { to: '2025-06-08 12:00', below: 50, above: 0, last: true })).summary.episodes.last,
      ).toMatchObject({ from: '2025-06-07T12:58:00+02:00' });
    });

    it('compares what a meter counted', async () => {
      expect((await query('meter', { ...DAY, compare: 'previous' })).compared.change).toEqual({
        of: 'consumption',
        difference: 0,
        percent: 0,
      });
    });

    it('looks back until it last happened, and says how far it looked in vain', async () => {
      const found = await query('pump', { to: '2025-08-01', last: true });
      expect(found.summary.episodes.last).toMatchObject({ from: moment('11:00') });
      const never = await query('steps', { to: '2025-08-01', above: 100, last: true });
      expect([never.from.slice(0, 10), never.summary.episodes.count]).toEqual(['2024-06-28', 0]);
    });

    it.each([
      [{ hours: '22-6' }, 7 * 4],
      [{ days: 'Sa-So' }, 2 * 12],
      [{ days: ['werktags'], hours: '8am to 5pm' }, 5 * 4.5],
      [{ days: ['fri'], hours: '22-6' }, 4],
    ])('counts only %j', async (args, consumption) => {
      expect((await query('meter', { ...WEEK, agg: 'consumption', ...args })).summary).toMatchObject({
        consumption,
        coverage: 1,
      });
    });

    it('keeps other hours out of the values and the extremes', async () => {
      const result = await query('steps', { ...DAY, hours: '9-15' });
      expect([vals(result), result.summary.max.val, result.summary.avg]).toEqual([[2, 6], 6, 4]);
    });

    it('compares two periods', async () => {
      const args = { from: '2025-06-11', to: '2025-06-11', agg: 'avg', compare: 'previous' };
      expect(await query('steps', args)).toMatchObject({
        comparedWith: { from: moment('00:00'), to: '2025-06-11T00:00:00+02:00' },
        summary: { avg: 6 },
        compared: { summary: { avg: 5.25 }, change: { of: 'avg', difference: 0.75, percent: 14.3 } },
      });
      expect((await query('steps', { ...args, compare: 'Vorjahr' })).compared).not.toHaveProperty('change');
    });
  });
}
