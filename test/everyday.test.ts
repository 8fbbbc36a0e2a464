import { beforeEach, describe, expect, it } from 'vitest';
import { buildHome } from '../src/demo/home/home.js';
import { stateObject, useHome } from './support/home.js';

const KITCHEN_LIGHT = 'shelly.0.SHSW-1#058A41#1.Relay0.Switch';
const HALL_LIGHT = 'hm-rpc.0.OEQ0100002.1.STATE';
const MIRROR = 'shelly.0.SHDM-2#3F77A9#1.lights.Switch';
const FLOOR_LAMP = 'hue.0.Stehlampe';
const WORKTOP = 'zigbee.0.a4c1380000000001';
const SPOTS = 'hm-rpc.0.000A1B00000002';
const SLATS = 'hm-rpc.0.000E3F00000001';
const BATH_HEATING = 'hm-rpc.0.000C2D00000003.1';
const SPEAKER = 'sonos.0.root.192_0_2_40';
const VACUUM = 'mihome-vacuum.0.control';
const FAN = 'zigbee2mqtt.0.0x00124b0000000032';
const CELLAR_LOCK = 'zigbee2mqtt.0.0x000d6f0000000031';
const FRONT_LOCK = 'hm-rpc.0.OEQ0500001.1.STATE';
const VALVE = 'mqtt.0.valve.command';
const PUMP = 'heat.0.Ausgänge.Pumpe 1';
const HOLIDAY = '0_userdata.0.Haus.Urlaub';
const PROBES = 'shelly.0.SHSW-1#058A42#1.ext.temperatureC';
const STRANGE_LOCK = 'acme.0.door.bolt';
const STRANGE_SWITCH = 'acme.0.box.mystery';

const flag = (id: string, role: string) => stateObject(id, { type: 'boolean', role });
const device = (_id: string, name: string) =>
  ({ _id, type: 'device', common: { name }, native: {} }) as ioBroker.Object;

const home = useHome({
  adapters: ['scenes'],
  objects: [
    device('acme.0.door', 'Werkstatt'),
    flag(STRANGE_LOCK, 'switch.lock'),
    device('acme.0.box', 'Kiste'),
    flag(STRANGE_SWITCH, 'switch'),
    ...[1, 2].map((index) => stateObject(`${PROBES}${index}`, { role: 'value.temperature', write: false })),
  ],
  states: {
    [`${PROBES}2`]: { val: 9.5, ack: true },
    [STRANGE_LOCK]: { val: true, ack: true },
    [STRANGE_SWITCH]: { val: true, ack: true },
  },
});
const initial = Object.entries(buildHome().states).filter(([id]) => !id.startsWith('scene.'));

const control = (args: object) => home.ai.data('control_device', args as never);
const planned = (args: object) => control({ ...args, dry_run: true });
const namesIn = (list: { name: string }[] = []) => list.map(({ name }) => name).sort();
const find = async (query: string) => (await home.ai.data('find_devices', { query })).devices[0];
const reaches = (id: string, val: unknown) => expect.poll(() => home.db.getState(id)).toMatchObject({ val, ack: true });

beforeEach(async () => {
  const present = await home.db.getStates(initial.map(([id]) => id));
  for (const [id, state] of initial) {
    if (present[id]?.val !== state.val || !present[id]?.ack) await home.db.setState(id, { ...state, ack: true });
  }
});

