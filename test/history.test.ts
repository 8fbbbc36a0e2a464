import { DateTime } from 'luxon';
import { beforeAll, describe, expect, it } from 'vitest';
import { writeHistory } from '../src/demo/home/history.js';
import type { Assistant } from './support/clients.js';
import { stateObject, useHome } from './support/home.js';

const T = '0_userdata.0.h';
const OUTSIDE = 'zigbee.0.00124b0000000023.temperature';
const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = { from: '2025-06-10', to: '2025-06-10' };
const WEEK = { from: '2025-06-02', to: '2025-06-08' };
const OWNER_ONLY = {
  owner: 'system.user.admin',
  ownerGroup: 'system.group.administrator',
  object: 0x600,
  state: 0x600,
};

const at = (local: string) => Date.parse(local);
const today = () => DateTime.now().startOf('day');
const every = (start: string, step: number, length: number, value: (index: number) => unknown) =>
  Array.from({ length }, (_, index) => ({ ts: at(start) + index * step, val: value(index) }));
const onDay = (values: Record<string, unknown>) =>
  Object.entries(values).map(([clock, val]) => ({ ts: at(`2025-06-10T${clock}`), val }));
const custom = (settings: object = {}) => ({ 'history.0': { enabled: true, changesOnly: true, ...settings } });
const logged = (name: string, common: object = {}, rest: object = {}) =>
  stateObject(`${T}.${name}`, { custom: custom(), ...common }, rest);
const alias = (name: string, target: string, read: string, common: object = {}) =>
  stateObject(`alias.0.h.${name}`, { alias: { id: `${T}.${target}`, read }, ...common });

const PEAK = 5 * 1440 + 777;
const SAMPLES: Record<string, { ts: number; val: unknown }[]> = {
  room: [{ ts: at('2025-05-20T08:00'), val: 10 }, ...every('2025-06-10T23:00', MINUTE, 60, () => 30)],
  steps: onDay({ '00:00': 4, '06:00': 8, '09:00': 2, '12:00': 6 }),
  minutes: every('2025-06-02T00:00', MINUTE, 7 * 1440, (index) => (index === PEAK ? 99.5 : 20 + Math.sin(index / 50))),
  dense: every('2025-06-02T00:00', 4000, 3 * 21_600, (index) => index),
  meter: every('2025-06-01T00:00', HOUR, 30 * 24 + 1, (hour) => (hour < 350 ? 7000 + hour / 2 : (hour - 349) / 2)),
  power: onDay({ '00:00': 100, '12:00': 2000, '13:00': 0 }),
  pump: [{ ts: at('2025-06-09T22:00'), val: true }, ...onDay({ '01:30': false, '11:00': true, '13:00': false })],
  outage: onDay({ '00:00': 10, '06:00': null, '18:00': 20 }),
  always: [{ ts: at('2025-01-01T00:00'), val: true }],
  text: every('2025-06-10T00:00', MINUTE, 500, (index) => `${index} password=hunter2 ${'"😀'.repeat(400)}`),
  password: onDay({ '08:00': 'hunter2', '09:00': 471_147 }),
  private: onDay({ '00:00': 1 }),
  former: onDay({ '00:00': 1, '06:00': 3 }),
};

const home = useHome({
  adapters: ['history'],
  objects: [
    logged('room', { name: { en: 'Room', de: 'Zimmer' }, unit: '°C' }),
    ...['steps', 'minutes', 'dense', 'outage', 'live'].map((name) => logged(name)),
    ...['pump', 'always'].map((name) => logged(name, { type: 'boolean' })),
    ...['text', 'password'].map((name) => logged(name, { type: 'string' })),
    logged('blocked', { custom: custom({ blockTime: 1000 }) }),
    logged('meter', { unit: 'kWh' }),
    logged('power', { unit: 'W' }),
    logged('private', {}, { acl: OWNER_ONLY }),
    logged('borrowed', { custom: custom({ aliasId: `${T}.private` }) }),
    stateObject(`${T}.former`),
    stateObject(`${T}.unlogged`),
    stateObject('0_userdata.0.pair.unlogged'),
    stateObject('0_userdata.0.pair.open', { custom: custom() }),
    stateObject('0_userdata.0.pair.hidden', { custom: custom() }, { acl: OWNER_ONLY }),
    alias('halved', 'outage', 'val / 2', { unit: 'bar' }),
    alias('own', 'steps', 'val * 100', { custom: custom() }),
    alias('private', 'private', 'val', { custom: custom() }),
    alias('spelled', 'password', 'val', { type: 'string' }),
    alias('copied', 'password', 'val', { type: 'string', custom: custom() }),
  ],
});

