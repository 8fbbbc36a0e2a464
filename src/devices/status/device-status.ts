import type { Entry } from '../catalog/entry.js';
import { canonicalUnit } from '../common/typed-input.js';
import { labelOf } from '../installation/states/present-state.js';
import { isVariable } from '../installation/undo/step.js';
import { presentColor } from './color.js';
import { type Device, type Slot, slotEntries } from './model/device.js';
import { countsMired, isOn, isOpen, swapKelvinAndMired, toPercent } from './scale.js';

export const CONDITIONS = ['on', 'open', 'unlocked', 'alarm', 'offline', 'low_battery'] as const;
export type Condition = (typeof CONDITIONS)[number];

const LOW_BATTERY_PERCENT = 20;
const NOT_CONNECTED = new Set([0x02, 0x12, 0x42, 0x82]);

const MEASURES: [name: string, slot: Slot][] = [
  ['temperature', 'temperature'],
  ['target_temperature', 'setpoint'],
  ['humidity', 'humidity'],
  ['illuminance', 'illuminance'],
  ['pressure', 'pressure'],
  ['co2', 'co2'],
  ['fill', 'fill'],
  ['level', 'level'],
  ['consumption', 'watts'],
  ['energy', 'energy'],
  ['battery', 'battery'],
];

export type Value = string | number | boolean;

/** A device's present condition in people's terms: percent, kelvin, open, locked. */
export class DeviceStatus {
  constructor(
    readonly device: Device,
    private readonly states: ReadonlyMap<string, ioBroker.State>,
    /** The adapter that drives it is not running, or its alias leads nowhere. */
    private readonly isCutOff: boolean,
  ) {}

  raw(slot: Slot): ioBroker.StateValue | undefined {
    return this.stateOf(slot)?.val ?? undefined;
  }

  storedIn({ id }: Entry): ioBroker.StateValue {
    return this.states.get(id)?.val ?? null;
  }

  stateOf(slot: Slot): ioBroker.State | undefined {
    const entry = this.device.slots[slot];
    return entry && this.states.get(entry.id);
  }

  percent(slot: 'brightness' | 'position' | 'volume'): number | undefined {
    const [entry, value] = this.reported(slot);
    return entry && typeof value === 'number' ? toPercent(entry, value) : undefined;
  }

  get power(): boolean | undefined {
    if (this.device.slots.power) return this.flag('power', (_, value) => isOn(value));
    const brightness = this.percent('brightness');
    return brightness === undefined ? undefined : brightness > 0;
  }

  get kelvin(): number | undefined {
    const [entry, value] = this.reported('colorTemperature');
    if (!entry || typeof value !== 'number' || value <= 0) return undefined;
    return countsMired(entry, value) ? Math.round(swapKelvinAndMired(value) / 10) * 10 : value;
  }

  get isOffline(): boolean {
    const isFlagged = this.raw('unreachable') === true || this.raw('reachable') === false;
    return isFlagged || this.isCutOff || NOT_CONNECTED.has(this.states.get(this.device.main.id)?.q ?? 0);
  }

  is(condition: Condition): boolean {
    const battery = this.raw('battery');
    switch (condition) {
      case 'on':
        return (
          !this.isOffline &&
          this.device.type !== 'thermostat' &&
          (this.power ?? this.flag('playing', (_, value) => value === true || value === 1) ?? false)
        );
      case 'open':
        return this.open ?? false;
      case 'unlocked':
        return this.flag('lock', isOpen) ?? false;
      case 'alarm':
        return isOn(this.raw('alarm'));
      case 'offline':
        return this.isOffline;
      case 'low_battery':
        return this.raw('lowBattery') === true || (typeof battery === 'number' && battery <= LOW_BATTERY_PERCENT);
    }
  }

  values(): Record<string, Value> {
    const { slots } = this.device;
    const [unlocked, mode] = [this.flag('lock', isOpen), this.raw('mode')];
    const values = {
      power: this.power,
      brightness: this.percent('brightness'),
      color: presentColor(slots, (slot) => this.raw(slot)),
      color_temperature: this.kelvin,
      position: this.percent('position'),
      open: this.open,
      locked: unlocked === undefined ? undefined : !unlocked,
      mode: slots.mode && mode !== undefined ? (labelOf(slots.mode, mode) ?? mode) : undefined,
      volume: this.percent('volume'),
      playing: this.flag('playing', (_, value) => value === true || value === 1),
      motion: this.flag('motion', (_, value) => isOn(value)),
      alarm: this.flag('alarm', (_, value) => isOn(value)),
      ...Object.fromEntries(MEASURES.map(([name, slot]) => [name, this.raw(slot)])),
      low_battery: this.is('low_battery') || undefined,
      offline: this.isOffline || undefined,
    };
    return Object.fromEntries(
      Object.entries(values).filter((pair): pair is [string, Value] => pair[1] !== undefined && pair[1] !== null),
    );
  }

  unitsOf(values: Record<string, Value>): Record<string, string> {
    const units = [
      ...Object.entries({ brightness: '%', position: '%', volume: '%', color_temperature: 'K' }),
      ...MEASURES.map(([name, slot]) => [name, canonicalUnit(this.device.slots[slot]?.unit ?? '')] as const),
    ];
    return Object.fromEntries(units.filter(([name, unit]) => unit && name in values));
  }

  /** The states whose value is doubtful, or is a command that the device has not confirmed. */
  doubts(): { unreliable?: true; unconfirmed?: true } {
    const states = slotEntries(this.device.slots).flatMap(([slot, entry]) => {
      const state = this.stateOf(slot);
      return state && entry.readable
        ? [{ state, isCommand: !state.ack && !isVariable(entry.alias?.readId ?? entry.id) }]
        : [];
    });
    return {
      unreliable: states.some(({ state }) => state.q) || undefined,
      unconfirmed: states.some(({ isCommand }) => isCommand) || undefined,
    };
  }

  private get open(): boolean | undefined {
    const position = this.device.slots.gate ? this.percent('position') : undefined;
    return position === undefined ? (this.flag('contact', isOpen) ?? this.flag('gate', isOpen)) : position > 0;
  }

  private flag(slot: Slot, read: (entry: Entry, value: ioBroker.StateValue) => boolean): boolean | undefined {
    const [entry, value] = this.reported(slot);
    return entry && value !== undefined ? read(entry, value) : undefined;
  }

  /** What the device itself reports outranks what it was told. */
  private reported(slot: Slot): [Entry | undefined, ioBroker.StateValue | undefined] {
    const actual = `${slot}Actual` as Slot;
    const chosen = this.raw(actual) === undefined ? slot : actual;
    return [this.device.slots[chosen], this.raw(chosen)];
  }
}
