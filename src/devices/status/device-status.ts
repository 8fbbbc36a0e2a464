import { isVariable } from '../../catalog/special-states.js';
import { localTime } from '../../common/time.js';
import { canonicalUnit } from '../../common/typed-input.js';
import { NEVER_REPORTED } from '../../iobroker/states-db.js';
import { CAPABILITIES, UNITS } from '../capabilities/index.js';
import { isOpen } from '../capabilities/position.js';
import { isPowered } from '../capabilities/power.js';
import { hasLowBattery } from '../capabilities/upkeep.js';
import type { Device } from '../model/device.js';
import { BUTTON } from '../slots/codecs.js';
import { Readings, type States } from '../slots/readings.js';
import { linksIn, pointOf, statesIn, type Value } from '../slots/slot.js';

export const CONDITIONS = ['on', 'open', 'unlocked', 'alarm', 'offline', 'low_battery'] as const;
export type Condition = (typeof CONDITIONS)[number];

export const NOT_CONNECTED = new Set([0x02, 0x12, 0x42, 0x82]);
/** The slots whose last change people mean by "since when", most telling first. */
const DATED = [
  'lock',
  'contact',
  'smoke',
  'leak',
  'motion',
  'docked',
  'playing',
  'position',
  'gate',
  'power',
  'brightness',
];

/** A device's present condition in people's terms: percent, kelvin, open, locked. */
export class DeviceStatus extends Readings {
  private held?: Condition[];

  constructor(
    device: Device,
    states: States,
    /** The adapter that drives it is not running, or its alias leads nowhere. */
    private readonly isCutOff: boolean,
  ) {
    super(device, states);
  }

  get isOffline(): boolean {
    return this.isFlaggedOffline || this.isCutOff || NOT_CONNECTED.has(this.states.get(this.device.main.id)?.q ?? 0);
  }

  /** When it went offline, or else came to be on, open, locked and so on. */
  get since(): string | undefined {
    const slots = this.isFlaggedOffline ? ['unreachable', 'reachable'] : DATED;
    const state = this.stateOf(slots.find((slot) => this.device.slots[slot]) ?? '');
    return state?.lc && state.q !== NEVER_REPORTED ? localTime(state.lc) : undefined;
  }

  /** When it last said anything. Whether it can be reached is its adapter's word, not its own. */
  get lastReport(): number | undefined {
    const { reachable: _reachable, unreachable: _unreachable, ...own } = this.device.slots;
    const reports = statesIn(own)
      .flatMap(({ id }) => this.states.get(id) ?? [])
      .filter(({ ack, q }) => ack && !q);
    return reports.length > 0 ? Math.max(...reports.map(({ ts }) => ts)) : undefined;
  }

  is(condition: Condition): boolean {
    return (this.held ??= CONDITIONS.filter((one) => this.meets(one))).includes(condition);
  }

  values(): Record<string, Value> {
    const values: Record<string, Value> = {};
    for (const capability of CAPABILITIES) {
      for (const [name, value] of Object.entries(capability.read?.(this) ?? {}))
        if (value !== undefined) values[name] = value;
    }
    if (this.device.polarity === 'unknown') delete values.locked;
    if (this.isOffline) values.offline = true;
    return values;
  }

  unitsOf(values: Record<string, Value>): Record<string, string> {
    const units = Object.keys(values).map((name) => {
      const unit = UNITS.get(name);
      return [name, typeof unit === 'object' ? canonicalUnit(this.unitOf(unit.of) ?? '') : unit] as const;
    });
    return Object.fromEntries(units.filter((pair): pair is [string, string] => Boolean(pair[1])));
  }

  /** Whether a value that is shown is doubtful, or is a command that the device has not confirmed. */
  doubts(): { unreliable?: true; unconfirmed?: true } {
    const states = linksIn(this.device.slots).flatMap(([name, link]) => {
      const { entry } = pointOf(link);
      const state =
        link.slot.codec === BUTTON || link.slot.isQualifier || link.slot.setsAll ? undefined : this.stateOf(name);
      return state ? [{ state, isCommand: !state.ack && !isVariable(entry.alias?.readId ?? entry.id) }] : [];
    });
    return {
      unreliable: states.some(({ state }) => state.q) || undefined,
      unconfirmed: states.some(({ isCommand }) => isCommand) || undefined,
    };
  }

  private meets(condition: Condition): boolean {
    switch (condition) {
      case 'on':
        return (
          !this.isOffline &&
          !['thermostat', 'variable'].includes(this.device.type) &&
          (this.flag('cleaning') ?? isPowered(this) ?? this.flag('playing') ?? false)
        );
      case 'open':
        return isOpen(this) ?? false;
      case 'unlocked':
        return this.device.polarity !== 'unknown' && (this.flag('lock') === false || this.flag('jammed') === true);
      case 'alarm':
        return ['smoke', 'leak', 'intrusion'].some((slot) => this.flag(slot));
      case 'offline':
        return this.isOffline;
      case 'low_battery':
        return hasLowBattery(this);
    }
  }

  private get isFlaggedOffline(): boolean {
    return this.flag('unreachable') === true || this.flag('reachable') === false;
  }
}
