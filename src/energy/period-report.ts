import { Injectable } from '@nestjs/common';
import type { Gaps } from '../common/gaps.js';
import type { Range } from '../common/range.js';
import { DAY_MS, localTime } from '../common/time.js';
import { TimeSlicer } from '../common/time-slicer.js';
import { gridOf } from '../history/buckets.js';
import {
  areAlike,
  type Balance,
  balanceOf,
  COPY_TOLERANCE,
  type Course,
  nightsIn,
  standbyOf,
  sumOf,
  withoutCopies,
} from './balance.js';
import type { Flow } from './flows.js';
import { listed, type Metered } from './meter-finder.js';
import { type Price, Prices } from './price.js';
import type { Slots } from './slots.js';
import { type Measured, type Reading, type Unread, UsageReader } from './usage-reader.js';

export const FULL_COVERAGE = 0.99;
/** Meters differ by a few percent. */
const OVERLAP = 1.05;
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

const to = (digits: number, value: number): number => Number(value.toFixed(digits)) + 0;
const percentOf = (part?: number, whole?: number): number | undefined =>
  part !== undefined && whole ? to(1, Math.min(100, Math.max(0, (100 * part) / whole))) : undefined;
const costOf = (course?: Course, price?: Price): number | undefined =>
  price && course?.kWh.reduce((sum, kWh, slot) => sum + kWh * price.perSlot[slot]!, 0);
const money = (amount?: number): number | undefined => amount && to(2, amount);

function viewOf({ name, room, gauge, usage }: Measured): MeterView {
  const coverage = usage.coverage < FULL_COVERAGE ? to(3, usage.coverage) : undefined;
  return {
    name,
    room,
    id: gauge.entry.id,
    kWh: to(3, usage.total),
    coverage,
    fromPower: !gauge.isCounter || undefined,
  };
}

function seriesOf(slots: Slots, balance: Balance): Pick<PeriodReport, 'interval' | 'series'> {
  const days = (slots.range.to - slots.range.from) / DAY_MS;
  const { buckets, interval } = gridOf(slots.range, days <= 2.1 ? '1h' : days <= 63 ? '1d' : '1mo', 70);
  const barOf = (bucket: Range): object =>
    Object.fromEntries(
      CHARTED.flatMap((flow) => (balance[flow] ? [[flow, to(3, slots.sum(balance[flow].kWh, bucket))]] : [])),
    );
  return {
    interval,
    series: buckets.map((bucket) => ({ time: localTime(bucket.from), partial: bucket.partial, ...barOf(bucket) })),
  };
}

function noteGaps(measured: Measured[], unread: Unread[], gaps: Gaps): void {
  const label = ({ name, flow }: Metered): string => (flow === 'device' ? name : `${name} (${flow})`);
  const note = (what: string, concerned: Metered[]): unknown =>
    concerned.length > 0 && gaps.add(what, `${listed(concerned.map(label).sort())}.`);
  for (const [reason, own] of [...Map.groupBy(unread, (one) => one.reason)].slice(0, 10)) note(reason, own);
  note(
    'Known for only a part of the range, and so too low',
    measured.filter(({ usage }) => usage.coverage < FULL_COVERAGE),
  );
  note(
    'Counts each phase for itself, so import and feed-in are higher than billed',
    measured.filter(
      ({ flow, gauge, usage }) =>
        flow === 'feedIn' && usage.total > 0 && gauge.isCounter && /^shelly\..*(?:3em|SHEM-3)/i.test(gauge.meter),
    ),
  );
  note(
    'False readings were left out',
    measured.filter(({ usage }) => usage.outliers > 0),
  );
  note(
    'Taken for the main meter, which the setting energyMeters can correct',
    measured.filter(({ gauge }) => gauge.by === 'guess' && gauge.flow === 'gridImport'),
  );
}

