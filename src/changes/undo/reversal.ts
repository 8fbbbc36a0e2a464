import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, toEntry } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { agrees } from '../../catalog/values/agreement.js';
import { FilesDb } from '../../iobroker/files-db.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { StatesDb } from '../../iobroker/states-db.js';
import { TIMERS } from '../../journal/timer-record.js';
import { Store } from '../../store/store.js';
import type { Change } from '../change.js';
import { type DeviceReport, DeviceReports } from './device-reports.js';
import { FileImages } from './file-images.js';
import { isSameObject, replacing, withMembersBack } from './object-reversal.js';
import {
  type Command,
  type FileImage,
  type FileStep,
  isVariable,
  type MembershipStep,
  type ObjectStep,
  type StateStep,
  type Step,
  type StoredValue,
  type TimerStep,
} from './step.js';

export interface ReversalPlan {
  changes: Change[];
  /** What has changed since, and would be overwritten. */
  conflicts: string[];
  notUndone: { target: string; reason: string }[];
}

interface Work extends ReversalPlan {
  steps: Step[];
  stored: ReadonlyMap<string, ioBroker.State>;
  reports: ReadonlyMap<string, DeviceReport>;
}

const isSameFile = (a: FileImage | null, b: FileImage | null): boolean =>
  a && b && a !== 'folder' && b !== 'folder' ? a.hash === b.hash : a === b;

/** Whether a state is still as the action left it. Where its device reports elsewhere, that report counts. */
function progressOf(
  { id, before, after, back }: StateStep,
  entry: Entry,
  work: Work,
): 'stands' | 'undone' | 'overtaken' {
  const [stored, report] = [work.stored.get(id), work.reports.get(id)];
  if (back && report?.val === undefined) return 'stands';
  const holds = (value: StoredValue | null, now: ioBroker.StateValue | undefined): boolean =>
    value && now !== undefined
      ? isVariable(id)
        ? value.val === now
        : agrees(entry, value.val, now)
      : !value && now === undefined;
  const now = report?.val ?? stored?.val;
  if (holds(after, now)) return 'stands';
  const isUnderWay = report?.travels && (Number(now) - Number(before?.val)) * (Number(now) - Number(after?.val)) < 0;
  // The command may yet take effect, so it is taken back although the device has not got there.
  if (holds(after, stored?.val) && (holds(before, now) || isUnderWay)) return 'stands';
  return holds(before, now) ? 'undone' : 'overtaken';
}

