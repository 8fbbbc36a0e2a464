import { describe, expect, it } from 'vitest';
import { stateObject, useHome } from './support/home.js';

const T = '0_userdata.0.t';
const SHELLY = 'shelly.0.SHSW-1#058A41#1.Relay0.Switch';
const METER = 'smartmeter.0.1-0:1_8_0__255.value';
const PUMP = 'heat.0.Ausgänge.Pumpe 1';
const BULK = 20_000;

const alias = (name: string, common: object) => stateObject(`alias.0.t.${name}`, common);
const home = useHome({
  objects: [
    stateObject(`${T}.flag`, { type: 'boolean' }),
    stateObject(`${T}.celsius`, { unit: '°C', min: 5, max: 30 }),
    stateObject(`${T}.mode`, { states: { 0: 'Auto', 1: 'Manuell' } }),
    stateObject(`${T}.valve`, { unit: '°C', min: 0, max: 100, states: { 0: 'VENT_CLOSED', 100: 'VENT_OPEN' } }),
    stateObject(`${T}.text`, { type: 'string' }),
    stateObject(`${T}.report`, { write: false }),
    stateObject(`${T}.stepped`, { step: 0.5 }),
    stateObject(`${T}.list`, { type: 'array' }),
    stateObject(`${T}.byte`, { min: 0, max: 255 }),
    stateObject(`${T}.fresh`),
    stateObject(`${T}.mixed`, { type: 'mixed', min: 5, max: 30 }),
    alias('anyFlag', { type: 'mixed', alias: { id: `${T}.flag` } }),
    alias('anyNumber', { type: 'mixed', alias: { id: `${T}.celsius` } }),
    alias('negated', { type: 'mixed', alias: { id: `${T}.flag`, write: '!val' } }),
    alias('textFlag', { type: 'string', alias: { id: `${T}.flag` } }),
    stateObject(`${T}.huge`, { type: 'string' }),
    alias('percent', { unit: '%', min: 0, max: 100, alias: { id: `${T}.byte` } }),
    alias('doubled', { alias: { id: `${T}.celsius`, read: 'val / 2', write: 'val * 2' } }),
    alias('throws', { alias: { id: `${T}.celsius`, write: 'val.x.y' } }),
    ...Array.from({ length: BULK }, (_, index) => stateObject(`bulk.0.s${index}`)),
  ],
  states: { [`${T}.huge`]: { val: '"😀'.repeat(40_000), ack: true } },
});

const set = (id: string, value: unknown, options?: object) => home.ai.call('set_state', { id, value, options });
const read = async (id: string) => (await home.ai.data('get_states', { ids: [id] })).states[0];

