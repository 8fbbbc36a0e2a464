import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { programWith, watchOf } from '../../test/support/programs.js';
import { Sandbox } from '../../test/support/sandbox.js';
import { compileRule } from '../rules/compile-rule.js';
import type { Program, Step, Write } from './program.js';

const MINUTE = 60_000;
const START = new Date(2026, 0, 15, 12).getTime();
const heater = (value: boolean, more?: Partial<Write>): Step => ({
  do: 'set',
  says: 'heater',
  writes: [{ write: 't.0.heater', value, ...more }],
});
const scriptOf = (parts: Partial<Program>) =>
  compileRule(
    { name: 'Test', triggers: [], conditions: [], actions: [] },
    programWith({
      triggers: [{ on: 'value', says: 'go', key: 'go', watches: [watchOf('t.0.go', { equals: true })] }],
      ...parts,
    }),
  );
const HOUR_OF_HEAT: Step[] = [heater(true), { do: 'wait', ms: 60 * MINUTE }, heater(false)];
const pass = (minutes: number) => vi.advanceTimersByTimeAsync(minutes * MINUTE);
const writes = () => sandbox.written.map(([at, , value]) => [(at - START) / MINUTE, value]);
let sandbox: Sandbox;

beforeEach(() => {
  vi.useFakeTimers({ now: START, toFake: ['Date', 'setTimeout', 'clearTimeout'] });
  sandbox = new Sandbox();
  sandbox.report('t.0.go', false);
});
afterEach(() => void vi.useRealTimers());

async function crashing(script: string, afterMinutes: number, downMinutes: number) {
  await sandbox.start(script);
  sandbox.report('t.0.go', true);
  await pass(afterMinutes);
  sandbox.crash();
  await pass(downMinutes);
  await sandbox.start(script);
  await pass(120);
}

it.each([
  [0, 1, 60],
  [59, 0.5, 60],
  [30, 600, 630],
  [61, 1, 60],
])('ends with the heater off after a crash at minute %d that lasts %d', async (after, down, offAt) => {
  await crashing(scriptOf({ actions: HOUR_OF_HEAT }), after, down);
  expect(writes().at(-1)).toEqual([offAt, false]);
  expect(writes().filter(([, value]) => value === false)).toHaveLength(1);
});

it('does not make up for a guarded write hours after its time', async () => {
  await crashing(scriptOf({ actions: [{ do: 'wait', ms: MINUTE }, heater(true, { onTime: true })] }), 0.5, 600);
  expect(writes()).toEqual([]);
  expect(sandbox.memory.records[0]!.deeds).toMatchObject([{ error: expect.stringContaining('left out') }]);
});

it('keeps a cool-down and a hold over a crash', async () => {
  const triggers: Program['triggers'] = [
    { on: 'value', says: 'go', key: 'go', holdMs: 10 * MINUTE, watches: [watchOf('t.0.go', { equals: true })] },
  ];
  const script = scriptOf({ triggers, actions: [heater(true)], cooldownMs: 300 * MINUTE });
  await crashing(script, 5, 1);
  sandbox.crash();
  await sandbox.start(script);
  for (const value of [false, true]) sandbox.report('t.0.go', value);
  await pass(11);
  expect(writes()).toEqual([[10, true]]);
  expect(sandbox.memory.records.map(({ outcome }) => outcome)).toEqual(['done', 'cooldown']);
});

it('waits its whole time after a write that a slow save has held up', async () => {
  await sandbox.start(scriptOf({ actions: HOUR_OF_HEAT }));
  await pass(1);
  sandbox.saveMs = 3000;
  sandbox.report('t.0.go', true);
  await pass(1);
  sandbox.saveMs = 0;
  await pass(60);
  expect(writes()).toEqual([
    [1.05, true],
    [61.05, false],
  ]);
});
