import { Injectable } from '@nestjs/common';
import type { StateChange } from '../../changes/change.js';
import { attempt, Failure } from '../../common/failure.js';
import { canDo } from '../../control/device-writes.js';
import { readRequestedValues } from '../../control/requested-values.js';
import { choose, type Selection } from '../../control/selection.js';
import type { RequestedValues } from '../../devices/capabilities/capability.js';
import { isSettable } from '../../devices/capabilities/index.js';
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
import { measureSetBy } from './measures.js';
import { omitting, SELECTION } from './rule-parts.js';
import { asFarAsAble, fieldFor, leavesOn, settingsOf, settingWords } from './settings-asked.js';
import { beingOff, snapshotBefore, wholeSnapshot } from './snapshots.js';
import { operandOf } from './state-actions.js';
import { storedSelection, Subjects } from './subjects.js';

/** Stands among a step's things for what its run has remembered. */
export const REMEMBERED = 'remembered';

type Maker = (now: Readings, name: string) => Orders;

interface Switched extends Orders {
  device: Device;
}

function checkUnguarded({ type }: Device, what: string): void {
  if (isGuardedType(type))
    throw new Failure(
      'unsupported',
      `It is guarded. With ${what}, the later write is not known yet, so it cannot be approved now.`,
      'Give each value itself.',
    );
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
        if (!forMs) return orders;
        const staysOn = typed.copy === undefined && leavesOn(asked) && now.device.type !== 'thermostat';
        const isOff = staysOn ? beingOff(now.device, name) : undefined;
        backs.set(now.device, { ...this.allowed(draft, snapshotBefore(now, orders.samples, name)), isOff });
        return { ...orders, writes: orders.writes.map((write) => ({ ...write, thing: now.device.id })) };
      },
    );
    const names = words.names(switched.map(({ device }) => draft.nameOf(device)));
    const says = [`${names}: ${what}`, ...(forMs ? [words.say('rule.for', { span: words.span(forMs) })] : [])].join(
      ', ',
    );
    const back = forMs ? switched.map(({ device }) => backs.get(device)!) : undefined;
    return [
      { ...selection, ...rest },
      {
        do: 'set',
        says,
        things: switched.map(({ device }) => device.id),
        writes: switched.flatMap(({ writes }) => writes),
        forMs,
        back,
      },
    ];
  }

  async remember(draft: Draft, typed: Selection): Promise<Planned<Selection, Step>> {
    const snapshots = new Map<Device, Snapshot>();

    const [selection, found] = await this.forEach(draft, typed, isSettable, (now, name) => {
      checkUnguarded(now.device, 'restore');
      snapshots.set(now.device, this.allowed(draft, wholeSnapshot(now, name)));
      return { samples: [], writes: [] };
    });
    for (const { device } of found) draft.remembered.add(device.id);
    const says = draft.words.say('rule.remember', {
      names: draft.words.names(found.map(({ device }) => draft.nameOf(device))),
    });
    return [
      selection,
      { do: 'remember', says, things: [REMEMBERED], snapshots: found.map(({ device }) => snapshots.get(device)!) },
    ];
  }

  restore(draft: Draft, typed: Selection): Planned<Selection, Step> {
    const lacks = (device: Device): Failure =>
      wrong(`No remember names ${draft.nameOf(device)}.`, 'Remember it first, in the same rule.');
    const { members, stored } = this.subjects.devices(draft, typed, ({ id }) => draft.remembered.has(id), lacks);
    const says = draft.words.say('rule.restore', {
      names: draft.words.names(members.map((device) => draft.nameOf(device))),
    });
    return [stored, { do: 'restore', says, things: [REMEMBERED], devices: members.map(({ id }) => id) }];
  }

  private settings(draft: Draft, typed: RuleAction): [RuleAction, RequestedValues, string, Maker] {
    const set = settingsOf(typed);
    const requested = readRequestedValues(set);
    const isGroup = !typed.id && given(typed.target, typed.targets).length === 0;
    return [
      omitting(typed, [...SELECTION, 'id']),
      requested,
      settingWords(draft, set, requested),
      (now, name): ReturnType<Maker> => ordersFor(now, isGroup ? asFarAsAble(now.device, requested) : requested, name),
    ];
  }

  private async copying(draft: Draft, typed: RuleAction): Promise<[RuleAction, RequestedValues, string, Maker]> {
    const field = fieldFor(typed.measure);
    const [copy, other] = await this.subjects.one(draft, operandOf(typed.copy!));
    const what = draft.words.say('rule.copy', {
      what: draft.words.measure(measureSetBy(field)),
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