beforeAll(() => {
  const samples = Object.entries(SAMPLES).map(([name, list]) => [`${T}.${name}`, list]);
  const aliases = [
    ['alias.0.h.own', onDay({ '00:00': 700 })],
    ['alias.0.h.copied', SAMPLES.password],
  ];
  writeHistory(home.iobroker.dataFolder, Object.fromEntries([...samples, ...aliases]));
});

const query = (name: string, args: object = {}) => home.ai.data('history_query', { id: `${T}.${name}`, ...args });
const refusal = (name: string, args: object = {}) => home.ai.failure('history_query', { id: `${T}.${name}`, ...args });
const vals = ({ values }: { values: { val: unknown }[] }) => values.map(({ val }) => val);

describe('ranges', () => {
  it.each([
    [{ from: '2025-12-24', to: '2025-12-24' }, '2025-12-24T00:00:00+01:00', '2025-12-25T00:00:00+01:00'],
    [{ from: '01.12.2025', to: '2.12.2025 18:30' }, '2025-12-01T00:00:00+01:00', '2025-12-02T18:30:00+01:00'],
    [{ to: '2025-06' }, '2025-06-01T00:00:00+02:00', '2025-07-01T00:00:00+02:00'],
    [
      { from: at('2025-06-10T00:00'), to: '2025-06-10T10:00Z' },
      '2025-06-10T00:00:00+02:00',
      '2025-06-10T12:00:00+02:00',
    ],
  ])('resolves %j', async (range, from, to) => {
    expect(await query('room', range)).toMatchObject({ from, to, timeZone: 'Europe/Berlin' });
  });

  it.each(['yesterday', 'Gestern'])('reads %s as that local day', async (from) => {
    const { values } = await home.ai.data('history_query', { id: OUTSIDE, from });
    const stored = home.demo.history[OUTSIDE].filter(({ ts }) => ts >= +today().minus({ days: 1 }) && ts < +today());
    expect(stored.length).toBeGreaterThan(90);
    expect(values).toMatchObject(stored);
  });

  it.each([{}, { from: '-24h' }, { from: '-24h', to: 'tomorrow' }])('reads %j as the last 24 hours', async (range) => {
    const before = Date.now() - 1000;
    const { from, to } = await query('room', range);
    expect(at(to) - at(from)).toBe(24 * HOUR);
    expect(at(to)).toSatisfy((time: number) => time >= before && time <= Date.now());
  });

  it('reads from a written date until now, however long ago', async () => {
    expect(vals(await query('steps', { from: '1970-01-01' }))).toEqual([4, 8, 2, 6]);
  });

  it.each([
    [{ from: '01/12/2026' }, 'ambiguous', /two readings/],
    [{ from: 'soon' }, 'invalid_argument', /not a valid date/],
    [{ from: '+1h' }, 'invalid_argument', /future/],
    [{ from: '2025-06-10', to: '2025-06-01' }, 'invalid_argument', /not before its end/],
    [{ agg: 'avg', interval: '0m' }, 'invalid_argument', /not an interval/],
    [{ agg: 'avg', interval: '3600' }, 'invalid_argument', /not an interval/],
    [{ limit: -1 }, 'invalid_argument', /limit/],
    [{ id: null }, 'invalid_argument', /id is missing/],
    [{ ids: 'abcdefghijk'.split('') }, 'invalid_argument', /10/],
  ])('refuses %j', async (args, code, error) => {
    expect(await refusal('room', args)).toMatchObject({ code, error: expect.stringMatching(error) });
  });
});