describe('one call', () => {
  it.each<[string, object, object]>([
    ['toggles a light', { target: 'Flurlicht', set: { toggle: true } }, { [HALL_LIGHT]: true }],
    [
      'toggles a blind',
      { target: 'Rollladen Kinderzimmer', set: { toggle: true } },
      { 'hm-rpc.0.OEQ0200003.1.LEVEL': 0 },
    ],
    [
      'turns slats',
      { target: 'Raffstore', set: { tilt: 30 } },
      { [`${SLATS}.4.LEVEL_2`]: 30, [`${SLATS}.4.LEVEL`]: 100 },
    ],
    [
      'sets a speed by name',
      { target: 'Ventilator', set: { fan_speed: 'hoch' } },
      { [`${FAN}.fan_state`]: true, [`${FAN}.fan_mode`]: 'high' },
    ],
    [
      'sets a speed in percent',
      { target: 'Fan', set: { fan_speed: '33 %' } },
      { [`${FAN}.fan_state`]: true, [`${FAN}.fan_mode`]: 'low' },
    ],
    [
      'fades',
      { target: 'Island spots', set: { brightness: 10, fade: '1,5 s' } },
      { [`${SPOTS}.2.RAMP_TIME`]: 1.5, [`${SPOTS}.2.LEVEL`]: 10 },
    ],
    [
      'turns heating off',
      { target: 'Heizung Bad', set: { power: false } },
      { [`${BATH_HEATING}.CONTROL_MODE`]: 1, [`${BATH_HEATING}.SET_POINT_TEMPERATURE`]: 4.5 },
    ],
    ['boosts', { target: 'Heizung Bad', set: { action: 'boost' } }, { [`${BATH_HEATING}.BOOST_MODE`]: true }],
    ['plays', { target: 'Musik', set: { action: 'play' } }, { [`${SPEAKER}.play`]: true }],
    ['skips a title', { target: 'Musik', set: { action: 'Weiter' } }, { [`${SPEAKER}.next`]: true }],
    ['mutes', { target: 'speaker', set: { action: 'mute' } }, { [`${SPEAKER}.muted`]: true }],
    ['starts the vacuum', { target: 'Saugroboter', set: { action: 'start' } }, { [`${VACUUM}.start`]: true }],
    ['sets a flag of the owner', { target: 'Urlaub', set: { power: true } }, { [HOLIDAY]: true }],
    [
      'sets a number of the owner',
      { target: 'Wunschtemperatur', set: { level: '+0,5' } },
      { '0_userdata.0.Haus.Wunschtemperatur': 21.5 },
    ],
    [
      'locks without approval',
      { targets: ['Kellertür', 'Haustür'], set: { locked: true } },
      { [`${CELLAR_LOCK}.state`]: true, [FRONT_LOCK]: false },
    ],
    ['takes a compound', { target: 'Badlicht', set: { power: true } }, { [MIRROR]: true }],
    ['takes a typing error', { target: 'Spiegellihct', set: { power: true } }, { [MIRROR]: true }],
    [
      'takes the one that can do it',
      { target: 'Licht Küche', set: { color: 'rot' } },
      { [`${WORKTOP}.color`]: '#ff0000' },
    ],
  ])('%s', async (_what, args, expected) => {
    const writes = await home.writesDuring(async () =>
      expect(await control(args)).toMatchObject({ allConfirmed: true }),
    );
    expect(writes).toEqual(expected);
  });

  it('turns heating on again, at the set-point of its schedule', async () => {
    await control({ target: 'Heizung Bad', set: { power: false } });
    expect(await control({ target: 'Heizung Bad', set: { power: true } })).toMatchObject({ allConfirmed: true });
    await expect
      .poll(async () => (await find('Heizung Bad')).values)
      .toMatchObject({ power: true, mode: 'AUTO-MODE', target_temperature: 23 });
  });

  it.each<[string, object, string, RegExp]>([
    [
      'an exception that names nothing',
      { type: 'light', except: ['Dachkammer'], set: { power: false } },
      'not_found',
      /Dachkammer/,
    ],
    [
      'one unknown target among several',
      { targets: ['Flurlicht', 'Kronleuchter'], set: { power: true } },
      'not_found',
      /Kronleuchter/,
    ],
    ['a typing error near a lock', { target: 'Haustüt', set: { locked: true } }, 'not_found', /Haustüt/],
    [
      'an action that the device lacks',
      { target: 'Stehlampe', set: { action: 'dock' } },
      'unsupported',
      /no action dock/,
    ],
    ['an action that nothing has', { target: 'Musik', set: { action: 'dance' } }, 'invalid_value', /dance/],
    ['a span without a unit', { target: 'Flurlicht', set: { power: true }, for: '20' }, 'invalid_argument', /for is/],
    [
      'a span for what has no way back',
      { target: 'Musik', set: { action: 'next' }, for: '1min' },
      'unsupported',
      /go back/,
    ],
    [
      'a lock of unknown polarity',
      { target: 'Werkstatt', set: { locked: true } },
      'unsupported',
      /not known which value/,
    ],
    ['unlocking', { target: 'Kellertür', set: { locked: false } }, 'approval_required', /unlock/],
    ['the latch', { target: 'Haustür', set: { action: 'unlatch' } }, 'approval_required', /open/],
    ['closing a gate', { target: 'Garagentor', set: { position: 0 } }, 'approval_required', /close/],
  ])('refuses %s', async (_what, args, code, error) => {
    const writes = await home.writesDuring(async () => {
      expect(await home.ai.failure('control_device', args as never)).toMatchObject({
        code,
        error: expect.stringMatching(error),
      });
    });
    expect(writes).toEqual({});
  });

  it('asks before it locks a door that would unlock again later', async () => {
    await home.db.setState(FRONT_LOCK, { val: true, ack: true });
    const failure = await home.ai.failure('control_device', { target: 'Haustür', set: { locked: true }, for: '1h' });
    expect(failure).toMatchObject({ code: 'approval_required', error: expect.stringMatching(/After 1 hr.*unlock/) });
  });
});

