import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Gaps } from '../common/gaps.js';
import { instanceOf, lastSegment, parentId } from '../common/ids.js';
import { numberOf } from '../common/json.js';
import { outsideText } from '../common/outside-text.js';
import type { Range } from '../common/range.js';
import { DAY_MS, localTime } from '../common/time.js';
import { kilowattHoursPer } from '../history/energy-units.js';
import { AdapterStates } from '../states/adapter-states.js';
import { Stations } from '../weather/stations.js';
import { dayOf, momentOf } from './days.js';
import { type Forecast, forecastOf } from './forecast.js';

const MOST_STATIONS = 3;

export interface WeatherView {
  weather?: Forecast;
  /** Further locations and adapters, without their hours. */
  otherWeather?: Forecast[];
  warnings?: { headline: string; level?: number; from: string; to?: string }[];
  solarForecast?: { source: string; date: string; kWh: number }[];
}

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

@Injectable()
export class WeatherOutlook {
  constructor(
    private readonly stations: Stations,
    private readonly states: AdapterStates,
  ) {}

  async of(caller: Caller, range: Range, gaps: Gaps): Promise<WeatherView> {
    const stations = await this.stations.read(caller, ['now', 'day', 'hour']);
    const worth = ({ days, stale }: Forecast): number => (days.length > 0 ? 2 : 0) + (stale ? 0 : 1);
    const [weather, ...others] = stations
      .map((station) => forecastOf(station, range))
      .sort((a, b) => worth(b) - worth(a) || a.source.localeCompare(b.source));
    if (!weather) gaps.add('Weather', 'No weather adapter has reported. The owner can install one, such as brightsky.');
    else if (weather.days.length === 0) gaps.add('Weather', `${weather.source} has no forecast for these days.`);
    const otherWeather = others.filter(({ days }) => days.length > 0).slice(0, MOST_STATIONS - 1);
    return {
      weather,
      otherWeather: unlessEmpty(otherWeather.map((forecast) => ({ ...forecast, hours: undefined }))),
      warnings: unlessEmpty(await this.warnings(caller, range)),
      solarForecast: unlessEmpty(await this.solar(caller, range)),
    };
  }

  private async warnings(caller: Caller, range: Range): Promise<NonNullable<WeatherView['warnings']>> {
    const reports = await this.states.at(caller, 'dwd', /^warning\d*\.(?:headline|level|begin|end)$/);
    return [...Map.groupBy(reports, ({ entry }) => parentId(entry.id)).values()].slice(0, 20).flatMap((fields) => {
      const { headline, level, begin, end } = Object.fromEntries(
        fields.map(({ entry, val }) => [lastSegment(entry.id), val]),
      );
      const [text, from, to] = [outsideText(headline), momentOf(begin), momentOf(end)];
      if (!text || !from || from >= range.to || (to ?? Infinity) <= Math.max(range.from, Date.now())) return [];
      return [{ headline: text, level: numberOf(level), from: localTime(from), to: to ? localTime(to) : undefined }];
    });
  }

  private async solar(caller: Caller, range: Range): Promise<NonNullable<WeatherView['solarForecast']>> {
    const reports = await this.states.at(caller, 'pvforecast', /^summary\.energy\.(?:today|tomorrow)$/);
    return reports.flatMap(({ entry, val, ts }) => {
      const { date } = dayOf(new Date(ts).setHours(12) + (entry.id.endsWith('today') ? 0 : DAY_MS));
      const kWh = Math.round((numberOf(val) ?? NaN) * (kilowattHoursPer(entry.unit) ?? NaN) * 10) / 10;
      const isAsked = date >= dayOf(range.from).date && date <= dayOf(range.to - 1).date;
      return isAsked && kWh >= 0 ? [{ source: instanceOf(entry.id), date, kWh }] : [];
    });
  }
}
