import type { Entry } from '../../catalog/entry.js';
import type { Device } from '../model/device.js';
import { type Link, type Point, pointOf, type Value, type Write } from './slot.js';

const PENDING_MS = 10_000;

export type States = ReadonlyMap<string, ioBroker.State>;

/** What a device's slots hold. What the device reports outranks what it was told. */
export class Readings {
  constructor(
    readonly device: Device,
    protected readonly states: States,
    /** For writes that must be right whenever they are made, as in a rule: the values tell only spellings and units. */
    readonly isTimeless: boolean = false,
  ) {}

  timeless(): Readings {
    return new Readings(this.device, this.states, true);
  }

  takes(slot: string): boolean {
    return this.device.slots[slot]?.command !== undefined;
  }

  value(slot: string): Value | undefined {
    const link = this.device.slots[slot];
    if (!link || this.isTimeless) return undefined;
    const own = this.decoded(link, this.reporterOf(link));
    const further = link.further?.map((point) => this.decoded(link, point)) ?? [];
    return further.includes(true) || (own ?? further.find((value) => value !== undefined));
  }

  flag(slot: string): boolean | undefined {
    const value = this.value(slot);
    return typeof value === 'boolean' ? value : undefined;
  }

  number(slot: string): number | undefined {
    const value = this.value(slot);
    return typeof value === 'number' ? value : undefined;
  }

  /** What a step such as "+1" starts from: a command that the device has yet to follow, or else what it reports. */
  stepBase(slot: string): number | undefined {
    const link = this.device.slots[slot];
    const sentAt = (link?.command && this.states.get(link.command.entry.id)?.ts) ?? 0;
    const isPending =
      Date.now() - sentAt < PENDING_MS && (link?.slot.travels ?? sentAt > (this.stateOf(slot)?.ts ?? 0));
    const commanded = link && isPending ? this.decoded(link, link.command) : undefined;
    return typeof commanded === 'number' ? commanded : this.number(slot);
  }

  /** The state that `value` comes from. */
  stateOf(slot: string): ioBroker.State | undefined {
    const link = this.device.slots[slot];
    const reporter = link && this.reporterOf(link);
    return reporter && this.states.get(reporter.entry.id);
  }

  storedIn({ id }: Entry): ioBroker.StateValue {
    return this.states.get(id)?.val ?? null;
  }

  unitOf(slot: string): string | undefined {
    const point = pointOf(this.device.slots[slot]);
    return point?.unit ?? point?.entry.unit;
  }

  /** The write that gives a slot this value. The device must take commands there. */
  write(slot: string, value: Value = true): Write {
    const { slot: kind, command, status } = this.device.slots[slot]!;
    const { entry } = command!;
    const sample = this.storedIn(entry) ?? (status && this.storedIn(status.entry));
    return { entry, value: kind.codec.encode(command!, value, sample) };
  }

  private reporterOf({ command, status }: Link): Point | undefined {
    if (status && this.storedIn(status.entry) !== null) return status;
    return command?.entry.readable ? command : status;
  }

  private decoded({ slot }: Link, point: Point | undefined): Value | undefined {
    const stored = point ? this.storedIn(point.entry) : null;
    return stored === null ? undefined : slot.codec.decode(point!, stored);
  }
}
