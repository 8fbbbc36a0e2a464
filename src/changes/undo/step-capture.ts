import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, isButton, membersOf } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { targetOf, valueForTarget, valueThrough } from '../../catalog/values/alias.js';
import { attempt, Failure } from '../../common/failure.js';
import { LIMITS } from '../../common/limits.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { StatesDb } from '../../iobroker/states-db.js';
import type { Change, StateChange } from '../change.js';
import { activeMembers, Reach } from '../reach.js';
import { type DeviceReport, DeviceReports } from './device-reports.js';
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

function withWayBack(step: StateStep, report: DeviceReport | undefined): StateStep {
  if (!report?.back) return step;
  const [first, ...others] = report.back;
  const isPlain = first?.id === step.id && first.val === step.before?.val && others.length === 0;
  return { ...step, irreversible: undefined, back: isPlain ? undefined : report.back };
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
    private readonly reports: DeviceReports,
  ) {}

  async stepsFor(changes: readonly Change[]): Promise<{ steps: Step[]; stored: Stored }> {
    const touched = changes.flatMap((change) => ('entry' in change ? this.reach.of(change.entry) : []));
    const writes = changes.flatMap((change) => (change.kind === 'state' ? this.writesIn(change) : []));
    const [stored, reports] = await Promise.all([
      this.states.getMany(
        touched.filter(({ type }) => type === 'state').flatMap(({ id, alias }) => (alias ? alias.readId || [] : id)),
      ),
      this.reports.on(writes.flatMap(({ target, write }) => (write.ack ? [] : [{ entry: target, value: write.val }]))),
    ]);
    for (const [id, { val }] of reports)
      if (val !== undefined) stored.set(id, { ...({ ack: true } as ioBroker.State), ...stored.get(id), val });
    const allowance = { bytes: LIMITS.undoFileBytes };
    const bySubject = new Map<string, Step>();
    for (const change of changes) {
      for (const found of await this.stepsOf(change, stored, allowance)) {
        const step = found.kind === 'state' && found.after ? withWayBack(found, reports.get(found.id)) : found;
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
    const members = this.writesIn(change).map((member) => {
      const step = this.stateStep(member, stored);
      return member.entry.id.startsWith('scene.') ? { ...step, irreversible: 'It is a scene of its own.' } : step;
    });
    return [{ kind: 'event', id: target.id, before: null, after: write.val }, ...members];
  }

  /** What a scene changes is its members, and those are what undo must restore. */
  private writesIn(change: Write): Write[] {
    const { target, write } = change;
    if (!Array.isArray(target.extra.sceneMembers)) return [change];
    return activeMembers(target).flatMap((member) => {
      const value = (
        target.extra.virtualGroup ? write.val : write.val === true ? member.setIfTrue : member.setIfFalse
      ) as ioBroker.StateValue | undefined;
      const entries =
        value === null || value === undefined || write.ack
          ? []
          : this.reach.idsOf(member).flatMap((id) => this.catalog.get(id) ?? []);
      return entries.flatMap((entry) => {
        const made = attempt((): Write => {
          const real = targetOf(this.catalog, entry, 'write');
          return {
            entry,
            target: real,
            write: { val: valueForTarget(entry, real, value!) as ioBroker.StateValue, ack: false },
          };
        });
        return made instanceof Failure ? [] : made;
      });
    });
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
