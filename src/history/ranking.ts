import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { takeFitting } from '../common/paging.js';
import { abbreviate } from '../common/text.js';
import { airSensorsAmong } from '../devices/climate.js';
import type { HomeView } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import type { Device } from '../devices/model/device.js';
import type { Aggregation } from './aggregations.js';
import { headlineOf } from './comparison.js';
import { kilowattHoursPer, kilowattsPer } from './energy-units.js';
import { HistorySubjects, type Measure, MEASURE_SLOTS, type Subject } from './history-subjects.js';
import { rounded } from './sample.js';
import { type Allowance, orFailure } from './sample-reader.js';
import type { Plan } from './series-builder.js';
import { SeriesNames } from './series-names.js';
import { SeriesReader, type Series, type SeriesRequest } from './series-reader.js';

const OF_THE_AIR: Measure[] = ['temperature', 'humidity', 'co2'];
const NAMES_SHOWN = 30;

export interface Rank {
  name: string;
  /** The folder, where `name` is only the key of a state. */
  device?: string;
  room?: string;
  id: string;
  value: number;
  unit?: string;
  min?: ioBroker.StateValue;
  max?: ioBroker.StateValue;
  /** Of episodes: how many, and when the last began. */
  times?: number;
  last?: string;
  coverage?: number;
  /** The value in the compared range. */
  compared?: number;
}

export interface Ranking {
  measure: Measure;
  agg: Aggregation;
  /** The highest first. */
  ranking: Rank[];
  total: number;
  note?: string;
  notLogged?: string[];
  withoutValue?: { name: string; room?: string; reason: string }[];
}

export type RankingRequest = SeriesRequest & { measure: Measure; room?: string };

/** In one unit for all, since plugs count in Wh and in kWh. */
function figureOf(series: Series): { value: number; unit?: string } | undefined {
  const [of, value] = headlineOf(series);
  const unit = of === 'onHours' ? 'h' : series.unit;
  if (value === undefined) return undefined;
  const [energy, power] = [kilowattHoursPer(unit), kilowattsPer(unit)];
  if (energy) return { value: rounded(value * energy), unit: 'kWh' };
  if (power) return { value: rounded(value * power * 1000), unit: 'W' };
  return { value, unit };
}

const celsius = ({ value, unit }: Rank): number => (unit === '°F' ? (value - 32) / 1.8 : value);

function aggregationFor({ agg, measure, above, below }: RankingRequest): Aggregation {
  if (measure === 'energy') return 'consumption';
  if (agg !== 'raw') return agg;
  if (['power', 'open', 'motion', 'unlocked'].includes(measure) || (above ?? below) !== undefined) return 'on_time';
  return 'avg';
}

/** One measure of every room or device, in order. */
@Injectable()
export class Rankings {
  constructor(
    private readonly home: Home,
    private readonly subjects: HistorySubjects,
    private readonly series: SeriesReader,
    private readonly names: SeriesNames,
  ) {}

  async of(caller: Caller, asked: RankingRequest, plans: Plan[], allowance: Allowance): Promise<Ranking> {
    const request = { ...asked, agg: aggregationFor(asked), interval: undefined };
    const view = await this.home.viewFor(caller);
    const [contenders, notLogged] = this.contenders(view, request);
    const ranks: Rank[] = [];
    const withoutValue: Ranking['withoutValue'] = [];
    for (const [device, subject] of contenders) {
      const name = abbreviate(view.nameOf(device), 100);
      const results: (Series | Failure)[] = [];
      for (const plan of plans)
        results.push(await orFailure(this.series.read(caller, subject, request, plan, allowance)));
      const [series, other] = results as [Series | Failure, (Series | Failure)?];
      const figure = series instanceof Failure ? undefined : figureOf(series);
      if (series instanceof Failure || !figure) {
        const reason = series instanceof Failure ? series.message : 'No value in this range.';
        withoutValue.push({ name, room: view.roomOf(device), reason });
        continue;
      }
      const { min, max, episodes, coverage } = series.summary;
      ranks.push({
        name,
        device: this.names.folderOf(view, device),
        room: view.roomOf(device),
        id: series.id,
        ...figure,
        ...(episodes ? { times: episodes.count, last: episodes.last?.atLeast ? undefined : episodes.last?.from } : {}),
        ...(figure.unit === series.unit &&
          !series.stateUnit &&
          request.agg === 'avg' && { min: min?.val, max: max?.val }),
        coverage: coverage < 1 ? coverage : undefined,
        compared: other && !(other instanceof Failure) ? figureOf(other)?.value : undefined,
      });
    }
    ranks.sort((one, other) => celsius(other) - celsius(one));
    return {
      measure: request.measure,
      agg: request.agg,
      ranking: takeFitting(ranks, (rank) => rank, LIMITS.resultCharacters * 0.7),
      total: ranks.length,
      note:
        request.agg === 'consumption' ? 'Main meters are among these. energy_report counts nothing twice.' : undefined,
      notLogged: notLogged.length > 0 ? notLogged.slice(0, NAMES_SHOWN) : undefined,
      withoutValue: withoutValue.length > 0 ? withoutValue.slice(0, NAMES_SHOWN) : undefined,
    };
  }

  /** The air has one value for each room. Anything else has one for each device. */
  private contenders(view: HomeView, request: RankingRequest): [Map<Device, Subject>, notLogged: string[]] {
    const { measure, room } = request;
    const slots = measure === 'power' && request.agg !== 'on_time' ? ['consumption'] : MEASURE_SLOTS[measure];
    const devices = view.select({ room }).filter((device) => slots.some((slot) => device.slots[slot]));
    const groups: [string, Device[]][] = OF_THE_AIR.includes(measure)
      ? [...Map.groupBy(airSensorsAmong(devices), (device) => view.roomOf(device) ?? view.nameOf(device))]
      : devices.map((device) => [view.nameOf(device), [device]]);
    const [contenders, notLogged]: [Map<Device, Subject>, string[]] = [new Map(), []];
    for (const [name, group] of groups) {
      const subjects = group.map((device) => this.subjects.of(device, measure, request));
      const best = subjects.findIndex(Boolean);
      if (best < 0) notLogged.push(abbreviate(name, 100));
      else contenders.set(group[best]!, subjects[best]!);
    }
    if (contenders.size > LIMITS.historyRanked)
      throw new Failure('too_large', `One call ranks at most ${LIMITS.historyRanked} states.`, 'Name a room or floor.');
    if (contenders.size > 0) return [contenders, notLogged];
    throw new Failure('not_found', `No ${measure} is logged${room ? ' there' : ''}.`, 'set_logging turns logging on.');
  }
}
