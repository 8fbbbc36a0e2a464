import * as fc from 'fast-check';
import { Subject } from 'rxjs';
import { describe, expect, it } from 'vitest';
import { Catalog } from '../../catalog/catalog.js';
import { nameOf } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { buildHome } from '../../demo/home/home.js';
import { linksIn } from '../slots/slot.js';
import { HomeModel } from './home-model.js';

type Stored = { _id: string; [key: string]: unknown };

function modelOf(objects: Stored[]) {
  const catalog = new Catalog(
    { changes: new Subject(), followAll: () => Promise.resolve(objects) } as never,
    undefined as never,
  );
  catalog.onModuleInit();
  return { catalog, model: new HomeModel(catalog, new Enums(catalog)) };
}

async function summarize(model: HomeModel) {
  return (await model.current()).map(({ device }) => ({
    name: `${nameOf(device.namedBy, 'de')} ${device.nameSuffix}`.trim(),
    type: device.type,
    rooms: device.rooms,
    slots: Object.fromEntries(
      linksIn(device.slots).flatMap(([slot, { command, status }]) => [
        [slot, (command ?? status)!.entry.id],
        ...(command && status ? [[`${slot}Status`, status.entry.id]] : []),
      ]),
    ),
  }));
}

const devicesIn = (...objects: Stored[]) => summarize(modelOf(objects).model);
const holder = (type: string) => (_id: string, name: string, TYPE?: string) => ({
  _id,
  type,
  common: { name },
  native: TYPE ? { TYPE, PARENT: 'x' } : {},
});
const [device, channel] = [holder('device'), holder('channel')];
const state =
  (write: boolean) =>
  (_id: string, role: string, type = 'number', common = {}) => ({
    _id,
    type: 'state',
    common: { name: _id.split('.').at(-1), role, type, read: true, write, ...common },
  });
const [input, output] = [state(false), state(true)];
const group = (id: string, ...members: string[]) => ({
  _id: `enum.${id}`,
  type: 'enum',
  common: { name: id.split('.').at(-1), members },
});

