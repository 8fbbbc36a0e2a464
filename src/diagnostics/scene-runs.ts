import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import type { Entry } from '../catalog/entry.js';
import { numberOf } from '../common/json.js';
import { RecentChanges } from '../devices/recent/recent-changes.js';
import { activeMembers } from '../references/scene-references.js';
import { StateValues } from '../states/state-values.js';
import type { PossibleWriter } from './state-writers.js';

const SLACK_MS = 3000;

function longestDelayOf(scene: Entry): number {
  return activeMembers(scene).reduce((sum, { delay }) => sum + (numberOf(delay) ?? 0), 0);
}

/** A scene's writes name only the scenes adapter, so which scene it was has to be told from the time. */
@Injectable()
export class SceneRuns {
  constructor(
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
    private readonly changes: RecentChanges,
  ) {}

  async at(caller: Caller, moment: number, writers: PossibleWriter[]): Promise<Entry[]> {
    const scenes = writers
      .flatMap(({ kind, id, enabled }) => (kind === 'scene' && enabled ? (this.readGate.find(caller, id) ?? []) : []))
      .filter((scene) => this.access.canReadState(caller, scene));
    if (scenes.length === 0) return [];
    const earliest = (scene: Entry): number => moment - longestDelayOf(scene) - SLACK_MS;
    const { changes } = await this.changes.list(caller, {
      ids: scenes.map(({ id }) => id),
      between: [Math.min(...scenes.map(earliest)), moment + SLACK_MS],
    });
    const present = [...(await this.values.readKnown(caller, scenes))];
    const writes = [...changes, ...present.map(([id, { val, ack, ts }]) => ({ id, value: val, ack, ts }))];
    const having = (test: (write: (typeof writes)[number]) => boolean): Entry[] =>
      scenes.filter((scene) =>
        writes.some((write) => write.id === scene.id && write.ts >= earliest(scene) && test(write)),
      );

    const commanded = having(({ ack, ts }) => !ack && ts <= moment);
    // One that its trigger or its timetable ran shows only by turning true, as does one that merely came to match.
    return commanded.length > 0 ? commanded : having(({ value, ts }) => value === true && ts <= moment + SLACK_MS);
  }
}