describe('aggregations', () => {
  it.each([
    [{ agg: 'raw' }, [4, 8, 2, 6]],
    [{ agg: 'min' }, [2, 6]],
    [{ agg: 'max' }, [8, 6]],
    [{ agg: 'avg' }, [4.5, 6]],
    [{ agg: 'sum' }, [14, 6]],
    [{ agg: 'count' }, [3, 1]],
    [{ agg: 'minmax' }, [8, 2, 6]],
    [{ agg: 'percentile', percentile: 90 }, [8, 6]],
    [{ agg: 'percentile', percentile: 0 }, [2, 6]],
    [{ agg: 'quantile', quantile: 0.5 }, [4, 6]],
    [{ agg: 'integral' }, [54, 72]],
  ])('computes %j', async (args, expected) => {
    expect(vals(await query('steps', { ...DAY, interval: '12h', ...args }))).toEqual(expected);
  });

  it('weights the mean by time, starting with a value from weeks before', async () => {
    const start = { ts: at('2025-06-10T00:00'), time: '2025-06-10T00:00:00+02:00' };
    expect(await query('room', { ...DAY, agg: 'avg' })).toMatchObject({
      id: `${T}.room`,
      name: 'Zimmer',
      unit: '°C',
      agg: 'avg',
      instance: 'history.0',
      values: [{ val: 10.833333, ...start }],
      summary: { count: 60, coverage: 1, avg: 10.833333, min: { val: 10, ...start }, max: { val: 30 } },
    });
  });

  it('has one day of 25 hours when the clocks go back', async () => {
    const days = await query('always', { from: '2025-10-25', to: '2025-10-27', agg: 'on_time', interval: '1d' });
    expect(days.values).toMatchObject([
      { val: 24, time: '2025-10-25T00:00:00+02:00' },
      { val: 25, time: '2025-10-26T00:00:00+02:00' },
      { val: 24, time: '2025-10-27T00:00:00+01:00' },
    ]);
  });

  it('follows calendar months and marks a part of one', async () => {
    const { values } = await query('always', { from: '2025-01-31', to: '2025-03', agg: 'on_time', interval: 'month' });
    expect(values.map(({ val, partial }) => [val, partial])).toEqual([
      [24, true],
      [28 * 24, undefined],
      [31 * 24 - 1, undefined],
    ]);
  });

  it('gives extremes their real time beside the start of their bucket', async () => {
    const { values } = await query('minutes', { ...WEEK, agg: 'max', interval: '1d' });
    expect(values[5]).toMatchObject({ ...SAMPLES.minutes[PEAK], start: at('2025-06-07T00:00') });
  });

  it('counts a meter that was reset without the jump', async () => {
    const june = await query('meter', { from: '2025-06', to: '2025-06', agg: 'consumption', interval: '1d' });
    expect(vals(june)).toEqual(Array(30).fill(12));
    expect(june).toMatchObject({ unit: 'kWh', summary: { consumption: 360, resets: 1 } });
  });

  it('turns power into energy', async () => {
    const energy = { unit: 'kWh', stateUnit: 'W', values: [{ val: 3.2 }] };
    expect(await query('power', { ...DAY, agg: 'consumption' })).toMatchObject(energy);
    expect(await query('power', { ...DAY, agg: 'integral' })).toMatchObject({ unit: 'Wh', values: [{ val: 3200 }] });
  });

  it('tells how long a switch was on', async () => {
    expect(vals(await query('pump', { ...DAY, agg: 'on_time', interval: '12h' }))).toEqual([2.5, 1]);
    expect(await query('pump', DAY)).toMatchObject({
      values: [{ val: false }, { val: true }, { val: false }],
      summary: { onHours: 3.5, switchedOn: 1, first: { val: true } },
    });
  });

  it('leaves out the time in which nothing was logged', async () => {
    const result = await query('outage', { ...DAY, agg: 'avg', interval: '6h' });
    expect(vals(result)).toEqual([10, null, null, 20]);
    expect(result).toMatchObject({ summary: { avg: 15, coverage: 0.5 }, note: expect.stringMatching(/no known/) });
    expect(vals(await query('outage', DAY))).toEqual([10, 20]);
  });

  it('sees values that the adapter has not saved yet', async () => {
    const ts = Date.now();
    await home.db.setState(`${T}.live`, { val: 42, ack: true, ts });
    await expect.poll(async () => (await query('live', { from: '-1h' })).values).toMatchObject([{ val: 42, ts }]);
  });

  it('has no mean of text', async () => {
    expect(await refusal('text', { ...DAY, agg: 'avg' })).toMatchObject({ code: 'unsupported' });
  });
});

