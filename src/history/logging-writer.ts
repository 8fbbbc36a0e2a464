import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { holdsSecret } from '../access/secrets.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { WriteGate } from '../changes/write-gate.js';
import { Failure, ownerOnly } from '../common/failure.js';
import { type JsonRecord, textOf } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { quote } from '../common/text.js';
import type { HomeView } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import { loggingOf } from '../devices/logged.js';
import type { Device } from '../devices/model/device.js';
import { type Link, linksIn, pointsOf, statesIn } from '../devices/slots/slot.js';
import { ObjectPlanner } from '../objects/object-planner.js';
import { HistorySubjects, type Measure, MEASURE_SLOTS } from './history-subjects.js';
import { Loggers } from './loggers.js';
import { settingsFor } from './logging-settings.js';

export interface LoggingRequest {
  ids: string[];
  enabled: boolean;
  measure?: Measure;
  instance?: string;
  reset?: boolean;
}

interface Item {
  id: string;
  instance: string;
  changed: boolean;
  settings?: JsonRecord;
  note?: string;
}

const WORTH_LOGGING = new Set([
  ...Object.values(MEASURE_SLOTS).flat(),
  'lock',
  'smoke',
  'leak',
  'pressure',
  'co2',
  'fill',
  'flow',
  'level',
  'heating',
]);

const reporterOf = ({ status, command }: Link): Entry => (status ?? command)!.entry;

/** Writes the settings into the objects. The adapters' own `enableHistory` would create an object for a mistyped id. */
@Injectable()
export class LoggingWriter {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly home: Home,
    private readonly subjects: HistorySubjects,
    private readonly loggers: Loggers,
    private readonly planner: ObjectPlanner,
    private readonly writeGate: WriteGate,
  ) {}

  async set(
    caller: Caller,
    request: LoggingRequest,
  ): Promise<{ enabled: boolean; states: Item[]; unconfirmed?: string[] }> {
    const { ids, enabled, instance: typed } = request;
    const instance = enabled || typed ? this.loggers.resolve(typed) : undefined;
    const view = await this.home.viewFor(caller);
    const found: Entry[] = [];
    for (const id of ids) found.push(...(await this.statesMeant(caller, view, id, request)));
    const states = [...new Set(found)];
    if (states.length > LIMITS.statesPerWrite)
      throw new Failure(
        'too_large',
        `That is ${states.length} states; one call takes ${LIMITS.statesPerWrite}.`,
        'Name fewer.',
      );
    const planned = states.flatMap((state) =>
      enabled ? this.starting(view, state, instance!, request.reset) : this.stopping(state, instance),
    );
    const items = [...new Map(planned.map((item) => [`${item.instance} ${item.id}`, item])).values()];
    const changed = items.filter((item) => item.changed);
    const changes = [...Map.groupBy(changed, ({ id }) => id)].map(([id, own]) => {
      const custom = Object.fromEntries(own.map((item) => [item.instance, item.settings ?? null]));
      return this.planner.planEdit(caller, id, () => ({ common: { custom } }));
    });
    await this.writeGate.commit(caller, await Promise.all(changes), { findings: { states: items } });
    const unconfirmed = await this.loggers.doubtsAbout(changed, enabled);
    return { enabled, states: items, unconfirmed: unconfirmed.length > 0 ? unconfirmed : undefined };
  }

  private async statesMeant(
    caller: Caller,
    view: HomeView,
    typed: string,
    { measure, enabled }: LoggingRequest,
  ): Promise<Entry[]> {
    const meant = await this.subjects.named(caller, view, typed);
    if (!Array.isArray(meant)) return [meant];
    const ofDevice = ({ slots }: Device): Entry[] => {
      const links = measure
        ? MEASURE_SLOTS[measure].flatMap((name) => slots[name] ?? [])
        : linksIn(slots).flatMap(([name, link]) => (WORTH_LOGGING.has(name) ? link : []));
      if (enabled) return links.slice(0, measure ? 1 : undefined).map(reporterOf);
      return measure ? links.flatMap(pointsOf).map(({ entry }) => entry) : statesIn(slots);
    };
    const states = meant.flatMap(ofDevice);
    if (states.length > 0) return states.map(({ id }) => this.readGate.readableState(caller, id));
    throw new Failure(
      'not_found',
      `${quote(typed)} has no ${measure ?? 'value that is usually logged'}. Nothing was written.`,
      'Pass the id of a state.',
    );
  }

  /** An alias has a history as soon as its target has one. */
  private withTarget(state: Entry): Entry[] {
    const target = this.catalog.get(state.alias?.readId ?? '');
    return target ? [state, target] : [state];
  }

  private starting(view: HomeView, state: Entry, instance: string, reset: boolean = false): Item {
    if (this.withTarget(state).some(holdsSecret))
      throw ownerOnly(`${state.id} holds a secret, which is not logged through MCP.`);
    const logged = this.withTarget(state).find((entry) => loggingOf(entry).has(instance));
    if (logged && !reset) return { id: logged.id, instance, changed: false };
    const entry = logged ?? state;
    const [slot] = linksIn(view.owning(state.id)?.slots ?? {}).find(([, link]) => reporterOf(link) === state) ?? [];
    return {
      id: entry.id,
      instance,
      changed: true,
      settings: { ...loggingOf(entry).get(instance), enabled: true, ...settingsFor(entry, slot) },
    };
  }

  private stopping(state: Entry, only: string | undefined): Item[] {
    return this.withTarget(state).flatMap((entry) =>
      [...loggingOf(entry)]
        .filter(([instance]) => !only || instance === only)
        .map(([instance, { aliasId }]) => ({
          id: entry.id,
          instance,
          changed: true,
          note: aliasId
            ? `Its values are stored under ${textOf(aliasId)}, which ioBroker now forgets. Only undo joins the series again.`
            : undefined,
        })),
    );
  }
}
