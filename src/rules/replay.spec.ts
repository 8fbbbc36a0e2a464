import * as fc from 'fast-check';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { programWith, sourceOf, watchOf } from '../../test/support/programs.js';
import { Sandbox } from '../../test/support/sandbox.js';
import type { Check, Program, Step, Trigger } from '../rule-engine/program.js';
import { compileRule } from './compile-rule.js';
import { type LoggedValue, replay } from './replay.js';

const MINUTE = 60_000;
const FROM = new Date(2026, 2, 29, 1, 0).getTime();
const TO = FROM + 120 * MINUTE;
const INPUTS = ['t.0.a', 't.0.b', 't.0.c'];

const input = fc.constantFrom(...INPUTS);
const level = fc.integer({ min: 0, max: 6 });
const span = fc.integer({ min: 1, max: 15 }).map((minutes) => minutes * MINUTE);
const maybe = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
const test = fc.oneof(
  fc.record({ above: level }),
  fc.record({ below: input.map((id) => ({ ...sourceOf(id), offset: 1 })) }),
  fc.record({ notEquals: level }),
);
const probe = fc.tuple(input, test).map(([id, one]) => watchOf(id, one));
const onValue = probe.map((one): Check => ({ is: 'value', says: 'value', probes: [one] }));
const check = fc.oneof(
  onValue,
  fc.tuple(onValue, onValue).map((of): Check => ({ is: 'none', says: 'none', of })),
  fc.constant<Check>({ is: 'time', says: 'time', after: 1.5 * 3600, before: 3.5 * 3600 }),
);
const trigger = fc.oneof(
  fc.record({
    on: fc.constant('value'),
    watches: fc.array(probe, { minLength: 1, maxLength: 1 }),
    holdMs: maybe(span),
    hysteresis: maybe(level),
  }),
  fc.record({ on: fc.constant('time'), everySeconds: fc.constant(900), randomMs: maybe(span), seed: level }),
);
const put = fc.oneof(
  level.map((value): Step => ({ do: 'set', says: 'set', writes: [{ write: 't.0.out', value }] })),
  input.map((id): Step => ({ do: 'set', says: 'copy', writes: [{ write: 't.0.out', from: sourceOf(id) }] })),
);
const step = fc.oneof(
  put,
  fc
    .tuple(span, maybe(check), put)
    .map(([ms, until, then]): Step => ({ do: 'wait', says: 'wait', ms, until, onTimeout: [then] })),
  fc.tuple(check, put, put).map(([one, yes, no]): Step => ({ do: 'if', says: 'if', check: one, yes: [yes], no: [no] })),
  fc
    .tuple(put, span, check)
    .map(([one, everyMs, until]): Step => ({ do: 'repeat', steps: [one], times: 3, everyMs, until })),
);
const program = fc
  .record({
    triggers: fc
      .array(trigger, { minLength: 1, maxLength: 2 })
      .map((all) => all.map((one, index) => ({ ...one, says: `${index}`, key: `${index}` }) as Trigger)),
    conditions: fc.array(check, { maxLength: 1 }),
    actions: fc.array(step, { minLength: 1, maxLength: 3 }),
    cooldownMs: maybe(span),
    ignoresWhileBusy: maybe(fc.constant(true as const)),
  })
  .map(programWith);
const history = fc
  .array(fc.tuple(input, level), { minLength: 40, maxLength: 40 })
  .map((all) => all.map(([id, val], index): LoggedValue => ({ id, val, ts: FROM + 1234 + index * 2.5 * MINUTE })));
const before = INPUTS.map((id): LoggedValue => ({ id, val: 3, ts: FROM - MINUTE }));

beforeEach(() => void vi.useFakeTimers({ toFake: ['Date', 'setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

async function live(rule: Program, values: LoggedValue[]) {
  vi.setSystemTime(FROM);
  const sandbox = new Sandbox();
  for (const { id, val } of before) sandbox.report(id, val);
  await sandbox.start(compileRule({ name: 'Test', triggers: [], conditions: [], actions: [] }, rule));
  for (const { id, val, ts } of values) {
    await vi.advanceTimersByTimeAsync(ts - Date.now());
    sandbox.report(id, val);
  }
  await vi.advanceTimersByTimeAsync(TO - 1 - Date.now());
  sandbox.crash();
  expect(sandbox.logged).toEqual([]);
  return sandbox;
}

it('tells what the script does on the same values, through the night that the clocks change', async () => {
  let writes = 0;
  await fc.assert(
    fc.asyncProperty(program, history, async (rule, values) => {
      const { written, memory } = await live(rule, values);
      const { records } = await replay(rule, [...before, ...values], { from: FROM, to: TO });
      const told = records.flatMap(({ deeds }) =>
        deeds.flatMap(({ at, writes: made = [] }) => made.map(({ id, value }) => [at, id, value])),
      );
      expect(told).toEqual(written);
      expect(records.map(({ at, trigger: says }) => [at, says])).toEqual(
        memory.records.map(({ at, trigger: says }) => [at, says]),
      );
      writes += written.length;
    }),
    { seed: 12, numRuns: 60 },
  );
  expect(writes).toBeGreaterThan(100);
});

it('takes a value that is not logged for unknown, under "not" too', async () => {
  const unknown: Check = { is: 'value', probes: [watchOf('t.0.unlogged', { equals: 1 })] };
  const rule = programWith({
    triggers: [{ on: 'value', says: 'a', key: 'a', watches: [watchOf('t.0.a', { above: 3 })] }],
    conditions: [
      { ...unknown, says: 'is' },
      { is: 'none', says: 'is not', of: [unknown] },
    ],
  });
  const { records } = await replay(rule, [...before, { id: 't.0.a', val: 4, ts: FROM + 1 }], { from: FROM, to: TO });
  expect(records).toMatchObject([{ outcome: 'done', assumes: ['is', 'is not'] }]);
});
