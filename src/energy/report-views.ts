import type { Range } from '../common/range.js';
import { DAY_MS, localTime } from '../common/time.js';
import { gridOf } from '../history/buckets.js';
import type { Balance } from './balance.js';
import type { Flow } from './flows.js';
import type { Metered } from './meter-finder.js';
import type { Slots } from './slots.js';
import type { Measured } from './usage-reader.js';

export const FULL_COVERAGE = 0.99;
const CHARTED = ['consumption', 'gridImport', 'production', 'feedIn'] as const;

/** Energy is in kWh, and money in `currency`. */
export interface Figures extends Partial<Record<keyof Balance, number>> {
  selfUsePercent?: number;
  selfSufficiencyPercent?: number;
  /** The sum of the devices, and what the home used besides. */
  metered?: number;
  unmetered?: number;
  standbyWatts?: number;
  cost?: number;
  feedInCredit?: number;
  averagePrice?: number;
  /** The least share of the range that any of these figures rests on. */
  coverage: number;
}

export interface MeterView {
  name: string;
  room?: string;
  id: string;
  kWh: number;
  coverage?: number;
  /** Worked out from watts, which is less exact than a counter. */
  fromPower?: true;
}

export interface DeviceView extends MeterView {
  percent?: number;
  cost?: number;
  standbyWatts?: number;
}

export type Bar = { time: string; partial?: true } & Partial<Record<(typeof CHARTED)[number], number>>;

export interface PeriodReport {
  figures: Figures;
  priceSource?: string;
  /** By what they were found as, so that two periods can be joined. */
  devices: Map<Metered['best'], DeviceView>;
  meters: (MeterView & { measures: Flow })[];
  interval?: string;
  series: Bar[];
}

export const roundedTo = (digits: number, value: number): number => Number(value.toFixed(digits)) + 0;
export const percentOf = (part?: number, whole?: number): number | undefined =>
  part !== undefined && whole ? roundedTo(1, Math.min(100, Math.max(0, (100 * part) / whole))) : undefined;
export const money = (amount?: number): number | undefined => amount && roundedTo(2, amount);

export function viewOf({ name, room, gauge, usage }: Measured): MeterView {
  const coverage = usage.coverage < FULL_COVERAGE ? roundedTo(3, usage.coverage) : undefined;
  return {
    name,
    room,
    id: gauge.entry.id,
    kWh: roundedTo(3, usage.total),
    coverage,
    fromPower: !gauge.isCounter || undefined,
  };
}

export function seriesOf(slots: Slots, balance: Balance): Pick<PeriodReport, 'interval' | 'series'> {
  const days = (slots.range.to - slots.range.from) / DAY_MS;
  const { buckets, interval } = gridOf(slots.range, days <= 2.1 ? '1h' : days <= 63 ? '1d' : '1mo', 70);
  const barOf = (bucket: Range): object =>
    Object.fromEntries(
      CHARTED.flatMap((flow) => (balance[flow] ? [[flow, roundedTo(3, slots.sum(balance[flow].kWh, bucket))]] : [])),
    );
  return {
    interval,
    series: buckets.map((bucket) => ({ time: localTime(bucket.from), partial: bucket.partial, ...barOf(bucket) })),
  };
}
