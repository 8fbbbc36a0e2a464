import { DateTime } from 'luxon';
import type { Gaps } from '../common/gaps.js';
import { adapterOf } from '../common/ids.js';
import type { Range } from '../common/range.js';
import { HOUR_MS } from '../common/time.js';
import type { Flow, HomeFlow } from './flows.js';
import { listed } from './meter-finder.js';
import type { Slots } from './slots.js';
import type { Measured, Unread } from './usage-reader.js';

/** By how much two counts of the same thing may differ. An inverter and a plug measure at different places. */
const TOLERANCE: Partial<Record<Flow, number>> = { production: 0.07, device: 0.01 };
const STRETCHES_COMPARED = 40;
const NIGHT_HOURS = [0, 1, 2, 3, 4];

/** A flow of the whole home, for each slot. */
export interface Course {
  kWh: Float64Array;
  coverage: number;
}

export type Balance = Partial<Record<HomeFlow | 'selfUse', Course>>;

function added(slots: Slots, terms: [sign: number, course: Course | undefined][]): Course {
  const sum = { kWh: slots.empty(), coverage: 1 };
  for (const [sign, course] of terms) {
    course?.kWh.forEach((kWh, slot) => (sum.kWh[slot]! += sign * kWh));
    sum.coverage = Math.min(sum.coverage, course?.coverage ?? 1);
  }
  return sum;
}

export function sumOf(slots: Slots, measured: Measured[]): Course {
  return added(
    slots,
    measured.map(({ usage }) => [1, usage]),
  );
}

function isCopy(one: Measured, other: Measured): boolean {
  const allowed = (TOLERANCE[one.flow] ?? 0) * one.usage.total;
  const isAlike = one.flow === other.flow && Math.abs(one.usage.total - other.usage.total) < allowed;
  if (!isAlike || adapterOf(one.meter) === adapterOf(other.meter)) return false;
  const length = Math.max(4, Math.ceil(one.usage.kWh.length / STRETCHES_COMPARED));
  const differences = new Float64Array(STRETCHES_COMPARED + 1);
  one.usage.kWh.forEach((kWh, slot) => (differences[Math.floor(slot / length)]! += kWh - other.usage.kWh[slot]!));
  return differences.reduce((sum, difference) => sum + Math.abs(difference), 0) < allowed;
}

/** Another adapter or a script may report the same plant or device. Only the values show that. */
export function withoutCopies(all: Measured[], gaps: Gaps): Measured[] {
  const isSecondHand = ({ meter, flow }: Measured): boolean =>
    /^(?:evcc|0_userdata|javascript)\./.test(meter) || flow === 'production';
  const kept: Measured[] = [];
  for (const one of all.toSorted(
    (a, b) => Number(isSecondHand(a)) - Number(isSecondHand(b)) || a.meter.localeCompare(b.meter),
  )) {
    const original = isSecondHand(one) && one.gauge.by !== 'setting' && kept.find((other) => isCopy(one, other));
    if (original) gaps.add('Counted once', `${one.gauge.entry.id} has the same values as ${original.gauge.entry.id}.`);
    else kept.push(one);
  }
  return kept;
}

/** Works out what is not metered itself. What would need a meter that is there but tells nothing is left open. */
export function balanceOf(slots: Slots, measured: Measured[], unread: Unread[], gaps: Gaps): Balance {
  const balance: Balance = {};
  for (const [flow, own] of Map.groupBy(measured, (one) => one.flow))
    if (flow !== 'device') balance[flow] = sumOf(slots, own);
  const { gridImport, feedIn, production, batteryCharge, batteryDischarge } = balance;
  const lacks = (flow: Flow): boolean => unread.some((one) => one.flow === flow);
  const hasSolar =
    production !== undefined ||
    lacks('production') ||
    (feedIn !== undefined && slots.sum(feedIn.kWh) > 0.01 * slots.sum(gridImport?.kWh ?? feedIn.kWh));
  const needed: HomeFlow[] = hasSolar ? ['gridImport', 'production', 'feedIn'] : ['gridImport'];
  const open = needed.filter((flow) => !balance[flow] || lacks(flow));
  if (open.length === 0) {
    const stored: [number, Course | undefined][] =
      batteryCharge && batteryDischarge
        ? [
            [1, batteryDischarge],
            [-1, batteryCharge],
          ]
        : [];
    const worked = added(slots, [[1, gridImport], [1, production], [-1, hasSolar ? feedIn : undefined], ...stored]);
    if (worked.coverage > (balance.consumption?.coverage ?? 0) * 1.01) balance.consumption = worked;
  } else if (!balance.consumption) gaps.add('Consumption', `It cannot be worked out without all of ${listed(open)}.`);
  const { consumption } = balance;
  if (production && feedIn && !lacks('production'))
    balance.selfUse = added(slots, [
      [1, production],
      [-1, feedIn],
    ]);
  else if (hasSolar && consumption && gridImport)
    balance.selfUse = added(slots, [
      [1, consumption],
      [-1, gridImport],
    ]);
  return balance;
}

/** The hours of each whole night, in which neither people nor the sun add anything. */
export function nightsIn({ from, to }: Range): Range[][] {
  const first = DateTime.fromMillis(from);
  const at = (day: number, hour: number): number => +new Date(first.year, first.month - 1, first.day + day, hour);
  const nights: Range[][] = [];
  for (let day = 0; at(day, 0) < to; day++) {
    const hours = NIGHT_HOURS.map((hour) => ({ from: at(day, hour), to: at(day, hour) + HOUR_MS }));
    if (hours[0]!.from >= from && hours.at(-1)!.to <= to) nights.push(hours);
  }
  return nights;
}

/** In watts: the quietest hour of a night, as the median of the nights. */
export function standbyOf(slots: Slots, nights: Range[][], { kWh, coverage }: Course): number | undefined {
  const lows = nights.map((hours) => Math.min(...hours.map((hour) => slots.sum(kWh, hour))));
  const known = lows.filter((low) => low > 0 || coverage >= 0.99).sort((a, b) => a - b);
  const watts = Math.round(10_000 * (known[Math.floor(known.length / 2)] ?? 0)) / 10;
  return watts > 0 ? watts : undefined;
}