/** The largest first. What counts as much as the whole home is a second main meter, or a script's copy of it. */
function devicesAmong(measured: Measured[], { gridImport, consumption }: Balance, gaps: Gaps): Measured[] {
  const isWholeHome = ({ usage, gauge }: Measured): boolean =>
    gauge.by !== 'setting' &&
    [gridImport, consumption].some((course) => course && areAlike(course, usage, 2 * COPY_TOLERANCE));
  const { copies = [], devices = [] } = Object.groupBy(
    measured.filter(({ flow }) => flow === 'device'),
    (one) => (isWholeHome(one) ? 'copies' : 'devices'),
  );
  if (copies.length > 0)
    gaps.add('Counts the whole home, and so is no device', `${listed(copies.map(({ name }) => name))}.`);
  return devices.sort((a, b) => b.usage.total - a.usage.total);
}

/** The figures of one range. */
@Injectable()
export class PeriodReports {
  constructor(
    private readonly reader: UsageReader,
    private readonly prices: Prices,
  ) {}

  async of(reading: Reading, metered: Metered[], isRoom: boolean, gaps: Gaps): Promise<PeriodReport> {
    const { slots } = reading;
    const price = await this.prices.of(reading, 'energyPrice', gaps);
    const results = await this.reader.all(reading, metered);
    const measured = withoutCopies(
      results.filter((result) => 'usage' in result),
      gaps,
    );
    const unread = results.filter((result) => 'reason' in result);
    noteGaps(measured, unread, gaps);
    const ofHome = isRoom ? {} : balanceOf(slots, measured, unread, gaps);
    const devices = devicesAmong(measured, ofHome, gaps);
    const ofDevices = devices.length > 0 ? sumOf(slots, devices) : undefined;
    const balance: Balance = isRoom ? { consumption: ofDevices } : ofHome;
    const courses = Object.entries(balance).filter(([, course]) => course);
    const totals: Partial<Figures> = Object.fromEntries(
      courses.map(([flow, { kWh }]) => [flow, to(3, Math.max(0, slots.sum(kWh)))]),
    );
    const { consumption, gridImport, production, selfUse } = totals;
    const sum = ofDevices && to(3, slots.sum(ofDevices.kWh));
    const overlaps = consumption !== undefined && (sum ?? 0) > consumption * OVERLAP;
    if (overlaps)
      gaps.add(
        'Unmetered rest',
        'The devices add up to more than the home. One may sit behind another; the setting energyMeters can leave it out.',
      );
    const paid = balance.gridImport ?? (production === undefined ? (balance.consumption ?? ofDevices) : undefined);
    const cost = costOf(paid, price);
    const credit = balance.feedIn && costOf(balance.feedIn, await this.prices.of(reading, 'feedInPrice', gaps));
    const nights = nightsIn(slots.range);
    const hasBattery = (all: Metered[]): boolean => all.some(({ flow }) => flow.startsWith('battery'));
    // Without a battery, all that is used at night comes from the grid.
    const atNight = hasBattery(unread)
      ? undefined
      : (balance.consumption ?? (hasBattery(measured) ? undefined : balance.gridImport));
    const views = await new TimeSlicer().map(devices, (device): [Metered['best'], DeviceView] => [
      device.best,
      {
        ...viewOf(device),
        percent: overlaps ? undefined : percentOf(device.usage.total, consumption),
        cost: money(costOf(device.usage, price)),
        standbyWatts: standbyOf(slots, nights, device.usage),
      },
    ]);
    return {
      figures: {
        ...totals,
        selfUsePercent: percentOf(selfUse, production),
        selfSufficiencyPercent:
          selfUse !== undefined && gridImport !== undefined
            ? percentOf(consumption! - gridImport, consumption)
            : undefined,
        metered: sum,
        unmetered:
          isRoom || overlaps || consumption === undefined ? undefined : to(3, Math.max(0, consumption - (sum ?? 0))),
        standbyWatts: atNight && standbyOf(slots, nights, atNight),
        cost: money(cost),
        feedInCredit: money(credit),
        averagePrice: cost ? to(4, cost / slots.sum(paid!.kWh)) : undefined,
        coverage: to(
          3,
          Math.min(...courses.map(([, { coverage }]) => coverage), courses.length > 0 ? 1 : (ofDevices?.coverage ?? 0)),
        ),
      },
      priceSource: price?.source,
      devices: new Map(views),
      meters: measured.filter(({ flow }) => flow !== 'device').map((one) => ({ measures: one.flow, ...viewOf(one) })),
      ...seriesOf(slots, courses.length > 0 ? balance : { consumption: ofDevices }),
    };
  }
}
