import { Injectable } from '@nestjs/common';
import { Access } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { WriteGate } from '../../changes/write-gate.js';
import { Failure, malformed } from '../../common/failure.js';
import { Gaps } from '../../common/gaps.js';
import type { JsonRecord } from '../../common/json.js';
import { quote } from '../../common/text.js';
import { Home } from '../../devices/home.js';
import type { Device } from '../../devices/model/device.js';
import { HomeModel } from '../../devices/model/home-model.js';
import { statesIn } from '../../devices/slots/slot.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { References } from '../../references/references.js';
import { Renaming } from '../../references/renaming.js';
import { StateValues } from '../../states/state-values.js';
import { type Pair, Pairing } from './pairing.js';
import { Parties, type Party } from './parties.js';
import { AliasPlaces } from './places/aliases.js';
import { Identity } from './places/identity.js';
import { ScenePlaces } from './places/scenes.js';
import { ScriptPlaces } from './places/scripts.js';
import { SeriesPlaces } from './places/series.js';
import { TimerPlaces } from './places/timers.js';
import { ViewPlaces } from './places/views.js';
import { type Differences, Replacement } from './replacement.js';

export interface ReplaceRequest {
  old: string;
  new: string;
  differences?: Differences;
  force?: boolean;
}

const UNPAIRED_SHOWN = 40;
const CHOOSE =
  'Ask the person, then pass differences. "convert" converts the values in aliases, scenes, rules and timers, and leaves all else on the old state. "swap" swaps the ids there too, as they are.';

function viewOf({ old, is, capability, differs, reporter }: Pair): JsonRecord {
  return {
    old,
    new: is.point.entry.id,
    capability,
    differs: differs && `${differs.kind}: ${differs.detail}`,
    reportsOn: reporter?.id,
  };
}

/** Lets all that used one device use another, as one action. */
@Injectable()
export class DeviceReplacer {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly policy: Policy,
    private readonly readGate: ReadGate,
    private readonly references: References,
    private readonly home: Home,
    private readonly model: HomeModel,
    private readonly values: StateValues,
    private readonly db: ObjectsDb,
    private readonly parties: Parties,
    private readonly aliases: AliasPlaces,
    private readonly scenes: ScenePlaces,
    private readonly scripts: ScriptPlaces,
    private readonly views: ViewPlaces,
    private readonly timers: TimerPlaces,
    private readonly identity: Identity,
    private readonly series: SeriesPlaces,
    private readonly writeGate: WriteGate,
  ) {}

  async replace(caller: Caller, request: ReplaceRequest): Promise<JsonRecord> {
    this.access.require(caller, 'object.list', 'look for what uses a device');
    const replacement = await this.begin(caller, request);
    const { old, fresh, pairing, edits, left, notes, gaps } = replacement;
    await this.aliases.follow(replacement);
    await this.scenes.follow(replacement);
    await this.views.follow(replacement);
    await this.timers.follow(replacement);
    await this.identity.retire(replacement);
    const stopped = old.device || old.state ? await this.series.stop(replacement) : undefined;
    await this.identity.handOver(replacement);
    await this.scripts.follow(replacement);
    const series = stopped ?? (await this.series.ofDeleted(replacement));
    await this.series.resume(replacement, series);
    if (edits.size + left.size === 0)
      throw new Failure(
        'not_found',
        `Nothing uses ${old.id}, so there is nothing to replace.`,
        'Check the id with find_usages.',
      );

    const differing = [...replacement.used].filter(({ differs }) => differs);
    const isUndecided = differing.length > 0 && !request.differences;
    if (pairing.all.some(({ was, differs }) => !was && !differs))
      notes.add(
        'The old states are gone. Those with the same name in the same adapter are taken to count as the new ones do.',
      );
    const findings = this.policy.scrub({
      old: old.id,
      new: fresh.id,
      pairs: pairing.all.filter((pair) => pair.capability ?? replacement.used.has(pair)).map(viewOf),
      unpaired: pairing.unpaired.length > 0 ? pairing.unpaired.slice(0, UNPAIRED_SHOWN) : undefined,
      edits: edits.toJSON(),
      left: left.size > 0 ? left.toJSON() : undefined,
      notSearched: gaps.list(),
    });
    if (isUndecided && !caller.action!.dryRun)
      throw new Failure(
        'conflict',
        `${differing[0]!.old} and its partner differ (${differing[0]!.differs!.kind}). Nothing was changed.`,
        CHOOSE,
        {
          pairs: this.policy.scrub(differing.map(viewOf)),
        },
      );
    await this.writeGate.commit(caller, [...replacement.objects.values(), ...replacement.others], {
      mayLose: request.force ?? false,
      findings: {
        ...findings,
        needsDifferences: isUndecided ? CHOOSE : undefined,
        notes: notes.size > 0 ? [...notes] : undefined,
      },
    });
    const told = [...notes, ...(await this.series.doubtsAbout(series))];
    return { complete: left.size === 0, ...findings, notes: told.length > 0 ? told : undefined };
  }

  private async begin(caller: Caller, request: ReplaceRequest): Promise<Replacement> {
    const view = await this.home.wholeViewFor(caller);
    const [old, fresh] = [request.old, request.new].map((typed) => this.parties.resolve(caller, view, typed)) as [
      Party,
      Party,
    ];
    if (!fresh.device && !fresh.state) this.readGate.object(caller, fresh.id);
    const statesOf = ({ device, state }: Party): string[] =>
      (device ? statesIn(device.slots) : state ? [state] : []).map(({ id }) => id);
    if (old.id === fresh.id || statesOf(old).includes((fresh.state ?? fresh.device!.main).id))
      throw malformed(`old and new are both ${old.id}. Where they share a name, pass their ids.`);
    const reals = (await this.model.current()).flatMap(({ device, behind }) => (device.main.alias ? behind : [device]));
    const pairing = new Pairing(old, fresh, {
      statesBelow: (id): Entry[] => this.readGate.below(caller, id, 'state'),
      deviceWith: (state): Device | undefined => this.model.deviceWith(state),
      aliasesOf: (id): Entry[] => this.references.aliasesOf(id),
      others: reals.filter(({ id, corrections }) => id !== old.id && !corrections.ignored),
      samples: await this.values.readIds(caller, [...statesOf(old), ...statesOf(fresh)]),
    });
    if ((old.device && !pairing.pairsACapability) || (old.state && pairing.all.length === 0))
      throw new Failure(
        'unsupported',
        `${quote(request.new)} can do and tell nothing that ${quote(request.old)} does.`,
        'Check both, or pass the ids of two states.',
      );
    const replacement = new Replacement(
      caller,
      old,
      fresh,
      pairing,
      new Renaming(this.catalog, pairing.roots),
      request.differences,
      new Gaps(),
      this.db,
    );
    if (!this.access.seesEverything(caller)) replacement.gaps.add('What you may not see', 'It stays as it is.');
    if (statesOf(old).some((id) => this.policy.lists('guarded', id)))
      replacement.notes.add(
        "The old device is on the owner's list of guarded devices. They should check that the new one is too.",
      );
    return replacement;
  }
}
