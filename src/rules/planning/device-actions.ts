import { Injectable } from '@nestjs/common';
import type { StateChange } from '../../changes/change.js';
import { attempt, Failure } from '../../common/failure.js';
import { isRecord, textOf } from '../../common/json.js';
import { quote } from '../../common/text.js';
import { parseBoolean } from '../../common/typed-input.js';
import { canDo } from '../../control/device-writes.js';
import { readRequestedValues, type TypedValues } from '../../control/requested-values.js';
import { choose, type Selection } from '../../control/selection.js';
import type { RequestedValues } from '../../devices/capabilities/capability.js';
import { capabilitiesOf, SETTINGS, SLOTS, UNITS } from '../../devices/capabilities/index.js';
import type { Amount } from '../../devices/capabilities/typed-values.js';
import { given } from '../../devices/home-view.js';
import { isGuardedType } from '../../devices/model/device-types.js';
import type { Device } from '../../devices/model/device.js';
import type { Readings } from '../../devices/slots/readings.js';
import { StatusReader } from '../../devices/status/status-reader.js';
import type { Snapshot, Step } from '../../rule-engine/program.js';
import { StatePlanner } from '../../states/state-planner.js';
import { readDuration, wrong } from '../../timers/times.js';
import type { RuleAction } from '../rule.js';
import { fullName } from './comparisons.js';
import { copyFor, type Orders, ordersFor, stepsIn } from './device-orders.js';
import type { Draft, Planned } from './draft.js';
import { measureNamed } from './measures.js';
import { omitting, SELECTION } from './rule-parts.js';
import { snapshotBefore, wholeSnapshot } from './snapshots.js';
import { operandOf } from './state-actions.js';
import { storedSelection, Subjects } from './subjects.js';

/** The field of `set` behind a measure, where it has another name. */
const FIELD_OF: Record<string, string> = { target_temperature: 'temperature', open: 'position' };

type Maker = (now: Readings, name: string) => Orders;

interface Switched extends Orders {
  device: Device;
}

function checkUnguarded({ type }: Device, what: string): void {
  if (isGuardedType(type))
    throw new Failure(
      'unsupported',
      `It is guarded, and what ${what} would write to it cannot be approved now.`,
      'Give each value itself.',
    );
}

function fieldFor(typed: string | undefined): string {
  const measure = typed === undefined ? undefined : measureNamed(typed);
  const field = measure && (FIELD_OF[measure] ?? measure);
  if (field && SETTINGS.has(field)) return field;
  throw wrong(
    typed ? `${quote(typed)} cannot be set.` : 'measure is missing.',
    `Give one of ${[...SETTINGS.keys()].join(', ')} as measure, or use set.`,
  );
}

/** `{measure, value}`, `{measure, step}` and `toggle` say what `set` would. */
function settingsOf({ set, measure, value, step, toggle }: RuleAction): TypedValues {
  if (set) return set;
  if (toggle) return { toggle };
  const field = fieldFor(measure);
  if (step !== undefined)
    return {
      [field]: String(step)
        .trim()
        .replace(/^(?![+\u2212-])/, '+'),
    };
  const isEnd = measureNamed(measure!) === 'open' && parseBoolean(value) !== undefined;
  return { [field]: isEnd ? Number(parseBoolean(value)) * 100 : value };
}

function settingWords({ words }: Draft, set: TypedValues, requested: RequestedValues): string {
  const parts = Object.entries(requested).map(([field, wanted]) => {
    const meaning = typeof wanted === 'boolean' && SLOTS.get(field === 'locked' ? 'lock' : field)?.meaning?.(wanted);
    if (meaning) return words.say(meaning);
    if (field === 'toggle') return words.say('rule.toggle');
    if (field === 'action') return String(set.action);
    const measure = field === 'temperature' ? 'target_temperature' : field;
    const { number, isRelative, unit } = (isRecord(wanted) ? wanted : {}) as Partial<Amount>;
    const declared = field === 'temperature' ? '°C' : textOf(UNITS.get(field));
    const amount =
      number === undefined
        ? String(set[field] ?? set.color)
        : `${isRelative && number > 0 ? '+' : ''}${words.value(number, { unit: unit || declared })}`;
    return `${words.measure(measure)} ${amount}`;
  });
  return parts.join(', ');
}

/** Plans the actions that name devices, as `control_device` selects them. */
@Injectable()
export class DeviceActions {
  constructor(
    private readonly statuses: StatusReader,
    private readonly states: StatePlanner,

    private readonly subjects: Subjects,
  ) {}

  async set(draft: Draft, typed: RuleAction): Promise<Planned<RuleAction, Step>> {
    const { words } = draft;
    const forMs = typed.for === undefined ? undefined : readDuration(typed.for);
    const [rest, asked, what, make] =
      typed.copy === undefined ? this.settings(draft, typed) : await this.copying(draft, typed);
    const isOpenEnded = typed.copy !== undefined || asked.toggle || stepsIn(asked).length > 0;
    const backs = new Map<Device, Snapshot>();
    const [selection, switched] = await this.forEach(
      draft,
      typed,
      (device) => canDo(device, asked),
      (now, name) => {
        if (isOpenEnded || forMs) checkUnguarded(now.device, forMs ? 'for' : 'a toggle, step or copy');
        const orders = make(now, name);
        if (forMs) backs.set(now.device, this.allowed(draft, snapshotBefore(now, orders.samples, name)));
        return orders;
      },
    );
    const names = words.names(switched.map(({ device }) => draft.nameOf(device)));
    const says = [`${names}: ${what}`, ...(forMs ? [words.say('rule.for', { span: words.span(forMs) })] : [])].join(
      ', ',
    );
    const back = forMs ? switched.map(({ device }) => backs.get(device)!) : undefined;
    return [
      { ...selection, ...rest },
      { do: 'set', says, writes: switched.flatMap(({ writes }) => writes), forMs, back },
    ];
  }

