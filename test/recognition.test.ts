import { describe, expect, it } from 'vitest';
import type { StoredObject, Write } from '../catalogs/model.js';
import { loadProduct } from '../catalogs/product.js';

// What homes have beyond the adapters' own layouts: names, aliases, corrections and the owner's states.

const object = (type: string, _id: string, common: object, native = {}) =>
  ({ _id, type, common, native }) as StoredObject;
const state = (id: string, type: string, role: string, more = {}, native = {}) =>
  object('state', id, { name: id.split('.').at(-1), type, role, read: true, write: true, ...more }, native);
const corrected = (corrections: object) => ({ custom: { mcp: { enabled: true, version: 1, ...corrections } } });
const inFunction = (name: string, ...members: string[]) => object('enum', `enum.functions.${name}`, { name, members });

const RELAY = 'shelly.0.a.Relay0.Switch';
const relay = (name: string, more = {}) => [
  object('device', 'shelly.0.a', { name }),
  state(RELAY, 'boolean', 'switch', more),
];
const BOLT = 'zigbee2mqtt.0.b.state';
const zigbeeLock = [
  object('device', 'zigbee2mqtt.0.b', { name: 'Unit' }),
  state(BOLT, 'boolean', 'switch'),
  state('zigbee2mqtt.0.b.lock_state', 'string', 'state', { write: false, states: ['locked', 'unlocked'] }),
];
const alias = (type: string, role: string, link: object, more = {}) => [
  object('channel', 'alias.0.a', { name: 'Mine' }),
  state('alias.0.a.SET', type, role, { alias: link, ...more }),
];
const knx = (path: string, dpt: string) =>
  state(
    `openknx.0.${path.replaceAll(' ', '_')}`,
    dpt.startsWith('1') ? 'boolean' : 'number',
    dpt.startsWith('1') ? 'switch' : 'level',
    { name: path.split('.').at(-1) },
    { dpt: `DPT${dpt}` },
  );

async function planned(objects: StoredObject[], request: object, given = {}) {
  return (await loadProduct(objects)).plan(request as never, given);
}

async function writesOfGroups(objects: StoredObject[]) {
  const product = await loadProduct(objects);
  const groups = [
    ['socket', { power: true }],
    ['light', { power: true }],
    ['blind', { position: 100 }],
    ['thermostat', { temperature: 17 }],
  ] as const;
  const writes: Write[] = [];
  for (const [type, set] of groups) {
    const plan = await product.plan({ type, set }, {});
    if ('writes' in plan) writes.push(...plan.writes);
  }
  return writes;
}

async function needsApproval(objects: StoredObject[], write: Write) {
  const plan = await (await loadProduct(objects)).planWrite(write);
  return 'needsApproval' in plan && plan.needsApproval;
}

describe('a relay', () => {
  it.each(['Garagentor', 'Torsteuerung', 'Garagenantrieb', 'Pforte', 'Haustür', 'Türöffner'])(
    'named %s is guarded, even as a socket',
    async (name) => {
      const objects = [...relay(name), inFunction('Steckdosen', 'shelly.0.a')];
      expect([await needsApproval(objects, [RELAY, true]), await writesOfGroups(objects)]).toEqual([true, []]);
    },
  );

  it.each(['Garage', 'Summer', 'Shelly Plug Garagentor', 'Gefriertruhe'])('named %s is in no group', async (name) => {
    expect(await writesOfGroups(relay(name))).toEqual([]);
  });

  it.each(['Kamera Haustür', 'Weihnachtsstern Haustür', 'Licht Garagentor', 'Agentur'])(
    'named %s is harmless',
    async (name) => {
      expect([await needsApproval(relay(name), [RELAY, true]), await writesOfGroups(relay(name))]).toEqual([
        false,
        [[RELAY, true]],
      ]);
    },
  );

  it('that is corrected to a gate takes a position only once its direction is confirmed', async () => {
    const open = (corrections: object) =>
      planned(relay('Unit', corrected(corrections)), { target: 'Unit', set: { position: 100 } });
    expect(await open({ type: 'gate' })).toEqual({ refusal: expect.stringContaining('not known which value') });
    expect(await open({ type: 'gate', inverted: false })).toEqual({ writes: [[RELAY, true]], needsApproval: true });
  });
});

