import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { adapterOf, instanceOf } from '../common/ids.js';
import { memoized } from '../common/memoized.js';
import { AdapterStates, type Reported } from '../states/adapter-states.js';
import { type Field, FIELDS, forecastIn, LAYOUTS, type Period } from './layouts.js';

/** What is known of the present, of one day or of one hour. */
export type Sheet = Partial<Record<Field, Reported>>;

/** One location of one weather adapter. Days are numbered from 0 for the day on which they were fetched. */
export interface Station extends Record<Period, Map<number, Sheet>> {
  source: string;
  updated: number;
}

interface Spot {
  source: string;
  period: Period;
  number: number;
  field: Field;
  rank: number;
}

function spotByLayout({ id }: Entry, periods: Period[]): Spot | undefined {
  const [layout, instance] = [LAYOUTS[adapterOf(id)]!, instanceOf(id)];
  for (const period of periods) {
    const { key = '', n = 0, place } = layout[period]?.exec(id.slice(instance.length + 1))?.groups ?? {};
    const [field, rank = 0] = FIELDS.get(key) ?? [];
    const number = Number(n) - (period === 'day' ? (layout.firstDay ?? 0) : 0);
    if (field) return { source: place ? `${instance}.${place}` : instance, period, number, field, rank };
  }
  return undefined;
}

function spotByRole({ id, role, unit }: Entry): Spot | undefined {
  const [field, number = 0] = forecastIn(role, unit) ?? [];
  return field && { source: instanceOf(id), period: 'day', number, field, rank: id.length };
}

@Injectable()
export class Stations {
  constructor(
    private readonly catalog: Catalog,
    private readonly states: AdapterStates,
  ) {}

  /** The one that was updated last comes first. */
  async read(caller: Caller, periods: Period[]): Promise<Station[]> {
    const spots = new Map<Entry, Spot>();
    const note = (entry: Entry, spot: Spot | undefined): unknown => spot && spots.set(entry, spot);
    for (const adapter of Object.keys(LAYOUTS))
      for (const entry of this.catalog.below(adapter)) note(entry, spotByLayout(entry, periods));
    const known = new Set([...spots.keys()].map(({ id }) => instanceOf(id)));
    for (const entry of periods.includes('day')
      ? await this.catalog.filter(({ role }) => role.includes('.forecast.'))
      : []) {
      const spot = spotByRole(entry);
      if (spot && !known.has(spot.source)) note(entry, spot);
    }
    const stations = new Map<string, Station>();
    const reports = await this.states.among(caller, [...spots.keys()]);
    for (const report of reports.sort((a, b) => spots.get(a.entry)!.rank - spots.get(b.entry)!.rank)) {
      const { source, period, number, field } = spots.get(report.entry)!;
      const station = memoized(stations, source, () => ({
        source,
        updated: 0,
        now: new Map(),
        day: new Map(),
        hour: new Map(),
      }));
      memoized(station[period], number, (): Sheet => ({}))[field] ??= report;
      station.updated = Math.max(station.updated, report.ts);
    }
    return [...stations.values()].sort((a, b) => b.updated - a.updated);
  }
}
