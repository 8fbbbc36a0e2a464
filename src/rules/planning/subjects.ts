import { Injectable } from '@nestjs/common';
import { ReadGate } from '../../access/read-gate.js';
import { holdsSecret } from '../../access/secrets.js';
import { type Entry, nameOf } from '../../catalog/entry.js';
import { coerceValue } from '../../catalog/values/coerce-value.js';
import { attempt, Failure } from '../../common/failure.js';
import { LIMITS } from '../../common/limits.js';
import { quote } from '../../common/text.js';
import { type Selection, without } from '../../control/selection.js';
import { given } from '../../devices/home-view.js';
import type { Device } from '../../devices/model/device.js';
import { type IdUse, StateNames } from '../../devices/names/state-names.js';
import { StateValues } from '../../states/state-values.js';
import { wrong } from '../../timers/times.js';
import type { Comparison, Operand, Subject, Typed } from '../rule.js';
import { type Comparable, ofMeasure, ofState } from './comparable.js';
import type { Draft, Planned } from './draft.js';
import { type Measure, measureNamed, measureOf, measuresOf, usualMeasureOf } from './measures.js';
import { candidatesOf, checkIdAlone, hasAny, SELECTION, SUBJECT, withoutFiller } from './rule-parts.js';

export interface Found<T> {
  members: T[];
  /** Named devices by their ids, which outlast a new name, and a group as it was asked for. */
  stored: Subject;
  isGroup: boolean;
}

const isAtRest = ({ equals, not_equals: notEquals }: Comparison): boolean => (equals ?? notEquals) !== undefined;

/** Finds the states and devices that a part of a rule speaks of. */
@Injectable()
export class Subjects {
  constructor(
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
    private readonly names: StateNames,
  ) {}

  async stateId({ caller }: Draft, typed: string, use: IdUse): Promise<string> {
    return this.names.resolverFor(caller)(typed, use);
  }

  /** The script sees values unmasked, so comparing them would let a secret be guessed. */
  watchable({ caller }: Draft, id: string): Entry {
    const entry = this.readGate.readableState(caller, id);
    if (!holdsSecret(entry) && !holdsSecret(this.values.sourceOf(caller, entry))) return entry;
    throw new Failure('protected', `${entry.id} holds a secret, which a rule may not read.`, 'Use another state.');
  }

  /** A state goes by its device, where it has one. */
  ofState(draft: Draft, entry: Entry): Comparable {
    const [device, own] = [draft.view.owning(entry.id), nameOf(entry, draft.view.language)];
    const origin = device ? draft.originOf(device) : { device: entry.id, name: own };
    return ofState(
      entry,
      origin,
      !device || origin.name === own ? own : `${draft.nameOf(device)} (${own})`,
      draft.words,
    );
  }

  async comparables(draft: Draft, subject: Comparison, use: IdUse = 'compare'): Promise<Found<Comparable>> {
    const { id, measure: typed, ...selection } = subject;
    checkIdAlone(subject);
    if (id !== undefined && !typed) {
      const entry = this.watchable(draft, await this.stateId(draft, id, use));
      return { members: [this.ofState(draft, entry)], stored: { id: entry.id }, isGroup: false };
    }
    const named = typed === undefined ? undefined : measureNamed(typed);
    const isBounded = !isAtRest(subject) && (subject.above ?? subject.below) !== undefined;
    const measureFor = (device: Device): Measure | undefined => {
      const name = typed === undefined ? usualMeasureOf(device) : named;
      // "Power" is a switch here, and to many people a number of watts.
      if (name === 'power' && isBounded && device.slots.consumption) return measureOf(device, 'consumption');
      const measure = name ? measureOf(device, name) : undefined;
      return name === 'brightness' ? (measure ?? measureOf(device, 'illuminance')) : measure;
    };
    const lacks = (device: Device): Failure => {
      const message = typed
        ? `${draft.nameOf(device)} has no measure ${quote(typed)}.`
        : `It is not clear which value of ${draft.nameOf(device)} is meant.`;
      const more = named === 'offline' ? ' For a device that does not say when it is offline, trigger on silent.' : '';
      return new Failure(
        typed ? 'not_found' : 'ambiguous',
        message,
        `Give one as measure: ${measuresOf(device).join(', ') || 'it has none'}.${more}`,
      );
    };
    const found = this.devices(
      draft,
      id === undefined ? selection : { target: id },
      (device) => measureFor(device) !== undefined,
      lacks,
    );
    if (found.isGroup) found.members = this.withoutBroken(draft, found.members, (device) => measureFor(device)!);
    const measures = found.members.map((device) => measureFor(device)!);
    const names = [...new Set(measures.map(({ name }) => name))];
    if (names.length > 1)
      throw new Failure(
        'ambiguous',
        `These devices report different things: ${names.join(', ')}.`,
        'Give measure, or a type.',
      );
    for (const { read } of measures.flatMap(({ inputs }) => inputs)) this.watchable(draft, read);
    const members = found.members.map((device, index) => ofMeasure(draft, device, measures[index]!));
    return { ...found, members, stored: { ...found.stored, measure: typed } };
  }

