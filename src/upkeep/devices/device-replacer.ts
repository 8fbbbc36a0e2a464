import { Injectable } from '@nestjs/common';
import { Access } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { WriteGate } from '../../changes/write-gate.js';
import { Failure } from '../../common/failure.js';
import { Gaps } from '../../common/gaps.js';
import type { JsonRecord } from '../../common/json.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { Matchmaker } from './matchmaker.js';
import { isDeleted, statesOf } from './parties.js';
import type { Pair } from './place.js';
import { AliasPlaces } from './places/aliases.js';
import { Identity } from './places/identity.js';
import { ScenePlaces } from './places/scenes.js';
import { ScriptPlaces } from './places/scripts.js';
import { SeriesPlaces } from './places/series.js';
import { TimerPlaces } from './places/timers.js';
import { ViewPlaces } from './places/views.js';
import { differenceOf, type Differences, Replacement } from './replacement.js';

export interface ReplaceRequest {
  old: string;
  new: string;
  differences?: Differences;
  force?: boolean;
}

const UNPAIRED_SHOWN = 40;
const CHOOSE =
  'Ask the person, then pass differences. "convert" converts the values in aliases, scenes, rules and timers, and leaves all else on the old state. "swap" swaps the ids there too, as they are.';

function viewOf(pair: Pair): JsonRecord {
  const { old, is, capability, reporter } = pair;
  return {
    old,
    new: is.point.entry.id,
    capability,
    differs: differenceOf(pair),
    reportsOn: reporter?.id,
  };
}

/** Lets all that used one device use another, as one action. */
@Injectable()
export class DeviceReplacer {
  constructor(
    private readonly access: Access,
    private readonly policy: Policy,
    private readonly db: ObjectsDb,
    private readonly matchmaker: Matchmaker,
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
    const { match, pairs, edits, left, notes, gaps } = replacement;
    const { old, fresh } = match;
    await this.aliases.follow(replacement);
    await this.scenes.follow(replacement);
    await this.views.follow(replacement);
    await this.timers.follow(replacement);
    await this.identity.retire(replacement);
    const stopped = isDeleted(old) ? undefined : await this.series.stop(replacement);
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

    const differing = [...replacement.used].filter(differenceOf);
    const isUndecided = differing.length > 0 && !request.differences;
    const unpaired = [...match.pairs.byId].flatMap(([id, pair]) => (pair ? [] : id));
    if (isDeleted(old) && pairs.some(({ differs }) => !differs))
      notes.add(
        'The old states are gone. All that are in use have a twin on the new device, so it is taken for the same model.',
      );
    const findings = this.policy.scrub({
      old: old.id,
      new: fresh.id,
      pairs: pairs.filter((pair) => (pair.was && pair.capability) ?? replacement.used.has(pair)).map(viewOf),
      unpaired: unpaired.length > 0 ? unpaired.slice(0, UNPAIRED_SHOWN) : undefined,
      edits: edits.toJSON(),
      left: left.size > 0 ? left.toJSON() : undefined,
      notSearched: gaps.list(),
      needsDifferences: isUndecided ? CHOOSE : undefined,
    });
    if (isUndecided && !caller.action!.dryRun)
      throw new Failure('conflict', `${differing[0]!.old} and its partner differ. Nothing was changed.`, CHOOSE, {
        pairs: this.policy.scrub(differing.map(viewOf)),
      });
    await this.writeGate.commit(caller, [...replacement.objects.values(), ...replacement.others], {
      mayLose: request.force ?? false,
      findings: {
        ...findings,
        notes: notes.size > 0 ? [...notes] : undefined,
      },
    });
    const told = [...notes, ...(await this.series.doubtsAbout(series))];
    return { complete: left.size === 0, ...findings, notes: told.length > 0 ? told : undefined };
  }

  private async begin(caller: Caller, request: ReplaceRequest): Promise<Replacement> {
    const match = await this.matchmaker.match(caller, request.old, request.new);
    const replacement = new Replacement(caller, match, request.differences, new Gaps(), this.db);
    if (!this.access.seesEverything(caller)) replacement.gaps.add('What you may not see', 'It stays as it is.');
    if (statesOf(match.old).some(({ id }) => this.policy.lists('guarded', id)))
      replacement.notes.add(
        "The old device is on the owner's list of guarded devices. They should check that the new one is too.",
      );
    return replacement;
  }
}