describe('a group', () => {
  const off = { set: { power: false } };

  it.each<[object, string[]]>([
    [{ room: 'oben', type: 'light', except: ['Schlafzimmer', 'Nachtlicht'] }, ['Büro Licht', 'Spiegellicht']],
    [{ room: 'draußen', type: 'Lichter' }, ['Gartenlaterne']],
    [{ rooms: ['Flur', 'Büro'], types: ['light', 'socket'] }, ['Büro Licht', 'Flurlicht', 'PC Steckdose']],
    [{ room: 'Flur und Badezimmer', type: 'light' }, ['Flurlicht', 'Spiegellicht']],
    [{ target: 'Deckenlampen' }, ['Deckenlampe', 'Deckenlampe']],
    [{ target: 'Lichter im Schlafzimmer' }, ['Deckenlampe', 'Nachttischlampe']],
    [{ room: 'Wohnzimmer', types: ['light', 'socket'], except: ['Licht'] }, ['Fernseher']],
  ])('%j', async (selection, names) => {
    expect(namesIn((await planned({ ...selection, ...off })).devices)).toEqual(names);
  });

  it('of sockets leaves out a pump, a lock and what is not understood', async () => {
    const { devices, skipped } = await planned({ type: 'socket', ...off });
    expect(namesIn(devices)).toEqual([
      'Bewässerung',
      'Ersatzstecker',
      'Fernseher',
      'Kaffeemaschine',
      'PC Steckdose',
      'Waschmaschine',
    ]);
    expect(skipped.map(({ id }: { id: string }) => id).sort()).toEqual(['acme.0.box', PUMP]);
  });

  it('of heaters leaves out the wine cooler, which is not the climate of the cellar either', async () => {
    const { devices, skipped } = await planned({ type: 'Heizung', set: { temperature: 17 } });
    expect([devices.length, namesIn(skipped)]).toEqual([4, ['Weinkühlung']]);
    expect(JSON.stringify((await home.ai.data('home_overview', { room: 'Keller' })).climate)).not.toContain('12.4');
  });

  it('reaches a lock or gate only by its type, or where nothing else in it can do what is asked', async () => {
    await home.ai.data('organize_objects', { targets: ['Rollladen Terrasse'], add_functions: ['Sicherheit'] });
    const closing = await planned({ function: 'Sicherheit', set: { position: 0 } });
    expect([closing.needsApproval, namesIn(closing.skipped)]).toEqual([
      undefined,
      ['Garagentor', 'Haustür', 'Kellertür'],
    ]);
    const locking = await planned({ function: 'Sicherheit', set: { locked: true } });
    expect(namesIn(locking.devices.filter(({ status }: { status: string }) => status === 'planned'))).toEqual([
      'Haustür',
      'Kellertür',
    ]);
    expect(namesIn((await planned({ type: 'lock', room: 'drinnen', set: { locked: true } })).devices)).toEqual([
      'Haustür',
      'Kellertür',
    ]);
  });
});

