import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Policy } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { Enums } from '../catalog/enums.js';
import { References } from '../references/references.js';
import { Settings } from '../settings/settings.js';
import { type Effect, effectsOf, type Impact, type ObjectEffect } from './effect.js';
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
    if (right === 'delete' || !(entry.type === 'enum' || !isDeepStrictEqual(was?.alias, entry.alias))) return [];
    const automations = [
      ...later.catalog.below('scene'),
      ...(entry.type === 'enum' ? [] : later.catalog.below('script')),
    ];
    return automations
      .filter(({ extra }) => extra.enabled)
      .flatMap((holder): Effect[] => {
        if (entry.type === 'enum') {
          const earlier = new Set(this.references.namedBy(holder));
          const gained = reach.writesOf(holder, undefined, ({ id }) => !earlier.has(id));
          return gained.length > 0 ? [{ kind: 'report', id: holder.id, value: undefined }, ...gained] : [];
        }
        if (!later.references.namedBy(holder).includes(entry.id)) return [];
        return reach.writesOf(holder, undefined, ({ id }) => id === entry.id);
      });
  }
}
