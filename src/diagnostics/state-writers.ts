import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import type { Entry } from '../catalog/entry.js';
import type { Gaps } from '../common/gaps.js';
import { instanceOf } from '../common/ids.js';
import { ScriptTriggers } from './script-triggers.js';
import { ObjectUsages } from './usages/object-usages.js';

export interface PossibleWriter {
  kind: 'adapter' | 'alias' | 'scene' | 'script';
  id: string;
  name?: string;
  enabled?: boolean;
  lines?: number[];
  /** What starts it. */
  triggers?: string[];
  /** The aliases or targets by which it reaches the state, where it does not name it. */
  via?: string[];
  uncertain?: true;
}

export interface Wiring {
  /** The states that hold the value and take the commands: the state itself, or an alias's targets. */
  targets: Entry[];
  aliases: { id: string; uses: string[] }[];
  writers: PossibleWriter[];
}

/** What can write a state, under its own id or through an alias in either direction. */
@Injectable()
export class StateWriters {
  constructor(
    private readonly readGate: ReadGate,
    private readonly usages: ObjectUsages,
    private readonly triggers: ScriptTriggers,
  ) {}

  async of(caller: Caller, entry: Entry, gaps: Gaps): Promise<Wiring> {
    const stored = new Set(entry.alias ? [entry.alias.readId, entry.alias.writeId] : [entry.id]);
    const targets = [...stored].flatMap((id) => this.readGate.find(caller, id) ?? []);
    const targetIds = targets.map(({ id }) => id);
    const aliases = this.usages.aliases(caller, (id) => targetIds.includes(id)).filter(({ id }) => id !== entry.id);
    // An alias that reads this state and writes another is how a device is told to change it.
    const steering = aliases
      .flatMap(({ id }) => this.readGate.find(caller, id) ?? [])
      .filter(({ writable }) => writable);
    const commandStates = steering.flatMap(({ alias }) => this.readGate.find(caller, alias?.writeId ?? '') ?? []);
    const names = new Set([entry, ...targets, ...steering, ...commandStates].map(({ id }) => id));
    const covers = (id: string): boolean => names.has(id);
    const via = (ids: string[]): string[] | undefined => (ids.length === 0 || ids.includes(entry.id) ? undefined : ids);

    const scripts = (await this.usages.scripts(caller, covers, [...names], gaps))
      .filter(({ access }) => access !== 'reads')
      .map(({ id, name, enabled, lines, ids, access, indirect }): PossibleWriter => {
        const uncertain = indirect ?? (access === 'unclear' || undefined);
        return { kind: 'script', id, name, enabled, lines, via: via(ids), uncertain };
      });
    const scenes = this.usages
      .scenes(caller, covers)
      .filter(({ uses }) => uses.includes('sets'))
      .map(({ id, name, enabled, ids }): PossibleWriter => ({ kind: 'scene', id, name, enabled, via: via(ids) }));
    const triggers = await this.triggers.of(
      caller,
      [...scripts, ...scenes].flatMap(({ id }) => this.readGate.find(caller, id) ?? []),
    );
    for (const writer of [...scripts, ...scenes])
      if (triggers.get(writer.id)?.length) writer.triggers = triggers.get(writer.id);
    const owners = [...new Set(targetIds.map(instanceOf))]
      .filter((id) => this.readGate.find(caller, `system.adapter.${id}`)?.type === 'instance')
      .map((id): PossibleWriter => ({ kind: 'adapter', id }));
    return {
      targets: [...new Set([...targets, ...commandStates])],
      aliases: aliases.map(({ id, uses }) => ({ id, uses })),
      writers: [...owners, ...scripts, ...scenes, ...steering.map(({ id }): PossibleWriter => ({ kind: 'alias', id }))],
    };
  }
}