describe('what is said of a device', () => {
  it('has words for playing, docked and jammed, and since when', async () => {
    await control({ target: 'Musik', set: { action: 'play' } });
    expect((await find('Musik')).values).toMatchObject({
      playing: true,
      title: 'Morgenstimmung',
      artist: 'Edvard Grieg',
    });
    expect(await find('Saugroboter')).toMatchObject({
      values: { docked: true },
      actions: ['pause', 'start', 'dock', 'locate'],
    });
    await home.db.setState(`${CELLAR_LOCK}.lock_state`, {
      val: 'not_fully_locked',
      ack: true,
      lc: Date.parse('2026-01-02T12:00Z'),
    });
    const lock = await find('Kellertür');
    expect(lock.values).toMatchObject({ locked: false, jammed: true });
    expect(Date.parse(lock.since)).toBe(Date.parse('2026-01-02T12:00Z'));
    expect((await home.ai.data('home_overview')).unlocked).toEqual([
      { name: 'Kellertür', room: 'Keller', jammed: true },
    ]);
  });

  it('lists an add-on sensor only once it has reported', async () => {
    expect((await home.ai.data('find_devices', { query: 'Kellerlicht' })).devices).toMatchObject([
      { name: 'Kellerlicht', type: 'light' },
      { id: `${PROBES}2`, type: 'climate', values: { temperature: 9.5 } },
    ]);
  });

  it('does not call a lock of unknown polarity locked or unlocked', async () => {
    expect(await find('Werkstatt')).toMatchObject({
      type: 'lock',
      values: {},
      note: expect.stringContaining('not known'),
    });
    expect((await home.ai.failure('set_state', { id: STRANGE_LOCK, value: false })).code).toBe('approval_required');
  });
});

describe('the way back', () => {
  it('brings back each brightness after "lights off"', async () => {
    await control({ room: 'Wohnzimmer', type: 'light', set: { power: false } });
    await home.ai.data('undo');
    await reaches(`${FLOOR_LAMP}.level`, 70);
    await reaches('hm-rpc.0.000A1B00000001.1.LEVEL', 0.4);
  });

  it('starts from what the device reported, not from its last command', async () => {
    await home.db.setState(`${SPOTS}.1.LEVEL`, { val: 0, ack: true });
    await home.ai.data('create_scene', { name: 'Dunkel', devices: ['Kücheninsel Spots'] });
    expect((await home.db.getObject('scene.0.Dunkel'))!.native.members).toMatchObject([{ setIfTrue: 0 }]);
    expect(await home.ai.data('set_state', { id: `${SPOTS}.2.LEVEL`, value: 80 })).toMatchObject({ previous: 0 });
    await reaches(`${SPOTS}.1.LEVEL`, 0.8);
    await home.ai.data('undo');
    await reaches(`${SPOTS}.1.LEVEL`, 0);
  });

  it('is refused where the device has since been changed at the wall', async () => {
    await control({ target: 'Kücheninsel Spots', set: { brightness: 80 } });
    await home.db.setState(`${SPOTS}.1.LEVEL`, { val: 0.1, ack: true });
    expect((await home.ai.failure('undo')).code).toBe('conflict');
  });

  it('takes a colour back to the white that the lamp showed', async () => {
    await control({ target: 'Stehlampe', set: { color: 'blue' } });
    await home.ai.data('undo');
    await reaches(`${FLOOR_LAMP}.colormode`, 'ct');
  });

  it('takes back a button by its opposite, and slats with their position', async () => {
    await control({ target: 'Saugroboter', set: { action: 'start' } });
    expect(await home.writesDuring(() => home.ai.data('undo'))).toEqual({ [`${VACUUM}.home`]: true });
    await control({ target: 'Raffstore', set: { tilt: 30 } });
    await home.ai.data('undo');
    await reaches(`${SLATS}.3.LEVEL_2`, 100);
  });
});

