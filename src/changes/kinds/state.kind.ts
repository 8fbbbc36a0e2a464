import { Injectable } from '@nestjs/common';
import { maskValue } from '../../access/secrets.js';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, toEntry } from '../../catalog/entry.js';
import { isVariable } from '../../catalog/special-states.js';
import { targetOf, valueForTarget } from '../../catalog/values/alias.js';
import { attempt, Failure } from '../../common/failure.js';
import { DatabaseWriter } from '../../iobroker/database-writer.js';
import { NEVER_REPORTED, StatesDb } from '../../iobroker/states-db.js';
import { References } from '../../references/references.js';
import type { StateChange, StateDelete } from '../change.js';
import { type Impact, impactOf } from '../effect.js';
import { type DeviceReport, KnownDevices } from '../known-devices.js';
import type { StateStep, Step, StoredValue } from '../step.js';
import { type Kind, type Readout, type Reversal, short, sidesOf } from './kind.js';
import { type PlannedWrite, progressOf, stepOfWrite, valueIn } from './state-steps.js';

function changeTo(entry: Entry, val: ioBroker.StateValue, ack: boolean): StateChange {
  return { kind: 'state', entry, target: entry, value: val, write: { val, ack } };
}

@Injectable()
export class StateKind implements Kind<StateChange | StateDelete, StateStep> {
  readonly changes = ['state' as const, 'state-delete' as const];
  readonly steps = ['state' as const];

  constructor(
    private readonly catalog: Catalog,
    private readonly references: References,
    private readonly devices: KnownDevices,
    private readonly db: StatesDb,
    private readonly writer: DatabaseWriter,
  ) {}

  subjectOf({ entry }: StateChange | StateDelete): string {
    return entry.id;
  }

  impactsOf(change: StateChange | StateDelete): Impact[] {
    return [impactOf(change.kind === 'state' ? change : changeTo(change.entry, null, true))];
  }

  async capture(changes: (StateChange | StateDelete)[], { stored, offline }: Readout): Promise<Step[][]> {
    const writes = changes.map((change) => (change.kind === 'state' ? this.writesIn(change) : []));
    const entries = [...changes, ...writes.flat()].map(({ entry }) => entry);
    const [values, reports] = await Promise.all([
      this.db.getMany(entries.flatMap(({ id, alias }) => (alias ? [alias.readId, alias.writeId].filter(Boolean) : id))),
      this.devices.reportsOn(
        writes.flat().flatMap(({ target, write }) => (write.ack ? [] : [{ entry: target, value: write.val }])),
      ),
    ]);
    for (const [id, state] of values) stored.set(id, state);
    for (const [id, { val, isOffline }] of reports) {
      if (val !== undefined) stored.set(id, { ...({ ack: true } as ioBroker.State), ...stored.get(id), val });
      if (isOffline) offline.add(id);
    }
    return changes.map((change, index): Step[] => {
      if (change.kind === 'state-delete')
        return [{ kind: 'state', id: change.entry.id, before: valueIn(stored.get(change.entry.id)), after: null }];
      const steps = writes[index]!.map((write) =>
        stepOfWrite(this.catalog, write, stored, reports.get(write.target.id)),
      );
      const { target, write } = change;
      return target.extra.sceneMembers
        ? [{ kind: 'event', id: target.id, before: null, after: write.val }, ...steps]
        : steps;
    });
  }

  apply(change: StateChange | StateDelete, user: string): Promise<void> {
    return change.kind === 'state'
      ? this.writer.setState(change.target.id, change.write, user)
      : this.writer.deleteState(change.entry.id);
  }

  async reverse(steps: StateStep[], all: Step[]): Promise<Reversal[]> {
    const objects = new Map(all.flatMap((step) => (step.kind === 'object' ? [[step.id, step] as const] : [])));
    const commands = steps.flatMap(({ id, after }) => {
      const entry = after?.ack === false && this.catalog.get(id);
      return entry ? [{ entry, value: after.val }] : [];
    });
    const [stored, reports] = await Promise.all([
      this.db.getMany(
        steps
          .flatMap(({ id, back = [] }) => [id, ...back.map((command) => command.id)])
          .filter((id) => !id.startsWith('alias.')),
      ),
      this.devices.reportsOn(commands),
    ]);
    return steps.map((step): Reversal => {
      const { id, before, after, back } = step;
      const object = objects.get(id);
      const entry = object?.before ? toEntry(id, object.before) : this.catalog.get(id);
      if (!entry) return object ? {} : { notUndone: 'The state no longer exists.' };
      // An undo that was cut short may have brought the object back, but not yet its value.
      const present = object?.before && stored.get(id)?.q === NEVER_REPORTED ? undefined : stored.get(id);
      const progress = progressOf(step, entry, present, reports.get(id));
      if (progress === 'undone') return {};
      const hasConflict = progress === 'overtaken';
      if (back) return { hasConflict, ...this.wayBack(step, stored, reports.get(id)) };
      // Deleting the object deletes its value too.
      if (!before) return { hasConflict, changes: object ? [] : [{ kind: 'state-delete', entry }] };
      // Only a command is taken back by a command. Restoring a device's deleted or reported value must not move it.
      return {
        hasConflict,
        changes: [changeTo(entry, before.val, isVariable(id) ? before.ack : (after?.ack ?? true))],
      };
    });
  }

  describe(step: StateStep): [unknown, unknown] {
    const entry = this.catalog.get(step.id);
    return sidesOf<StoredValue>(step, ({ val }) => short(entry ? maskValue(entry, val) : val));
  }

  /** What a scene changes is its members, and those are what undo must restore. */
  private writesIn(change: StateChange): PlannedWrite[] {
    const { target, write } = change;
    if (!target.extra.sceneMembers) return [change];
    return this.references.in(target).flatMap(({ id, valuesFor }) => {
      const entry = write.ack ? undefined : this.catalog.get(id);
      return (entry && valuesFor ? valuesFor(write.val) : []).flatMap((value = null) => {
        const made = attempt((): PlannedWrite => {
          const real = targetOf(this.catalog, entry!, 'write');
          return {
            entry: entry!,
            target: real,
            write: { val: valueForTarget(entry!, real, value) as ioBroker.StateValue, ack: false },
          };
        });
        return made instanceof Failure ? [] : made;
      });
    });
  }

  private wayBack(
    { id: ownId, back = [] }: StateStep,
    stored: Readout['stored'],
    report: DeviceReport | undefined,
  ): Reversal {
    const isWithOwn = back.some(({ id }) => id === ownId);
    // A level that the lamp has kept need not follow its switch. What carries another command always must.
    const needed = back.filter(
      ({ id, val }, index) => !(isWithOwn && index > 0 && !report?.travels && stored.get(id)?.val === val),
    );
    const changes = needed.flatMap(({ id, val }) => {
      const entry = this.catalog.get(id);
      return entry ? [changeTo(entry, val, false)] : [];
    });
    return {
      changes,
      notUndone: changes.length < needed.length ? 'A state of its device no longer exists.' : undefined,
    };
  }
}