describe('an alias', () => {
  const lock = (objects: StoredObject[], locked: boolean) => planned(objects, { target: 'Mine', set: { locked } });

  it.each([{}, { read: 'val', write: 'val' }, { read: '!val', write: '!val' }])(
    'of a known lock locks it: %j',
    async (formulas) => {
      const objects = [...zigbeeLock, ...alias('boolean', 'switch.lock', { id: BOLT, ...formulas })];
      expect(await lock(objects, true)).toEqual({ writes: [[BOLT, true]], needsApproval: false });
    },
  );

  it('that calls a lock a socket is in no group', async () => {
    expect(await writesOfGroups([...zigbeeLock, ...alias('boolean', 'switch', { id: BOLT })])).toEqual([]);
  });

  it('that the owner turned round asks before what now unlocks', async () => {
    const objects = [...zigbeeLock, ...alias('boolean', 'switch.lock', { id: BOLT }, corrected({ inverted: true }))];
    expect(await lock(objects, false)).toEqual({ writes: [[BOLT, true]], needsApproval: true });
    expect(await lock(objects, true)).toEqual({ writes: [[BOLT, false]], needsApproval: false });
  });

  it('of an unknown lock knows no more than that', async () => {
    const objects = [
      state('acme.0.door.bolt', 'boolean', 'switch.lock'),
      ...alias('boolean', 'switch.lock', { id: 'acme.0.door.bolt' }),
    ];
    expect(await lock(objects, true)).toEqual({ refusal: expect.stringContaining('not known which value') });
  });

  it.each([
    [{}, 100, 20],
    [corrected({ inverted: true }), 0, 80],
  ])('of a blind that counts backwards, with %j', async (more, closing, position) => {
    const level = 'hmip.0.devices.a.channels.1.shutterLevel';
    const range = { min: 0, max: 100 };
    const product = await loadProduct([
      object('device', 'hmip.0.devices.a', { name: 'Unit' }),
      state(level, 'number', 'level.blind', range),
      ...alias('number', 'level.blind', { id: level }, { ...range, ...more }),
    ]);
    expect(await product.plan({ target: 'Mine', set: { position: 0 } }, {})).toMatchObject({
      writes: [[level, closing]],
    });
    expect(await product.valuesOf('alias.0.a', { [level]: 80 })).toMatchObject({ position });
  });

  it('of a freezer is in no group', async () => {
    expect(await writesOfGroups([...relay('Gefriertruhe'), ...alias('boolean', 'switch', { id: RELAY })])).toEqual([]);
  });
});

describe('of an adapter without a dialect', () => {
  const device = (name: string, ...states: StoredObject[]) => [object('device', 'acme.0.a', { name }), ...states];

  it.each<[string, string, string, ioBroker.StateValue]>([
    ['Garagentor', 'trigger', 'button', true],
    ['Türschloss', 'command', 'text', 'unlock'],
    ['Haustür', 'openDoor', 'button', true],
    ['Unit', 'locked', 'switch', false],
  ])('%s with %s is guarded', async (name, key, role, value) => {
    expect(
      await needsApproval(device(name, state(`acme.0.a.${key}`, typeof value, role)), [`acme.0.a.${key}`, value]),
    ).toBe(true);
  });

  it("a washing machine's door lock does not guard its programme", async () => {
    const objects = device(
      'Unit',
      state('acme.0.a.doorLock', 'string', 'text'),
      state('acme.0.a.programme', 'string', 'text'),
    );
    expect(
      await Promise.all(['doorLock', 'programme'].map((key) => needsApproval(objects, [`acme.0.a.${key}`, 'x']))),
    ).toEqual([true, false]);
  });

  it.each([
    [{ max: 9 }, 0],
    [{ max: 110 }, 0],
    [{}, 0],
    [{ max: 30 }, 1],
  ])('a set-point with %j is %d of "all heating"', async (range, count) => {
    const objects = device('Unit', state('acme.0.a.target', 'number', 'level.temperature', range));
    const plan = await planned(objects, { type: 'thermostat', set: { temperature: 8 } });
    expect('writes' in plan ? plan.writes : []).toHaveLength(count);
  });
});

