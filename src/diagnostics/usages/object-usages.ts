import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, nameOf } from '../../catalog/entry.js';
import type { Gaps } from '../../common/gaps.js';
import { LIMITS } from '../../common/limits.js';
import { TimeSlicer } from '../../common/time-slicer.js';
import { couldReach } from '../../references/ids-in-text.js';
import type { Reference, Use } from '../../references/reference.js';
import { References } from '../../references/references.js';

export type Covers = (id: string) => boolean;

const SCENE_USES: Use[] = ['sets', 'copies', 'trigger', 'disabled member'];

export interface Usage {
  id: string;
  name: string;
  /** Which of the ids asked for it names. */
  ids: string[];
}

export interface ScriptUsage extends Usage {
  enabled: boolean;
  access: 'writes' | 'reads' | 'unclear';
  lines: number[];
  /** It names only a pattern or a prefix that fits. */
  indirect?: true;
}

export interface AliasUsage extends Usage {
  uses: string[];
}

export interface SceneUsage extends AliasUsage {
  enabled: boolean;
}

/** The objects that name other ids, among those that one caller may list. */
@Injectable()
export class ObjectUsages {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly references: References,
  ) {}

  /** `candidates` are the ids that a pattern in a script is tried on. Only scripts with a match are parsed. */
  async scripts(caller: Caller, covers: Covers, candidates: string[], gaps: Gaps): Promise<ScriptUsage[]> {
    const fits = (text: string): boolean =>
      covers(text) || (this.catalog.get(text)?.type !== 'state' && couldReach(text, candidates));
    const matches = this.readGate
      .below(caller, 'script', 'script')
      .filter((script) => this.references.namedBy(script).some(fits));
    if (matches.length > LIMITS.scriptsScanned)
      gaps.add('Scripts', `Only the first ${LIMITS.scriptsScanned} of ${matches.length} that match were read.`);
    const usages = await new TimeSlicer().map(matches.slice(0, LIMITS.scriptsScanned), (script): ScriptUsage[] => {
      const found = this.references.in(script).filter(({ id }) => fits(id));
      const usage = this.usage(
        script,
        found.filter(({ id }) => covers(id)),
      );
      const access = (['writes', 'unclear'] as const).find((kind) => found.some(({ use }) => use === kind)) ?? 'reads';
      const lines = [...new Set(found.map(({ line }) => line!))].slice(0, LIMITS.detailsPerUsage);
      return found.length > 0
        ? [
            {
              ...usage,
              enabled: script.extra.enabled === true,
              access,
              lines,
              indirect: usage.ids.length === 0 || undefined,
            },
          ]
        : [];
    });
    return usages.flat();
  }

  scenes(caller: Caller, covers: Covers): SceneUsage[] {
    return this.holders(caller, 'scene', covers).map(([scene, found]) => ({
      ...this.usage(scene, found),
      uses: SCENE_USES.filter((kind) => found.some(({ use }) => use === kind)),
      enabled: scene.extra.enabled === true,
    }));
  }

  aliases(caller: Caller, covers: Covers): AliasUsage[] {
    return this.holders(caller, 'alias', covers).map(([entry, found]) => {
      // A read-only alias is not meant to write, but a write target of its own still depends on that state.
      const writes = entry.writable || entry.alias?.writeId !== entry.alias?.readId;
      return {
        ...this.usage(entry, found),
        uses: found.map(({ use }) => use).filter((use) => writes || use === 'reads'),
      };
    });
  }

  enums(caller: Caller, covers: Covers): Usage[] {
    return this.holders(caller, 'enum', covers).map(([group, found]) => this.usage(group, found));
  }

  private holders(caller: Caller, root: string, covers: Covers): [Entry, Reference[]][] {
    return this.readGate
      .below(caller, root)
      .map((holder): [Entry, Reference[]] => [holder, this.references.in(holder).filter(({ id }) => id && covers(id))])
      .filter(([, found]) => found.length > 0);
  }

  private usage(holder: Entry, found: Reference[]): Usage {
    return { id: holder.id, name: nameOf(holder, this.catalog.language), ids: [...new Set(found.map(({ id }) => id))] };
  }
}