describe('size', () => {
  it('thins a week of minute values, says so, and keeps the exact maximum', async () => {
    const { values, thinned, summary } = await query('minutes', WEEK);
    expect(thinned).toBe(true);
    expect(values.length).toSatisfy((length: number) => length > 300 && length <= 1000);
    expect([values[0], values.at(-1)]).toEqual([SAMPLES.minutes[0], SAMPLES.minutes.at(-1)]);
    expect(values).toContainEqual(SAMPLES.minutes[PEAK]);
    expect(summary).toMatchObject({ count: 10_080, max: { val: 99.5, time: '2025-06-07T12:57:00+02:00' } });
  });

  it('reads every value once where the adapter would cut', async () => {
    const total = SAMPLES.dense.length;
    const { summary } = await query('dense', { ...WEEK, agg: 'sum' });
    expect(summary).toMatchObject({ count: total, sum: (total * (total - 1)) / 2 });
    const morning = await query('dense', { from: '2025-06-03 06:00:02', to: '2025-06-03 06:00:10' });
    expect([morning.summary.first.val, ...vals(morning)]).toEqual([27_000, 27_001, 27_002]);
  });

  it('widens an interval that gives too many values, and says so', async () => {
    const result = await query('minutes', { ...WEEK, agg: 'count', interval: '1m', limit: 10 });
    expect(result).toMatchObject({ interval: '1d', thinned: true, note: expect.stringMatching(/1m .* widened to 1d/) });
    expect(vals(result)).toEqual(Array(7).fill(1440));
  });

  it.each([
    [['minutes'], 'raw'],
    [['minutes'], 'minmax'],
    [['text'], 'raw'],
    [['minutes', 'text', 'meter', 'room', 'steps', 'power', 'pump', 'outage', 'always', 'password'], 'raw'],
    [['minutes', 'meter', 'room', 'steps', 'power', 'pump', 'outage', 'always'], 'avg'],
  ])('fits %j as %s into one result', async (names, agg) => {
    const ids = names.map((name) => `${T}.${name}`);
    const args = { ids, from: WEEK.from, to: DAY.to, agg, interval: '1s', limit: 1e9 };
    const text = await home.ai.text('history_query', args);
    const { data, truncated } = JSON.parse(text);
    expect(text.length).toBeLessThanOrEqual(50_000);
    expect([truncated, data.series[0].thinned]).toEqual([undefined, true]);
    expect(data.series.map(({ id, error }) => error ?? id)).toEqual(ids);
  });
});

