import { beforeEach, expect, it, vi } from 'vitest';
import { ListingTimes } from './listing-times.js';

let times: ListingTimes;
const pass = (seconds: number) => vi.advanceTimersByTimeAsync(seconds * 1000);

beforeEach(async () => {
  vi.useFakeTimers();
  times = new ListingTimes();
  await pass(60);
  return () => vi.useRealTimers();
});

/** A listing and a silence that begin together. */
async function isSuspect(listingSeconds: number, silentSeconds: number, fails = false) {
  times.watch(new Promise((resolve, reject) => setTimeout(fails ? reject : resolve, listingSeconds * 1000)));
  await pass(silentSeconds);
  const verdict = times.isSuspect();
  await pass(60);
  return verdict;
}

it('suspects a silence without a listing', async () => {
  expect(await times.isSuspect()).toBe(true);
});

it('lets no slow listing after the first cause another', async () => {
  expect([await isSuspect(10, 4), await isSuspect(11, 4), await isSuspect(9, 10)]).toEqual([true, false, false]);
});

it.each([
  ['took 5 s longer than the last', 15, 6, false],
  ['ended 5 s before the silence did', 10, 15, false],
  ['failed', 10, 6, true],
])('suspects a silence beside a listing that %s', async (_, listingSeconds, silentSeconds, fails) => {
  await isSuspect(10, 0);
  expect(await isSuspect(listingSeconds, silentSeconds, fails)).toBe(true);
});
