import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { acting, type Action } from '../access/action.js';
import type { Caller } from '../access/caller.js';
import { maskText } from '../access/secrets.js';
import { messageOf } from '../common/failure.js';
import { jsonLength } from '../common/json.js';
import { abbreviate } from '../common/text.js';
import { DAY_MS } from '../common/time.js';
import { Log } from '../iobroker/log.js';
import { OwnInstance } from '../iobroker/own-instance.js';
import { Settings } from '../settings/settings.js';
import { Store } from '../store/store.js';
import {
  type ActionOutcome,
  type ActionRecord,
  ACTIONS,
  type ChangeSummary,
  type Confirmation,
  FURTHER_CHANGES,
  outcomeOfMade,
  UNDO_DATA,
} from './action-record.js';
import { Sealer } from './sealer.js';

/** A record can hold a hundred changes, and a page is parsed in one go. */
const PAGE = 25;
const CHANGES_KEPT = 100;
// Of the journal's size: what one action's undo data may take, and what the records leave to the newest of those.
const UNDO_SHARE = 0.3;
// Pruning leaves this much free, which is how much is written before the next.
const SPARE_SHARE = 0.1;

export interface Intent {
  changes: ChangeSummary[];
  /** What undo needs. Undefined where nothing can be taken back. */
  undoData?: unknown;
  approvedBy?: string;
}

type Note = Pick<ActionRecord, 'outcome'> & Partial<Pick<ActionRecord, 'target' | 'name' | 'error' | 'changes'>>;

const noted = (error: string | undefined): string | undefined => error && abbreviate(maskText(error), 500);

function recordOf(
  { user, client, origin }: Caller,
  { id, tool, undoes }: Action,
  { changes = [], ...note }: Note,
): ActionRecord {
  const more = changes.length > 1 ? ` and ${changes.length - 1} more` : '';
  const names = [...new Set(changes.flatMap(({ name }) => name ?? []))];
  return {
    id,
    at: Date.now(),
    user,
    client,
    origin,
    tool,
    undoes,
    target: abbreviate(note.target ?? (changes[0]?.target ?? '') + more, 300),
    name: note.name ?? (abbreviate(names.slice(0, 10).join(', '), 300) || undefined),
    outcome: note.outcome,
    error: noted(note.error),
    changes: changes.slice(0, CHANGES_KEPT),
    changeCount: 0,
    undoable: false,
    bytes: 0,
  };
}

/** The durable record of every change and every refusal. It knows nothing of rights. */
@Injectable()
export class Journal implements OnModuleInit {
  private readonly maxBytes: number;
  private bytesSincePruning = 0;
  private pruning: Promise<void> = Promise.resolve();

  constructor(
    private readonly store: Store,
    private readonly sealer: Sealer,
    private readonly settings: Settings,
    private readonly instance: OwnInstance,
    private readonly log: Log,
  ) {
    this.maxBytes = settings.journalMegabytes * 1024 ** 2;
  }

  onModuleInit(): void {
    this.pruneSoon();
    this.instance.uses.subscribe(({ id, state: { user = '', from = '', c }, on }) => {
      const caller = acting(
        { user, client: c ?? from.replace('system.adapter.', ''), scopes: [] },
        { tool: 'stop switch' },
      );
      void this.note(caller, caller.action, {
        outcome: 'done',
        changes: [{ kind: 'switch', target: id, before: !on, after: on }],
      });
    });
  }

  /** Sealing adds a third. */
  canKeep(undoData: unknown): boolean {
    return (Buffer.byteLength(JSON.stringify(undoData)) * 4) / 3 <= this.maxBytes * UNDO_SHARE;
  }

  /** Rejects if the record cannot be written, and then the change must not be made. */
  async begin(caller: Caller, action: Action, { changes, undoData, approvedBy }: Intent): Promise<void> {
    const sealed = undoData === undefined ? '' : await this.sealer.seal(undoData);
    const record = recordOf(caller, action, { outcome: action.undoes ? 'partial' : 'unknown', changes });
    if (sealed) await this.store.put(UNDO_DATA, action.id, sealed, this.expiry());
    await this.write(
      { ...record, changeCount: changes.length, undoable: sealed !== '', approvedBy },
      changes,
      sealed.length,
    );
    action.isRecorded = true;
    if (action.undoes) await this.amend(action.undoes, () => ({ partlyUndoneBy: action.id }));
  }

  async finish({ id, undoes }: Action, outcome: ActionOutcome, error?: string): Promise<void> {
    await this.amend(id, () => ({ outcome, error: noted(error) }));
    if (undoes && outcome === 'failed') await this.amend(undoes, () => ({ partlyUndoneBy: undefined }));
  }

  /** Adds what the devices answered, by the id of the state that was written. */
  async confirm({ id }: Action, answers: ReadonlyMap<string, Confirmation>): Promise<void> {
    const answered = (changes: ChangeSummary[]): ChangeSummary[] =>
      changes.map((change) => ({ ...change, status: answers.get(change.target) ?? change.status }));
    let hasFurther = false;
    await this.amend(id, (record) => {
      const changes = answered(record.changes);
      hasFurther = record.furtherBytes !== undefined;
      // The record keeps only the first changes, and the outcome must speak for all.
      const all = [...answers].map(([target, status]) => ({ kind: 'state', target, status }));
      return {
        changes,
        outcome: record.error ? record.outcome : outcomeOfMade([...all, ...changes.filter(({ status }) => status)]),
      };
    });
    if (hasFurther) await this.store.update(FURTHER_CHANGES, id, answered).catch(this.warn(id));
  }

