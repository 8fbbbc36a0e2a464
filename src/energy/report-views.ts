import { localTime } from '../common/time.js';
import { type Bucket, gridOf } from '../history/buckets.js';
import { FULL_COVERAGE } from '../history/sample.js';
import type { Balance } from './balance.js';
import { shareIn } from './doubts.js';
import type { Flow } from './flows.js';
import type { Metered } from './meter-finder.js';
import type { Slots } from './slots.js';
import type { Measured } from './usage-reader.js';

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
  device?: string;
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

type ByFlow = Partial<Record<(typeof CHARTED)[number], number>>;

export interface Bar extends ByFlow {
  time: string;
  partial?: true;
  /** For the flows that are not known throughout. */
  coverage?: ByFlow;
  /** The flows that rest on readings far outside of this bar. */
  estimated?: string[];
}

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

export function viewOf({ name, device, room, gauge, usage }: Measured): MeterView {
  const coverage = usage.coverage < FULL_COVERAGE ? roundedTo(3, usage.coverage) : undefined;
  return {
    name,
    device,
    room,
    id: gauge.entry.id,
    kWh: roundedTo(3, usage.total),
    coverage,
    fromPower: !gauge.isCounter || undefined,
  };
}

export function seriesOf(slots: Slots, balance: Balance): Pick<PeriodReport, 'interval' | 'series'> {
  const { buckets, interval } = gridOf(slots.range, slots.bars.interval, 70);
  const courses = CHARTED.flatMap((flow) => (balance[flow] ? [{ flow, ...balance[flow] }] : []));
  const barOf = (bucket: Bucket): Bar => {
    const lacking = courses
      .map(({ flow, unknown }) => [flow, roundedTo(3, 1 - shareIn(unknown, bucket))] as const)
      .filter(([, coverage]) => coverage < FULL_COVERAGE);
    const estimated = courses.filter((course) => 1 - shareIn(course.estimated, bucket) < FULL_COVERAGE);
    return {
      time: localTime(bucket.from),
      partial: bucket.partial,
      ...Object.fromEntries(courses.map(({ flow, kWh }) => [flow, roundedTo(3, slots.sum(kWh, bucket))])),
      coverage: lacking.length > 0 ? Object.fromEntries(lacking) : undefined,
      estimated: estimated.length > 0 ? estimated.map(({ flow }) => flow) : undefined,
    };
  };
  return { interval, series: buckets.map(barOf) };
}