describe('one device for each physical thing', () => {
  const virtualSwitch = (first: number) => [
    channel(`hm-rpc.0.A.${first}`, `Aktor:${first}`, 'SWITCH_TRANSMITTER'),
    input(`hm-rpc.0.A.${first}.STATE`, 'state', 'boolean'),
    ...[1, 2, 3].flatMap((offset) => [
      channel(`hm-rpc.0.A.${first + offset}`, `Aktor:${first + offset}`, 'SWITCH_VIRTUAL_RECEIVER'),
      output(`hm-rpc.0.A.${first + offset}.STATE`, 'switch', 'boolean'),
    ]),
  ];

  it('takes the first virtual channel, or the one that the owner assigned', async () => {
    const objects = [device('hm-rpc.0.A', 'Aktor'), ...virtualSwitch(1)];
    expect(await devicesIn(...objects)).toMatchObject([
      { name: 'Aktor', slots: { power: 'hm-rpc.0.A.2.STATE', powerStatus: 'hm-rpc.0.A.1.STATE' } },
    ]);
    expect(await devicesIn(...objects, group('rooms.Bad', 'hm-rpc.0.A.3'))).toMatchObject([
      { rooms: ['enum.rooms.Bad'], slots: { power: 'hm-rpc.0.A.3.STATE' } },
    ]);
  });

  it('keeps the outputs of a multi-way actuator apart, each in its own room', async () => {
    const objects = [
      device('hm-rpc.0.A', 'Aktor'),
      ...virtualSwitch(5),
      ...virtualSwitch(9),
      input('hm-rpc.0.A.0.UNREACH', 'indicator.unreach', 'boolean'),
    ];
    const found = await devicesIn(
      ...objects,
      group('rooms.Keller', 'hm-rpc.0.A'),
      group('rooms.Bad', 'hm-rpc.0.A.6'),
      group('functions.Licht', 'hm-rpc.0.A.10'),
    );
    expect(found).toMatchObject([
      {
        name: 'Aktor 10',
        type: 'light',
        rooms: ['enum.rooms.Keller'],
        slots: { power: 'hm-rpc.0.A.10.STATE', unreachable: 'hm-rpc.0.A.0.UNREACH' },
      },
      { name: 'Aktor 6', type: 'socket', rooms: ['enum.rooms.Bad'], slots: { power: 'hm-rpc.0.A.6.STATE' } },
    ]);
  });

  it("never pairs one lamp's switch with another's level", async () => {
    const found = await devicesIn(
      channel('knx.0.EG.Licht', 'Licht'),
      ...['Flur', 'Bad'].flatMap((room) => [
        output(`knx.0.EG.Licht.${room}_Schalten`, 'switch', 'boolean'),
        output(`knx.0.EG.Licht.${room}_Dimmwert`, 'level.dimmer'),
      ]),
    );
    expect(found.map(({ slots }) => slots)).toEqual(
      ['Bad', 'Flur'].map((room) => ({
        power: `knx.0.EG.Licht.${room}_Schalten`,
        brightness: `knx.0.EG.Licht.${room}_Dimmwert`,
      })),
    );
  });

  it('names the gangs of a wall switch after the switch', async () => {
    const gangs = ['state_l1', 'state_l2', 'child_lock'].map((key) => output(`z.0.b.${key}`, 'switch', 'boolean'));
    expect((await devicesIn(device('z.0.b', 'Schalter'), ...gangs)).map(({ name }) => name)).toEqual([
      'Schalter l 1',
      'Schalter l 2',
    ]);
  });

  it("ignores a plug's settings, location and chip temperature", async () => {
    const found = await devicesIn(
      device('s.0.p', 'Pool'),
      input('s.0.p.online', 'indicator.reachable', 'boolean'),
      input('s.0.p.temperatureC', 'value.temperature'),
      output('s.0.p.factoryReset', 'state', 'boolean'),
      output('s.0.p.Sys.eco', 'state', 'boolean'),
      input('s.0.p.Sys.lat', 'value.gps.latitude'),
      input('s.0.p.Sys.lon', 'value.gps.longitude'),
      output('s.0.p.Relay0.Switch', 'switch', 'boolean'),
      input('s.0.p.Relay0.Power', 'value.power'),
    );
    expect(found).toEqual([
      {
        name: 'Pool',
        type: 'socket',
        rooms: [],
        slots: { power: 's.0.p.Relay0.Switch', consumption: 's.0.p.Relay0.Power', reachable: 's.0.p.online' },
      },
    ]);
  });

  it("takes a thermostat's set-point, not its eco temperature or its valve", async () => {
    const found = await devicesIn(
      device('f.0.t', 'Heizung'),
      ...['absenk', 'tsoll', 'komfort'].map((key) => output(`f.0.t.${key}`, 'level.temperature')),
      output('f.0.t.LEVEL', 'level'),
      output('f.0.t.STATE', 'switch', 'boolean'),
      input('f.0.t.tist', 'value.temperature'),
    );
    expect(found).toEqual([
      { name: 'Heizung', type: 'thermostat', rooms: [], slots: { setpoint: 'f.0.t.tsoll', temperature: 'f.0.t.tist' } },
    ]);
  });

  it('lets a function outrank a name, and does not take a socket for the lamp in its name', async () => {
    const plug = (name: string) => [device('z.0.p', name), output('z.0.p.state', 'switch', 'boolean')];
    expect(await devicesIn(...plug('Stehlampe'))).toMatchObject([{ type: 'light' }]);
    expect(await devicesIn(...plug('Steckdose Lampe'))).toMatchObject([{ type: 'socket' }]);
    expect(await devicesIn(...plug('Ventilator'))).toMatchObject([{ type: 'socket' }]);
    expect(await devicesIn(...plug('Stehlampe'), group('functions.Steckdosen', 'z.0.p'))).toMatchObject([
      { type: 'socket' },
    ]);
  });

  it('knows a remote control by its battery', async () => {
    expect(await devicesIn(device('z.0.r', 'Taster'), input('z.0.r.battery', 'value.battery'))).toMatchObject([
      { name: 'Taster', slots: { battery: 'z.0.r.battery' } },
    ]);
  });

  it('lets an alias stand for its target, with what the alias leaves out', async () => {
    const found = await devicesIn(
      device('z.0.l', '0x1234'),
      output('z.0.l.state', 'switch', 'boolean'),
      output('z.0.l.brightness', 'level.dimmer'),
      channel('alias.0.Lampe', 'Lampe'),
      output('alias.0.Lampe.SET', 'switch.light', 'boolean', { alias: { id: 'z.0.l.state' } }),
      group('rooms.Bad', 'z.0.l'),
    );
    expect(found).toEqual([
      {
        name: 'Lampe',
        type: 'light',
        rooms: ['enum.rooms.Bad'],
        slots: { power: 'alias.0.Lampe.SET', brightness: 'z.0.l.brightness' },
      },
    ]);
  });
});

