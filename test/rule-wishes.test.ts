import { afterEach, describe, expect, it } from 'vitest';
import { stateObject, useHome } from './support/home.js';
import { clock, useRules } from './support/rules.js';

const WASHER = 'zigbee.0.a4c1380000000005.load_power';
const OUTDOOR = 'zigbee.0.00124b0000000023';
const BEDROOM = 'zigbee.0.00124b0000000021';
const MOTION = 'zigbee.0.00158d0000000011.occupancy';
const LEAK = 'zigbee.0.00158d0000000012.detected';
const [KITCHEN_WINDOW, BEDROOM_WINDOW, BATH_WINDOW, PATIO_DOOR] = [1, 2, 3, 4].map(
  (number) => `hm-rpc.0.OEQ030000${number}.1.STATE`,
) as [string, string, string, string];
const setpoint = (number: number) => `hm-rpc.0.000C2D0000000${number}.1.SET_POINT_TEMPERATURE`;
const HOUR_MS = 3_600_000;
const at = (name: string) => `0_userdata.0.t.${name}`;
const REMOTE = 'zigbee.0.00158d00000000aa';

// Wherever it is noon just now, so that the sun stands in the south whenever this runs.
const longitude = (12 - (Date.now() % (24 * HOUR_MS)) / HOUR_MS) * 15;
const home = useHome({
  adapters: ['javascript', 'scenes', 'ntfy'],
  systemConfig: { latitude: 40, longitude },
  objects: [
    ...['go', 'count', 'copy'].map((name) => stateObject(at(name), { min: 0, max: 25 })),
    stateObject(at('flag'), { type: 'boolean' }),
    { _id: REMOTE, type: 'device', common: { name: 'Funktaster' }, native: {} },
    stateObject(`${REMOTE}.battery`, { role: 'value.battery', write: false }),
    ...['single', 'hold'].map((name) =>
      stateObject(`${REMOTE}.${name}`, { type: 'boolean', role: 'button', write: false }),
    ),
  ],
  states: { [at('count')]: { val: 0 }, [at('flag')]: { val: false }, [`${REMOTE}.battery`]: { val: 90 } },
});
const { save, report, values, writesTo, messages, runs, detail } = useRules(home);
const status = async (query: string) => (await home.ai.data('find_devices', { query })).devices[0].values;
let goes = 0;
const go = () => report(at('go'), ++goes);

afterEach(async () => {
  const { automations } = await home.ai.data('list_automations');
  for (const { id, kind } of automations) if (kind === 'rule') await home.ai.data('delete_automation', { id });
});

