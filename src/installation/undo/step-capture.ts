import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, isButton, membersOf } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { attempt, Failure } from '../../common/failure.js';
import { LIMITS } from '../../common/limits.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { StatesDb } from '../../iobroker/states-db.js';
import type { Change, StateChange } from '../gate/change.js';
import { activeMembers, Reach } from '../gate/reach.js';
import { targetOf, valueForTarget, valueThrough } from '../states/alias.js';
import { FileImages } from './file-images.js';
import { isVariable, type StateStep, type Step, type StoredValue } from './step.js';

type Stored = ReadonlyMap<string, ioBroker.State>;
type Write = Pick<StateChange, 'entry' | 'target' | 'write'>;

const valueIn = (state: ioBroker.State | undefined): StoredValue | null =>
  state ? { val: state.val, ack: state.ack } : null;

function obstacleTo({ entry, target, write }: Write, before: StoredValue | null): string | undefined {
  if (isButton(entry) || isButton(target)) return 'A button press cannot be taken back.';
  if (isVariable(target.id)) return undefined;
  if (!entry.readable || before === null || before.val === null) return 'Its value before is not known.';
  return target.writable || write.ack ? undefined : 'It takes no commands.';
}

/** Notes what a list of changes would replace, before any of them is made. */
@Injectable()
export class StepCapture {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly reach: Reach,
    private readonly states: StatesDb,
    private readonly objects: ObjectsDb,
    private readonly files: FileImages,
  ) {}

  async stepsFor(changes: readonly Change[]): Promise<{ steps: Step[]; stored: Stored }> {
    const touched = changes.flatMap((change) => ('entry' in change ? this.reach.of(change.entry) : []));
    const stored = await this.states.getMany(
      touched.filter(({ type }) => type === 'state').flatMap(({ id, alias }) => (alias ? alias.readId || [] : id)),
    );
    const allowance = { bytes: LIMITS.undoFileBytes };
    const bySubject = new Map<string, Step>();
    for (const change of changes) {
      for (const step of await this.stepsOf(change, stored, allowance)) {
        const key = step.kind === 'membership' ? `${step.id} ${step.before?.member}` : `${step.kind} ${step.id}`;
        // Of several changes to one thing, what counts is how the first found it and how the last leaves it.
        bySubject.set(key, { ...(bySubject.get(key) ?? step), after: step.after } as Step);
      }
    }
    return { steps: [...bySubject.values()], stored };
  }

  private async stepsOf(change: Change, stored: Stored, allowance: { bytes: number }): Promise<Step[]> {
    switch (change.kind) {
      case 'state':
        return this.ofWrite(change, stored);
      case 'state-delete':
        return [{ kind: 'state', id: change.entry.id, before: valueIn(stored.get(change.entry.id)), after: null }];
      case 'object':
        return [
          {
            kind: 'object',
            id: change.after._id,
            before: change.before ?? null,
            after: change.after,
            irreversible: change.irreversible,
          },
        ];
      case 'object-delete':
        return this.ofDelete(change.entry, stored);
      case 'timer':
        return [{ kind: 'timer', id: change.id, before: change.before ?? null, after: change.after ?? null }];
      case 'log':
        return [
          {
            kind: 'event',
            id: 'log',
            before: null,
            after: change.message,
            irreversible: 'A log line cannot be taken back.',
          },
        ];
      default:
        return this.files.stepsFor(change, allowance);
    }
  }

  private ofWrite(change: Write, stored: Stored): Step[] {
    const { target, write } = change;
    if (!Array.isArray(target.extra.sceneMembers)) return [this.stateStep(change, stored)];
    // What a scene changes is its members, and those are what undo must restore.
    const members = activeMembers(target).flatMap((member) => {
      const value = (
        target.extra.virtualGroup ? write.val : write.val === true ? member.setIfTrue : member.setIfFalse
      ) as ioBroker.StateValue | undefined;
      const entries =
        value === null || value === undefined || write.ack
          ? []
          : this.reach.idsOf(member).flatMap((id) => this.catalog.get(id) ?? []);
      return entries.flatMap((entry) => {
        const step = attempt(() => {
          const real = targetOf(this.catalog, entry, 'write');
          return this.stateStep(
            {
              entry,
              target: real,
              write: { val: valueForTarget(entry, real, value!) as ioBroker.StateValue, ack: false },
            },
            stored,
          );
        });
        if (step instanceof Failure) return [];
        return entry.id.startsWith('scene.') ? { ...step, irreversible: 'It is a scene of its own.' } : step;
      });
    });
    return [{ kind: 'event', id: target.id, before: null, after: write.val }, ...members];
  }

  private stateStep(change: Write, stored: Stored): StateStep {
    const { entry, target, write } = change;
    const source = this.catalog.get(entry.alias?.readId ?? '');
    let before = valueIn(stored.get(target.id));
    const reported = source && source !== target ? stored.get(source.id) : undefined;
    // Behind such an alias the command state holds only the last command. The truth is in the other state.
    if (source && reported) {
      const val = attempt(
        () => valueForTarget(entry, target, valueThrough(entry, source, reported.val)) as ioBroker.StateValue,
      );
      if (!(val instanceof Failure)) before = { val, ack: true };
    }
    return {
      kind: 'state',
      id: target.id,
      before,
      after: { val: write.val, ack: write.ack },
      irreversible: obstacleTo(change, before),
    };
  }

  private async ofDelete({ id }: Entry, stored: Stored): Promise<Step[]> {
    const memberships = this.enums.assignedTo(id).map((group): Step => ({
      kind: 'membership',
      id: group.id,
      before: { member: id, index: membersOf(group).indexOf(id) },
      after: null,
    }));
    const before = valueIn(stored.get(id));
    const value: Step[] = before ? [{ kind: 'state', id, before, after: null }] : [];
    return [
      ...memberships,
      ...value,
      { kind: 'object', id, before: (await this.objects.get(id)) ?? null, after: null },
    ];
  }
}