describe('a flat folder of thousands of states', () => {
  const many = (count: number, make: (index: number) => Stored) => Array.from({ length: count }, (_, i) => make(i));

  it('does not hide the one device among its registers', async () => {
    const registers = many(5000, (index) => input(`m.0.plc.r${index}`, 'value'));
    const thermostat = [output('m.0.plc.soll', 'level.temperature'), input('m.0.plc.temp', 'value.temperature')];
    expect(await devicesIn(...registers, ...thermostat)).toMatchObject([
      { type: 'thermostat', slots: { setpoint: 'm.0.plc.soll', temperature: 'm.0.plc.temp' } },
    ]);
  });

  it('keeps every switch, and lets other work run and objects vanish meanwhile', async () => {
    const { catalog, model } = modelOf(many(1000, (index) => output(`m.0.plc.l${index}`, 'switch', 'boolean')));
    let isBuilt = false;
    const building = model.current().then(() => (isBuilt = true));
    await catalog.loaded;
    for (let turn = 0; turn < 8; turn++) await new Promise(setImmediate);
    expect(isBuilt).toBe(false);
    catalog.apply({ id: 'm.0.plc.l999', object: null });
    await building;
    expect(await summarize(model)).toHaveLength(999);
  });
});

it('stays equal to a model built afresh while objects come and go', async () => {
  const all = buildHome().objects as unknown as Stored[];
  const toggles = fc.array(fc.array(fc.nat(all.length - 1), { minLength: 1, maxLength: 25 }), {
    minLength: 1,
    maxLength: 4,
  });
  await fc.assert(
    fc.asyncProperty(toggles, async (rounds) => {
      const present = new Set(all);
      const { catalog, model } = modelOf(all);
      for (const round of rounds) {
        await model.current();
        for (const object of round.map((index) => all[index]!)) {
          if (!present.delete(object)) present.add(object);
          catalog.apply({ id: object._id, object: present.has(object) ? (object as never) : null });
        }
      }
      expect(await summarize(model)).toEqual(await devicesIn(...present));
    }),
    { numRuns: 40 },
  );
});

it('lets one alias stand in for the device that it reads and the one that it writes', async () => {
  const flag = (_id: string, common: object) => ({
    _id,
    type: 'state',
    common: { type: 'boolean', role: 'switch.light', ...common },
  });
  const lamp = (id: string) => [
    device(id, id),
    flag(`${id}.on`, {}),
    flag(`${id}.lowbat`, { role: 'indicator.lowbat', write: false }),
  ];
  const alias = flag('alias.0.both.on', { alias: { id: { read: 'a.0.one.on', write: 'a.0.two.on' } } });
  expect(await devicesIn(...lamp('a.0.one'), ...lamp('a.0.two'), alias)).toMatchObject([
    { slots: { power: alias._id } },
  ]);
});

it('gives each of two calls that come at once the change from just before', async () => {
  const { catalog, model } = modelOf([device('a.0.lamp', 'Lamp'), output('a.0.lamp.on', 'switch.light', 'boolean')]);
  await model.current();
  catalog.apply({ id: 'enum.rooms.hall', object: group('rooms.hall', 'a.0.lamp') as never });
  const rooms = (await Promise.all([summarize(model), summarize(model)])).map(([lamp]) => lamp!.rooms);
  expect(rooms).toEqual([['enum.rooms.hall'], ['enum.rooms.hall']]);
});
