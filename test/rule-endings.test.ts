import { afterEach, expect, it } from 'vitest';
import { stateObject, useHome } from './support/home.js';
import { useRules } from './support/rules.js';

// However rules overlap or are interrupted, what they have switched on must not be left on.

const at = (name: string) => `0_userdata.0.t.${name}`;
const FLAGS = ['a', 'b', 'end', 'heater', 'other'];
const setpoint = (number: number) => `hm-rpc.0.000C2D0000000${number}.1.SET_POINT_TEMPERATURE`;

const SWITCH = { type: 'boolean', role: 'switch.light' };
const PERCENT = { min: 0, max: 100, unit: '%' };
/** Nothing plays these, so a test says when they report. */
const SLOW_LAMPS = {
  Birne: { on: SWITCH, level: { role: 'level.dimmer', ...PERCENT } },
  Relais: { SET: SWITCH, ACTUAL: { type: 'boolean', role: 'sensor.light', write: false } },
  Dimmer: { SET: { role: 'level.dimmer', ...PERCENT }, ACTUAL: { role: 'value.dimmer', write: false, ...PERCENT } },
};

const home = useHome({
  compact: false,
  adapters: ['javascript', 'ntfy'],
  objects: [
    ...[...FLAGS, 'unset'].map((name) => stateObject(at(name), { type: 'boolean' })),
    ...['count', 'level'].map((name) => stateObject(at(name))),
    ...Object.entries(SLOW_LAMPS).flatMap(([name, states]) => [
      { _id: at(name), type: 'channel' as const, common: { name, role: 'light' }, native: {} },
      ...Object.entries(states).map(([key, common]) => stateObject(at(`${name}.${key}`), common)),
    ]),
  ],
  states: Object.fromEntries(FLAGS.map((name) => [at(name), { val: false, ack: true }])),
});
const { save, report, values, runs, detail, messages } = useRules(home);
const status = async (query: string) => (await home.ai.data('find_devices', { query })).devices[0].values;
const control = (target: string, set: object, more = {}) => home.ai.data('control_device', { target, set, ...more });
const when = (name: string) => [{ id: at(name), equals: true }];
const put = (name: string, value: boolean) => ({ id: at(name), value });
const UNTIL_END = { wait_until: when('end') };
const isOver = (id: string) => expect.poll(async () => (await detail(id)).pending).toBeUndefined();

afterEach(async () => {
  const { automations } = await home.ai.data('list_automations');
  for (const { id, kind } of automations) if (kind === 'rule') await home.ai.data('delete_automation', { id });
  for (const name of FLAGS) await report(at(name), false);
});

it('switches a thermostat that was off back off, from a rule and from a timer', async () => {
  const target = 'Thermostat Wohnzimmer';
  await control(target, { power: false });
  const off = await status(target);
  await control(target, { power: true }, { for: '1s' });
  await expect.poll(() => status(target)).toEqual(off);
  await save('Kurz heizen', { triggers: when('a'), actions: [{ target, set: { power: true }, for: '1s' }] });
  await report(at('a'), true);
  await expect.poll(() => values(setpoint(2))).toEqual([4.5]);
  await expect.poll(() => status(target)).toEqual(off);
});

it.each([60, 100])('ends with a lamp off that two rules light for a while, the second to %i', async (second) => {
  await control('Arbeitsplatte', { power: false });
  const lit = (brightness: number, span: string) => [{ target: 'Arbeitsplatte', set: { brightness }, for: span }];
  const first = await save('Eins', { triggers: when('a'), actions: lit(60, '1h') });
  const later = await save('Zwei', { triggers: when('b'), actions: lit(second, '1h') });
  await report(at('a'), true);
  await expect.poll(() => status('Arbeitsplatte')).toMatchObject({ power: true });
  await report(at('b'), true);
  await runs(later, ['done']);
  // Disabling a rule puts back at once what it has set for a while.
  for (const id of [first, later]) {
    await home.ai.data('save_automation', { id, enabled: false });
    await isOver(id);
    await expect.poll(() => status('Arbeitsplatte')).toMatchObject({ power: false });
  }
  expect((await detail(later)).runs[0].actions).toHaveLength(1);
});

