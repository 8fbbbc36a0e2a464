import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { localTime } from '../common/time.js';
import type { Aggregation } from './aggregations.js';
import { gridOf } from './buckets.js';
import type { Sample } from './sample.js';
import { SeriesBuilder } from './series-builder.js';

const range = { from: 100_000, to: 200_000 };
const logs = fc
  .uniqueArray(fc.tuple(fc.integer({ min: 90, max: 200 }), fc.option(fc.integer({ min: -9, max: 9 }))), {
    selector: ([second]) => second,
    size: 'medium',
  })
  .map((pairs) => pairs.map(([second, val]) => ({ val, ts: second * 1000 })).sort((a, b) => a.ts - b.ts));

function build(samples: Sample[], agg: Aggregation, interval?: string, limit = 1000) {
  const plan = { range, windows: [range], grid: gridOf(range, interval, limit), limit, characters: 45_000 };
  const builder = new SeriesBuilder(plan, { agg, share: 0.5 });
  for (const sample of samples) builder.add(sample);
  return builder.finish('a.0.b', true);
}

it('agrees with looking up the value of every second', async () => {
  const expected = {
    avg: (values) => values.reduce((a, b) => a + b) / values.length,
    min: (values) => Math.min(...values),
    max: (values) => Math.max(...values),
    percentile: (values) => values.toSorted((a, b) => a - b)[Math.ceil(values.length / 2) - 1],
    on_time: (values) => values.filter(Boolean).length / 3600,
  } satisfies Record<string, (values: number[]) => number>;
  await fc.assert(
    fc.property(logs, fc.constantFrom(...Object.entries(expected)), (samples, [agg, figure]) => {
      const buckets = Array.from({ length: 10 }, (_, bucket) => {
        const seconds = Array.from({ length: 10 }, (_, second) => (100 + bucket * 10 + second) * 1000);
        const values = seconds.flatMap((time) => samples.findLast(({ ts }) => ts <= time)?.val ?? []);
        return values.length > 0 ? expect.closeTo(figure(values), 6) : null;
      });
      expect(build(samples, agg as Aggregation, '10s').values.map(({ val }) => val)).toEqual(buckets);
    }),
  );
});

it('thins to real samples that keep both ends and both extremes, and says when it did', async () => {
  await fc.assert(
    fc.property(logs, fc.integer({ min: 4, max: 60 }), (samples, limit) => {
      const inside = samples.filter(({ val, ts }) => val !== null && ts >= range.from && ts < range.to);
      const { values, thinned } = build(samples, 'raw', undefined, limit);
      const marks = (list: Sample[]) => {
        const numbers = list.map(({ val }) => Number(val));
        return [list[0]?.ts, list.at(-1)?.ts, Math.min(...numbers), Math.max(...numbers)];
      };
      expect(values.length).toBeLessThanOrEqual(limit);
      expect(marks(values)).toEqual(marks(inside));
      expect(inside).toEqual(expect.arrayContaining(values.map(({ val, ts }) => ({ val, ts }))));
      expect(thinned ?? false).toBe(inside.length > limit);
    }),
  );
});

it.each([
  ['2025-10-26T00:00', '2025-10-27T06:00', '6h', ['00:00', '06:00', '12:00', '18:00', '00:00']],
  ['2025-10-26T01:00', '2025-10-26T04:00', '1h', ['01:00', '02:00', '02:00', '03:00']],
  ['2025-03-30T00:00', '2025-03-30T08:00', '2h', ['00:00', '03:00', '04:00', '06:00']],
  ['2025-03-30T12:10', '2025-04-01T01:00', '24h', ['12:10', '00:00', '00:00']],
  ['2025-06-01T10:20', '2025-06-01T11:00', '15 min', ['10:20', '10:30', '10:45']],
])('follows the clock from %s to %s by %s', (from, to, interval, starts) => {
  const { buckets } = gridOf({ from: Date.parse(from), to: Date.parse(to) }, interval, 100);
  expect(buckets.map((bucket) => localTime(bucket.from).slice(11, 16))).toEqual(starts);
});

it.each([
  ['a restart', [120_000, 130_000], 0.9],
  ['a stop', [120_000, 120_001], 0.2],
  ['a long outage', [-1_000_000, 130_000], 0],
])('knows the value after %s for the right share of the time', (_, markers, coverage) => {
  const nulls = markers.map((ts) => ({ val: null, ts, isMarker: true as const }));
  expect(build([{ val: 1, ts: -2_000_000 }, ...nulls], 'avg').summary.coverage).toBe(coverage);
});

it('tells what holds again after a restart', () => {
  const markers = [120_000, 130_000].map((ts) => ({ val: null, ts, isMarker: true as const }));
  expect(build([{ val: 1, ts: 0 }, ...markers], 'raw').knowledge).toEqual({
    gaps: [{ from: 120_000, to: 130_000, resumes: { val: 1, ts: 0 } }],
    isUnabridged: true,
  });
});

it.each([
  [200, true],
  [201, false],
])('with %d short gaps, vouches for the time between its values: %s', (length, isUnabridged) => {
  const samples = Array.from({ length }, (_, index) => [
    { val: null, ts: 100_100 + index * 100 },
    { val: index, ts: 100_110 + index * 100 },
  ]);
  expect(build([{ val: 1, ts: 0 }, ...samples.flat()], 'raw').knowledge.isUnabridged).toBe(isUnabridged);
});