  /** Undoing an undo makes the action stand again that it had taken back. */
  async markUndone(record: ActionRecord, by: Action): Promise<void> {
    await this.amend(record.id, () => ({ undoneBy: by.id, partlyUndoneBy: undefined }));
    if (record.undoes) await this.amend(record.undoes, () => ({ undoneBy: undefined, partlyUndoneBy: undefined }));
  }

  /** Records something that changed nothing through the gate. */
  async note(caller: Caller, action: Action, note: Note): Promise<void> {
    await this.write(recordOf(caller, action, note), note.changes ?? [], 0).catch(this.warn(action.id));
    action.isRecorded = true;
  }

  /** What it tells of has happened by now, so a store that fails here must not make that look refused. */
  async amend(id: string, change: (record: ActionRecord) => Partial<ActionRecord>): Promise<void> {
    await this.store.update(ACTIONS, id, (record) => ({ ...record, ...change(record) })).catch(this.warn(id));
  }

  get(id: string): Promise<ActionRecord | undefined> {
    return this.store.get(ACTIONS, id);
  }

  async withAllChanges(record: ActionRecord): Promise<ActionRecord> {
    const further = record.furtherBytes ? await this.store.get(FURTHER_CHANGES, record.id) : undefined;
    return further ? { ...record, changes: [...record.changes, ...further] } : record;
  }

  async undoDataOf<T>(id: string): Promise<T | undefined> {
    const sealed = await this.store.get(UNDO_DATA, id);
    return sealed === undefined ? undefined : this.sealer.open<T>(sealed);
  }

  async *newestFirst(before?: string): AsyncGenerator<ActionRecord> {
    for (let bound = before; ; await yieldToOthers()) {
      const page = await this.store.list(ACTIONS, { before: bound, descending: true, limit: PAGE });
      for (const [, record] of page) yield record;
      if (page.length < PAGE) return;
      bound = page.at(-1)![0];
    }
  }

  private async write(head: ActionRecord, changes: ChangeSummary[], undoBytes: number): Promise<void> {
    const further = changes.slice(CHANGES_KEPT);
    const record = further.length > 0 ? { ...head, furtherBytes: jsonLength(further) } : head;
    const bytes = jsonLength(record) + undoBytes;
    if (further.length > 0) await this.store.put(FURTHER_CHANGES, record.id, further, this.expiry());
    await this.store.put(ACTIONS, record.id, { ...record, bytes }, this.expiry());
    this.bytesSincePruning += bytes + (record.furtherBytes ?? 0);
    if (this.bytesSincePruning > this.maxBytes * SPARE_SHARE) this.pruneSoon();
  }

  private expiry(): number {
    return Date.now() + this.settings.journalDays * DAY_MS;
  }

  private pruneSoon(): void {
    this.bytesSincePruning = 0;
    this.pruning = this.pruning
      .then(() => this.prune())
      .catch((error: unknown) => this.log.write('debug', `Pruning the journal stopped: ${messageOf(error)}`));
  }

  /** Records come first, up to their share. Undo data gets the rest, newest first, and then further changes. */
  private async prune(): Promise<void> {
    const oldest = Date.now() - this.settings.journalDays * DAY_MS;
    const undoable: { id: string; own: number; undoBytes: number }[] = [];
    const long: ActionRecord[] = [];
    let [bytes, isFull] = [0, false];
    for await (const record of this.newestFirst()) {
      const own = jsonLength(record);
      isFull ||= bytes + own > this.maxBytes * (1 - SPARE_SHARE - UNDO_SHARE) || record.at < oldest;
      if (isFull) await Promise.all([this.store.take(UNDO_DATA, record.id), this.store.take(ACTIONS, record.id)]);
      else bytes += own;
      if (isFull && record.furtherBytes) await this.store.take(FURTHER_CHANGES, record.id);
      else if (record.furtherBytes) long.push({ ...record, changes: [] });
      if (!isFull && record.undoable) undoable.push({ id: record.id, own, undoBytes: Math.max(0, record.bytes - own) });
    }
    const hasRoomFor = (more: number): boolean => (bytes += more) <= this.maxBytes * (1 - SPARE_SHARE);
    for (const { id, own, undoBytes } of undoable) {
      if (hasRoomFor(undoBytes)) continue;
      await this.amend(id, () => ({ undoable: false, bytes: own }));
      await this.store.take(UNDO_DATA, id);
    }
    for (const { id, furtherBytes = 0 } of long) {
      if (hasRoomFor(furtherBytes)) continue;
      await this.amend(id, () => ({ furtherBytes: undefined }));
      await this.store.take(FURTHER_CHANGES, id);
    }
  }

  private warn(id: string): (error: unknown) => void {
    return (error) => this.log.write('warn', `[${id}] The journal could not be written: ${messageOf(error)}`);
  }
}