describe('set_state', () => {
  it.each([
    ['flag', 'on', true],
    ['flag', 'OFF', false],
    ['flag', 'an', true],
    ['flag', 'aus', false],
    ['flag', 1, true],
    ['flag', 'false', false],
    ['celsius', '21,5', 21.5],
    ['mixed', '21,5', 21.5],
    ['mixed', 'auto', 'auto'],
    ['celsius', '22.5 °C', 22.5],
    ['mode', 'Manuell', 1],
    ['valve', 21.5, 21.5],
    ['valve', 'vent_open', 100],
    ['text', '1.10', '1.10'],
    ['text', '007', '007'],
    ['text', '100%', '100%'],
    ['stepped', 21.3, 21.5],
    ['list', [1, { a: 2 }], '[1,{"a":2}]'],
  ])('stores %s %j as %j', async (name, input, stored) => {
    expect(await set(`${T}.${name}`, input)).toMatchObject({ ok: true, data: { id: `${T}.${name}`, value: stored } });
    expect(await home.db.getState(`${T}.${name}`)).toMatchObject({
      val: stored,
      ack: false,
      from: 'system.adapter.mcp.0',
    });
  });

  it.each([
    [`${T}.flag`, 'maybe', 'invalid_value', /neither on nor off/],
    [`${T}.celsius`, 'warm', 'invalid_value', /not a number/],
    [`${T}.celsius`, '1,250', 'ambiguous', /1\.25 and 1250/],
    [`${T}.celsius`, '21 °F', 'invalid_value', /°F.*°C/],
    [`${T}.celsius`, 215, 'invalid_value', /5 to 30/],
    [`${T}.celsius`, '+5', 'ambiguous', /step/],
    ['alias.0.t.anyNumber', '+5', 'ambiguous', /step/],
    [`${T}.mixed`, '95', 'invalid_value', /5 to 30/],
    ['alias.0.t.anyFlag', 'maybe', 'invalid_value', /neither on nor off/],
    ['alias.0.t.textFlag', 'false', 'invalid_value', /would turn/],
    [`${T}.mode`, 'Party', 'invalid_value', /Auto.*Manuell/],
    [`${T}.mode`, 2, 'invalid_value', /Auto.*Manuell/],
    [`${T}.report`, 1, 'read_only', /read-only/],
    [METER, 1, 'read_only', /read-only/],
    [`${T}.celsuis`, 20, 'not_found', /celsuis/],
    ['alias.0.Lichterkette.SET', true, 'broken_alias', /is gone/],
    ['alias.0.t.doubled', 20, 'invalid_value', /40 is outside the range 5 to 30/],
    ['alias.0.t.throws', 20, 'broken_alias', /formula failed/],
  ])('refuses %s = %j and writes nothing', async (id, value, code, message) => {
    const writes = await home.writesDuring(async () => {
      expect(await set(id, value)).toMatchObject({ ok: false, code, error: expect.stringMatching(message) });
    });
    expect(writes).toEqual({});
  });

  it.each([
    ['anyFlag', 'false', 'flag', false],
    ['anyFlag', 'an', 'flag', true],
    ['anyFlag', 'nein', 'flag', false],
    ['negated', 'false', 'flag', true],
    ['anyNumber', '21,5', 'celsius', 21.5],
  ])('reads text for the untyped alias %s as its target would: %j', async (key, value, target, stored) => {
    await home.ai.data('set_state', { id: `alias.0.t.${key}`, value });
    expect(await home.value(`${T}.${target}`)).toBe(stored);
  });

  it('takes empty optional arguments for absent, but an empty value for a value', async () => {
    const filled = { target: 'Stehlampe', room: '', rooms: [''], for: ' ', delay_seconds: '', dry_run: '' };
    const settings = { power: true, color: '', brightness: null, toggle: '' };
    expect(await home.writesDuring(() => home.ai.data('control_device', { ...filled, set: settings }))).toEqual({
      'hue.0.Stehlampe.on': true,
    });
    await home.ai.data('set_state', { id: `${T}.text`, value: '', options: { ack: '', expire: null }, confirm: '' });
    expect(await home.value(`${T}.text`)).toBe('');
    await home.ai.data('find_devices', { query: 'Stehlampe', status: '', cursor: '' });
  });

  it('passes over what n8n adds to a call, and nothing else', async () => {
    const [call, added] = [
      { id: `${T}.flag`, value: true },
      { toolCallId: 'a', sessionId: 'b', action: 'sendMessage', chatInput: 'c' },
    ];
    expect(await home.ai.call('set_state', { ...call, ...added })).toMatchObject({
      ok: true,
      ignoredArguments: Object.keys(added),
    });
    expect((await home.ai.failure('set_state', { ...call, ...added, dryrun: true })).error).toBe(
      'dryrun is not an argument (did you mean dry_run?).',
    );
    expect(
      (await home.ai.failure('control_device', { target: 'Stehlampe', set: { power: true }, action: 'stop' })).error,
    ).toMatch(/^action is not/);
  });

  it.each([
    ['find_devices', { rom: 'Küche' }, 'room'],
    ['search_objects', { query: 'a', Adapter: 'hue' }, 'adapter'],
    ['get_logs', { levels: ['error'] }, 'level'],
    ['history_query', { id: METER, intervall: '1h' }, 'interval'],
    ['control_device', { type: 'light', set: { brigthness: 1 } }, 'brightness'],
  ])('refuses a misspelt argument of %s, and names the near one', async (tool, args, near) => {
    expect((await home.ai.failure(tool, args)).error).toContain(`(did you mean ${near}?)`);
  });

  it('returns the previous value', async () => {
    await set(`${T}.celsius`, 18);
    expect((await set(`${T}.celsius`, 19)).data).toEqual({ id: `${T}.celsius`, value: 19, previous: 18 });
  });

  it("takes a report on a read-only variable, but not on a device's sensor", async () => {
    expect((await set(`${T}.report`, 7, { ack: true })).ok).toBe(true);
    expect(await home.db.getState(`${T}.report`)).toMatchObject({ val: 7, ack: true });
    expect((await set(METER, 7, { ack: true })).code).toBe('read_only');
  });

  it('says that an acknowledged write commands no device', async () => {
    expect((await set(SHELLY, true, { ack: true })).data.note).toMatch(/no command/);
  });

  it('lets a value expire', async () => {
    await set(`${T}.text`, 'soon gone', { expire: 1 });
    expect(await home.value(`${T}.text`)).toBe('soon gone');
    await expect.poll(() => home.db.getState(`${T}.text`)).toBeFalsy();
  });

  it.each([
    ['set_state', { id: `${T}.flag`, value: true, options: { acked: true } }, /^options takes ack, expire\./],
    ['control_device', { type: 'light', set: { on: true } }, /^set takes power, /],
    ['create_scene', { name: 'x', members: [{ type: 'light', set: { on: true } }] }, /^members\[\]\.set takes power, /],
  ])('says what the object with an unknown key takes, in %s', async (tool, args, hint) => {
    expect((await home.ai.failure(tool, args)).hint).toMatch(hint);
  });

  it('refuses a misplaced argument instead of dropping it', async () => {
    const args = { id: `${T}.flag`, value: true };
    const writes = await home.writesDuring(async () => {
      expect((await home.ai.failure('set_state', { ...args, ack: true })).error).toMatch(/ack is not an argument/);
      expect((await home.ai.failure('set_state', { ...args, options: { acked: true } })).error).toMatch(
        /options.acked/,
      );
      expect((await home.ai.failure('set_state', { id: args.id })).error).toMatch(/value is missing/);
    });
    expect(writes).toEqual({});
  });

  it.each([SHELLY, PUMP])('writes and reads %s, encoded or not', async (id) => {
    for (const [spelling, value] of [
      [id, true],
      [encodeURIComponent(id), false],
    ] as const) {
      expect(await home.writesDuring(() => set(spelling, value))).toEqual({ [id]: value });
      await expect.poll(() => read(spelling)).toMatchObject({ id, value, ack: true });
    }
  });
});