const command = (id: string, val: ioBroker.StateValue) => home.db.setState(id, { val, ack: false });

it.each([
  ['Birne.on', 'Birne.on', true, false, { target: at('Birne'), set: { power: true } }],
  ['Birne.on', 'Birne.on', true, false, put('Birne.on', true)],
  ['Relais.SET', 'Relais.ACTUAL', true, false, { target: at('Relais'), set: { power: true } }],
  ['Dimmer.SET', 'Dimmer.ACTUAL', 100, 0, { target: at('Dimmer'), set: { brightness: 100 } }],
])('goes back to off where %s was told so and %s still says %s (%#)', async (set, actual, on, off, action) => {
  const id = await save('Träge', { triggers: when('a'), actions: [{ ...action, for: '200ms' }] });
  const before = values(at(set)).length;
  await command(at(set), off);
  await report(at(actual), on);
  await report(at('a'), true);
  await expect.poll(() => values(at(set)).slice(before)).toEqual([on, off]);
  // Once it has said that it is off, its next report counts.
  await report(at(actual), off);
  await report(at(actual), on);
  await report(at('a'), false);
  await report(at('a'), true);
  await runs(id, ['done', 'done']);
  await isOver(id);
  await expect.poll(() => values(at(set)).slice(before)).toEqual([on, off, on]);
});

it.each([
  ['has yet to say so', true, []],
  ['is then lit by the rule again', false, [true, false]],
])('ends with a lamp off that was on at first, was switched off and %s', async (_, reported, later) => {
  const [on, level] = [at('Birne.on'), at('Birne.level')];
  await report(on, true);
  await report(level, 40);
  const actions = [{ target: at('Birne'), set: { brightness: 100 }, for: '1h' }];
  const id = await save('Heller', { triggers: when('a'), actions });
  const earlier = values(level).length;
  await report(at('a'), true);
  await expect.poll(() => values(level).slice(earlier)).toEqual([100]);
  const before = values(on).length;
  await command(on, false);
  await report(on, reported);
  await report(at('a'), false);
  if (!reported) await report(at('a'), true);
  await runs(id, reported ? ['done'] : ['done', 'done']);
  await home.ai.data('save_automation', { id, enabled: false });
  await isOver(id);
  await expect.poll(() => values(on).slice(before)).toEqual(later);
  expect((await home.db.getState(level))?.val).toBe(100);
});

it('takes a flag without a value for off, counts from 0, and sets no number that could not go back', async () => {
  const actions = [
    { ...put('unset', true), for: '200ms' },
    { id: at('count'), step: 1 },
    { id: at('level'), value: 5, for: '1s' },
  ];
  const id = await save('Neu', { triggers: when('a'), actions });
  await report(at('a'), true);
  await expect
    .poll(() => ['unset', 'count', 'level'].map((name) => values(at(name))))
    .toEqual([[true, false], [1], []]);
  expect((await runs(id, ['done']))[0].actions[2].error).toContain('could not go back');
});

it('switches off though a later run takes another branch, or the rule has been edited', async () => {
  const heating = (name: string) => [{ if: when('a'), then: [put(name, true), UNTIL_END, put(name, false)] }];
  const id = await save('Zweig', { triggers: [{ id: at('a') }], actions: heating('heater') });
  await report(at('a'), true);
  await report(at('a'), false);
  await runs(id, ['waiting', 'done']);
  await home.ai.data('save_automation', { id, actions: heating('other') });
  await report(at('a'), true);
  await runs(id, ['waiting', 'done', 'waiting']);
  await report(at('end'), true);
  await expect
    .poll(() => [values(at('heater')), values(at('other'))])
    .toEqual([
      [true, false],
      [true, false],
    ]);
});

it('lets a later run cancel one that has switched nothing yet', async () => {
  const id = await save('Abbruch', {
    triggers: [{ id: at('a') }],
    actions: [{ if: when('a'), then: [UNTIL_END, put('heater', true)] }],
  });
  await report(at('a'), true);
  await report(at('a'), false);
  await runs(id, ['restarted', 'done']);
});

