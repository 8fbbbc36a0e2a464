import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import { membersOf, toEntry } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { DatabaseWriter } from '../../iobroker/database-writer.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { StatesDb } from '../../iobroker/states-db.js';
import { References } from '../../references/references.js';
import type { ObjectDelete, ObjectWrite } from '../change.js';
import type { Effect, Impact } from '../effect.js';
import type { MembershipStep, ObjectStep, Step } from '../step.js';
import { type Kind, overtaken, type Reversal } from './kind.js';
import { ObjectEffects } from './object-effects.js';
import { isSameObject, objectSides, replacing, withMembersBack } from './object-images.js';
import { valueIn } from './state-steps.js';

type OwnChange = ObjectWrite | ObjectDelete;

@Injectable()
export class ObjectKind implements Kind<OwnChange, ObjectStep | MembershipStep> {
  readonly changes = ['object' as const, 'object-delete' as const];
  readonly steps = ['object' as const, 'membership' as const];
  readonly configures = true;

  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly references: References,
    private readonly objects: ObjectsDb,
    private readonly states: StatesDb,
    private readonly writer: DatabaseWriter,
  ) {}

  subjectOf(change: OwnChange): string {
    return change.kind === 'object' ? change.after._id : change.entry.id;
  }

  impactsOf(change: OwnChange): Impact[] {
    const id = this.subjectOf(change);
    if (change.kind === 'object') {
      const { type, common, native } = change.after;
      return [
        {
          effects: [...new ObjectEffects(this.catalog, this.references, change).all()],
          cause: { id, saved: [type, common, native] },
        },
      ];
    }
    const { entry } = change;
    const concerned = id.startsWith('enum.functions.')
      ? membersOf(entry)
      : entry.type === 'enum' || id.startsWith('system.')
        ? []
        : [id];
    const concerns = concerned.map((other): Effect => ({ kind: 'concern', id: other }));
    return [{ effects: [{ kind: 'object', right: 'delete', entry }, ...concerns], cause: { id } }];
  }

  async capture(changes: OwnChange[]): Promise<Step[][]> {
    const doomed = changes.flatMap((change) => (change.kind === 'object-delete' ? change.entry : []));
    const values = await this.states.getMany(
      doomed.filter(({ type, alias }) => type === 'state' && !alias).map(({ id }) => id),
    );
    const captured: Step[][] = [];
    for (const change of changes) {
      const id = this.subjectOf(change);
      const before = (await this.objects.get(id)) ?? null;
      if (change.kind === 'object' && !isSameObject(before, change.before ?? null)) throw overtaken(id);
      if (change.kind === 'object')
        captured.push([{ kind: 'object', id, before, after: change.after, irreversible: change.irreversible }]);
      else captured.push([...this.belongingsOf(id, values.get(id)), { kind: 'object', id, before, after: null }]);
    }
    return captured;
  }

  async apply(change: OwnChange, user: string): Promise<void> {
    if (change.kind === 'object') return this.put(change.after, user);
    // The controller takes the id out of its enums by writing back its cached copies, which lag behind a quick series
    // of changes. So each enum is read beforehand, and set right afterwards.
    const { id } = change.entry;
    const holders = await Promise.all(this.enums.assignedTo(id).map((holder) => this.objects.get(holder.id)));
    await this.writer.deleteObject(id);
    this.catalog.apply({ id, object: null });
    for (const holder of holders) {
      if (holder?.type !== 'enum' || holder._id === id || !Array.isArray(holder.common?.members)) continue;
      const common = { ...holder.common, members: holder.common.members.filter((member) => member !== id) };
      await this.put({ ...holder, common }, user);
    }
  }

  async reverse(steps: (ObjectStep | MembershipStep)[], all: Step[]): Promise<Reversal[]> {
    const ours = new Set(all.map(({ kind, id }) => `${kind} ${id}`));
    const created = steps.filter(({ kind, id, before }) => kind === 'object' && !before && !id.startsWith('alias.'));
    const values = await this.states.getMany(created.map(({ id }) => id));
    const lost = Map.groupBy(
      steps.filter((step) => step.kind === 'membership'),
      ({ id }) => id,
    );
    const reversals: Reversal[] = [];
    for (const step of steps) {
      if (step.kind === 'object') reversals.push(await this.reverseObject(step, values.get(step.id), ours));
      // An enum gets all its members at once, when the last of them is back.
      else
        reversals.push(
          step === lost.get(step.id)!.at(-1) ? await this.reverseMemberships(step.id, lost.get(step.id)!, ours) : {},
        );
    }
    return reversals;
  }

  describe(step: ObjectStep | MembershipStep): [unknown, unknown] {
    return step.kind === 'object' ? objectSides(step) : [step.before?.member ?? null, null];
  }

  private async put(object: ioBroker.Object, user: string): Promise<void> {
    await this.writer.putObject(object, user);
    this.catalog.apply({ id: object._id, object });
  }

  /** What goes with a deleted object: its places in enums, and its value. */
  private belongingsOf(id: string, value: ioBroker.State | undefined): Step[] {
    const memberships = this.enums.assignedTo(id).map((group): Step => ({
      kind: 'membership',
      id: group.id,
      before: { member: id, index: membersOf(group).indexOf(id) },
      after: null,
    }));
    return value ? [...memberships, { kind: 'state', id, before: valueIn(value), after: null }] : memberships;
  }

  private async reverseObject(
    { id, before, after }: ObjectStep,
    value: ioBroker.State | undefined,
    ours: Set<string>,
  ): Promise<Reversal> {
    const present = await this.objects.get(id);
    if (isSameObject(present ?? null, before)) return {};
    const hasConflict = !isSameObject(present ?? null, after);
    if (before)
      return {
        hasConflict,
        changes: [{ kind: 'object', before: present, after: replacing(present, before), restores: true }],
      };
    const entry = toEntry(id, present!);
    // Deleting what the action created would also delete a value or an assignment that came later.
    const hasOwnValue = value !== undefined && !value.q && !ours.has(`state ${id}`) && !entry.extra.sceneMembers;
    const hasGrown = hasOwnValue || this.enums.assignedTo(id).some((group) => !ours.has(`object ${group.id}`));
    return { hasConflict: hasConflict || hasGrown, changes: [{ kind: 'object-delete', entry }] };
  }

  private async reverseMemberships(id: string, lost: MembershipStep[], ours: Set<string>): Promise<Reversal> {
    const group = await this.objects.get(id);
    if (!group) return ours.has(`object ${id}`) ? {} : { notUndone: 'It no longer exists.' };
    const after = withMembersBack(group, lost);
    return { changes: isSameObject(group, after) ? [] : [{ kind: 'object', before: group, after, restores: true }] };
  }
}
