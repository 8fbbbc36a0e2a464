import { DateTime } from 'luxon';
import { beforeAll, describe, expect, it } from 'vitest';
import { writeHistory } from '../src/demo/home/history.js';
import type { Assistant } from './support/clients.js';
import { at, DAY, historyContract, HOUR, onDay, SAMPLES, statesLoggedBy, T, vals } from './support/history-contract.js';
import { object, stateObject, useHome } from './support/home.js';

const KETTLE = 'zigbee.0.a4c13800000000aa';
const HATCH = 'zigbee2mqtt.0.0x00158d00000000bb';
const OUTSIDE = 'zigbee.0.00124b0000000023.temperature';
const OWNER_ONLY = {
  owner: 'system.user.admin',
  ownerGroup: 'system.group.administrator',
  object: 0x600,
  state: 0x600,
};

const today = () => DateTime.now().startOf('day');
const custom = (settings: object = {}) => ({ 'history.0': { enabled: true, changesOnly: true, ...settings } });
const logged = (name: string, common: object = {}, rest: object = {}) =>
  stateObject(`${T}.${name}`, { custom: custom(), ...common }, rest);
const alias = (name: string, target: string, read: string, common: object = {}) =>
  stateObject(`alias.0.h.${name}`, { alias: { id: `${T}.${target}`, read }, ...common });

const home = useHome({
  adapters: ['history'],
  objects: [
    ...statesLoggedBy('history.0'),
    logged('blocked', { custom: custom({ blockTime: 1000 }) }),
    logged('private', {}, { acl: OWNER_ONLY }),
    logged('borrowed', { custom: custom({ aliasId: `${T}.private` }) }),
    stateObject(`${T}.former`),
    stateObject(`${T}.unlogged`),
    stateObject('0_userdata.0.pair.unlogged'),
    stateObject('0_userdata.0.pair.open', { custom: custom() }),
    stateObject('0_userdata.0.pair.hidden', { custom: custom() }, { acl: OWNER_ONLY }),
    object(KETTLE, 'device', { name: 'TS011F' }),
    stateObject(`${KETTLE}.state`, { type: 'boolean', role: 'switch', custom: custom() }),
    stateObject(`${KETTLE}.load_power`, { role: 'value.power', unit: 'W', write: false, custom: custom() }),
    object('alias.0.Kettle', 'channel', { name: 'Wasserkocher', role: 'socket' }),
    stateObject('alias.0.Kettle.SET', { type: 'boolean', role: 'switch', alias: { id: `${KETTLE}.state` } }),
    stateObject('alias.0.Kettle.ELECTRIC_POWER', {
      role: 'value.power',
      unit: 'W',
      write: false,
      alias: { id: `${KETTLE}.load_power` },
    }),
    object(HATCH, 'device', { name: 'Dachluke' }),
    stateObject(`${HATCH}.contact`, { type: 'boolean', role: 'sensor.window', write: false, custom: custom() }),
    { ...object('zigbee.0.safe', 'device', { name: 'Tresor' }), acl: OWNER_ONLY },
    stateObject('zigbee.0.safe.temperature', { role: 'value.temperature', unit: '°C', write: false, custom: custom() }),
    { ...object('enum.rooms.vault', 'enum', { name: 'Gewölbe', members: ['zigbee.0.safe'] }), acl: OWNER_ONLY },
    alias('halved', 'outage', 'val / 2', { unit: 'bar' }),
    alias('own', 'steps', 'val * 100', { custom: custom() }),
    alias('private', 'private', 'val', { custom: custom() }),
    alias('spelled', 'password', 'val', { type: 'string' }),
    alias('copied', 'password', 'val', { type: 'string', custom: custom() }),
  ],
});

beforeAll(() => {
  const samples = Object.entries({
    ...SAMPLES,
    private: onDay({ '00:00': 1 }),
    former: onDay({ '00:00': 1, '06:00': 3 }),
  }).map(([name, list]) => [`${T}.${name}`, list]);
  const aliases = [
    [`${KETTLE}.load_power`, onDay({ '00:00': 0, '07:00': 2000, '07:06': 0 })],
    [`${HATCH}.contact`, onDay({ '00:00': true, '08:00': false, '08:30': true })],
    ['alias.0.h.own', onDay({ '00:00': 700 })],
    ['alias.0.h.copied', SAMPLES.password],
  ];
  writeHistory(home.iobroker.dataFolder, Object.fromEntries([...samples, ...aliases]));
});

const query = (name: string, args: object = {}) => home.ai.data('history_query', { id: `${T}.${name}`, ...args });
const refusal = (name: string, args: object = {}) => home.ai.failure('history_query', { id: `${T}.${name}`, ...args });