describe('aliases', () => {
  it('scales percentages and applies formulas in both directions', async () => {
    expect(await home.writesDuring(() => set('alias.0.t.percent', '20 %'))).toEqual({ [`${T}.byte`]: 51 });
    expect((await read('alias.0.t.percent')).value).toBe(20);
    expect(await home.writesDuring(() => set('alias.0.t.doubled', 11))).toEqual({ [`${T}.celsius`]: 22 });
    expect((await read('alias.0.t.doubled')).value).toBe(11);
  });

  it('writes to one target and reads the other', async () => {
    expect(await home.writesDuring(() => set('alias.0.Bewaesserung.SET', 'an'))).toEqual({
      'mqtt.0.valve.command': true,
    });
    await expect.poll(() => read('alias.0.Bewaesserung.SET')).toMatchObject({ value: true, ack: true });
  });

  it('reports a broken one and still reads its neighbours', async () => {
    const { states } = await home.ai.data('get_states', {
      ids: ['alias.0.Lichterkette.SET', 'alias.0.Kaffeemaschine.SET'],
    });
    expect(states).toMatchObject([{ code: 'broken_alias' }, { value: false }]);
    expect(states[0]).not.toHaveProperty('value');
  });
});

describe('set_states', () => {
  it('writes all, also when the list arrives as JSON text', async () => {
    const states = JSON.stringify([
      { id: `${T}.flag`, value: 'an' },
      { id: `${T}.celsius`, value: '20,5', ack: 'true' },
    ]);
    const { results } = await home.ai.data('set_states', { states });
    expect(results).toMatchObject([
      { id: `${T}.flag`, value: true },
      { id: `${T}.celsius`, value: 20.5 },
    ]);
    expect(await home.db.getState(`${T}.celsius`)).toMatchObject({ val: 20.5, ack: true });
  });

  it('writes none if one is wrong, and names each that is', async () => {
    const states = [
      { id: `${T}.flag`, value: false },
      { id: `${T}.celsius`, value: 99 },
      { id: 'no.0.such', value: 1 },
    ];
    const writes = await home.writesDuring(async () => {
      const { error, data } = await home.ai.failure('set_states', { states });
      expect(error).toMatch(/Nothing was written/);
      expect(data.results).toMatchObject([{ code: 'invalid_value' }, { id: 'no.0.such', code: 'not_found' }]);
    });
    expect(writes).toEqual({});
  });

  it('refuses more than its limit', async () => {
    const states = Array.from({ length: 501 }, (_, index) => ({ id: `bulk.0.s${index}`, value: 1 }));
    expect((await home.ai.failure('set_states', { states })).error).toMatch(/500/);
  });
});