describe('for a while', () => {
  const timers = async () => (await home.ai.data('list_automations')).timers;

  it('sets it now and goes back, to how it was at first when asked twice', async () => {
    await control({ target: 'Stehlampe', set: { brightness: 100 }, for: '1h' });
    const { timer, allConfirmed } = await control({
      targets: ['Stehlampe', 'Kochlicht'],
      set: { power: false },
      for: '1s',
    });
    expect([allConfirmed, await timers()]).toMatchObject([true, [{ id: timer.id }]]);
    await reaches(`${FLOOR_LAMP}.level`, 70);
    await reaches(KITCHEN_LIGHT, true);
    expect(await timers()).toEqual([]);
  });

  it('goes back after a restart', async () => {
    await control({ target: 'Bewässerung', set: { power: true }, for: '2s' });
    await home.mcp.restart();
    await reaches(VALVE, false);
    home.ai = await home.connect();
  });

  it('can start later', async () => {
    await control({ target: 'Flurlicht', set: { toggle: true }, delay_seconds: 1, for: '1s' });
    await reaches(HALL_LIGHT, true);
    await reaches(HALL_LIGHT, false);
  });

  it('ends with undo', async () => {
    await control({ target: 'Flurlicht', set: { power: true }, for: '20min' });
    await home.ai.data('undo');
    await reaches(HALL_LIGHT, false);
    expect(await timers()).toEqual([]);
  });
});

describe('a name in place of an id', () => {
  it('reads a device, one of its values, or a variable', async () => {
    const ids = ['Außentemperatur', 'Luftfeuchtigkeit Schlafzimmer', 'Flurlicht', 'Holiday'];
    expect((await home.ai.data('get_states', { ids })).states.map(({ id }: { id: string }) => id)).toEqual([
      'zigbee.0.00124b0000000023.temperature',
      'zigbee.0.00124b0000000021.humidity',
      HALL_LIGHT,
      HOLIDAY,
    ]);
  });

  it('writes a plain state, and sends a lock to control_device', async () => {
    expect(await home.ai.data('set_state', { id: 'Urlaub', value: 'ja' })).toMatchObject({ id: HOLIDAY, value: true });
    expect((await home.ai.failure('set_state', { id: 'Kellertür', value: true })).hint).toContain('control_device');
  });

  it('deletes only what bears the very name', async () => {
    expect((await home.ai.failure('delete_object', { id: 'Ersatzsteker' })).code).toBe('not_found');
    expect(JSON.stringify(await home.ai.data('delete_object', { id: 'Notiz', dry_run: true }))).toContain(
      '0_userdata.0.Haus.Notiz',
    );
  });

  it('makes a scene of devices and settings', async () => {
    const members = [
      { room: 'Wohnzimmer', type: 'light', except: ['Deckenlampe'], set: { brightness: 15 } },
      { target: 'Haustür', set: { locked: true } },
      { id: 'Urlaub', value: true },
    ];
    const approving = await home.connect({ elicit: () => ({ action: 'accept', content: { approve: true } }) });
    await approving.data('create_scene', { name: 'Weg', members });
    await home.db.setState(FRONT_LOCK, { val: true, ack: true });
    await home.ai.data('run_scene', { scene: 'Weg' });
    expect(await Promise.all([`${FLOOR_LAMP}.level`, FRONT_LOCK, HOLIDAY].map((id) => home.value(id)))).toEqual([
      15,
      false,
      true,
    ]);
  });
});

