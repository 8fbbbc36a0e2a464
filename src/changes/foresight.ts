import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Policy } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import type { AliasLink } from '../catalog/entry.js';
import { Enums } from '../catalog/enums.js';
import type { Reference } from '../references/reference.js';
import { References, type Referrer } from '../references/references.js';
import { activeMembers } from '../references/scene-references.js';
import { Settings } from '../settings/settings.js';
import { type Effect, effectsOf, type Impact, type ObjectEffect, reportOf } from './effect.js';
import { KnownDevices } from './known-devices.js';
import { Protection } from './protection.js';
import { Reach } from './reach.js';

export interface Forecast {
  /** With all that they set off. */
  impacts: Impact[];
  /** As it is before the changes. */
  protection: Protection;
}

/** Works out everything that some changes reach. Edits are tried on a fork of the catalog, to see what they would do to the rest. */
@Injectable()
export class Foresight {
  readonly reach: Reach;

  constructor(
    private readonly catalog: Catalog,
    private readonly references: References,
    private readonly policy: Policy,
    private readonly devices: KnownDevices,
    private readonly settings: Settings,
  ) {
    this.reach = new Reach(catalog, references, devices);
  }

  async protection(): Promise<Protection> {
    return new Protection(this.catalog, this.references, this.policy, await this.devices.guarded());
  }

  async of(declared: Impact[]): Promise<Forecast> {
    const protection = await this.protection();
    const editsIn = ({ effects }: Impact): ObjectEffect[] => effectsOf(effects, 'object');
    const first = declared.find((impact) => editsIn(impact).length > 0);
    const later = first ? await this.after(declared.flatMap(editsIn)) : protection;
    const reach = new Reach(later.catalog, later.references, this.devices);
    const impacts = declared.map((impact) => {
      const knockOns = editsIn(impact).flatMap((edit) => this.knockOnsOf(edit, later, reach));
      const losses = impact === first ? this.lossesIn(protection, later) : [];
      return { ...impact, effects: reach.of([...impact.effects, ...knockOns, ...losses]) };
    });
    return { impacts, protection };
  }

  private async after(edits: ObjectEffect[]): Promise<Protection> {
    const catalog = this.catalog.fork();
    const [enums, references] = [new Enums(catalog), new References(catalog)];
    const guarded = this.devices.guardedAfterEdits(catalog, enums);
    for (const { right, entry } of edits) catalog.put(entry.id, right === 'delete' ? undefined : entry);
    return new Protection(catalog, references, new Policy(catalog, enums, references, this.settings), await guarded());
  }

  private lossesIn(now: Protection, later: Protection): Effect[] {
    const uncovered = now.policy.lostIn(later.policy);
    return uncovered
      ? [{ kind: 'uncover', id: uncovered }]
      : now.weakenedIn(later).map((id) => ({ kind: 'concern', id }));
  }

  /** Scenes and scripts run by themselves, so an edit of what they name has all the effects that it hands them. */
  private knockOnsOf({ right, entry, was }: ObjectEffect, later: Protection, reach: Reach): Effect[] {
    if (entry.type === 'enum') return this.ofRegrouping(later, reach);
    if (right === 'delete')
      return this.enabledReferrersTo(entry.id).flatMap(({ use, holder }) => (use === 'sets' ? reportOf(holder) : []));
    if (!entry.alias || isDeepStrictEqual(was?.alias, entry.alias)) return [];
    return this.ofRewiring(entry.id, entry.alias, reach);
  }

  /** A scene whose members are whole rooms or functions gains and loses what those do. */
  private ofRegrouping(later: Protection, reach: Reach): Effect[] {
    const keyOf = ({ member, id }: Reference): string => `${member} ${id}`;
    return later.catalog
      .below('scene')
      .filter((scene) => scene.extra.enabled && activeMembers(scene).some(({ enums }) => enums))
      .flatMap((scene) => {
        const [before, after] = [this.references, later.references].map(
          (references) => new Set(references.in(scene).map(keyOf)),
        );
        return isDeepStrictEqual(before, after)
          ? []
          : [reportOf(scene), ...reach.writesOf(scene, undefined, (member) => !before!.has(keyOf(member)))];
      });
  }

  private ofRewiring(aliasId: string, { readId }: AliasLink, reach: Reach): Effect[] {
    const referrers = this.enabledReferrersTo(aliasId);
    const scripts = this.catalog
      .below('script')
      .filter((script) => script.extra.enabled && this.references.namedBy(script).includes(aliasId));
    const isWatched = referrers.some(({ use }) => use === 'copies' || use === 'trigger' || use === 'reads');
    return [
      ...(isWatched ? [{ kind: 'name', id: readId, use: 'trigger' } as const] : []),
      ...[...new Set([...referrers.map(({ holder }) => holder), ...scripts])].flatMap((holder) =>
        reach.writesOf(holder, undefined, ({ id }) => id === aliasId),
      ),
    ];
  }

  private enabledReferrersTo(id: string): Referrer[] {
    return this.references.to(id).filter(({ holder }) => holder.extra.enabled);
  }
}