describe('get_states', () => {
  it('gives the value with its unit, quality and writer', async () => {
    expect(await read(METER)).toMatchObject({
      value: expect.any(Number),
      unit: 'kWh',
      ack: true,
      q: 0,
      from: 'system.adapter.smartmeter.0',
    });
    expect(await read('heat.0.Fühler.Rücklauf')).toMatchObject({
      value: expect.any(Number),
      q: 0x42,
      unreliable: true,
    });
  });

  it('invents no value', async () => {
    expect(await read(`${T}.fresh`)).toMatchObject({ value: null, ts: 0, empty: true });
    const failure = await home.ai.failure('get_states', { ids: [`${T}.celsuis`] });
    expect(failure).toMatchObject({ code: 'not_found', near: expect.arrayContaining([`${T}.celsius`]) });
  });

  it('suggests the states of a channel that was taken for one', async () => {
    expect((await home.ai.failure('get_states', { ids: ['hue.0.Esstisch'] })).near).toContain('hue.0.Esstisch.on');
  });

  it('serves ids that arrive as JSON text or as one id', async () => {
    for (const ids of [JSON.stringify([PUMP]), PUMP])
      expect((await home.ai.data('get_states', { ids })).states).toMatchObject([{ id: PUMP }]);
  });

  it('pages through a wildcard over 20,000 states', async () => {
    const seen = new Set();
    let cursor;
    do {
      const text = await home.ai.text('get_states', { ids: ['bulk.0.*'], cursor });
      const { data } = JSON.parse(text);
      expect(text.length).toBeLessThanOrEqual(50_000);
      expect(data.total).toBe(BULK);
      for (const { id } of data.states) seen.add(id);
      cursor = data.nextCursor;
    } while (cursor);
    expect(seen.size).toBe(BULK);
  });

  it('names a pattern that matches nothing', async () => {
    expect(await home.ai.data('get_states', { ids: ['hue.*.nothing'] })).toEqual({
      states: [],
      total: 0,
      unmatched: ['hue.*.nothing'],
    });
  });

  it('hands out a huge value in pieces', async () => {
    let whole = '';
    for (let valueOffset = 0; valueOffset !== undefined;) {
      const [state] = (await home.ai.data('get_states', { ids: [`${T}.huge`], valueOffset })).states;
      expect(state.value.isWellFormed()).toBe(true);
      whole += state.value;
      valueOffset = state.nextValueOffset;
    }
    expect(whole).toBe(await home.value(`${T}.huge`));
  });

  it('refuses a bad limit or cursor, and names what it ignores', async () => {
    expect((await home.ai.failure('get_states', { ids: [PUMP], limit: -1 })).code).toBe('invalid_argument');
    expect((await home.ai.failure('get_states', { ids: [PUMP], cursor: 'x' })).code).toBe('invalid_argument');
    expect(await home.ai.call('get_states', { ids: [PUMP], toolCallId: 'x' })).toMatchObject({
      ok: true,
      ignoredArguments: ['toolCallId'],
    });
  });
});
