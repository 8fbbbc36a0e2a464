import { type Range, stated } from '../common/range.js';
import { HOUR_MS, localTime } from '../common/time.js';
import type { PriceSlot, Tariff } from './tariffs.js';

const MOST_HOURS = 48;

interface Stretch {
  from: string;
  to: string;
  price: number;
}

export interface PricesView {
  source: string;
  unit: string;
  note?: string;
  now?: number;
  /** As long as `duration`, with the mean price. */
  cheapest?: Stretch;
  dearest?: Stretch;
  average: number;
  knownUntil: string;
  hours: { time: string; price: number }[];
}

const toPrice = (value: number): number => Number(value.toFixed(4));

/** Undefined unless the slots cover all of the range. */
function meanOver(slots: PriceSlot[], { from, to }: Range): number | undefined {
  let [known, sum] = [0, 0];
  for (const slot of slots) {
    const ms = Math.max(0, Math.min(slot.to, to) - Math.max(slot.from, from));
    known += ms;
    sum += ms * slot.price;
  }
  return known >= to - from ? toPrice(sum / known) : undefined;
}

const meanOf = (slots: PriceSlot[]): number =>
  toPrice(
    slots.reduce((sum, { from, to, price }) => sum + price * (to - from), 0) /
      slots.reduce((sum, { from, to }) => sum + to - from, 0),
  );

/** Undefined where the tariff knows no price that is still to come in the range. */
export function pricesOf(tariff: Tariff, range: Range, durationMs: number, currency: string): PricesView | undefined {
  const now = Date.now();
  const start = Math.max(range.from, now);
  const slots = tariff.slots
    .filter(({ from, to }) => to > start && from < range.to)
    .map(({ from, to, price }) => ({ from: Math.max(from, start), to: Math.min(to, range.to), price }));
  if (slots.length === 0) return undefined;
  // The best stretch starts or ends where a price changes.
  const stretches = slots
    .flatMap(({ from, to }) => [from, to - durationMs])
    .flatMap((from) => {
      const price = meanOver(slots, { from, to: from + durationMs });
      return price === undefined ? [] : [{ from, to: from + durationMs, price }];
    });
  const first = (sign: number): Stretch | undefined => {
    const [best] = stretches.toSorted((a, b) => sign * (a.price - b.price) || a.from - b.from);
    return best && { ...stated(best), price: best.price };
  };
  const hours = Map.groupBy(slots, ({ from }) => from - (from % HOUR_MS));
  return {
    source: tariff.source,
    unit: `${currency}/kWh`,
    note: tariff.note,
    now: tariff.slots.find(({ from, to }) => from <= now && now < to)?.price,
    cheapest: first(1),
    dearest: first(-1),
    average: meanOf(slots),
    knownUntil: localTime(tariff.slots.at(-1)!.to),
    hours: [...hours].slice(0, MOST_HOURS).map(([hour, own]) => ({ time: localTime(hour), price: meanOf(own) })),
  };
}