historyContract(home, 'history.0');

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

  it.each(['last night', 'letzte Nacht'])('reads %s as a night that ends this morning', async (from) => {
    const range = await query('room', { from });
    expect(at(range.from)).toBe(+today().minus({ days: 1 }).set({ hour: 22 }));
    expect(at(range.to)).toSatisfy((end: number) => end >= +today() && end <= +today().set({ hour: 6 }));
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
    [{ hours: 'evenings' }, 'invalid_argument', /no hours of a day/],
    [{ hours: '8-25' }, 'invalid_argument', /no hours of a day/],
    [{ ...DAY, days: ['sun'] }, 'invalid_argument', /holds none/],
    [{ compare: 'before breakfast' }, 'invalid_argument', /no period to compare/],
    [{ above: 1, is: 2 }, 'invalid_argument', /does not go with/],
    [{ is: 'warm' }, 'invalid_argument', /is never "warm"/],
    [{ limit: -1 }, 'invalid_argument', /limit/],
    [{ id: null }, 'invalid_argument', /id is missing/],
    [{ ids: 'abcdefghijk'.split('') }, 'invalid_argument', /10/],
  ])('refuses %j', async (args, code, error) => {
    expect(await refusal('room', args)).toMatchObject({ code, error: expect.stringMatching(error) });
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

describe('devices', () => {
  const ask = (args: object) => home.ai.data('history_query', { from: '-7d', ...args });

  it.each([
    [{ id: 'Waschmaschine', measure: 'power' }, 'zigbee.0.a4c1380000000005.load_power'],
    [{ id: 'Netzleistung', measure: 'power', agg: 'max' }, 'smartmeter.0.1-0:16_7_0__255.value'],
    [{ id: 'Küchenlicht', measure: 'power' }, 'shelly.0.SHSW-1#058A41#1.Relay0.Switch'],
    [{ id: 'Wasserkocher', measure: 'power', agg: 'max' }, 'alias.0.Kettle.ELECTRIC_POWER'],
    [{ id: 'Wasserkocher', measure: 'power', agg: 'on_time' }, 'alias.0.Kettle.SET'],
    [{ id: 'Kaffeemaschine', agg: 'consumption' }, 'zigbee.0.a4c1380000000003.energy'],
  ])('finds the logged state for %j', async (args, id) => {
    expect((await ask(args)).id).toBe(id);
  });

  it('reads and lists the history of the target of an alias', async () => {
    expect(await ask({ id: 'Wasserkocher', agg: 'consumption', ...DAY })).toMatchObject({
      via: `${KETTLE}.load_power`,
      values: [{ val: 0.2 }],
    });
    expect((await home.ai.data('find_devices', { query: 'Wasserkocher' })).devices[0].logged).toContain(
      'alias.0.Kettle.ELECTRIC_POWER',
    );
  });

  it('counts a contact that stores true for closed as open while it is false', async () => {
    expect(await ask({ id: 'Dachluke', measure: 'open', ...DAY })).toMatchObject({
      summary: { onHours: 0.5, episodes: { of: 'open', count: 1 } },
      note: 'Here false means open.',
    });
    expect((await ask({ id: 'Dachluke', is: 'geschlossen', ...DAY })).summary.onHours).toBe(23.5);
  });

  it('ranks the rooms by temperature, and names those without a log', async () => {
    const { ranking, notLogged } = await ask({
      measure: 'temperature',
      from: 'yesterday',
      agg: 'max',
      compare: 'previous',
    });
    const highest = (id: string, daysAgo: number) => {
      const [from, to] = [daysAgo, daysAgo - 1].map((days) => +today().minus({ days }));
      return Math.max(
        ...home.demo.history[id].filter(({ ts }) => ts >= from! && ts < to!).map(({ val }) => Number(val)),
      );
    };
    expect(ranking.map(({ room }: any) => room).sort()).toEqual(['Garten', 'Küche', 'Schlafzimmer', 'Wohnzimmer']);
    expect(ranking).toEqual(ranking.toSorted((one: any, other: any) => other.value - one.value));
    for (const { id, value, compared } of ranking) expect([value, compared]).toEqual([highest(id, 1), highest(id, 2)]);
    expect(notLogged).toContain('Bad');
    expect((await ask({ measure: 'temperature', room: 'Obergeschoss' })).ranking).toMatchObject([
      { room: 'Schlafzimmer' },
    ]);
  });

  it('ranks plugs that count in Wh and in kWh alike', async () => {
    const { ranking } = await ask({ measure: 'energy', room: 'Büro, Küche' });
    expect(ranking).toMatchObject([
      { name: 'PC Steckdose', unit: 'kWh', value: expect.closeTo(6.8, 0) },
      { name: 'Kaffeemaschine', unit: 'kWh', value: expect.closeTo(1.82, 0) },
    ]);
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

  it('does not learn the name of a device or room that is not open', async () => {
    const args = { id: 'zigbee.0.safe.temperature', ...DAY };
    expect(await home.ai.data('history_query', args)).toMatchObject({ device: 'Tresor', room: 'Gewölbe' });
    expect(JSON.stringify(await guest.data('history_query', args))).not.toMatch(/Tresor|Gewölbe/);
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
