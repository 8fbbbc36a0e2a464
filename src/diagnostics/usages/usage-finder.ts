import { Injectable } from '@nestjs/common';
import { Access } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { attempt, Failure } from '../../common/failure.js';
import { Gaps } from '../../common/gaps.js';
import { isWithin } from '../../common/ids.js';
import { isRecord } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { takeFitting } from '../../common/paging.js';
import { quote } from '../../common/text.js';
import { type AliasUsage, ObjectUsages, type SceneUsage, type ScriptUsage, type Usage } from './object-usages.js';
import { type ViewUsage, VisProjects } from './vis-projects.js';

// Six kinds share one result.
const CHARACTERS_PER_KIND = 7000;

interface CustomUsage {
  id: string;
  instances: string[];
}

export interface Usages {
  total: number;
  scripts?: ScriptUsage[];
  scenes?: SceneUsage[];
  aliases?: AliasUsage[];
  enums?: Usage[];
  /** History and other adapters' settings on the states themselves. */
  settings?: CustomUsage[];
  views?: ViewUsage[];
  /** How many of `total` are not listed. */
  omitted?: number;
  notSearched?: string[];
}

export interface UsageReport extends Usages {
  id: string;
  exists: boolean;
  near?: unknown;
}

function customUsageOf({ id, extra: { custom } }: Entry): CustomUsage[] {
  const settings = Object.entries(isRecord(custom) ? custom : {});
  const instances = settings.filter(([, own]) => isRecord(own) && own.enabled).map(([instance]) => instance);
  return instances.length > 0 ? [{ id, instances }] : [];
}

@Injectable()
export class UsageFinder {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly usages: ObjectUsages,
    private readonly vis: VisProjects,
  ) {}

  async report(caller: Caller, typed: string): Promise<UsageReport> {
    const id = this.idOf(caller, this.readGate.find(caller, typed) ? typed : typed.trim().replace(/\.\*?$/, ''));
    if (!id || id.includes('*')) {
      const hint = 'Pass one id without a wildcard. Everything below it is included.';
      throw new Failure('invalid_argument', `${quote(typed)} is not an id.`, hint);
    }
    const usages = await this.of(caller, id, true);
    const exists = this.entriesOf(caller, id, true).length > 0;
    const missing = exists || usages.total > 0 ? undefined : attempt(() => this.readGate.object(caller, id));
    return { id, exists, ...usages, near: missing instanceof Failure ? missing.details.near : undefined };
  }

  async of(caller: Caller, typed: string, withChildren: boolean): Promise<Usages> {
    const root = this.idOf(caller, typed);
    const gaps = new Gaps();
    const entries = this.entriesOf(caller, root, withChildren);
    // An id that is gone can be named. One that exists unseen by this caller cannot.
    const covers = (id: string): boolean =>
      (withChildren ? isWithin(id, root) : id === root) &&
      (!this.catalog.get(id) || this.readGate.find(caller, id) !== undefined);
    const candidates = [root, ...entries.slice(0, LIMITS.objectsPerDelete).map(({ id }) => id)].filter(covers);
    await gaps.tolerate('Scripts, scenes, aliases and enums', () =>
      this.access.require(caller, 'object.list', 'list objects'),
    );

    let [total, listed] = [0, 0];
    const bounded = <T extends object>(all: T[]): T[] | undefined => {
      const trim = (usage: T): T =>
        'ids' in usage ? { ...usage, ids: (usage.ids as string[]).slice(0, LIMITS.detailsPerUsage) } : usage;
      const shown = takeFitting(all, trim, CHARACTERS_PER_KIND);
      total += all.length;
      listed += shown.length;
      return shown.length > 0 ? shown : undefined;
    };
    const found = {
      scripts: bounded(await this.usages.scripts(caller, covers, candidates, gaps)),
      scenes: bounded(this.usages.scenes(caller, covers)),
      aliases: bounded(this.usages.aliases(caller, covers)),
      enums: bounded(this.usages.enums(caller, covers)),
      settings: bounded(entries.filter((entry) => this.access.canSee(caller, entry)).flatMap(customUsageOf)),
      views: bounded(await this.vis.using(caller, root, covers, gaps)),
    };
    return { total, ...found, omitted: total - listed || undefined, notSearched: gaps.list() };
  }

  private idOf(caller: Caller, typed: string): string {
    return this.readGate.find(caller, typed)?.id ?? typed.trim().normalize();
  }

  private entriesOf(caller: Caller, id: string, withChildren: boolean): Entry[] {
    const own = this.readGate.find(caller, id);
    return [...(own ? [own] : []), ...(withChildren ? this.readGate.below(caller, id) : [])];
  }
}
