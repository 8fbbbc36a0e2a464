import type { Range } from '../common/range.js';

export const DAY_MS = 86_400_000;
const MONTH_MS = 30 * DAY_MS;
export const TICK_STEPS = [
  ...[1000, 60_000].flatMap((unit) => [1, 2, 5, 10, 15, 30].map((amount) => amount * unit)),
  ...[1, 2, 3, 6, 12].map((hours) => hours * 3_600_000),
  ...[1, 2, 3, 7, 14].map((days) => days * DAY_MS),
  ...[1, 2, 3, 6, 12, 24, 60, 120, 600].map((months) => months * MONTH_MS),
];

/** Round times on the clock of that zone. uPlot's own ticks are shifted where the browser is in another. */
export function timeTicks({ from, to }: Range, step: number, timeZone?: string): number[] {
  // The Swedish spelling is ISO 8601 but for the T.
  const clockAt = (ts: number): number =>
    Date.parse(`${new Date(ts).toLocaleString('sv', { timeZone }).replace(' ', 'T')}Z`);
  const offsetAt = (ts: number): number => clockAt(ts) - ts;
  const start = clockAt(from);
  const clockOf = (index: number): number => {
    if (step < MONTH_MS) return (Math.floor(start / step) + index) * step;
    const [date, months] = [new Date(start), step / MONTH_MS];
    return Date.UTC(date.getUTCFullYear(), (Math.floor(date.getUTCMonth() / months) + index) * months);
  };
  const clocks = Array.from({ length: Math.ceil((to - from) / step) + 3 }, (_, index) => clockOf(index));
  const ticks = clocks.map((clock) => clock - offsetAt(clock - offsetAt(clock)));
  return [...new Set(ticks)].filter((ts) => ts >= from && ts <= to);
}
