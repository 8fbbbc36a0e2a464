import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import type { Entry } from '../catalog/entry.js';
import { attempt, Failure } from '../common/failure.js';
import { quote } from '../common/text.js';
import type { HomeView } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import { isLogged } from '../devices/logged.js';
import type { Device } from '../devices/model/device.js';
import { StateNames } from '../devices/names/state-names.js';
import type { Aggregation } from './aggregations.js';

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
} satisfies Record<string, string[]>;

export type Measure = keyof typeof MEASURE_SLOTS;
export const MEASURES = Object.keys(MEASURE_SLOTS) as Measure[];

const IMPLIED: Partial<Record<Aggregation, Measure[]>> = {
  consumption: ['energy'],
  integral: ['consumption'],
  on_time: ['power', 'open', 'motion'],
};

/** Lets a history question name a device or a room, so that it takes one call. */
@Injectable()
export class HistorySubjects {
  constructor(
    private readonly readGate: ReadGate,
    private readonly home: Home,
    private readonly names: StateNames,
  ) {}

  async resolve(caller: Caller, typed: string, agg: Aggregation, measure?: Measure): Promise<Entry> {
    if (this.isStateId(caller, typed)) return this.readGate.readableState(caller, typed);
    const view = await this.home.viewFor(caller);
    const devices = await this.named(caller, view, typed);
    if (!Array.isArray(devices)) return devices;
    const measures = measure ? [measure] : (IMPLIED[agg] ?? MEASURES);
    const found = devices.flatMap((device) =>
      measures.flatMap((name) => {
        const state = MEASURE_SLOTS[name]
          .flatMap((slot) => [device.slots[slot]?.status?.entry, device.slots[slot]?.command?.entry])
          .find((entry) => entry && isLogged(entry));
        return state ? [{ state, name: view.nameOf(device), measure: name }] : [];
      }),
    );
    const states = new Set(found.map(({ state }) => state));
    if (states.size === 1) return found[0]!.state;
    const candidates = found.slice(0, 20).map(({ state, ...rest }) => ({ id: state.id, ...rest }));
    throw states.size > 0
      ? new Failure(
          'ambiguous',
          `${quote(typed)} has several logged states.`,
          "Add measure, or pass a candidate's id.",
          { candidates },
        )
      : new Failure(
          'not_found',
          `No ${measure ?? 'fitting value'} of ${quote(typed)} is logged.`,
          'find_devices shows what is logged; set_logging, or the owner in ioBroker admin, can log more.',
        );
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
