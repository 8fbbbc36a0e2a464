import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { instanceOf, lastSegment, parentId } from '../common/ids.js';
import { isRecord, type JsonRecord, numberOf } from '../common/json.js';
import type { Range } from '../common/range.js';
import { HOUR_MS } from '../common/time.js';
import { AdapterStates, type Reported } from '../states/adapter-states.js';
import { momentOf, parsed, rowsIn } from './days.js';

const MOST_SLOTS = 1000;

/** In the currency's main unit for one kWh. */
export interface PriceSlot extends Range {
  price: number;
}

export interface Tariff {
  source: string;
  /** Where fees and taxes may be missing from the price. */
  note?: string;
  slots: PriceSlot[];
}

type Quote = [start: unknown, price: number | undefined];

const fromCents = (stored: unknown): number | undefined => {
  const cents = numberOf(stored);
  return cents && cents / 100;
};
const listed = (reports: Reported[], read: (row: JsonRecord) => Quote): Quote[] =>
  reports.flatMap(({ val }) => rowsIn(val)?.slice(0, MOST_SLOTS).map(read) ?? []);

const MAYBE_NET = 'Whether fees and taxes are included depends on the settings of the adapter.';

const SOURCES: [adapter: string, path: RegExp, quotes: (reports: Reported[]) => Quote[], note?: string][] = [
  [
    'tibberlink',
    /^Homes\.[^.]+\.Prices(?:Today|Tomorrow)\.json$/,
    (reports): Quote[] => listed(reports, ({ startsAt, total }) => [startsAt, numberOf(total)]),
  ],
  [
    'evcc',
    /^status\.forecast$/,
    (reports): Quote[] =>
      listed(
        reports.map((report) => {
          const forecast = parsed(report.val);
          return { ...report, val: JSON.stringify((isRecord(forecast) && forecast.grid) || []) };
        }),
        ({ start, value, price }) => [start, numberOf(value ?? price)],
      ),
  ],
  [
    'awattar',
    /^prices\.\d+\.(?:startTimestamp|totalPriceKwh)$/,
    (reports): Quote[] =>
      [...Map.groupBy(reports, ({ entry }) => parentId(entry.id)).values()].map((fields) => {
        const slot = Object.fromEntries(fields.map(({ entry, val }) => [lastSegment(entry.id), val]));
        return [slot.startTimestamp, fromCents(slot.totalPriceKwh)];
      }),
    MAYBE_NET,
  ],
  [
    'apg-info',
    /^marketprice\.(?:today|tomorrow)\.jsonChartData$/,
    // Each day's chart ends in a point at 24:00 that repeats the last price.
    (reports): Quote[] => reports.flatMap((report) => listed([report], ({ t, y }) => [t, fromCents(y)]).slice(0, -1)),
    MAYBE_NET,
  ],
];

/** A price holds until the next, or else as long as the one before it did. */
function slotsOf(quotes: Quote[]): PriceSlot[] {
  const prices = new Map(quotes.map(([start, price]) => [momentOf(start), price]));
  const starts = [...prices.keys()].filter((start) => start !== undefined).sort((a, b) => a - b);
  return starts.flatMap((from, index) => {
    const length = Math.min(HOUR_MS, Math.abs((starts[index + 1] ?? starts[index - 1] ?? Infinity) - from));
    const price = prices.get(from);
    return price === undefined ? [] : [{ from, to: from + length, price }];
  });
}

/** The electricity prices that tariff adapters have published. */
@Injectable()
export class Tariffs {
  constructor(private readonly states: AdapterStates) {}

  async all(caller: Caller): Promise<Tariff[]> {
    const tariffs: Tariff[] = [];
    for (const [adapter, path, quotes, note] of SOURCES) {
      const reports = await this.states.at(caller, adapter, path);
      const sourceOf = ({ entry: { id } }: Reported): string => /^.+\.Homes\.[^.]+/.exec(id)?.[0] ?? instanceOf(id);
      for (const [source, own] of Map.groupBy(reports, sourceOf))
        tariffs.push({ source, note, slots: slotsOf(quotes(own)) });
    }
    return tariffs.filter(({ slots }) => slots.length > 0);
  }
}