describe('what people automate, each in one call', () => {
  it('tells when the washing machine is done, but not in a pause or on standby', async () => {
    const id = await save('Waschmaschine fertig', {
      triggers: [{ target: 'Waschmaschine', measure: 'consumption', below: 5, hysteresis: 50, for: '1s' }],
      actions: [{ notify: '{device} ist fertig ({value})', title: 'Wäsche' }],
    });
    for (const watts of [8, 2, 1900, 3, 400]) await report(WASHER, watts);
    await report(WASHER, 1.5);
    const [run] = await runs(id, ['done']);
    await expect
      .poll(() => home.demo.inbox.messages)
      .toMatchObject([{ title: 'Wäsche', message: 'Waschmaschine ist fertig (1,5 W)' }]);
    expect(run).toMatchObject({ device: 'Waschmaschine', value: '1,5 W' });
    await expect.poll(async () => (await detail(id)).runs[0].actions).toMatchObject([{ result: 'sent' }]);
    for (const watts of [9, 2]) await report(WASHER, watts);
    expect((await detail(id)).pending).toBeUndefined();
  });

  it('turns the heating down in the room whose window is open, and back to what it was', async () => {
    await report(BATH_WINDOW, false);
    const heating = { room: '{room}', type: 'thermostat' };
    const saved = await home.ai.data('save_automation', {
      name: 'Lüften',
      triggers: [{ type: 'window', measure: 'open', equals: true }],
      actions: [
        { remember: heating },
        { ...heating, set: { temperature: 12 } },
        { wait_until: { room: '{room}', type: 'window', equals: 'geschlossen', match: 'all' }, timeout: '2h' },
        { restore: true },
      ],
    });
    expect(saved.groups[0].devices.map(({ name }: any) => name)).toEqual([
      'Küchenfenster',
      'Schlafzimmerfenster',
      'Badfenster',
    ]);
    expect(saved.skipped).toContainEqual(expect.objectContaining({ name: 'Schlafzimmer' }));
    await report(setpoint(1), 19.5);
    await report(KITCHEN_WINDOW, true);
    await report(BATH_WINDOW, true);
    await expect.poll(() => [values(setpoint(1)), values(setpoint(3))]).toEqual([[12], [12]]);
    await report(KITCHEN_WINDOW, false);
    await expect.poll(() => values(setpoint(1))).toEqual([12, 19.5]);
    expect(values(setpoint(3))).toEqual([12]);
    await report(BATH_WINDOW, false);
    await expect.poll(() => values(setpoint(3))).toEqual([12, 23]);
    expect(values(setpoint(2))).toEqual([]);
  });

  it('shades by sun and temperature, but not with the door open', async () => {
    const shade = (side: string, target: string) => ({
      triggers: [{ target: 'Außenfühler', measure: 'temperature', above: 25, hysteresis: 1 }],
      conditions: [{ sun_on: side }, { not: { target: 'Terrassentür', equals: 'open' } }],
      actions: [{ target, set: { position: 30 } }],
    });
    const south = await save('Süden', shade('south', 'Rollladen Terrasse'));
    const north = await save('Norden', shade('Norden', 'Rollladen Kinderzimmer'));
    await report(PATIO_DOOR, true);
    for (const celsius of [26, 24.5, 26, 23]) await report(`${OUTDOOR}.temperature`, celsius);
    await report(PATIO_DOOR, false);
    await report(`${OUTDOOR}.temperature`, 27);
    const [stopped] = await runs(south, ['stopped', 'done']);
    expect(stopped.stoppedBy).toEqual({
      condition: 'nicht: Terrassentür meldet „offen“',
      value: 'Terrassentür: offen',
    });
    await runs(north, ['stopped', 'stopped']);
    await expect.poll(() => status('Rollladen Terrasse')).toMatchObject({ position: 30 });
    expect(await status('Rollladen Kinderzimmer')).toMatchObject({ position: 100 });
  });

  it.each([
    ['dim at night', -HOUR_MS, 10],
    ['bright by day', HOUR_MS, 100],
  ])('lights by motion, %s, and goes off when it is still', async (_, nightFromMs, brightness) => {
    const light = (set: object) => ({ target: 'Spiegellicht', set });
    await save('Flur', {
      triggers: [{ room: 'Flur', type: 'motion', equals: true }],
      actions: [
        {
          if: { after: clock(nightFromMs), before: clock(2 * HOUR_MS) },
          then: [light({ brightness: 10 })],
          else: [light({ brightness: 100 })],
        },
        { wait_until: { target: '{device}', equals: false } },
        { wait: '200ms' },
        light({ power: false }),
      ],
    });
    await report(MOTION, true);
    await expect.poll(() => status('Spiegellicht')).toMatchObject({ power: true, brightness });
    await report(MOTION, false);
    await expect.poll(() => status('Spiegellicht')).toMatchObject({ power: false });
  });

  it('switches holiday lights at random times', async () => {
    const day = (days: number) =>
      new Date(Date.now() + days * 24 * HOUR_MS).toLocaleDateString('de', { day: 'numeric', month: 'long' });
    const lamp = 'shelly.0.SHSW-1#058A42#1.Relay0.Switch';
    const id = await save('Urlaubslicht', {
      triggers: [{ every: '1s', random: '900ms' }],
      conditions: [
        { id: 'Urlaub', equals: true },
        { from: day(-20), to: day(20) },
      ],
      actions: [{ target: 'Kellerlicht', set: { toggle: true } }],
    });
    await expect.poll(async () => (await detail(id)).runs?.[0]?.stoppedBy?.value).toBe('Urlaub: falsch');
    await report('0_userdata.0.Haus.Urlaub', true);
    await expect.poll(() => values(lamp).length).toBeGreaterThan(4);
    expect(values(lamp)).toEqual(expect.arrayContaining([true, false]));
    const offsets = writesTo(lamp).map(({ ts }) => ts % 1000);
    expect(Math.max(...offsets) - Math.min(...offsets)).toBeGreaterThan(50);
  });

  it('repeats a leak warning until it is dry', async () => {
    const id = await save('Wasser', {
      triggers: [{ type: 'leak', equals: true }],
      actions: [
        {
          repeat: [{ notify: 'Wasser in {room}!' }],
          every: '1,2s',
          until: { target: '{device}', measure: 'alarm', equals: false },
        },
        { notify: 'Wieder trocken' },
      ],
    });
    await report(LEAK, true);
    await expect.poll(() => messages('Wasser in Keller!').length).toBeGreaterThan(1);
    await report(LEAK, false);
    await expect.poll(() => home.demo.inbox.messages.at(-1)!.message).toBe('Wieder trocken');
    await runs(id, ['done']);
  });

  it('lists the low batteries once a week', async () => {
    const soon = new Date(Date.now() + 4000);
    await save('Batterien', {
      triggers: [{ at: soon.toTimeString().slice(0, 8), days: [soon.toLocaleDateString('de', { weekday: 'long' })] }],
      conditions: [{ measure: 'low_battery', equals: true, match: 'any' }],
      actions: [{ notify: 'Batterien: {devices}' }],
    });
    await expect.poll(() => messages('Batterien')).toEqual(['Batterien: Schlafzimmerfenster, Klima Kinderzimmer']);
  });

  it('runs a fan by the difference of two humidities', async () => {
    const inside = { target: 'Klima Schlafzimmer', measure: 'Luftfeuchtigkeit' };
    const outside = (offset: number) => ({ target: 'Außenfühler', measure: 'humidity', offset });
    await save('Entfeuchten', {
      triggers: [{ ...inside, above: outside(10) }],
      actions: [
        { target: 'Ventilator', set: { power: true } },
        { wait_until: { ...inside, below: outside(3) }, timeout: '3h' },
        { target: 'Ventilator', set: { power: false } },
      ],
    });
    const fan = 'zigbee2mqtt.0.0x00124b0000000032.fan_state';
    await report(`${BEDROOM}.humidity`, 64);
    await report(`${OUTDOOR}.humidity`, 53);
    await expect.poll(() => values(fan)).toEqual([true]);
    await report(`${OUTDOOR}.humidity`, 62);
    await expect.poll(() => values(fan)).toEqual([true, false]);
  });
});

