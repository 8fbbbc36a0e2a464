import { Injectable } from '@nestjs/common';
import type { Gaps } from '../common/gaps.js';
import { TimeSlicer } from '../common/time-slicer.js';
import { FULL_COVERAGE } from '../history/sample.js';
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
import { listed, type Metered } from './meter-finder.js';
import { type Price, Prices } from './price.js';
import {
  type DeviceView,
  type Figures,
  money,
  percentOf,
  type PeriodReport,
  roundedTo,
  seriesOf,
  viewOf,
} from './report-views.js';
import { type Measured, type Reading, type Unread, UsageReader } from './usage-reader.js';

/** Meters differ by a few percent. */
const OVERLAP = 1.05;

const costOf = (course?: Course, price?: Price): number | undefined =>
  price && course?.kWh.reduce((sum, kWh, slot) => sum + kWh * price.perSlot[slot]!, 0);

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
      courses.map(([flow, { kWh }]) => [flow, roundedTo(3, Math.max(0, slots.sum(kWh)))]),
    );
    const { consumption, gridImport, production, selfUse } = totals;
    const sum = ofDevices && roundedTo(3, slots.sum(ofDevices.kWh));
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
          isRoom || overlaps || consumption === undefined
            ? undefined
            : roundedTo(3, Math.max(0, consumption - (sum ?? 0))),
        standbyWatts: atNight && standbyOf(slots, nights, atNight),
        cost: money(cost),
        feedInCredit: money(credit),
        averagePrice: cost ? roundedTo(4, cost / slots.sum(paid!.kWh)) : undefined,
        coverage: roundedTo(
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
