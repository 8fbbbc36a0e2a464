import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, membersOf, nameOf } from '../../catalog/entry.js';
import { activeMembers, Reach } from '../../changes/reach.js';
import { copiedIdsOf } from '../../changes/scene-members.js';
import type { Gaps } from '../../common/gaps.js';
import { isRecord, textOf, textsOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { couldReach, scanSource, type SourceUse } from '../../references/script-links.js';

export type Covers = (id: string) => boolean;

export interface Usage {
  id: string;
  name: string;
  /** Which of the ids asked for it names. */
  ids: string[];
}

export interface ScriptUsage extends Usage, SourceUse {
  enabled: boolean;
  /** It names only a pattern or a prefix that fits. */
  indirect?: true;
}

export interface SceneUsage extends Usage {
  enabled: boolean;
  uses: string[];
}

export interface AliasUsage extends Usage {
  uses: string[];
}

/** The objects that name other ids, among those that one caller may list. */
@Injectable()
export class References {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly reach: Reach,
    private readonly objects: ObjectsDb,
  ) {}

  /** `candidates` are the ids that a pattern in a script is tried on. Only scripts with a match are fetched. */
  async scripts(caller: Caller, covers: Covers, candidates: string[], gaps: Gaps): Promise<ScriptUsage[]> {
    const isIndirect = (text: string): boolean =>
      this.catalog.get(text)?.type !== 'state' && couldReach(text, candidates);
    const matches = this.readGate.below(caller, 'script', 'script').flatMap((script) => {
      const literals = textsOf(script.extra.mentions).filter((text) => covers(text) || isIndirect(text));
      return literals.length > 0 ? [{ script, literals }] : [];
    });
    if (matches.length > LIMITS.scriptsScanned)
      gaps.add('Scripts', `Only the first ${LIMITS.scriptsScanned} of ${matches.length} that match were read.`);
    const usages = matches.slice(0, LIMITS.scriptsScanned).map(async ({ script, literals }): Promise<ScriptUsage[]> => {
      const common: unknown = (await this.objects.get(script.id))?.common;
      const use = scanSource(isRecord(common) ? textOf(common.source) : '', literals);
      if (!use) return [];
      const ids = literals.filter(covers);
      const lines = use.lines.slice(0, LIMITS.detailsPerUsage);
      const indirect = ids.length === 0 || undefined;
      return [{ ...this.usage(script, ids), enabled: script.extra.enabled === true, ...use, lines, indirect }];
    });
    return (await Promise.all(usages)).flat();
  }

  scenes(caller: Caller, covers: Covers): SceneUsage[] {
    return this.readGate.below(caller, 'scene', 'state').flatMap((scene) => {
      const { sceneMembers, sceneTriggers, enabled } = scene.extra;
      const members = Array.isArray(sceneMembers) ? sceneMembers.filter(isRecord) : [];
      return this.byUse(scene, covers, {
        sets: activeMembers(scene).flatMap((member) => this.reach.idsOf(member)),
        copies: members.flatMap(copiedIdsOf),
        trigger: textsOf(sceneTriggers),
        'disabled member': members.filter(({ disabled }) => disabled).map(({ id }) => textOf(id)),
      }).map((usage) => ({ ...usage, enabled: enabled === true }));
    });
  }

  aliases(caller: Caller, covers: Covers): AliasUsage[] {
    return this.readGate.below(caller, 'alias', 'state').flatMap((entry) => {
      const { readId = '', writeId = '' } = entry.alias ?? {};
      // A read-only alias writes nothing, but a write target of its own still depends on that state.
      const writes = entry.writable || writeId !== readId ? [writeId] : [];
      return this.byUse(entry, covers, { reads: [readId], writes });
    });
  }

  enums(caller: Caller, covers: Covers): Usage[] {
    return this.readGate
      .below(caller, 'enum', 'enum')
      .map((entry) => this.usage(entry, membersOf(entry).filter(covers)))
      .filter(({ ids }) => ids.length > 0);
  }

  private byUse(entry: Entry, covers: Covers, named: Record<string, string[]>): AliasUsage[] {
    const matches = (id: string): boolean => id !== '' && covers(id);
    const uses = Object.keys(named).filter((use) => named[use]!.some(matches));
    return uses.length > 0 ? [{ ...this.usage(entry, Object.values(named).flat().filter(matches)), uses }] : [];
  }

  private usage(entry: Entry, ids: string[]): Usage {
    return { id: entry.id, name: nameOf(entry, this.catalog.language), ids: [...new Set(ids)] };
  }
}
