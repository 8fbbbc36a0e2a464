import type { Catalog } from '../../catalog/catalog.js';
import { type Entry, isButton } from '../../catalog/entry.js';
import { isVariable } from '../../catalog/special-states.js';
import { agrees } from '../../catalog/values/agreement.js';
import { valueForTarget, valueThrough } from '../../catalog/values/alias.js';
import { attempt, Failure } from '../../common/failure.js';
import type { StateChange } from '../change.js';
import type { DeviceReport } from '../known-devices.js';
import type { StateStep, StoredValue } from '../step.js';
import type { Readout } from './kind.js';

export type PlannedWrite = Pick<StateChange, 'entry' | 'target' | 'write'>;

export const valueIn = (state: ioBroker.State | undefined): StoredValue | null =>
  state ? { val: state.val, ack: state.ack } : null;

function obstacleTo({ entry, target, write }: PlannedWrite, before: StoredValue | null): string | undefined {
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

export function stepOfWrite(
  catalog: Catalog,
  planned: PlannedWrite,
  stored: Readout['stored'],
  report: DeviceReport | undefined,
): StateStep {
  const { entry, target, write } = planned;
  const source = catalog.get(entry.alias?.readId ?? '');
  let before = valueIn(stored.get(target.id));
  const reported = source && source !== target ? stored.get(source.id) : undefined;
  // Behind such an alias the command state holds only the last command. The truth is in the other state.
  if (source && reported) {
    const val = attempt(
      () => valueForTarget(entry, target, valueThrough(entry, source, reported.val)) as ioBroker.StateValue,
    );
    if (!(val instanceof Failure)) before = { val, ack: true };
  }
  const irreversible =
    entry.id.startsWith('scene.') && entry.extra.sceneMembers
      ? 'It is a scene of its own.'
      : obstacleTo(planned, before);
  return withWayBack(
    { kind: 'state', id: target.id, before, after: { val: write.val, ack: write.ack }, irreversible },
    report,
  );
}

/** Whether a state is still as the action left it. Where its device reports elsewhere, that report counts. */
export function progressOf(
  { id, before, after, back }: StateStep,
  entry: Entry,
  stored: ioBroker.State | undefined,
  report: DeviceReport | undefined,
): 'stands' | 'undone' | 'overtaken' {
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
