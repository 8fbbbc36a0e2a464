import { Injectable } from '@nestjs/common';
import { filter, firstValueFrom, map, type Observable, ReplaySubject, skipWhile, takeUntil, timer } from 'rxjs';
import { Access, forbidden } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { toEntry } from '../catalog/entry.js';
import type { ObjectWrite } from '../changes/change.js';
import { Judge } from '../changes/judge.js';
import { WriteGate } from '../changes/write-gate.js';
import { Failure, ownerOnly } from '../common/failure.js';
import { Gaps } from '../common/gaps.js';
import { commonOf, textOf } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { quote } from '../common/text.js';
import { StateFeed } from '../iobroker/state-feed.js';
import { StatesDb } from '../iobroker/states-db.js';
import { ObjectPlanner } from '../objects/object-planner.js';
import { StateValues } from '../states/state-values.js';
import { type InstanceKind, kindOf } from './instance-kind.js';
import { excerptOf, type LogExcerpt, LogReader } from './log-reader.js';

export const INSTANCE_ACTIONS = ['start', 'stop', 'restart'] as const;
export type InstanceAction = (typeof INSTANCE_ACTIONS)[number];

const PREFIX = 'system.adapter.';
const ERRORS_SHOWN = 10;
const UNWATCHED: Partial<Record<InstanceKind, string>> = {
  schedule: 'It runs by its schedule, so no run was waited for.',
  extension: 'It runs inside a web instance, which restarts to follow. That was not waited for.',
};

interface Evidence {
  errors?: LogExcerpt[];
  notSearched?: string[];
}

export interface InstanceResult extends Evidence {
  id: string;
  /** `enabled` and `disabled` say that only the setting is known. `launched` is for an instance that runs once. */
  status: 'running' | 'stopped' | 'launched' | 'enabled' | 'disabled';
  changed: boolean;
  connected?: boolean;
  note?: string;
}

function arrives(events: Observable<boolean>, wanted: boolean, ms: number): Promise<boolean> {
  const arrival = events.pipe(
    filter((alive) => alive === wanted),
    map(() => true),
    takeUntil(timer(Math.max(0, ms))),
  );
  return firstValueFrom(arrival, { defaultValue: false });
}