it('says what an undo interrupts, and does not switch on what a pause was asked of', async () => {
  const id = await save('Weg', {
    triggers: when('a'),
    actions: [put('heater', true), UNTIL_END, put('heater', false)],
  });
  await report(at('a'), true);
  await runs(id, ['waiting']);
  expect(await home.ai.data('undo')).toMatchObject({
    pending: [{ next: ['heater: auf falsch setzen'] }],
    pendingNote: expect.stringContaining('will not happen'),
  });
  const off = { name: 'Aus', enabled: false, triggers: when('b'), actions: [put('other', true)] };
  const paused = { id: (await home.ai.data('save_automation', off)).id, paused_until: '2h' };
  expect((await home.ai.failure('save_automation', paused)).error).toContain('switched off');
});

it('restores once the last of two triggering devices is done, and stops a speaker', async () => {
  const lights = ['Küchenlicht', 'Esstischlampe'];
  await home.ai.data('control_device', { targets: lights, set: { power: false } });
  await control('Lautsprecher', { action: 'pause' });
  const heating = { room: '{room}', type: 'thermostat' };
  const id = await save('Zwei Fenster', {
    triggers: [{ targets: lights, equals: true }],
    actions: [
      { remember: heating },
      { remember: 'Lautsprecher' },
      { ...heating, set: { temperature: 12 } },
      { target: 'Lautsprecher', set: { action: 'play' } },
      { wait_until: { target: '{device}', equals: false } },
      { restore: true },
    ],
  });
  for (const light of lights) await control(light, { power: true });
  await control(lights[1]!, { power: false });
  await runs(id, ['waiting', 'done']);
  expect(values(setpoint(1))).toEqual([12, 12]);
  await control(lights[0]!, { power: false });
  await expect.poll(() => values(setpoint(1))).toEqual([12, 12, 20]);
  await expect.poll(() => status('Lautsprecher')).toMatchObject({ playing: false });
});

it('forgets what a run has remembered and ended without restoring', async () => {
  const target = 'Thermostat Bad';
  const id = await save('Vergessen', {
    triggers: [{ id: at('a') }],
    actions: [{ remember: target }, { target, set: { temperature: 28 } }, { if: when('b'), then: { restore: true } }],
  });
  await report(at('a'), true);
  await runs(id, ['done']);
  await expect.poll(() => status(target)).toMatchObject({ target_temperature: 28 });
  await control(target, { temperature: 17 });
  await report(at('b'), true);
  await report(at('a'), false);
  await expect.poll(() => values(setpoint(3))).toEqual([28, 28, 17]);
});

it('waits until a state has been so for a while, and names a unit once', async () => {
  const id = await save('Ruhe', {
    triggers: when('a'),
    actions: [{ wait_until: { id: at('a'), equals: false, for: '1s' } }, { notify: 'Ruhe bei {Wunschtemperatur}°C.' }],
  });
  await report(at('a'), true);
  await report(at('a'), false);
  const { lc } = (await home.db.getState(at('a')))!;
  await runs(id, ['done']);
  await expect.poll(() => messages('Ruhe')).toEqual(['Ruhe bei 21 °C.']);
  expect(home.demo.inbox.messages.at(-1)!.at).toBeGreaterThanOrEqual(lc + 1000);
});

it('reads what is nearly said', async () => {
  const { inWords, skipped, groups } = await home.ai.data('save_automation', {
    name: 'Beinahe',
    dry_run: true,
    triggers: [{ type: 'light', equals: true, for: '1h30min' }],
    conditions: [
      { after: '22:00' },
      { target: 'Bewegungsmelder Flur', measure: 'Helligkeit', below: 20 },
      { before: '6:00' },
    ],
    actions: [
      { room: 'Küche', type: 'light', set: { power: true, brightness: 100 } },
      { target: 'Flurlicht', value: true },
      { target: 'Thermostat Bad', set: { temperature: '-3' } },
    ],
  });
  for (const part of [
    '90 Minuten lang',
    'zwischen 22:00 und 06:00',
    'unter 20 l',
    'Flurlicht: einschalten',
    'um 3 °C senken',
  ])
    expect(inWords).toContain(part);
  expect(skipped.map(({ name }: any) => name)).toEqual(['Lichterkette']);
  expect(groups[1].devices).toHaveLength(4);
});