  private withoutBroken(draft: Draft, devices: Device[], measureFor: (device: Device) => Measure): Device[] {
    const whole = devices.filter((device) => {
      const found = attempt(() => measureFor(device).inputs.map(({ read }) => this.watchable(draft, read)));
      const isBroken = found instanceof Failure && found.code === 'broken_alias';
      if (isBroken) draft.skipped.push({ id: device.id, name: draft.view.nameOf(device), reason: found.message });
      return !isBroken;
    });
    return whole.length > 0 ? whole : devices;
  }

  /** Another value, to compare with, to copy or to tell. */
  async one(draft: Draft, typed: Operand, use?: IdUse): Promise<Planned<Operand, Comparable>> {
    const { offset, ...subject } = withoutFiller(typed);
    if (!hasAny(subject, SUBJECT))
      throw wrong('The other value is not named.', 'Give it an id, or a target with measure.');
    const { members, stored } = await this.comparables(draft, subject, use);
    const [one] = members as [Comparable];
    if (members.length > 1)
      throw new Failure(
        'ambiguous',
        `That is ${members.length} devices, and one value is needed.`,
        'Name one as target.',
        candidatesOf(members.map(({ origin }) => origin)),
      );
    const amount = offset ? amountIn(offset, one) : undefined;
    return [
      { ...stored, offset: offset || undefined },
      { ...one, source: { ...one.source, offset: amount } },
    ];
  }

  /** The devices of a selection that `suits` lets through. A name may also be a room's. */
  devices(
    draft: Draft,
    selection: Selection,
    suits: (device: Device) => boolean,
    lacks: (device: Device) => Failure,
  ): Found<Device> {
    const { view } = draft;
    const targets = given(selection.target, selection.targets);
    let isGroup = targets.length === 0;
    const group = (all: Device[]): Device[] => {
      isGroup = true;
      if (all.some(suits)) return all.filter(suits);
      if (all.length === 1) throw lacks(all[0]!);
      const hint = all[0] ? lacks(all[0]).hint : 'Look with find_devices.';
      throw new Failure(
        'not_found',
        all[0] ? `None of those ${all.length} devices has that.` : 'No device fits that room, function and type.',
        hint,
      );
    };
    const named = targets.flatMap((target) => {
      const match = view.match(target, selection);
      if (match?.isPlural && match.devices.length > 1) return group(match.devices);
      const isRoom = view.rooms.find(target)?.holds && !view.rooms.find(target)?.isGuess;
      if (isRoom && !match?.devices.some(suits)) return group(view.select({ ...selection, room: target }));
      const device = view.theOne(match, target, selection, suits);
      if (!suits(device)) throw lacks(device);
      return device;
    });
    const members = without(
      view,
      [...new Set(targets.length > 0 ? named : group(view.select(selection)))],
      selection.except,
    );
    if (members.length === 0) throw new Failure('not_found', 'No device is left.', 'Leave less out.');
    return { members, stored: storedSelection(draft, selection, members, isGroup), isGroup };
  }
}

/** Also notes a group's members. */
export function storedSelection(draft: Draft, selection: Selection, members: Device[], isGroup: boolean): Selection {
  if (members.length > LIMITS.devicesPerCommand)
    throw new Failure(
      'too_large',
      `That is ${members.length} devices; a group has at most ${LIMITS.devicesPerCommand}.`,
      'Go room by room.',
    );
  if (!isGroup) return members.length === 1 ? { target: members[0]!.id } : { targets: members.map(({ id }) => id) };
  draft.noteGroup(members);
  return Object.fromEntries(SELECTION.map((key) => [key, selection[key]]));
}

/** A difference in the value's unit, such as an offset. */
export function amountIn(typed: Typed, { kind, source }: Comparable): number {
  if (kind === 'flag' || kind === 'text')
    throw wrong(`${source.name} is no number, so nothing can be added to it.`, 'Leave that out.');
  const unit = source.unit === '°C' && /\d ?K$/.test(String(typed)) ? 'K' : source.unit;
  return coerceValue(typed, { valueType: 'number', role: '', unit }) as number;
}