describe('sources', () => {
  it('answers for the other ids when one fails', async () => {
    const { series } = await home.ai.data('history_query', {
      ids: [`${T}.unlogged`, `${T}.steps`],
      ...DAY,
      agg: 'avg',
    });
    expect(series).toMatchObject([{ code: 'not_found' }, { agg: 'avg', values: [{ val: 5.25 }] }]);
    await home.ai.failure('history_query', { ids: [`${T}.unlogged`, `${T}.missing`] });
  });

  it('converts the values of an alias whose target is logged, and prefers its own', async () => {
    const halved = await home.ai.data('history_query', { id: 'alias.0.h.halved', ...DAY });
    expect(halved).toMatchObject({ unit: 'bar', via: `${T}.outage`, values: [{ val: 5 }, { val: 10 }] });
    expect(vals(await home.ai.data('history_query', { id: 'alias.0.h.own', ...DAY }))).toEqual([700]);
  });

  it.each([`${T}.password`, 'alias.0.h.spelled', 'alias.0.h.copied', `${T}.text`])('masks %s', async (id) => {
    const text = await home.ai.text('history_query', { id, ...DAY });
    expect(text).toContain('********');
    expect(text).not.toMatch(/hunter2|471147/);
  });

  it('tells a state that is not logged from a range without values', async () => {
    expect((await refusal('unlogged')).error).toMatch(/unlogged is not logged/);
    expect(await query('steps', { to: '2024' })).toMatchObject({ values: [], note: expect.stringMatching(/Nothing/) });
  });

  it('serves what was logged earlier, without holding its last value', async () => {
    expect(await query('former', DAY)).toMatchObject({
      values: [{ val: 1 }, { val: 3 }],
      summary: { avg: 1, coverage: 0.25 },
      note: expect.stringMatching(/not being logged/),
    });
  });

  it('finds the instance that logs the state, whatever the default', async () => {
    const id = `${T}.second`;
    const settings = { 'sql.7': { enabled: true }, 'history.0': { enabled: false }, 'history.1': { enabled: true } };
    await home.db.setObject(id, stateObject(id, { custom: settings }));
    await home.iobroker.addInstance('history', { storeDir: 'second' });
    await home.iobroker.waitFor('logging', () => home.iobroker.logText().includes(`enabled logging of ${id}`));
    await home.db.sendTo('history.1', 'storeState', { id, state: { val: 17, ts: Date.now(), ack: true } });
    await expect.poll(() => query('second')).toMatchObject({ instance: 'history.1', values: [{ val: 17 }] });
  });
});

describe('as a guest', () => {
  let guest: Assistant;
  beforeAll(async () => {
    const reading = { read: true, list: true };
    await home.iobroker.addGroup('guests', { object: reading, state: reading });
    const defaultUser = await home.iobroker.addUser('guest', 'guest', ['guests']);
    guest = await home.connect({ to: await home.iobroker.addInstance('mcp', { defaultUser }) });
  });

  it('reads what is open', async () => {
    expect(vals(await guest.data('history_query', { id: `${T}.steps`, ...DAY }))).toEqual([4, 8, 2, 6]);
  });

  it.each([
    [`${T}.private`, 'not_found'],
    ['alias.0.h.private', 'forbidden'],
    [`${T}.borrowed`, 'forbidden'],
  ])('is refused %s', async (id, code) => {
    expect(await home.ai.call('history_query', { id, ...DAY })).toMatchObject({ ok: true });
    const failure = await guest.failure('history_query', { id, ...DAY });
    expect(failure.code).toBe(code);
    expect(JSON.stringify(failure).replaceAll(id, '')).not.toContain(`${T}.private`);
  });

  it('is told only of logged neighbours that are open', async () => {
    const args = { id: '0_userdata.0.pair.unlogged' };
    expect((await home.ai.failure('history_query', args)).near).toHaveLength(2);
    expect((await guest.failure('history_query', args)).near).toEqual(['0_userdata.0.pair.open']);
  });
});

it('says that the instance is stopped, and holds a value across its restart', async () => {
  const ts = Date.now();
  await home.db.sendTo('history.0', 'storeState', { id: `${T}.blocked`, state: { val: 5, ts, ack: true } });
  await home.iobroker.instance('history.0').stop();
  const stopped = Date.now();
  expect(await refusal('room')).toMatchObject({
    code: 'unavailable',
    error: expect.stringMatching(/history\.0, which is not running/),
  });
  expect((await refusal('unlogged')).error).toMatch(/is not logged/);

  await home.db.setState(`${T}.blocked`, { val: 5, ack: true });
  await home.iobroker.instance('history.0').start();
  const message = { id: `${T}.blocked`, options: { start: ts, aggregate: 'none' } };
  const stored = async () => ((await home.db.sendTo('history.0', 'getHistory', message)) as any).result;
  await home.iobroker.waitFor(
    'logging',
    () => home.iobroker.logText().split(`enabled logging of ${T}.blocked`).length > 2,
  );
  await expect.poll(async () => (await stored()).at(-1).ts).toBeGreaterThan(stopped);
  const marker = (await stored()).at(-1);
  expect(marker.val).toBeNull();
  expect((await query('blocked', { from: marker.ts })).summary).toMatchObject({ count: 0, avg: 5, coverage: 1 });
});
