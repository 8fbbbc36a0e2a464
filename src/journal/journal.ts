import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { Action } from '../access/action.js';
import type { Caller } from '../access/caller.js';
import { maskText } from '../access/secrets.js';
import { messageOf } from '../common/failure.js';
import { jsonLength } from '../common/json.js';
import { abbreviate } from '../common/text.js';
import { Log } from '../iobroker/log.js';
import { Settings } from '../settings/settings.js';
import { Store } from '../store/store.js';
import { type ActionOutcome, type ActionRecord, ACTIONS, type ChangeSummary, UNDO_DATA } from './action-record.js';
import { Sealer } from './sealer.js';

const PAGE = 200;
const CHANGES_KEPT = 100;
const DAY_MS = 86_400_000;

export interface Intent {
  changes: ChangeSummary[];
  /** What undo needs. Undefined where nothing can be taken back. */
  undoData?: unknown;
  approvedBy?: string;
}

/** The durable record of every change and every refusal. It knows nothing of rights. */
@Injectable()
export class Journal implements OnModuleInit {
  private readonly maxBytes: number;
  private bytesSincePruning = 0;

  constructor(
    private readonly store: Store,
    private readonly sealer: Sealer,
    private readonly settings: Settings,
    private readonly log: Log,
  ) {
    this.maxBytes = settings.journalMegabytes * 1024 ** 2;
  }

  onModuleInit(): void {
    this.pruneSoon();
  }

  /** Rejects if the record cannot be written, and then the change must not be made. */
  async begin(caller: Caller, action: Action, { changes, undoData, approvedBy }: Intent): Promise<void> {
    const sealed = undoData === undefined ? '' : await this.sealer.seal(undoData);
    const undoable = sealed !== '' && sealed.length <= this.maxBytes / 4;
    const more = changes.length > 1 ? ` and ${changes.length - 1} more` : '';
    const record = {
      ...this.recordOf(caller, action, 'unknown', (changes[0]?.target ?? '') + more),
      changes: changes.slice(0, CHANGES_KEPT),
      changeCount: changes.length,
      undoable,
      approvedBy,
    };
    if (undoable) await this.store.put(UNDO_DATA, action.id, sealed, this.expiry());
    await this.write(record, undoable ? sealed.length : 0);
    action.isRecorded = true;
  }

  /** The change has been made by now, so a store that fails here must not make it look refused. */
  async finish(action: Action, outcome: ActionOutcome, error?: string): Promise<void> {
    const noted = error && abbreviate(maskText(error), 500);
    await this.store
      .update(ACTIONS, action.id, (record) => ({ ...record, outcome, error: noted }))
      .catch(this.warn(action));
  }

  async refuse(
    caller: Caller,
    action: Action,
    target: string,
    error: string,
    outcome: ActionOutcome = 'refused',
  ): Promise<void> {
    const record = {
      ...this.recordOf(caller, action, outcome, abbreviate(target, 300)),
      error: abbreviate(maskText(error), 500),
    };
    await this.write(record, 0).catch(this.warn(action));
    action.isRecorded = true;
  }

  get(id: string): Promise<ActionRecord | undefined> {
    return this.store.get(ACTIONS, id);
  }

  async undoDataOf<T>(id: string): Promise<T | undefined> {
    const sealed = await this.store.get(UNDO_DATA, id);
    return sealed === undefined ? undefined : this.sealer.open<T>(sealed);
  }

  /** Of two who undo one action at once, one gets true. */
  async markUndone(id: string, by: string): Promise<boolean> {
    return (
      (await this.store.update(ACTIONS, id, (record) =>
        record.undoneBy ? undefined : { ...record, undoneBy: by },
      )) !== undefined
    );
  }

  async unmarkUndone(id: string): Promise<void> {
    await this.store.update(ACTIONS, id, (record) => ({ ...record, undoneBy: undefined }));
  }

  async *newestFirst(before?: string): AsyncGenerator<ActionRecord> {
    for (let bound = before; ; await yieldToOthers()) {
      const page = await this.store.list(ACTIONS, { before: bound, descending: true, limit: PAGE });
      for (const [, record] of page) yield record;
      if (page.length < PAGE) return;
      bound = page.at(-1)![0];
    }
  }

  private recordOf(
    { user, client }: Caller,
    { id, tool, undoes }: Action,
    outcome: ActionOutcome,
    target: string,
  ): ActionRecord {
    return {
      id,
      at: Date.now(),
      user,
      client,
      tool,
      target,
      outcome,
      changes: [],
      changeCount: 0,
      undoable: false,
      undoes,
      bytes: 0,
    };
  }

  private async write(record: ActionRecord, undoBytes: number): Promise<void> {
    const bytes = jsonLength(record) + undoBytes;
    await this.store.put(ACTIONS, record.id, { ...record, bytes }, this.expiry());
    this.bytesSincePruning += bytes;
    if (this.bytesSincePruning > this.maxBytes / 10) this.pruneSoon();
  }

  private expiry(): number {
    return Date.now() + this.settings.journalDays * DAY_MS;
  }

  private pruneSoon(): void {
    this.bytesSincePruning = 0;
    this.prune().catch((error: unknown) => this.log.write('debug', `Pruning the journal stopped: ${messageOf(error)}`));
  }

  /** Leaves a tenth free, which is how much is written before the next pruning. */
  private async prune(): Promise<void> {
    const oldest = Date.now() - this.settings.journalDays * DAY_MS;
    let bytes = 0;
    for await (const record of this.newestFirst()) {
      bytes += record.bytes;
      if (bytes <= this.maxBytes * 0.9 && record.at >= oldest) continue;
      await this.store.take(UNDO_DATA, record.id);
      await this.store.take(ACTIONS, record.id);
    }
  }

  private warn({ id }: Action): (error: unknown) => void {
    return (error) => this.log.write('warn', `[${id}] The journal could not be written: ${messageOf(error)}`);
  }
}
