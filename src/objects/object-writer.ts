import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, toEntry } from '../catalog/entry.js';
import { coerceValue } from '../catalog/values/coerce-value.js';
import type { Change } from '../changes/change.js';
import { WriteGate } from '../changes/write-gate.js';
import { Failure } from '../common/failure.js';
import { lastSegment } from '../common/ids.js';
import type { JsonRecord } from '../common/json.js';
import { KeyedQueue } from '../common/keyed-queue.js';
import { LIMITS } from '../common/limits.js';
import { ObjectPlanner } from './object-planner.js';

export interface NewState {
  id: string;
  name?: string;
  type: string;
  role: string;
  read: boolean;
  write: boolean;
  unit?: string;
  min?: number;
  max?: number;
  step?: number;
  def?: unknown;
  desc?: string;
}

export interface SavedObject {
  id: string;
  created: boolean;
}

export interface DeletedObject {
  id: string;
  deleted: boolean;
  count: number;
  /** Objects below it that were left in place. */
  remaining?: number;
}

@Injectable()
export class ObjectWriter {
  private readonly edits = new KeyedQueue();

  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly planner: ObjectPlanner,
    private readonly writeGate: WriteGate,
  ) {}

  set(caller: Caller, id: string, edit: JsonRecord): Promise<SavedObject> {
    return this.inTurn(caller, id, () => this.merge(caller, id, edit));
  }

  createState(caller: Caller, state: NewState): Promise<{ id: string; value?: ioBroker.StateValue }> {
    return this.inTurn(caller, state.id, () => this.create(caller, state));
  }

  async delete(caller: Caller, typedId: string, recursive: boolean, findings?: JsonRecord): Promise<DeletedObject> {
    const [id, doomed] = this.doomedBy(caller, typedId, recursive);
    await this.writeGate.commit(
      caller,
      doomed.map((entry) => ({ kind: 'object-delete', entry })),
      findings,
    );
    return { id, deleted: true, count: doomed.length, remaining: this.readGate.below(caller, id).length || undefined };
  }

  /** Models send calls side by side. Each must start from what the one before it stored, or that change is lost. */
  private inTurn<T>(caller: Caller, typedId: string, job: () => Promise<T>): Promise<T> {
    return this.edits.run(this.readGate.find(caller, typedId)?.id ?? typedId.trim().normalize(), job);
  }

  private async merge(caller: Caller, id: string, edit: JsonRecord): Promise<SavedObject> {
    const change = await this.planner.plan(caller, id, (before) => {
      if (!before && !edit.type) this.readGate.object(caller, id);
      return edit;
    });
    await this.writeGate.commit(caller, [change]);
    return { id: change.after._id, created: !change.before };
  }

  private async create(
    caller: Caller,
    { id: typedId, def, name, ...common }: NewState,
  ): Promise<{ id: string; value?: ioBroker.StateValue }> {
    const change = await this.planner.plan(caller, typedId, (before) => {
      if (before)
        throw new Failure(
          'already_exists',
          `${before._id} exists already.`,
          'Change it with set_object or set_state, or choose another id.',
        );
      return { type: 'state', common: { name: name ?? lastSegment(typedId.trim()), ...common } };
    });
    const entry = toEntry(change.after._id, change.after);
    const changes: Change[] = [change];
    const value = def === undefined || def === null ? undefined : coerceValue(def, entry);
    if (value !== undefined) {
      Object.assign(change.after.common, { def: value });
      // The controller would store the default too, but marked as a substitute, which reads as unreliable.
      changes.push({ kind: 'state', entry, target: entry, value, write: { val: value, ack: true } });
    }
    await this.writeGate.commit(caller, changes);
    return { id: entry.id, value };
  }

  /** Children first, so that an interrupted delete leaves no orphans. A branch need not have an object of its own. */
  private doomedBy(caller: Caller, typedId: string, recursive: boolean): [string, Entry[]] {
    const typed = typedId.trim();
    const isBareBranch = recursive && !this.catalog.get(typed) && this.readGate.below(caller, typed).length > 0;
    const root = isBareBranch ? undefined : this.readGate.object(caller, typedId);
    const id = root?.id ?? typed;
    const children = recursive ? this.catalog.below(id).reverse() : [];
    if (children.some((child) => !this.access.canSee(caller, child)))
      throw forbidden(caller, `delete everything below ${id}`);
    if (children.length >= LIMITS.objectsPerDelete) {
      throw new Failure(
        'too_large',
        `${id} holds ${children.length} objects; one call deletes at most ${LIMITS.objectsPerDelete}.`,
        'Delete its branches one by one.',
      );
    }
    return [id, root ? [...children, root] : children];
  }
}
