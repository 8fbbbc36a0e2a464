import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { attempt, Failure } from '../common/failure.js';
import { quote } from '../common/text.js';
import type { HomeView } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import { hasHistory } from '../devices/logged.js';
import type { Device } from '../devices/model/device.js';
import { StateNames } from '../devices/names/state-names.js';
import type { Aggregation } from './aggregations.js';
import type { Condition, ConditionRequest } from './conditions.js';

/** By the names that find_devices gives to values. Of several slots, the first that is logged counts. */
export const MEASURE_SLOTS = {
  temperature: ['temperature'],
  target_temperature: ['setpoint'],
  humidity: ['humidity'],
  illuminance: ['illuminance'],
  energy: ['energy', 'consumption'],
  consumption: ['consumption'],
  power: ['power'],
  brightness: ['brightness'],
  position: ['position'],
  open: ['contact', 'gate'],
  motion: ['motion'],
  battery: ['battery'],
  unlocked: ['lock'],
  co2: ['co2'],
} satisfies Record<string, string[]>;

export type Measure = keyof typeof MEASURE_SLOTS;
export const MEASURES = Object.keys(MEASURE_SLOTS) as Measure[];

/** Without `measure`, these count only where nothing else is logged. */
const LAST_RESORTS: Measure[] = ['unlocked', 'co2'];
const FLAGS: Measure[] = ['power', 'open', 'motion'];
const IMPLIED: Partial<Record<Aggregation, Measure[]>> = { consumption: ['energy'], integral: ['consumption'] };

/** The slots that are on or off: what it is called, and the slot's value then. */
export const ON_WHEN: Record<string, [words: string, value: boolean]> = {
  power: ['on', true],
  contact: ['open', true],
  gate: ['open', true],
  motion: ['motion', true],
  lock: ['unlocked', false],
};

export interface Question extends ConditionRequest {
  agg: Aggregation;
  measure?: Measure;
}

/** A state, and what its values mean if it is a device's flag. */
export interface Subject {
  entry: Entry;
  flag?: Condition;
}

const hasLimit = ({ above, below }: Question): boolean => above !== undefined || below !== undefined;

/** "Power" is a switch, and also watts. The question tells which, and the other stands in where one is not logged. */
function slotsFor(measure: Measure, question: Question): string[] {
  if (measure !== 'power') return MEASURE_SLOTS[measure];
  const wantsWatts = hasLimit(question) || !['raw', 'count', 'on_time'].includes(question.agg);
  return wantsWatts && question.measure
    ? ['consumption', 'power']
    : ['power', ...(question.measure ? ['consumption'] : [])];
}

/** In groups, of which the first with a logged state counts. */
function measuresFor(question: Question): Measure[][] {
  const { measure, agg } = question;
  const implied = measure ? [measure] : IMPLIED[agg];
  if (implied) return [implied];
  const usual = MEASURES.filter((name) => !LAST_RESORTS.includes(name));
  if (hasLimit(question)) return [usual.filter((name) => !FLAGS.includes(name) && name !== 'energy'), LAST_RESORTS];
  return agg === 'on_time' || question.is !== undefined
    ? [FLAGS, ['unlocked'], ['consumption']]
    : [usual, LAST_RESORTS];
}

/** Lets a history question name a device or a room, so that it takes one call. */
@Injectable()
export class HistorySubjects {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly home: Home,
    private readonly names: StateNames,
  ) {}

  async resolve(caller: Caller, typed: string, question: Question): Promise<Subject> {
    if (this.isStateId(caller, typed)) return { entry: this.readGate.readableState(caller, typed) };
    const view = await this.home.viewFor(caller);
    const devices = await this.named(caller, view, typed);
    if (!Array.isArray(devices)) return { entry: devices };
    const loggedAmong = (measures: Measure[]): { subject: Subject; name: string; measure: Measure }[] =>
      devices.flatMap((device) =>
        measures.flatMap((measure) => {
          const subject = this.of(device, measure, question);
          return subject ? [{ subject, name: view.nameOf(device), measure }] : [];
        }),
      );
    const found =
      measuresFor(question)
        .map(loggedAmong)
        .find(({ length }) => length > 0) ?? [];
    const states = new Set(found.map(({ subject }) => subject.entry));
    if (states.size === 1) return found[0]!.subject;
    const candidates = found.slice(0, 20).map(({ subject, ...rest }) => ({ id: subject.entry.id, ...rest }));
    throw states.size > 0
      ? new Failure(
          'ambiguous',
          `${quote(typed)} has several logged states.`,
          "Add measure, or pass a candidate's id. With measure and room in place of id, all are ranked.",
          { candidates },
        )
      : new Failure(
          'not_found',
          `No ${question.measure ?? 'fitting value'} of ${quote(typed)} is logged.`,
          'find_devices shows what is logged; set_logging, or the owner in ioBroker admin, can log more.',
        );
  }

  /** The logged state that holds this measure of a device. */
  of(device: Device, measure: Measure, question: Question): Subject | undefined {
    for (const slot of slotsFor(measure, question)) {
      const link = device.slots[slot];
      const point = [link?.status, link?.command].find((one) => one && hasHistory(this.catalog, one.entry));
      if (!link || !point || (slot === 'lock' && device.polarity === 'unknown')) continue;
      const [words, on] = ON_WHEN[slot] ?? [];
      const holds: Condition['holds'] = (stored) => {
        const value = link.slot.codec.decode(point, stored);
        return value === undefined ? undefined : value === on;
      };
      return { entry: point.entry, flag: words ? { words, holds } : undefined };
    }
    return undefined;
  }

  /** One state, or the devices that a name or a room means. */
  async named(caller: Caller, view: HomeView, typed: string): Promise<Entry | Device[]> {
    if (this.isStateId(caller, typed)) return this.readGate.readableState(caller, typed);
    const devices = attempt(() => this.devicesNamed(view, typed));
    if (!(devices instanceof Failure) && devices[0]?.type !== 'variable') return devices;
    const id = await this.names.resolverFor(caller)(typed, 'read');
    if (id === typed && devices instanceof Failure) throw devices;
    return this.readGate.readableState(caller, id);
  }

  private isStateId(caller: Caller, typed: string): boolean {
    const known = this.readGate.find(caller, typed);
    return known ? known.type === 'state' : /^[^. ]+\.\d+\./.test(typed.trim());
  }

  private devicesNamed(view: HomeView, typed: string): Device[] {
    const inRoom = attempt(() => view.select({ room: typed }));
    return inRoom instanceof Failure ? [view.resolve(typed)] : inRoom;
  }
}
