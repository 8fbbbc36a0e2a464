import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { Failure } from '../common/failure.js';
import { Gaps } from '../common/gaps.js';
import { LIMITS } from '../common/limits.js';
import { comparedRangeOf, type Range, rangeOf, type RangeRequest, stated } from '../common/range.js';
import { DAY_MS } from '../common/time.js';
import { Home } from '../devices/home.js';
import { percentChange } from '../history/comparison.js';
import { FULL_COVERAGE } from '../history/sample.js';
import { Allowance } from '../history/sample-reader.js';
import { MeterFinder, type Metered } from './meter-finder.js';
import { PeriodReports } from './period-report.js';
import type { DeviceView, Figures, PeriodReport } from './report-views.js';
import { Slots } from './slots.js';

/** A report on "2026-10" is on that month, and not on all since. */
const WEEK_MONTH_OR_YEAR = /^\s*\d{4}(?:-w?\d\d)?\s*$/i;
const DEVICES_SHOWN = 60;
const COMPARED = ['consumption', 'gridImport', 'production', 'feedIn', 'selfUse', 'metered', 'cost'] as const;

export interface EnergyRequest extends RangeRequest {
  compare?: string;
  room?: string;
}

export interface EnergyReport extends Figures, Omit<PeriodReport, 'figures' | 'devices'> {
  from: string;
  to: string;
  timeZone: string;
  room?: string;
  unit: 'kWh';
  currency: string;
  compared?: Figures & {
    from: string;
    to: string;
    /** Only where both ranges are known throughout. */
    changePercent?: Partial<Record<(typeof COMPARED)[number], number>>;
    notCovered?: string[];
  };
  /** The largest first. */
  devices: (DeviceView & { comparedKWh?: number })[];
  moreDevices?: number;
  notCovered?: string[];
}

function changesBetween(now: Figures, before: Figures): NonNullable<EnergyReport['compared']>['changePercent'] {
  if (Math.min(now.coverage, before.coverage) < FULL_COVERAGE) return undefined;
  const known = COMPARED.filter((name) => now[name] !== undefined && before[name] !== undefined);
  return Object.fromEntries(known.map((name) => [name, percentChange(now[name]!, before[name]!)]));
}

/** Where nothing feeds in, a meter's register for it and its power need not be read. */
function withoutIdleFeedIn(all: Metered[]): Metered[] {
  if (all.some(({ flow }) => flow === 'production')) return all;
  return all.filter(({ flow, gauges }) => flow !== 'feedIn' || gauges[0]?.isCounter);
}

@Injectable()
export class EnergyReports {
  constructor(
    private readonly catalog: Catalog,
    private readonly home: Home,
    private readonly finder: MeterFinder,
    private readonly periods: PeriodReports,
  ) {}

  async of(caller: Caller, asked: EnergyRequest, signal: AbortSignal): Promise<EnergyReport> {
    const request = { ...asked, to: asked.to ?? (WEEK_MONTH_OR_YEAR.test(asked.from ?? '') ? asked.from : undefined) };
    const now = DateTime.now();
    const range = rangeOf(request.from, request.to, now);
    const otherRange = request.compare ? comparedRangeOf(request, request.compare, now) : undefined;
    if ([range, otherRange].some((one) => one && one.to - one.from > LIMITS.energyDays * DAY_MS))
      throw new Failure('too_large', `A report covers at most ${LIMITS.energyDays} days.`, 'Give a later from.');
    const view = await this.home.viewFor(caller);
    const area = view.areaOf(request);
    const [gaps, otherGaps] = [new Gaps(), new Gaps()];
    const metered = withoutIdleFeedIn(await this.finder.find(caller, view, request.room, gaps));
    const allowance = new Allowance(signal);
    const read = (period: Range, itsGaps: Gaps): Promise<PeriodReport> =>
      this.periods.of({ caller, slots: new Slots(period), allowance }, metered, area.holds !== undefined, itsGaps);
    const { figures, devices, ...report } = await read(range, gaps);
    if (devices.size + report.meters.length === 0) throw this.nothingKnown(metered, gaps);
    const other = otherRange && (await read(otherRange, otherGaps));
    const onlyThen = otherGaps.list()?.filter((gap) => !gaps.list()?.includes(gap));
    return {
      ...stated(range),
      timeZone: now.zoneName,
      room: area.holds && (area.id ? view.labelOf(area.id) : request.room),
      unit: 'kWh',
      currency: this.catalog.currency,
      ...figures,
      compared: other && {
        ...stated(otherRange),
        ...other.figures,
        changePercent: changesBetween(figures, other.figures),
        notCovered: onlyThen?.length ? onlyThen : undefined,
      },
      devices: [...devices]
        .slice(0, DEVICES_SHOWN)
        .map(([key, device]) => ({ ...device, comparedKWh: other?.devices.get(key)?.kWh })),
      moreDevices: devices.size > DEVICES_SHOWN ? devices.size - DEVICES_SHOWN : undefined,
      notCovered: gaps.list(),
      ...report,
    };
  }

  private nothingKnown(metered: Metered[], gaps: Gaps): Failure {
    if (metered.length === 0) {
      const hint = 'A meter needs a state in Wh, kWh, W or kW. The setting energyMeters can name one.';
      return new Failure('not_found', 'No meter or measuring plug was found there.', hint);
    }
    const hint = 'See notCovered. set_logging, or the owner in ioBroker admin, can log a meter from now on.';
    return new Failure('not_found', 'No meter has logged values for this range.', hint, { notCovered: gaps.list() });
  }
}
