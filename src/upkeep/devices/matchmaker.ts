import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { Failure, malformed, vanished } from '../../common/failure.js';
import { Gaps } from '../../common/gaps.js';
import { textOf } from '../../common/json.js';
import { memoized } from '../../common/memoized.js';
import { quote } from '../../common/text.js';
import { UPKEEP_SLOTS } from '../../devices/capabilities/upkeep.js';
import { Home } from '../../devices/home.js';
import type { Device } from '../../devices/model/device.js';
import { HomeModel } from '../../devices/model/home-model.js';
import { VisProjects } from '../../diagnostics/usages/vis-projects.js';
import { References } from '../../references/references.js';
import { Renaming } from '../../references/renaming.js';
import { StateValues } from '../../states/state-values.js';
import { couplesOf, hasCapabilities } from './couples.js';
import { DeletedPairing, rootsOfDeleted, type Trace } from './deleted-pairing.js';
import { Pairing, type Pairs } from './pairing.js';
import { isDeleted, Parties, type Party, statesOf } from './parties.js';
import type { Surroundings } from './place.js';

/** What stands for what in a replacement. */
export interface Match {
  old: Party;
  fresh: Party;
  couples: ReadonlyMap<Device, Device>;
  pairs: Pairs;
  around: Surroundings;
  renaming: Renaming;
}

@Injectable()
export class Matchmaker {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly references: References,
    private readonly home: Home,
    private readonly model: HomeModel,
    private readonly values: StateValues,
    private readonly projects: VisProjects,
    private readonly parties: Parties,
  ) {}

  async match(caller: Caller, typedOld: string, typedNew: string): Promise<Match> {
    const view = await this.home.wholeViewFor(caller);
    const [old, fresh] = [
      await this.parties.resolve(caller, view, typedOld),
      await this.parties.resolve(caller, view, typedNew),
    ];
    if (isDeleted(fresh)) {
      this.readGate.object(caller, fresh.id);
      // It is back already, but not yet as a device.
      throw vanished(fresh.id);
    }
    if (statesOf(old).includes(statesOf(fresh)[0]!))
      throw malformed(`old and new are both ${old.id}. Where they share a name, pass their ids.`);
    const around: Surroundings = {
      statesBelow: (id) => this.readGate.below(caller, id, 'state'),
      deviceWith: (state) => this.model.deviceWith(state),
      samples: await this.values.readKnown(caller, [...statesOf(old), ...statesOf(fresh)]),
    };
    const couples = couplesOf(old, fresh);
    const others = (await this.parties.realDevices()).filter(
      ({ id, corrections }) => !corrections.ignored && !old.devices.some((own) => own.id === id),
    );
    const pairs = isDeleted(old)
      ? new DeletedPairing(old, fresh, await this.tracesOf(caller, old), around)
      : new Pairing(old, fresh, couples, others, around);
    const fits = [...pairs.byId.values()].some(
      (pair) =>
        pair && (old.state ?? (!UPKEEP_SLOTS.has(pair.capability ?? '') && (pair.capability ?? !hasCapabilities(old)))),
    );
    if (!fits && !isDeleted(old))
      throw new Failure(
        'unsupported',
        `No state of ${quote(typedNew)} is known to do what one of ${quote(typedOld)} does.`,
        'Check both, or replace state by state, by their ids.',
      );
    return { old, fresh, couples, pairs, around, renaming: new Renaming(this.catalog, pairs.roots) };
  }

  private async tracesOf(caller: Caller, old: Party): Promise<Map<string, Trace>> {
    const renaming = new Renaming(this.catalog, rootsOfDeleted(old));
    const traces = new Map<string, Trace>();
    const traceOf = (id: string): Trace => memoized(traces, id, (): Trace => ({ isWritten: false, aliases: [] }));
    const note = (text: string): unknown => renaming.in(text, (id) => void traceOf(id));
    const namesIt = (holder: Entry): boolean => this.references.namedBy(holder).some((id) => renaming.covers(id));
    for (const holder of ['alias', 'scene', 'script', 'enum'].flatMap((root) => this.readGate.below(caller, root))) {
      note(textOf(holder.extra.source));
      for (const { id, use } of namesIt(holder) ? this.references.in(holder) : []) {
        if (!renaming.covers(id) || id.includes('*') || id.endsWith('.')) continue;
        traceOf(id).isWritten ||= use === 'sets' || (use === 'writes' && (!holder.alias || holder.writable));
        if (holder.alias) traceOf(id).aliases.push(holder);
      }
    }
    for await (const { text } of this.projects.all(caller, new Gaps())) note(text);
    return traces;
  }
}
