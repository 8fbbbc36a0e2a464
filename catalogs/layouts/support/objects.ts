import type { Command, Reading, StoredObject, Values, Write } from '../../model.js';

type Fields = Record<string, unknown>;
export type Matcher = Command['isDoneBy'];

const container =
  (type: string) =>
  (_id: string, name: string, common: Fields = {}, native: Fields = {}): StoredObject => ({
    _id,
    type,
    common: { name, ...common },
    native,
  });

export const device = container('device');
export const channel = container('channel');
export const folder = container('folder');

/** Named after the last part of its id, unless `common` names it. */
export function state(_id: string, common: Fields, native: Fields = {}): StoredObject {
  return { _id, type: 'state', common: { name: _id.split('.').at(-1), ...common }, native };
}

/** The states below one parent, from their keys and `common` parts. */
export function statesOf(parentId: string, commons: Record<string, Fields>): StoredObject[] {
  return Object.entries(commons).map(([key, common]) => state(`${parentId}.${key}`, common));
}

const access =
  (read: boolean, write: boolean) =>
  (type: string, role: string, more: Fields = {}): Fields => ({ type, role, read, write, ...more });

export const readOnly = access(true, false);
export const writable = access(true, true);
export const writeOnly = access(false, true);

export function idsOf(parentId: string, ...keys: string[]): string[] {
  return keys.map((key) => `${parentId}.${key}`);
}

export function valuesOf(parentId: string, values: Values): Values {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [`${parentId}.${key}`, value]));
}

export function command(set: Command['set'], isDoneBy: Matcher, given?: Values): Command {
  return { set, isDoneBy, ...(given && { given }) };
}

/** A command that unlocks, opens or disarms. */
export function opening(set: Command['set'], isDoneBy: Matcher, given?: Values): Command {
  return { ...command(set, isDoneBy, given), opens: true };
}

export function reading(given: Values, values: Reading['values']): Reading {
  return { given, values };
}

type ValueTest = (value: ioBroker.StateValue) => boolean;
export type ExpectedWrite = [id: string, value: ioBroker.StateValue | ValueTest];

function fits([id, value]: Write, [expectedId, expected]: ExpectedWrite): boolean {
  return id === expectedId && (typeof expected === 'function' ? expected(value) : value === expected);
}

export function near(target: number, tolerance: number): ValueTest {
  return (value) => typeof value === 'number' && Math.abs(value - target) <= tolerance;
}

export function oneOf(...accepted: ioBroker.StateValue[]): ValueTest {
  return (value) => accepted.includes(value);
}

/** These writes and no other, in any order. */
export function exactly(...expected: ExpectedWrite[]): Matcher {
  return (writes) =>
    writes.length === expected.length && expected.every((one) => writes.some((write) => fits(write, one)));
}

/** These writes and no other, in this order. */
export function inOrder(...expected: ExpectedWrite[]): Matcher {
  return (writes) =>
    writes.length === expected.length &&
    expected.every((one, index) => {
      const write = writes[index];
      return write !== undefined && fits(write, one);
    });
}

export function anyOf(...matchers: Matcher[]): Matcher {
  return (writes) => matchers.some((matcher) => matcher(writes));
}

/** As `matcher`, with or without writes that do no harm, such as switching on a lamp that is being dimmed. */
export function allowing(matcher: Matcher, ...harmless: ExpectedWrite[]): Matcher {
  return (writes) => matcher(writes.filter((write) => !harmless.some((one) => fits(write, one))));
}
