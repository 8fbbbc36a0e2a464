import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, toEntry } from '../catalog/entry.js';
import { coerceValue } from '../catalog/values/coerce-value.js';
import type { Change, ObjectWrite } from '../changes/change.js';
import { type CommitOptions, WriteGate } from '../changes/write-gate.js';
import { Failure, vanished } from '../common/failure.js';
import { lastSegment } from '../common/ids.js';
import { isRecord, type JsonRecord } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { quote } from '../common/text.js';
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
  note?: string;
}

export interface DeletedObject {
  id: string;
  deleted: boolean;
  count: number;
  /** Objects below it that were left in place. */
  remaining?: number;
}

function noteOnFormulas({ after }: ObjectWrite, { common }: JsonRecord): string | undefined {
  const [given, stored] = [common, after.common].map((part) =>
    isRecord(part) && isRecord(part.alias) ? part.alias : undefined,
  );
  const kept = ['read', 'write']
    .filter((key) => given && !(key in given) && stored?.[key])
    .map((key) => `${key}: ${quote(stored![key])}`);
  return kept.length > 0
    ? `The alias keeps its formula (${kept.join(', ')}). If that does not fit the new target, set it to null.`
    : undefined;
}

@Injectable()
export class ObjectWriter {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly planner: ObjectPlanner,
    private readonly writeGate: WriteGate,
  ) {}

  async delete(caller: Caller, typedId: string, recursive: boolean, options: CommitOptions): Promise<DeletedObject> {
    const [id, doomed] = this.doomedBy(caller, typedId, recursive);
    await this.writeGate.commit(
      caller,
      doomed.map((entry) => ({ kind: 'object-delete', entry })),
      options,
    );
    return { id, deleted: true, count: doomed.length, remaining: this.readGate.below(caller, id).length || undefined };
  }

  async set(caller: Caller, id: string, edit: JsonRecord): Promise<SavedObject> {
    const change = await this.planner.plan(caller, id, (before) => {
      if (!before && !edit.type) throw vanished(this.readGate.object(caller, id).id);
      return edit;
    });
    await this.writeGate.commit(caller, [change]);
    return { id: change.after._id, created: !change.before, note: noteOnFormulas(change, edit) };
  }

  async createState(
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
    const value =
      def === undefined || def === null || (def === '' && !['string', 'mixed'].includes(common.type))
        ? undefined
        : coerceValue(def, entry);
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
