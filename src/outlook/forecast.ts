import { DateTime } from 'luxon';
import { numberOf } from '../common/json.js';
import { outsideText } from '../common/outside-text.js';
import type { Range } from '../common/range.js';
import { DAY_MS, HOUR_MS, localTime } from '../common/time.js';
import { canonicalUnit } from '../common/typed-input.js';
import type { Reported } from '../states/adapter-states.js';
import type { Field } from '../weather/layouts.js';
import type { Sheet, Station } from '../weather/stations.js';
import { dayOf, momentOf } from './days.js';

const STALE_MS = 13 * HOUR_MS;
const MOST_HOURS = 24;

interface Conditions {
  summary?: string;
  temperature?: number;
  min?: number;
  max?: number;
  humidity?: number;
  rainChance?: number;
  /** In mm, snow included. */
  rain?: number;
  wind?: number;
}

export interface Forecast {
  source: string;
  updated: string;
  stale?: true;
  units: Record<string, string | undefined>;
  now?: Conditions;
  days: (Conditions & { date: string; weekday: string })[];
  hours?: (Conditions & { time: string })[];
}

const tenths = (value: number | undefined): number | undefined =>
  value === undefined ? undefined : Math.round(value * 10) / 10;

function combined(values: (number | undefined)[], combine: (...known: number[]) => number): number | undefined {
  const known = values.filter((value) => value !== undefined);
  return known.length > 0 ? tenths(combine(...known)) : undefined;
}

const sum = (...values: number[]): number => values.reduce((total, value) => total + value);

function millimetres(report: Reported | undefined): number | undefined {
  const amount = numberOf(report?.val);
  const unit = report?.entry.unit ?? '';
  return amount && amount * (unit === 'cm' ? 10 : unit.startsWith('in') ? 25.4 : 1);
}

function conditionsIn(sheet: Sheet): Conditions {
  const number = (field: Field): number | undefined => tenths(numberOf(sheet[field]?.val));
  return {
    summary: outsideText(sheet.summary?.val),
    temperature: number('temperature'),
    min: number('min'),
    max: number('max'),
    humidity: number('humidity'),
    rainChance: combined([number('rainChance'), number('nightRainChance')], Math.max),
    rain: combined([sheet.rain, sheet.nightRain].map(millimetres), sum),
    wind: number('wind'),
  };
}

function hoursOf({ hour }: Station): [number, Conditions][] {
  return [...hour.values()]
    .map((sheet): [number, Conditions] => [
      momentOf(sheet.time?.val) ?? (momentOf(sheet.end?.val) ?? NaN) - HOUR_MS,
      conditionsIn(sheet),
    ])
    .filter(([start]) => Number.isFinite(start))
    .sort(([one], [other]) => one - other);
}

/** By the start of each day. The number of a day counts from the last fetch, which may have been yesterday. */
function daysOf(station: Station, hours: [number, Conditions][]): Map<number, Conditions> {
  const startOf = (ms: number, days: number = 0): number => +DateTime.fromMillis(ms).startOf('day').plus({ days });
  const days = new Map<number, Conditions>();
  for (const [number, sheet] of [...station.day].sort(([one], [other]) => one - other)) {
    const dated = momentOf(sheet.time?.val);
    const start = dated === undefined ? startOf(station.updated, number) : startOf(dated);
    if (!days.has(start)) days.set(start, { ...conditionsIn(sheet), temperature: undefined });
  }
  for (const [start, ofDay] of days.size > 0 ? [] : Map.groupBy(hours, ([ms]) => startOf(ms))) {
    const all = (field: 'temperature' | 'rain' | 'wind'): (number | undefined)[] =>
      ofDay.map(([, hour]) => hour[field]);
    const [min, max] = [Math.min, Math.max].map((extreme) => combined(all('temperature'), extreme));
    const [, midday] = ofDay.find(([ms]) => ms >= start + 12 * HOUR_MS) ?? ofDay.at(-1)!;
    days.set(start, {
      summary: midday.summary,
      min,
      max,
      rain: combined(all('rain'), sum),
      wind: combined(all('wind'), Math.max),
    });
  }
  return days;
}

export function forecastOf(station: Station, { from, to }: Range): Forecast {
  const now = Date.now();
  const allHours = hoursOf(station);
  const hoursEnd = to - from <= 2 * DAY_MS ? to : from + 12 * HOUR_MS;
  const hours = allHours.filter(([start]) => start + HOUR_MS > Math.max(from, now) && start < hoursEnd);
  const sheets = [...station.day.values(), ...station.hour.values(), ...station.now.values()];
  const unitOf = (...fields: Field[]): string | undefined => {
    const unit = sheets.flatMap((sheet) => fields.flatMap((field) => sheet[field]?.entry.unit ?? []))[0];
    return unit && outsideText(canonicalUnit(unit), 10);
  };
  const isStale = now - station.updated > STALE_MS;
  const present = isStale || from > now ? undefined : station.now.get(0);
  return {
    source: station.source,
    updated: localTime(station.updated),
    stale: isStale || undefined,
    units: { temperature: unitOf('max', 'temperature'), rainChance: '%', rain: 'mm', wind: unitOf('wind') },
    now: present && { ...conditionsIn(present), min: undefined, max: undefined },
    days: [...daysOf(station, allHours)]
      .filter(([start]) => start >= +DateTime.fromMillis(from).startOf('day') && start < to)
      .map(([start, conditions]) => ({ ...dayOf(start), ...conditions })),
    hours:
      hours.length > 0
        ? hours.slice(0, MOST_HOURS).map(([start, conditions]) => ({ time: localTime(start), ...conditions }))
        : undefined,
  };
}