/** Works out the changes that take an action back, from its steps and from how things are now. It writes nothing. */
@Injectable()
export class Reversal {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly states: StatesDb,
    private readonly objects: ObjectsDb,
    private readonly files: FilesDb,
    private readonly images: FileImages,
    private readonly store: Store,
    private readonly reports: DeviceReports,
  ) {}

  async plan(steps: Step[]): Promise<ReversalPlan> {
    const stored = await this.states.getMany(
      steps
        .filter(({ kind, id }) => (kind === 'state' || kind === 'object') && !id.startsWith('alias.'))
        .flatMap((step) => [step.id, ...(step.kind === 'state' ? (step.back ?? []).map(({ id }) => id) : [])]),
    );
    const commands = steps.flatMap((step) => {
      const entry = step.kind === 'state' && step.after?.ack === false && this.catalog.get(step.id);
      return entry ? [{ entry, value: step.after!.val }] : [];
    });
    const work: Work = {
      changes: [],
      conflicts: [],
      notUndone: [],
      steps,
      stored,
      reports: await this.reports.on(commands),
    };
    const objectSteps = new Map(steps.flatMap((step) => (step.kind === 'object' ? [[step.id, step] as const] : [])));
    for (const step of steps.toReversed()) {
      if (step.irreversible) work.notUndone.push({ target: step.id, reason: step.irreversible });
      else if (step.kind === 'state') this.reverseState(step, objectSteps.get(step.id), work);
      else if (step.kind === 'object') await this.reverseObject(step, work);
      else if (step.kind === 'file') await this.reverseFile(step, work);
      else if (step.kind === 'timer') await this.reverseTimer(step, work);
    }
    await this.reverseMemberships(
      steps.filter((step) => step.kind === 'membership'),
      work,
    );
    return work;
  }

  private reverseState(step: StateStep, object: ObjectStep | undefined, work: Work): void {
    const { id, before, after, back } = step;
    const entry = object?.before ? toEntry(id, object.before) : this.catalog.get(id);
    if (!entry && !object) work.notUndone.push({ target: id, reason: 'The state no longer exists.' });
    if (!entry) return;
    const progress = progressOf(step, entry, work);
    if (progress === 'undone') return;
    if (progress === 'overtaken') work.conflicts.push(id);
    if (back) return this.followBack(id, back, work);
    // Deleting the object deletes its value too.
    if (!before && !object) work.changes.push({ kind: 'state-delete', entry });
    if (!before) return;
    // Only a command is taken back by a command. Restoring a device's deleted or reported value must not move it.
    const ack = isVariable(id) ? before.ack : (after?.ack ?? true);
    work.changes.push({ kind: 'state', entry, target: entry, value: before.val, write: { val: before.val, ack } });
  }

  private followBack(ownId: string, back: Command[], work: Work): void {
    const isWithOwn = back.some(({ id }) => id === ownId);
    for (const [index, { id, val }] of back.entries()) {
      const entry = this.catalog.get(id);
      // A level that the lamp has kept need not follow its switch. What carries another command always must.
      const isKept = isWithOwn && index > 0 && !work.reports.get(ownId)?.travels && work.stored.get(id)?.val === val;
      if (!entry) work.notUndone.push({ target: id, reason: 'The state no longer exists.' });
      else if (!isKept)
        work.changes.push({ kind: 'state', entry, target: entry, value: val, write: { val, ack: false } });
    }
  }

  private async reverseObject({ id, before, after }: ObjectStep, work: Work): Promise<void> {
    const present = await this.objects.get(id);
    if (isSameObject(present ?? null, before)) return;
    const entry = this.catalog.get(id);
    if (!isSameObject(present ?? null, after) || (!before && entry && this.hasGrown(entry, work)))
      work.conflicts.push(id);
    if (before)
      work.changes.push({ kind: 'object', before: present, after: replacing(present, before), restores: true });
    else if (entry) work.changes.push({ kind: 'object-delete', entry });
  }

  /** Deleting what the action created would also delete a value or an assignment that came later. */
  private hasGrown({ id, extra }: Entry, { steps, stored }: Work): boolean {
    const isOurs = (other: string, kind: string): boolean =>
      steps.some((step) => step.id === other && step.kind === kind);
    const hasOwnValue = stored.has(id) && !stored.get(id)?.q && !isOurs(id, 'state') && !extra.sceneMembers;
    return hasOwnValue || this.enums.assignedTo(id).some((group) => !isOurs(group.id, 'object'));
  }

  private async reverseMemberships(steps: MembershipStep[], work: Work): Promise<void> {
    for (const [id, lost] of Map.groupBy(steps, (step) => step.id)) {
      const group = await this.objects.get(id);
      if (group)
        work.changes.push({ kind: 'object', before: group, after: withMembersBack(group, lost), restores: true });
      else if (!work.steps.some((step) => step.kind === 'object' && step.id === id))
        work.notUndone.push({ target: id, reason: 'It no longer exists.' });
    }
  }

  private async reverseFile({ id, path, before, after }: FileStep, work: Work): Promise<void> {
    const file = await this.images.find(path);
    const present = await this.images.present(file);
    if (isSameFile(present, before)) return;
    if (!isSameFile(present, after)) work.conflicts.push(id);
    if (file?.isDir) {
      const isOurs = (name: string): boolean =>
        work.changes.some(
          (change) => change.kind === 'file-delete' && change.file.path.name === `${path.name}/${name}`,
        );
      const isEmptied = (await this.files.list(path)).every((child) => isOurs(child.file));
      if (!isEmptied) {
        work.notUndone.push({ target: id, reason: 'The folder holds other files by now.' });
        return;
      }
    }
    if (file && (!before || before === 'folder' || file.isDir)) work.changes.push({ kind: 'file-delete', file });
    if (before === 'folder') work.changes.push({ kind: 'folder', path });
    else if (before)
      work.changes.push({
        kind: 'file',
        path,
        content: Buffer.from(before.content ?? '', 'base64'),
        replaces: file?.isDir ? undefined : file,
      });
  }

  private async reverseTimer({ id, before }: TimerStep, work: Work): Promise<void> {
    const present = await this.store.get(TIMERS, id);
    if (!before && present) work.changes.push({ kind: 'timer', id, before: present, writes: [] });
    else if (!before)
      work.notUndone.push({
        target: id,
        reason: 'It has fired or was deleted. What it switched is an action of its own.',
      });
    else if (before.at <= Date.now() && !before.returns)
      work.notUndone.push({ target: id, reason: 'Its time has passed.' });
    else if (before.approved.length > 0)
      work.notUndone.push({ target: id, reason: 'It switches something guarded. Set it again.' });
    else if (!present || before.returns)
      work.changes.push({ kind: 'timer', id, before: present, after: before, writes: [] });
  }
}