describe("the owner's corrections", () => {
  const organize = (args: object) => home.ai.data('organize_objects', args as never);

  it('change a type, add nicknames, are stored on the object and are undone', async () => {
    const { devices } = await organize({ targets: ['Ersatzstecker'], type: 'light', nicknames: ['Christbaum'] });
    expect(devices).toMatchObject([{ type: 'light' }]);
    expect((await home.db.getObject('zigbee.0.a4c1380000000007.state'))!.common.custom).toEqual({
      mcp: { enabled: true, version: 1, type: 'light', nicknames: ['Christbaum'] },
    });
    expect((await planned({ target: 'christbaum', set: { power: true } })).devices).toMatchObject([{ type: 'light' }]);
    await home.ai.data('undo');
    expect((await find('Ersatzstecker')).type).toBe('socket');
  });

  it('turn a blind round, and back', async () => {
    const close = async () =>
      (await planned({ target: 'Rollladen Kinderzimmer', set: { position: 0 } })).devices[0].writes[0].value;
    await organize({ targets: ['Rollladen Kinderzimmer'], inverted: true });
    expect([await close(), (await find('Rollladen Kinderzimmer')).values.position]).toEqual([100, 0]);
    await organize({ targets: ['Rollladen Kinderzimmer'], inverted: false });
    expect(await close()).toBe(0);
  });

  it('keep a device out of groups, let one in, or ignore it', async () => {
    await organize({ targets: ['Waschmaschine'], ungrouped: true });
    await organize({ targets: ['Kiste'], ungrouped: false });
    await organize({ targets: ['Fernseher'], ignored: true });
    const { devices, skipped } = await planned({ type: 'socket', set: { power: false } });
    expect(namesIn(devices)).toEqual(['Bewässerung', 'Ersatzstecker', 'Kaffeemaschine', 'Kiste', 'PC Steckdose']);
    expect(namesIn(skipped)).toContain('Waschmaschine');
    await organize({ targets: ['Fernseher'], ignored: false });
    expect(await find('Fernseher')).toBeDefined();
  });

  it.each([{ type: 'socket' }, { inverted: true }, { ignored: true }])(
    'need approval on a lock: %j',
    async (correction) => {
      expect(await home.ai.failure('organize_objects', { targets: ['Kellertür'], ...correction })).toMatchObject({
        code: 'approval_required',
        error: expect.stringMatching(/becomes socket|turns round|is ignored/),
      });
      const obj = { common: { custom: { mcp: { enabled: true, ...correction } } } };
      expect((await home.ai.failure('set_object', { id: `${CELLAR_LOCK}.lock_state`, obj })).code).toBe(
        'approval_required',
      );
    },
  );

  it('need none for the nickname of a lock, and make an unknown one usable', async () => {
    await organize({ targets: ['Kellertür'], nicknames: ['Hintereingang'] });
    const approving = await home.connect({ elicit: () => ({ action: 'accept', content: { approve: true } }) });
    await approving.data('organize_objects', { targets: ['Werkstatt'], inverted: true });
    expect(await home.writesDuring(() => control({ target: 'Werkstatt', set: { locked: true } }))).toEqual({
      [STRANGE_LOCK]: true,
    });
  });

  it('rename a room and several devices at once, or none of them', async () => {
    const renames = [
      { target: 'Kinderzimmer', name: 'Lenas Zimmer' },
      { target: 'Nachtlicht', name: 'Mond' },
    ];
    await home.ai.failure('organize_objects', { renames: [...renames, { target: 'Kronleuchter', name: 'x' }] });
    expect((await find('Nachtlicht')).room).toBe('Kinderzimmer');
    await organize({ renames });
    expect(await find('Mond')).toMatchObject({ name: 'Mond', room: 'Lenas Zimmer' });
  });
});