  async remember(draft: Draft, typed: Selection): Promise<Planned<Selection, Step>> {
    const snapshots = new Map<Device, Snapshot>();
    const isSettable = ({ slots }: Device): boolean => capabilitiesOf(slots).length > 0;
    const [selection, found] = await this.forEach(draft, typed, isSettable, (now, name) => {
      checkUnguarded(now.device, 'restore');
      snapshots.set(now.device, this.allowed(draft, wholeSnapshot(now, name)));
      return { samples: [], writes: [] };
    });
    for (const { device } of found) draft.remembered.add(device.id);
    const says = draft.words.say('rule.remember', {
      names: draft.words.names(found.map(({ device }) => draft.nameOf(device))),
    });
    return [selection, { do: 'remember', says, snapshots: found.map(({ device }) => snapshots.get(device)!) }];
  }

  restore(draft: Draft, typed: Selection): Planned<Selection, Step> {
    const lacks = (device: Device): Failure =>
      wrong(`No remember names ${draft.nameOf(device)}.`, 'Remember it first, in the same rule.');
    const { members, stored } = this.subjects.devices(draft, typed, ({ id }) => draft.remembered.has(id), lacks);
    const says = draft.words.say('rule.restore', {
      names: draft.words.names(members.map((device) => draft.nameOf(device))),
    });
    return [stored, { do: 'restore', says, devices: members.map(({ id }) => id) }];
  }

  private settings(draft: Draft, typed: RuleAction): [RuleAction, RequestedValues, string, Maker] {
    const set = settingsOf(typed);
    const requested = readRequestedValues(set);
    return [
      omitting(typed, [...SELECTION, 'id']),
      requested,
      settingWords(draft, set, requested),
      (now, name): ReturnType<Maker> => ordersFor(now, requested, name),
    ];
  }

  private async copying(draft: Draft, typed: RuleAction): Promise<[RuleAction, RequestedValues, string, Maker]> {
    const field = fieldFor(typed.measure);
    const [copy, other] = await this.subjects.one(draft, operandOf(typed.copy!));
    const what = draft.words.say('rule.copy', {
      what: draft.words.measure(field === 'temperature' ? 'target_temperature' : field),
      other: fullName(other, draft.words),
    });
    return [
      { ...omitting(typed, [...SELECTION, 'id']), copy },
      { [field]: true },
      what,
      (now, name): ReturnType<Maker> => copyFor(now, field, other, name),
    ];
  }

  /** In a group, a device that cannot do what is asked does not hold up the others. */
  private async forEach(
    draft: Draft,
    typed: RuleAction,
    suits: (device: Device) => boolean,
    make: Maker,
  ): Promise<Planned<Selection, Switched[]>> {
    const selection = typed.id ? { target: typed.id } : typed;
    const { devices, skipped } = choose(draft.view, selection, suits);
    const switched: Switched[] = [];
    const failures: [Device, Failure][] = [];
    for (const status of await this.statuses.read(draft.caller, devices)) {
      const [{ device }, now] = [status, status.timeless()];
      const orders = attempt(() => this.checked(draft, make(now, draft.nameOf(device))));
      if (orders instanceof Failure) failures.push([device, orders]);
      else switched.push({ ...orders, device });
    }
    if (switched.length === 0) {
      const [[device, failure]] = failures as [[Device, Failure]];
      const others = failures.length > 1 ? ` The other ${failures.length - 1} cannot do it either.` : '';
      throw failure.with({}, `${draft.view.nameOf(device)}: ${failure.message}${others} Nothing was written.`);
    }
    draft.skipped.push(
      ...failures.map(([device, { message }]) => ({ id: device.id, name: draft.view.nameOf(device), reason: message })),
      ...skipped.map(({ id, name, reason }) => ({ id, name, reason })),
    );
    const targets = given(selection.target, selection.targets);
    const isGroup = targets.length === 0 || targets.some((target) => draft.view.match(target, selection)?.isPlural);
    return [
      storedSelection(draft, selection, isGroup ? switched.map(({ device }) => device) : devices, isGroup),
      switched,
    ];
  }

  private checked(draft: Draft, orders: Orders): Orders {
    const plan = (id: string, value: unknown): StateChange => this.states.plan(draft.caller, { id, value });
    for (const { entry, value } of orders.samples) plan(entry.id, value);
    for (const write of orders.writes.filter(({ from }) => !from)) {
      const change = plan(write.write, write.value);
      draft.commands.push([Object.assign(write, { value: change.value }), change]);
    }
    return orders;
  }

  /** What is put back is written too, and must be allowed. */
  private allowed({ caller }: Draft, snapshot: Snapshot): Snapshot {
    for (const { write } of snapshot.writes) this.states.writable(caller, write);
    return snapshot;
  }
}
