import type { Caller } from '../../access/caller.js';
import type { StateChange } from '../../changes/change.js';
import { asFailure, Failure } from '../../common/failure.js';
import { isRecord, mapValues, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { TimeSlicer } from '../../common/time-slicer.js';
import type { HomeView } from '../../devices/home-view.js';
import type { Device } from '../../devices/model/device.js';
import type { Cases, Group, Origin, Probe, Program, Write } from '../../rule-engine/program.js';
import { wrong } from '../../timers/times.js';
import { Phrases } from './phrases.js';
import { withoutFiller } from './rule-parts.js';

/** A part of a rule as it is stored, with ids for its names, and what the engine gets for it. */
export type Planned<Stored, Made> = [stored: Stored, made: Made];

export interface SkippedDevice {
  id: string;
  name: string;
  reason: string;
}

const OF_TRIGGER = { room: /^\{(?:room|raum)\}$/i, device: /^\{(?:device|gerät|geraet)\}$/i };
const SELECTING = new Set(['room', 'rooms', 'target', 'targets', 'except', 'remember', 'restore']);

/** The item with each `{room}` and `{device}` in its selections replaced. */
function filledIn<T>(item: T, fill: (kind: 'room' | 'device') => string, isSelecting: boolean = false): T {
  if (Array.isArray(item)) return item.map((one: unknown) => filledIn(one, fill, isSelecting)) as T;
  if (isRecord(item)) return mapValues(item, (value, key) => filledIn(value, fill, SELECTING.has(key))) as T;
  const kind = (['room', 'device'] as const).find((name) => isSelecting && OF_TRIGGER[name].test(textOf(item).trim()));
  return kind ? (fill(kind) as T) : item;
}

/** What the planners gather while they work through one rule. */
export class Draft {
  readonly words: Phrases;
  readonly origins: Origin[] = [];
  readonly groups: Group[] = [];
  readonly skipped: SkippedDevice[] = [];
  /** The writes whose values are fixed, each with the change that it makes. */
  readonly commands: [Write, StateChange][] = [];
  /** The devices that `remember` has named so far. */
  readonly remembered = new Set<string>();
  /** The last comparison of a group, for `{devices}`. */
  lastGroup?: Probe[];
  runsPer?: Program['runsPer'];
  usesSun = false;
  private readonly path: string[] = [];
  private readonly slicer = new TimeSlicer();
  private items = 0;

  constructor(
    readonly caller: Caller,
    readonly view: HomeView,
    /** Makes the random times of two rules differ. */
    readonly seed: string,
  ) {
    this.words = new Phrases(view.language);
  }

  /** Plans each item of a list without its empty fields, and names the item in a failure. */
  async each<T extends object, Made>(
    list: string,
    items: T[],
    plan: (item: T) => Planned<T, Made> | Promise<Planned<T, Made>>,
  ): Promise<Planned<T[], Made[]>> {
    if (this.path.length >= LIMITS.ruleDepth)
      throw new Failure('too_large', `A rule nests at most ${LIMITS.ruleDepth} levels deep.`, 'Split it.');
    const planned: Planned<T, Made>[] = [];
    for (const [index, item] of items.entries()) {
      this.path.push(`${list}.${index}`);
      try {
        await this.count();
        planned.push(await plan(withoutFiller(item)));
      } catch (error) {
        const failure = asFailure(error);
        const part = this.path.join('.');
        throw failure.details.part ? failure : failure.with({ part }, `${part}: ${failure.message}`);
      } finally {
        this.path.pop();
      }
    }
    return [planned.map(([stored]) => stored), planned.map(([, made]) => made)];
  }

  /** An item that selects `{room}` or `{device}` is planned once for each that can trigger the rule. */
  async perOrigin<T extends object, Made>(
    item: T,
    plan: (item: T) => Planned<T, Made> | Promise<Planned<T, Made>>,
    join: (cases: Cases<Made>, by: 'room' | 'device') => Made,
  ): Promise<Planned<T, Made>> {
    const kinds = new Set<'room' | 'device'>();
    filledIn(item, (kind) => (kinds.add(kind), ''));
    if (kinds.size === 0) return plan(item);
    const by = kinds.has('device') ? 'device' : 'room';
    const able = this.origins.filter(({ room }) => room ?? !kinds.has('room'));
    if (able.length === 0)
      throw wrong(
        `{${by}} is the one that triggers the rule, and no trigger has one.`,
        `Name the ${by}, or assign the device to a room.`,
      );
    if (this.runsPer !== 'device') this.runsPer = by;
    const [cases, failures, { lastGroup }]: [Cases<Made>, [Origin, Failure][], Draft] = [[], [], this];
    for (const origin of new Map(able.map((one) => [one[by], one])).values()) {
      await this.count();
      const planned = await Promise.resolve(item)
        .then((typed) => plan(filledIn(typed, (kind) => origin[kind]!)))
        .catch(asFailure);
      if (planned instanceof Failure) failures.push([origin, planned]);
      else cases.push([origin[by]!, planned[1]]);
    }
    this.lastGroup = lastGroup;
    // A room may simply lack such a device. Any other trouble would be there in silence.
    const [, fatal] = failures.find(([, { code }]) => code !== 'not_found' || cases.length === 0) ?? [];
    if (fatal) throw fatal;
    for (const [origin, { message }] of failures)
      this.skipped.push({ id: origin[by]!, name: by === 'room' ? origin.roomName! : origin.name, reason: message });
    return [item, join(cases, by)];
  }

  noteGroup(devices: Device[]): void {
    const part = this.path.join('.');
    const group = this.groups.find((other) => other.part === part) ?? { part, devices: [] };
    if (!this.groups.includes(group)) this.groups.push(group);
    const known = new Set(group.devices.map(({ id }) => id));
    group.devices.push(
      ...devices
        .filter(({ id }) => !known.has(id))
        .map((device) => ({ id: device.id, name: this.view.nameOf(device) })),
    );
  }

  originOf(device: Device): Origin {
    const [room] = this.view.enumsOf(device, 'rooms');
    return { device: device.id, name: this.view.nameOf(device), room, roomName: this.view.roomOf(device) };
  }

  /** A device's name, with its room where another device has the same. */
  nameOf(device: Device): string {
    const [name, room] = [this.view.nameOf(device), this.view.roomOf(device)];
    const hasTwin = this.view.devices.some((other) => other.nameText === device.nameText && other.id !== device.id);
    return hasTwin && room ? `${name} (${room})` : name;
  }

  private async count(): Promise<void> {
    if (++this.items > LIMITS.ruleParts)
      throw new Failure(
        'too_large',
        `A rule has at most ${LIMITS.ruleParts} parts, counting one for each room or device of {room} and {device}.`,
        'Split it.',
      );
    await this.slicer.yieldIfDue();
  }
}
