import { Injectable } from '@nestjs/common';
import { acting, type Action } from '../../access/action.js';
import type { Caller } from '../../access/caller.js';
import { holdsSecret } from '../../access/secrets.js';
import { Catalog } from '../../catalog/catalog.js';
import { Summaries } from '../../changes/summaries.js';
import { DryRun } from '../../changes/write-gate.js';
import { asFailure, Failure } from '../../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../../common/json.js';
import { Log } from '../../iobroker/log.js';
import { Journal } from '../../journal/journal.js';
import { Settings } from '../../settings/settings.js';
import { Store } from '../../store/store.js';
import { CallGuard } from '../call-guard.js';

const TARGET_ARGUMENTS = [
  'id',
  'path',
  'target',
  'scene',
  'name',
  'room',
  'function',
  'type',
  'action_id',
  'adapter',
  'old',
];
const MINUTE_MS = 60_000;

function targetsIn(args: JsonRecord): string[] {
  const items = [args.states, args.members, args.targets, args.ids].flatMap((list) =>
    Array.isArray(list) ? (list as unknown[]).slice(0, 500) : [],
  );
  return [...TARGET_ARGUMENTS.map((key) => args[key]), ...items.map((item) => (isRecord(item) ? item.id : item))]
    .map(textOf)
    .filter(Boolean);
}

/** Runs a changing call as one action: counted, and in the journal even where it never reaches the write gate. */
@Injectable()
export class ActionRunner {
  constructor(
    private readonly catalog: Catalog,
    private readonly journal: Journal,
    private readonly store: Store,
    private readonly settings: Settings,
    private readonly log: Log,
    private readonly guard: CallGuard,
    private readonly summaries: Summaries,
  ) {}

  async run(
    caller: Caller,
    tool: string,
    args: JsonRecord,
    dryRun: boolean,
    work: (caller: Caller) => Promise<object>,
  ): Promise<JsonRecord> {
    const actor = acting(caller, { tool, dryRun });
    const { action } = actor;
    const origin = `[${action.id}] ${tool} by ${caller.user} through ${caller.client}`;
    try {
      const data = await this.guard.run(`[${action.id}] ${tool}`, () => this.perform(actor, args, work), true);
      // After the answer, because ioBroker formats even a line that it then drops.
      if (action.isRecorded) setImmediate(() => this.log.write('debug', origin));
      return { data, action_id: action.isRecorded ? action.id : undefined, warning: action.warning };
    } catch (error) {
      const { code, details } = asFailure(error);
      if (action.isRecorded) {
        this.log.write(code === 'outcome_unknown' ? 'warn' : 'debug', `${origin} ended as ${code}`);
        details.action_id = action.id;
      }
      throw error;
    }
  }

  private async perform(
    actor: Caller & { action: Action },
    args: JsonRecord,
    work: (caller: Caller) => Promise<object>,
  ): Promise<object> {
    const { action } = actor;
    if (!action.dryRun) await this.count(actor, args);
    try {
      const data = await work(actor);
      return action.dryRun ? { dry_run: true, changes: [], ...data } : data;
    } catch (error) {
      if (error instanceof DryRun) return error.preview;
      const failure = error instanceof Failure ? error : new Failure('internal', 'The log has the details.', '');
      // A question and its answer have one record, however often the call is repeated.
      const isAboutApproval = failure.code === 'approval_required' || failure.code === 'declined';
      if (!action.dryRun && !action.isRecorded && !isAboutApproval) await this.refuse(actor, args, failure);
      throw error;
    }
  }

  private async refuse(caller: Caller & { action: Action }, args: JsonRecord, failure: Failure): Promise<void> {
    const targets = targetsIn(args);
    // A message quotes the value that was wrong, which may be a mistyped secret.
    const mayQuoteSecret = targets.some(
      (id) => id.startsWith('system.adapter.') || (this.catalog.get(id) && holdsSecret(this.catalog.get(id)!)),
    );
    const reason = mayQuoteSecret && failure.code.startsWith('invalid') ? 'The value was refused.' : failure.message;
    const [target = ''] = targets;
    const name = this.summaries.nameOf(target);
    await this.journal.note(caller, caller.action, {
      outcome: 'refused',
      target,
      name,
      error: `${failure.code}: ${reason}`,
    });
  }

  private async count(caller: Caller & { action: Action }, args: JsonRecord): Promise<void> {
    const limit = this.settings.maxWritesPerMinute;
    const { count, resetsAt } = await this.store.count(`writes ${caller.user} ${caller.client}`, 1, MINUTE_MS);
    if (count <= limit) return;
    const seconds = Math.ceil((resetsAt - Date.now()) / 1000);
    const failure = new Failure(
      'rate_limited',
      `More than ${limit} changing calls in a minute. Nothing was changed.`,
      `If you are in a loop, stop and tell the person. Otherwise wait ${seconds} s.`,
    );
    // Once for each minute, or the loop would push everything else out of the journal.
    if (count === limit + 1) await this.refuse(caller, args, failure);
    throw failure;
  }
}