describe('a KNX address', () => {
  it.each([
    ['Heizung.EG.Bad Aktor Stellwert', '5.001'],
    ['Heizung.Kessel.Vorlauf Soll', '9.001'],
    ['Technik.Keller.Ventil schalten', '1.001'],
    ['Licht.EG.Bad Schaltstatus', '1.001'],
    ['Licht.EG.Alles aus', '1.001'],
    ['Wetter.Dach.Helligkeit Schwelle', '5.001'],
  ])('%s is in no group', async (path, dpt) => {
    expect(await writesOfGroups([knx(path, dpt)])).toEqual([]);
  });

  it.each([
    ['Zutritt.EG.Haustür öffnen', '1.001'],
    ['Außen.Hof.Garage öffnen', '1.001'],
    ['Außen.Hof.Tor Impuls', '1.017'],
    ['Zutritt.EG.Motorschloss', '1.009'],
    ['Zentral.Tore.Garagentor Auf Ab', '1.008'],
  ])('%s is guarded', async (path, dpt) => {
    const address = knx(path, dpt);
    expect(await needsApproval([address], [address._id, true])).toBe(true);
  });

  it('of the light at the front door is a light', async () => {
    const address = knx('Licht.EG.Haustür Schalten', '1.001');
    expect(await writesOfGroups([address])).toEqual([[address._id, true]]);
  });
});

describe("the owner's own state", () => {
  it.each([
    ['Licht_Automatik', 'boolean', 'switch'],
    ['Flurlicht_Bewegung', 'boolean', 'switch'],
    ['Nachtabsenkung', 'number', 'level.temperature'],
    ['Rollladen_Beschattungshoehe', 'number', 'level'],
  ])('%s is in no group', async (key, type, role) => {
    expect(await writesOfGroups([state(`0_userdata.0.${key}`, type, role)])).toEqual([]);
  });

  it.each([
    ['Haustür_öffnen', true],
    ['Tür_offen_Meldung', false],
  ])('%s needs approval: %s', async (key, expected) => {
    const id = `0_userdata.0.${key}`;
    expect(await needsApproval([state(id, 'boolean', 'switch')], [id, true])).toBe(expected);
  });
});

it('"alle Steckdosen" means all of them, also beside one that is named "Steckdosen"', async () => {
  const other = [
    object('device', 'shelly.0.b', { name: 'Radio' }),
    state('shelly.0.b.Relay0.Switch', 'boolean', 'switch'),
  ];
  const plan = await planned([...relay('Steckdosen'), ...other], { target: 'alle Steckdosen', set: { power: false } });
  expect(plan).toMatchObject({ writes: { length: 2 } });
});

it('a thermostat that is on keeps its schedule when it is switched on', async () => {
  const mode = 'zigbee.0.t.system_mode';
  const objects = [
    object('device', 'zigbee.0.t', { name: 'Unit' }),
    state('zigbee.0.t.occupied_heating_setpoint', 'number', 'level.temperature'),
    state(mode, 'string', 'state', { states: ['off', 'heat', 'auto'] }),
  ];
  expect(await planned(objects, { target: 'Unit', set: { power: true } }, { [mode]: 'auto' })).toMatchObject({
    writes: [[mode, 'auto']],
  });
});