describe('the language', () => {
  it('reminds of each window of a group by itself, and rests in between', async () => {
    await report(`${OUTDOOR}.temperature`, 7);
    const id = await save('Window reminder', {
      triggers: [{ type: 'window', measure: 'open', equals: true, for: '300ms' }],
      conditions: [{ any: [{ target: 'Outdoor', measure: 'temperature', below: 10 }, { after: '22:00' }] }],
      actions: [{ notify: '{device} in {room} is open at {Outdoor:temperature} {{sic}}' }],
      cooldown: '1h',
    });
    await report(BEDROOM_WINDOW, true);
    await runs(id, ['done']);
    await report(KITCHEN_WINDOW, true);
    expect(await runs(id, ['done', 'cooldown'])).toMatchObject([
      { device: 'Schlafzimmerfenster' },
      { device: 'Küchenfenster' },
    ]);
    await expect.poll(() => messages('is open')).toEqual(['Schlafzimmerfenster in Schlafzimmer is open at 7 °C {sic}']);
  });

  it('notices a device that goes offline, and one that falls silent', async () => {
    await report(`${BEDROOM}.temperature`, 18);
    await save('Offline', { triggers: [{ measure: 'offline', equals: true }], actions: [{ notify: 'Weg: {device}' }] });
    await save('Still', {
      triggers: [{ target: 'Klima Schlafzimmer', silent: '2s' }],
      actions: [{ notify: 'Still: {device}' }],
    });
    await report(`${BEDROOM}.temperature`, 18);
    await report('shelly.0.SHPLG-S#6B10F2#1.online', false);
    await expect
      .poll(() => [messages('Weg'), messages('Still')])
      .toEqual([['Weg: Fernseher'], ['Still: Klima Schlafzimmer']]);
  });

  it('tells short, double and long presses apart', async () => {
    const id = await save('Taster', {
      triggers: ['short', 'double', 'long'].map((press) => ({ target: 'Funktaster', press })),
      actions: [
        { id: at('count'), step: 1 },
        { id: at('flag'), toggle: true },
      ],
    });
    const press = async (name: string) => {
      for (const val of [true, false]) await report(`${REMOTE}.${name}`, val);
    };
    await press('single');
    await runs(id, ['done']);
    await press('single');
    await press('single');
    await press('hold');
    const all = await runs(id, ['done', 'done', 'done']);
    expect(all.map(({ trigger }: any) => /kurz|doppelt|lang/.exec(trigger)![0])).toEqual(['kurz', 'doppelt', 'lang']);
    expect([values(at('count')), values(at('flag'))]).toEqual([
      [1, 2, 3],
      [true, false, true],
    ]);
  });

  it('copies a value within the range of its state, and into a device', async () => {
    await report(`${OUTDOOR}.temperature`, 31);
    await save('Kopie', {
      triggers: [{ id: at('go') }],
      actions: [
        { id: at('copy'), copy: `${OUTDOOR}.temperature` },
        {
          target: 'Thermostat Wohnzimmer',
          measure: 'target_temperature',
          copy: { id: 'Wunschtemperatur', offset: -1.5 },
        },
        { target: 'Rollladen Schlafzimmer', measure: 'position', copy: { target: 'Rollladen Terrasse' } },
      ],
    });
    await go();
    await expect.poll(() => [values(at('copy')), values(setpoint(2))]).toEqual([[25], [19.5]]);
    await expect.poll(() => status('Rollladen Schlafzimmer')).toMatchObject({ position: 30 });
  });

  it('steps from what a device reports, and switches a lamp off at the end', async () => {
    await home.ai.data('control_device', { target: 'Spiegellicht', set: { brightness: 50 } });
    await save('Dunkler', {
      triggers: [{ id: at('go') }],
      actions: [{ targets: ['Spiegellicht', 'Kücheninsel Spots'], set: { brightness: '-35' } }],
    });
    await go();
    await expect
      .poll(() => Promise.all([status('Spiegellicht'), status('Kücheninsel')]))
      .toMatchObject([{ brightness: 15 }, { brightness: 25 }]);
    await go();
    await expect
      .poll(() => Promise.all([status('Spiegellicht'), status('Kücheninsel')]))
      .toMatchObject([{ power: false }, { power: false }]);
  });

  it('restores lamps with their colour, and leaves off what was off', async () => {
    await home.ai.data('control_device', { target: 'Stehlampe', set: { brightness: 35, color: 'blue' } });
    await home.ai.data('control_device', { target: 'Arbeitsplatte', set: { color_temperature: 4000 } });
    const lamps = ['Stehlampe', 'Arbeitsplatte', 'Nachtlicht'];
    const now = () => Promise.all(lamps.map(status));
    const [floor, worktop] = await now();
    const id = await save('Blitz', {
      triggers: [{ id: at('go') }],
      actions: [
        { remember: { targets: lamps } },
        { targets: lamps, set: { brightness: 100, color: 'red' } },
        { wait_until: { id: at('flag'), equals: false } },
        { restore: true },
      ],
    });
    await go();
    await expect.poll(now).toMatchObject(lamps.map(() => ({ power: true, brightness: 100, color: '#ff0000' })));
    await report(at('flag'), false);
    await runs(id, ['done']);
    await expect.poll(now).toMatchObject([floor, { power: true, brightness: worktop.brightness }, { power: false }]);
    expect(writesTo('zigbee.0.a4c1380000000001.colortemp')).toMatchObject([{ val: 250 }]);
  });

  it.each([
    [{ conditions: [{ type: 'window', equals: true }] }, 'whether one or all must meet it'],
    [
      { conditions: [{ any: [{ not: [{ target: 'Outdoor', measure: 'co2', above: 1 }] }] }] },
      'conditions.0.any.0.not.0:',
    ],
    [{ conditions: [{ any: [{ target: 'Outdoor', belwo: 1 }] }] }, 'belwo is not an argument (did you mean below?)'],
    [{ conditions: [{ target: 'Außenfühler', above: 1 }] }, 'not clear which value'],
    [
      {
        conditions: [
          { target: 'Außenfühler', measure: 'temperature', above: { target: 'Außenfühler', measure: 'humidity' } },
        ],
      },
      'is in °C',
    ],
    [{ conditions: [{ from: '01/12', to: '06/01' }] }, 'two readings'],
    [{ conditions: [Array.from({ length: 9 }).reduce((not) => ({ not }), { after: '1:00' })] }, 'nests at most'],
    [
      { triggers: [{ at: '6:00' }], actions: [{ room: '{room}', type: 'light', set: { power: true } }] },
      'no trigger has one',
    ],
    [{ actions: [{ notify: 'Hi {nothing here}' }] }, 'Write {{ and }} for a brace'],
    [{ actions: [{ notify: 'Hi', to: 'stranger@example.org' }] }, 'not a known recipient'],
    [{ actions: [{ repeat: [{ notify: 'Hi' }], every: '1min' }] }, 'would never end'],
    [{ actions: [{ repeat: [{ notify: 'Hi' }], times: 5 }] }, 'at least a second'],
    [{ actions: [{ notify: 'Hi' }, { restore: true }] }, 'the rule has none'],
    [{ actions: [{ remember: 'Haustür' }, { restore: true }] }, 'is guarded'],
    [{ actions: [{ id: 'hm-rpc.0.OEQ0500001.1.STATE', copy: at('flag') }] }, 'is guarded'],
    [{ actions: [{ id: at('count'), copy: at('flag') }] }, 'is a flag'],
    [{ replay: '-1d' }, 'goes with dry_run'],
  ])('refuses %j', async (part, message) => {
    const rule = { name: 'Bad', triggers: [{ id: at('go') }], actions: [{ id: at('count'), value: 1 }], ...part };
    const { error, hint } = await home.ai.failure('save_automation', rule);
    expect(`${error} ${hint}`).toContain(message);
  });
});
