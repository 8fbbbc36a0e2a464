import { expect, it } from 'vitest';
import { programWith } from '../../test/support/programs.js';
import { toEntry } from '../catalog/entry.js';
import { keysFor, waysAmong } from '../rules/planning/keys.js';
import { PRESSES } from '../rules/rule.js';
import { replay } from '../rules/replay.js';
import type { Trigger } from './program.js';

type Report = [second: number, key: string, value: ioBroker.StateValue];

/** Which presses a rule with a trigger for each kind sees in these reports. */
async function pressesIn(unit: string, states: Record<string, object>, reports: Report[], button?: string) {
  const entries = Object.entries(states).map(([key, common]) => toEntry(`${unit}.${key}`, { type: 'state', common }));
  const triggers = PRESSES.map((press): Trigger => {
    const watches = keysFor(waysAmong(entries, unit), { press, button }, { device: unit, name: unit }, true);
    return { on: 'press', says: press, key: press, watches };
  });
  const values = reports.map(([second, key, val]) => ({ id: `${unit}.${key}`, val, ts: second * 1000 }));
  const { records } = await replay(programWith({ triggers }), values, { from: 0, to: 60_000 });
  return records.map(({ trigger }) => trigger);
}

it('reads a Homematic key, which repeats a long press and knows no double one', async () => {
  const key = { type: 'boolean', role: 'button', write: true };
  const states = { '1.PRESS_SHORT': key, '1.PRESS_LONG': key, '2.PRESS_SHORT': key };
  const reports: Report[] = [
    [1, '1.PRESS_SHORT', true],
    [3, '2.PRESS_SHORT', true],
    [5, '1.PRESS_SHORT', true],
    [5.4, '1.PRESS_SHORT', true],
    ...[9, 9.3, 9.6, 9.9, 10.2].map((second): Report => [second, '1.PRESS_LONG', true]),
  ];
  expect(await pressesIn('hm-rpc.0.KEY', states, reports, '1')).toEqual(['short', 'double', 'long']);
  await expect(pressesIn('hm-rpc.0.KEY', states, reports)).rejects.toThrow('has 2 buttons');
});

it("reads a Shelly's input by its counter", async () => {
  const states = { Event: { type: 'string', write: false }, EventCount: { type: 'number', write: false } };
  const reports = ['S', 'S', 'L', 'SS'].flatMap((text, index): Report[] => [
    [index * 2 + 1, 'Event', text],
    [index * 2 + 1, 'EventCount', index + 1],
    [index * 2 + 2, 'EventCount', index + 1],
  ]);
  expect(await pressesIn('shelly.0.i3', states, reports)).toEqual(['short', 'short', 'long', 'double']);
});

it("reads deCONZ's codes for one button", async () => {
  const reports = [2000, 2002, 1002, 2001, 2003, 2004].map((code, index): Report => [
    index * 2 + 1,
    'buttonevent',
    code,
  ]);
  const states = { buttonevent: { type: 'number', write: false } };
  expect(await pressesIn('deconz.0.Sensors.5', states, reports, '2')).toEqual(['short', 'long', 'double']);
});
