import { DateTime } from 'luxon';
import type { Gaps } from '../common/gaps.js';
import { adapterOf } from '../common/ids.js';
import type { Range } from '../common/range.js';
import { HOUR_MS } from '../common/time.js';
import type { Doubts } from './doubts.js';
import type { Flow, HomeFlow } from './flows.js';
import type { Slots } from './slots.js';
import type { Measured, Unread } from './usage-reader.js';

/** By how much two counts of the same thing may differ. An inverter and a plug measure at different places. */
const PLANT_TOLERANCE = 0.07;
export const COPY_TOLERANCE = 0.01;
const NEEDED_WITH_SOLAR: [HomeFlow, words: string][] = [
  ['gridImport', 'the main meter'],
  ['production', 'the solar plant'],
  ['feedIn', 'the feed-in'],
];
const STRETCHES_COMPARED = 40;
const NIGHT_HOURS = [0, 1, 2, 3, 4];

/** A flow of the whole home, for each slot. */
export interface Course extends Doubts {
  kWh: Float64Array;
  coverage: number;
}

export type Balance = Partial<Record<HomeFlow | 'selfUse', Course>>;

type Term = [sign: number, course: Course | undefined];

function added(slots: Slots, terms: Term[]): Course {
  const sum: Course = {
    kWh: slots.empty(),
    coverage: 1,
    unknown: terms.flatMap(([, course]) => course?.unknown ?? []),
    estimated: terms.flatMap(([, course]) => course?.estimated ?? []),
  };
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

/** Whether two courses differ by less than this share, in total and over time. */
export function areAlike(one: Course, other: Course, share: number): boolean {
  const length = Math.max(4, Math.ceil(one.kWh.length / STRETCHES_COMPARED));
  const differences = new Float64Array(STRETCHES_COMPARED + 1);
  let total = 0;
  for (let slot = 0; slot < one.kWh.length; slot++) {
    total += one.kWh[slot]!;
    differences[Math.floor(slot / length)]! += one.kWh[slot]! - other.kWh[slot]!;
  }
  return differences.reduce((sum, difference) => sum + Math.abs(difference), 0) < share * total;
}

/** Two states of the same make are two things, however alike: twin plants are common. */
function isCopy(one: Measured, other: Measured): boolean {
  const makeOf = ({ meter, gauge }: Measured): string => `${adapterOf(meter)} ${gauge.isCounter} ${gauge.restarts}`;
  const share = one.flow === 'production' ? PLANT_TOLERANCE : COPY_TOLERANCE;
  const isNear = one.flow === other.flow && Math.abs(one.usage.total - other.usage.total) < share * one.usage.total;
  return isNear && makeOf(one) !== makeOf(other) && areAlike(one.usage, other.usage, share);
}

/** Another adapter or a script may report the same plant or device. Only the values show that. */
export function withoutCopies(all: Measured[], gaps: Gaps): Measured[] {
  const isSecondHand = ({ meter, flow }: Measured): boolean =>
    /^(?:evcc|0_userdata|javascript)\./.test(meter) || flow === 'production';
  const rank = (one: Measured): number =>
    4 * Number(isSecondHand(one)) + 2 * Number(!one.gauge.isCounter) + Number(one.gauge.restarts);
  const kept: Measured[] = [];
  for (const one of all.toSorted((a, b) => rank(a) - rank(b) || a.meter.localeCompare(b.meter))) {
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
  const totalOf = (course?: Course): number => (course ? slots.sum(course.kWh) : 0);
  const lacks = (flow: Flow): boolean => unread.some((one) => one.flow === flow);
  const isInYield = measured.some(({ gauge }) => gauge.isAfterBattery);
  const battery: Term[] =
    batteryCharge && batteryDischarge && !isInYield
      ? [
          [1, batteryDischarge],
          [-1, batteryCharge],
        ]
      : [];
  const hasSolar = production !== undefined || lacks('production') || totalOf(feedIn) > 0.01 * totalOf(gridImport);
  const needed = hasSolar ? NEEDED_WITH_SOLAR : NEEDED_WITH_SOLAR.slice(0, 1);
  const open = needed.filter(([flow]) => !balance[flow] || lacks(flow)).map(([, words]) => words);
  if (production && totalOf(feedIn) > (totalOf(production) + totalOf(batteryDischarge)) * 1.05)
    open.push('all solar plants (more was fed in than the metered ones made)');
  if (open.length === 0) {
    const worked = added(slots, [[1, gridImport], [1, production], [-1, hasSolar ? feedIn : undefined], ...battery]);
    if (worked.coverage > (balance.consumption?.coverage ?? 0) * 1.01) balance.consumption = worked;
    if (balance.consumption === worked && !isInYield && (lacks('batteryCharge') || lacks('batteryDischarge')))
      gaps.add('Consumption', 'It counts what the battery took in place of what it gave.');
  } else if (!balance.consumption)
    gaps.add('Consumption', `It cannot be worked out without the values of ${open.join(' and ')}.`);
  const { consumption } = balance;
  if (production && feedIn && !lacks('production') && totalOf(feedIn) <= totalOf(production))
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
