import type { Entry } from '../../catalog/entry.js';
import { Failure } from '../../common/failure.js';
import { isSameUnit, parseBoolean } from '../../common/typed-input.js';
import { tidy } from '../../installation/states/coerce-value.js';
import { colorValues } from '../color.js';
import type { DeviceStatus } from '../device-status.js';
import type { Slot } from '../model/device.js';
import { countsMired, fromPercent, isOpen, swapKelvinAndMired } from '../scale.js';
import type { Amount, Capability, Wishes } from './wishes.js';

export type SlotValue = [Slot, unknown];

const clamp = (value: number, min: number = -Infinity, max: number = Infinity): number =>
  Math.min(max, Math.max(min, value));

/** A step stops at the end of the range; an absolute value outside it is an error further on. */
function resolve(
  name: Capability,
  { number, isRelative }: Amount,
  present: unknown,
  min?: number,
  max?: number,
): number {
  if (!isRelative) return number;
  if (typeof present === 'number') return clamp(tidy(present + number), min, max);
  throw new Failure(
    'unavailable',
    `The present ${name} is unknown, so a step cannot be taken.`,
    'Send an absolute value.',
  );
}

function switchValue({ valueType, labels = {} }: Entry, on: boolean): unknown {
  const labelled = Object.keys(labels).find((key) => parseBoolean(labels[key]) === on);
  return labelled ?? (valueType === 'number' ? Number(on) : on);
}

function kelvinValue(status: DeviceStatus, amount: Amount): number {
  const entry = status.device.slots.colorTemperature!;
  const isMired = countsMired(entry, status.raw('colorTemperature'));
  const ends = isMired ? [entry.max, entry.min].map((end) => end && swapKelvinAndMired(end)) : [entry.min, entry.max];
  const [warmest, coldest] = [ends[0] || 1500, ends[1] || 10_000];
  const kelvin = resolve('color_temperature', amount, status.kelvin, warmest, coldest);
  if (kelvin < warmest * 0.99 || kelvin > coldest * 1.01) {
    throw new Failure(
      'invalid_value',
      `${kelvin} K is outside the range ${warmest} to ${coldest} K.`,
      'Send a value within the range.',
    );
  }
  return clamp(isMired ? swapKelvinAndMired(kelvin) : Math.round(kelvin), entry.min, entry.max);
}

/** A brightness or colour is meant to be seen, so it also switches the lamp on; 0 % switches it off. */
function lampValues(
  status: DeviceStatus,
  { power, brightness, color, color_temperature: kelvin }: Wishes,
): SlotValue[] {
  const { slots } = status.device;
  const isLit = status.power === true;
  const percent =
    brightness && resolve('brightness', brightness, status.power === false ? 0 : status.percent('brightness'), 0, 100);
  const on = power ?? (percent === undefined ? (color || kelvin ? true : undefined) : percent > 0);
  if (on === undefined) return [];
  const values: SlotValue[] = [];
  if (slots.power?.writable) {
    if (power !== undefined || on !== status.power || status.doubts().unconfirmed)
      values.push(['power', switchValue(slots.power, on)]);
    // At level 0 the next "on" would show nothing, so off leaves the level alone.
    if (percent) values.push(['brightness', fromPercent(slots.brightness!, percent)]);
    if (!on && values.length === 0) values.push(['power', switchValue(slots.power, false)]);
  } else if (slots.brightness && (percent !== undefined || power !== undefined || !isLit)) {
    values.push([
      'brightness',
      fromPercent(slots.brightness, percent ?? (on ? (isLit ? status.percent('brightness')! : 100) : 0)),
    ]);
  }
  if (color) values.push(...colorValues(slots, color));
  if (kelvin) values.push(['colorTemperature', kelvinValue(status, kelvin)]);
  return values;
}

function positionValue(status: DeviceStatus, amount: Amount): SlotValue {
  const { position, gate } = status.device.slots;
  const percent = resolve('position', amount, status.percent('position'), 0, 100);
  if (position?.writable) return ['position', fromPercent(position, percent)];
  if (percent !== 0 && percent !== 100)
    throw new Failure(
      'unsupported',
      'It can only open or close fully.',
      'Send position 100 or 0, and stop on the way.',
    );
  return gate ? ['gate', isOpen(gate, true) === (percent === 100)] : [percent === 100 ? 'open' : 'close', true];
}

function setpointValue(status: DeviceStatus, amount: Amount): SlotValue {
  const { unit = '°C', min, max } = status.device.slots.setpoint!;
  if (amount.unit && !isSameUnit(amount.unit, unit))
    throw new Failure('invalid_value', `It counts in ${unit}, not in ${amount.unit}.`, 'Convert the value.');
  return ['setpoint', resolve('temperature', amount, status.raw('setpoint'), min, max)];
}

/** What to write to which of a device's states, in order. The device must have every capability that is wished for. */
export function slotValues(status: DeviceStatus, wishes: Wishes): SlotValue[] {
  const { slots } = status.device;
  const values = lampValues(status, wishes);
  if (wishes.position) values.push(positionValue(status, wishes.position));
  // The mode goes first, because switching it resets many thermostats' set-point.
  if (wishes.mode !== undefined) values.push(['mode', wishes.mode]);
  if (wishes.temperature) values.push(setpointValue(status, wishes.temperature));
  if (wishes.volume)
    values.push([
      'volume',
      fromPercent(slots.volume!, resolve('volume', wishes.volume, status.percent('volume'), 0, 100)),
    ]);
  if (wishes.locked !== undefined) values.push(['lock', isOpen(slots.lock!, true) !== wishes.locked]);
  if (wishes.stop) values.push(['stop', true]);
  return values;
}