@Injectable()
export class InstanceController {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly planner: ObjectPlanner,
    private readonly writeGate: WriteGate,
    private readonly values: StateValues,
    private readonly states: StatesDb,
    private readonly feed: StateFeed,
    private readonly judge: Judge,
    private readonly log: LogReader,
  ) {}

  async control(caller: Caller, typed: string, action: InstanceAction): Promise<InstanceResult> {
    const began = Date.now();
    const id = this.resolve(caller, typed);
    const enabled = action !== 'stop';
    const change = await this.planner.planEdit(caller, PREFIX + id, () => ({ common: { enabled } }));
    const wasEnabled = Boolean(commonOf(change.before).enabled);
    const kind = await this.check(caller, id, change);
    if (action === 'restart' && !wasEnabled)
      throw new Failure('invalid_argument', `${id} is disabled, so it cannot be restarted.`, 'Use the action start.');

    const alive = new ReplaySubject<boolean>();
    const watching = this.feed.of(`${PREFIX}${id}.alive`).subscribe(({ state }) => alive.next(state?.val === true));
    try {
      await this.feed.flowing();
      const wasAlive = await this.states.isAlive(PREFIX + id);
      const note = UNWATCHED[kind];
      const isAsWanted = action !== 'restart' && wasEnabled === enabled && (!enabled || wasAlive || note !== undefined);
      // Writing the object restarts the instance even when nothing in it differs.
      if (wasEnabled && enabled) change.irreversible = 'A restart cannot be taken back.';
      await this.writeGate.commit(caller, isAsWanted ? [] : [change]);
      const result = { id, changed: !isAsWanted };
      if (note) return { ...result, status: enabled ? 'enabled' : 'disabled', note };
      if (isAsWanted && enabled) return { ...result, status: 'running', connected: await this.isConnected(caller, id) };

      const problem = await this.problemWith(alive, { kind, enabled, wasAlive }, began + LIMITS.instanceWaitMs);
      if (!problem && !enabled) return { ...result, status: 'stopped' };
      const evidence = await this.evidence(caller, id, began);
      if (problem) {
        const message = `${id} ${problem}. It is now ${enabled ? 'enabled' : 'disabled'} in ioBroker.`;
        throw new Failure('unavailable', message, 'See errors, then get_logs and list_instances.', { ...evidence });
      }
      const status = kind === 'once' ? 'launched' : 'running';
      return { ...result, status, connected: await this.isConnected(caller, id), ...evidence };
    } finally {
      watching.unsubscribe();
    }
  }

  private async problemWith(
    alive: Observable<boolean>,
    { kind, enabled, wasAlive }: { kind: InstanceKind; enabled: boolean; wasAlive: boolean },
    deadline: number,
  ): Promise<string | undefined> {
    const late = `within ${LIMITS.instanceWaitMs / 1000} s`;
    if (wasAlive && !(await arrives(alive, false, deadline - Date.now()))) return `did not stop ${late}`;
    if (!enabled) return undefined;
    // The old process may report itself alive once more before it ends.
    const newLife = alive.pipe(
      skipWhile((isAlive) => wasAlive && isAlive),
      skipWhile((isAlive) => !isAlive),
    );
    if (!(await arrives(newLife, true, deadline - Date.now()))) return `did not start ${late}`;
    // An adapter calls itself alive before its own code has run.
    const ended = kind === 'daemon' && (await arrives(newLife, false, LIMITS.instanceSettleMs));
    return ended ? 'started and ended again at once' : undefined;
  }

  resolve(caller: Caller, typed: string): string {
    const wanted = typed
      .trim()
      .toLowerCase()
      .replace(/^system\.adapter\./, '');
    if (/^mcp(?:\.\d+)?$/.test(wanted))
      throw ownerOnly(`${wanted} is this adapter, which cannot be controlled or configured through itself.`);
    const ids = this.readGate.below(caller, 'system.adapter', 'instance').map(({ id }) => id.slice(PREFIX.length));
    const exact = this.readGate.find(caller, PREFIX + wanted)?.type === 'instance';
    const found = exact ? [wanted] : ids.filter((id) => `${id.toLowerCase()}.`.startsWith(`${wanted}.`));
    if (found.length === 1) return found[0]!;
    const hint = 'Pass one of the candidates.';
    throw found.length > 1
      ? new Failure('ambiguous', `${quote(typed)} has several instances.`, hint, { candidates: found })
      : new Failure('not_found', `There is no instance ${quote(typed)}.`, hint, { candidates: ids.slice(0, 100) });
  }

  private async check(caller: Caller, id: string, { after }: ObjectWrite): Promise<InstanceKind> {
    const kind = kindOf(after);
    const entry = toEntry(after._id, after);
    this.judge.checkRights(caller, [{ kind: 'object', right: 'write', entry }]);
    if (kind === 'none')
      throw new Failure('unsupported', `${id} has no process to start or stop.`, 'It only provides files or settings.');
    const aliveState = this.catalog.get(`${after._id}.alive`);
    if (aliveState && !this.access.canReadState(caller, aliveState)) throw forbidden(caller, `see whether ${id} runs`);
    if (!(await this.states.isAlive(`system.host.${textOf(commonOf(after).host)}`)))
      throw new Failure('unavailable', `The host of ${id} is not running. Nothing was changed.`, 'See list_hosts.');
    return kind;
  }

  private async isConnected(caller: Caller, id: string): Promise<boolean | undefined> {
    const [connection] = (await this.values.readIds(caller, [`${id}.info.connection`])).values();
    return typeof connection?.val === 'boolean' ? connection.val : undefined;
  }

  async evidence(caller: Caller, id: string, since: number): Promise<Evidence> {
    const gaps = new Gaps();
    const named = new RegExp(String.raw`(?<![\w-])${id.replace(/\W/g, '\\$&')}(?!\d)`);
    const errors = (await this.log.lines(caller, gaps)).filter(
      ({ ts, level, source, message }) =>
        ts >= since &&
        ['error', 'warn'].includes(level) &&
        (source === id || (source.startsWith('host.') && named.test(message))),
    );
    return {
      errors: errors.length > 0 ? errors.slice(-ERRORS_SHOWN).map(excerptOf) : undefined,
      notSearched: gaps.list(),
    };
  }
}
