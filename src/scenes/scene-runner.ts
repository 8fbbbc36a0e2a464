import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { coerceValue } from '../catalog/values/coerce-value.js';
import type { StateChange } from '../changes/change.js';
import { WriteGate } from '../changes/write-gate.js';
import { attempt, Failure } from '../common/failure.js';
import { textOf } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { ConfirmingWriter } from '../control/confirming-writer.js';
import { type Outcome, type OutcomeSummary, summarizeOutcomes } from '../control/outcomes.js';
import { StatesDb } from '../iobroker/states-db.js';
import { activeMembers } from '../references/scene-references.js';
import { StatePlanner } from '../states/state-planner.js';
import { Scenes } from './scenes.js';

export interface SceneRun extends OutcomeSummary {
  id: string;
  name: string;
  members: { id: string; status: Outcome; reported?: ioBroker.StateValue }[];
}

@Injectable()
export class SceneRunner {
  constructor(
    private readonly catalog: Catalog,
    private readonly scenes: Scenes,
    private readonly planner: StatePlanner,
    private readonly writeGate: WriteGate,
    private readonly writer: ConfirmingWriter,
    private readonly states: StatesDb,
  ) {}

  async plan(caller: Caller, typed: string): Promise<StateChange> {
    const scene = this.scenes.resolve(caller, typed);
    const change = this.planner.plan(caller, { id: scene.id, value: true });
    await this.checkRunnable(scene);
    return change;
  }

  /** Reports the members like `control_device`. Those that are delayed beyond the wait stay unconfirmed. */
  async run(caller: Caller, typed: string): Promise<SceneRun> {
    const change = await this.plan(caller, typed);
    const { entry: scene } = change;
    const all = this.scenes.membersOf(caller, scene);
    const awaited = all.filter(({ delay, isDynamic }) => delay < LIMITS.acknowledgementMs && !isDynamic);
    const expected = awaited.map(({ entry, value }) => {
      const stored = attempt(() => coerceValue(value, entry));
      return { entry, value: stored instanceof Failure ? (value as ioBroker.StateValue) : stored };
    });
    const verdicts = await this.writer.verdictsOn(caller, expected, () => this.writeGate.commit(caller, [change]));
    const missing = activeMembers(scene).filter((member) => !member.enums && !this.catalog.get(textOf(member.id)));
    const members = [
      ...all.map((member) => ({
        id: member.entry.id,
        ...(verdicts[awaited.indexOf(member)] ?? { status: 'unconfirmed' as const }),
      })),
      ...missing.map(({ id }) => ({ id: textOf(id), status: 'failed' as const })),
    ];
    return { id: scene.id, name: nameOf(scene, this.catalog.language), ...summarizeOutcomes(members), members };
  }

  /** Writing to a scene that nothing runs would succeed and do nothing. */
  private async checkRunnable(scene: Entry): Promise<void> {
    const engine = textOf(scene.extra.engine);
    const isAlive = await this.states.isAlive(engine);
    const obstacle =
      (scene.extra.enabled !== true && 'it is disabled') ||
      (activeMembers(scene).length === 0 && 'it has no members') ||
      (!isAlive && `${engine.replace('system.adapter.', '') || 'its adapter'} is not running`);
    if (obstacle)
      throw new Failure(
        'unavailable',
        `The scene ${scene.id} cannot run: ${obstacle}.`,
        'The owner can change that in ioBroker admin.',
      );
  }
}
