import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { commonOf } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { wording } from '../i18n/wording.js';
import { StatesDb } from '../iobroker/states-db.js';
import { InstanceController } from '../system/instance-controller.js';
import { kindOf } from '../system/instance-kind.js';
import type { JobRun } from './jobs/job-run.js';

type Standing = 'running' | 'not connected' | 'not running';

/** How an instance was before a change. */
export interface Baseline {
  id: string;
  /** Why nothing can be waited for. */
  unwatched?: 'disabled' | 'not watched';
  wasAlive: boolean;
  wasConnected: boolean;
  /** When its process had come alive, by its host's clock. It tells the old process from a new one. */
  life?: number;
}

/** Waits for instances to come back after a change that restarts them. */
@Injectable()
export class Comebacks {
  constructor(
    private readonly states: StatesDb,
    private readonly instances: InstanceController,
  ) {}

  async before(objects: ioBroker.Object[]): Promise<Baseline[]> {
    return Promise.all(
      objects.map(async (object) => {
        const id = object._id.replace('system.adapter.', '');
        const { life, isConnected } = await this.signsOf(id);
        const isEnabled = commonOf(object).enabled;
        const unwatched = !isEnabled ? 'disabled' : kindOf(object) === 'daemon' ? undefined : 'not watched';
        return { id, unwatched, wasAlive: life !== undefined, wasConnected: life !== undefined && isConnected, life };
      }),
    );
  }

  /** Before a change is taken back: keeps how the instances stood, and expects of the next restart what it did of the last. */
  async beforeGoingBack(run: JobRun, baselines: Baseline[]): Promise<Baseline[]> {
    run.learn({ instancesAtFailure: run.job.facts.instances, instances: undefined });
    return Promise.all(baselines.map(async (one) => ({ ...one, life: (await this.signsOf(one.id)).life })));
  }

  /** Notes how each stands, and resolves to what is wrong with those that worked before. */
  async after(caller: Caller, run: JobRun, baselines: Baseline[]): Promise<string[]> {
    const watched = baselines.filter(({ unwatched }) => !unwatched).map(({ id }) => id);
    if (watched.length > 0) await run.step(wording('job.step.wait', { instances: watched.join(', ') }));
    const statuses = await Promise.all(baselines.map(async (one) => one.unwatched ?? this.standingOf(run, one)));
    const instances = await Promise.all(
      baselines.map(async ({ id, wasAlive }, index) => {
        const status = statuses[index]!;
        const isDown = status === 'not running' || status === 'not connected';
        const note =
          isDown && !wasAlive ? 'Nothing was taken back for this, because it was not running before.' : undefined;
        return { id, status, note, ...(isDown && (await this.instances.evidence(caller, id, run.job.startedAt))) };
      }),
    );
    run.learn({ instances });
    return instances
      .filter(({ status }, index) => baselines[index]!.wasAlive && !baselines[index]!.unwatched && status !== 'running')
      .map(
        ({ id, status }) =>
          `${id} ${status === 'not connected' ? 'did not connect again' : 'did not come up and stay up'}`,
      );
  }

  /** An adapter calls itself alive before its own code has run, and may restart once to migrate its settings. */
  private async standingOf(run: JobRun, { id, life: old, wasConnected }: Baseline): Promise<Standing> {
    const deadline = Date.now() + LIMITS.comebackMs;
    let seen: { life?: number; since: number } = { since: Date.now() };
    const standing = await run.waitFor<Standing>(LIMITS.comebackMs + 2 * LIMITS.comebackSettleMs, async () => {
      const { life, isConnected } = await this.signsOf(id);
      if (life !== seen.life) seen = { life, since: Date.now() };
      const isLate = Date.now() > deadline;
      if (life === undefined || life === old) return isLate ? 'not running' : undefined;
      if (Date.now() - seen.since < LIMITS.comebackSettleMs) return undefined;
      return isConnected || !wasConnected ? 'running' : isLate ? 'not connected' : undefined;
    });
    return standing ?? 'not running';
  }

  private async signsOf(id: string): Promise<{ life?: number; isConnected: boolean }> {
    const [aliveId, connectionId] = [`system.adapter.${id}.alive`, `${id}.info.connection`];
    const states = await this.states.getMany([aliveId, connectionId]);
    const alive = states.get(aliveId);
    return { life: alive?.val === true ? alive.lc : undefined, isConnected: states.get(connectionId)?.val === true };
  }
}
