import type { Command, Write } from '../model.js';

/** What an adapter sends to a device, in the device's own words. */
export type Message = [property: string, value: unknown];
export type Send = (write: Write) => Message[];
export type Test = (value: unknown) => boolean;
/** For each property, the values that count. */
export type Tests = Record<string, Test>;

export function oneOf(...expected: unknown[]): Test {
  return (value) => expected.includes(value);
}

export function between(least: number, most: number): Test {
  return (value) => typeof value !== 'boolean' && value !== null && Number(value) >= least && Number(value) <= most;
}

export function near(expected: number, tolerance = 0): Test {
  return between(expected - tolerance, expected + tolerance);
}

export const passes = (tests: Tests, [property, value]: Message) => tests[property]?.(value) ?? false;

/** Any one message of `effective` does it. Those of `harmless` may go with it, and no other. */
export function doneBy(send: Send, effective: Tests, harmless: Tests = {}): Command['isDoneBy'] {
  return (writes) => {
    const messages = writes.flatMap(send);
    return (
      messages.some((message) => passes(effective, message)) &&
      messages.every((message) => passes(effective, message) || passes(harmless, message))
    );
  };
}
