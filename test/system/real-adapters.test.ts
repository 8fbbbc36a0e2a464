import { describe, expect, it } from 'vitest';
import type { Assistant } from '../support/clients.js';
import { useRealAdapters } from '../support/real-adapters.js';
import { HmIpBlind, HmIpDimmer, HmIpSwitch } from '../support/stand-ins/homematic.js';
import { ShellyCover, ShellyPlug } from '../support/stand-ins/shelly.js';
import type { StandIn } from '../support/stand-ins/stand-in.js';
import { Tasmota } from '../support/stand-ins/tasmota.js';
import { ZigbeeBulb, ZigbeeCover, ZigbeeLock, ZigbeePlug } from '../support/stand-ins/zigbee2mqtt.js';

const devices: Record<string, StandIn> = {};
const cellar: StandIn[] = [];

/** Each test has devices of its own. Their names say nothing of what they are, so only the layout can. */
function device<Kind extends StandIn>(make: (serial: string) => Kind) {
  const serial = `a0b1c2d3e${100 + Object.keys(devices).length}`;
  const name = `Item ${serial.slice(-2).repeat(3)}`;
  const standIn = make(serial);
  devices[name] = standIn;
  return Object.assign(standIn, { name });
}

type Named = StandIn & { name: string };

const ieee = (serial: string) => `0x0000${serial}`;
const home = useRealAdapters(devices, { Cellar: cellar });

async function find({ name }: Named) {
  const { devices: found } = await home.ai.data('find_devices', { query: name });
  expect(found).toHaveLength(1);
  return found[0];
}

const valuesOf = async (target: Named) => (await find(target)).values;

async function control({ name }: Named, set: object, ai: Assistant = home.ai) {
  const { devices: reports } = await ai.data('control_device', { target: name, set });
  expect(reports).toHaveLength(1);
  return reports[0];
}

/** Resolves once the device has been told something. */
async function undo({ commands }: Named) {
  const before = commands.length;
  await home.ai.data('undo');
  await expect.poll(() => commands.length).toBeGreaterThan(before);
}

describe.each([
  {
    adapter: 'shelly',
    plug: (serial: string): StandIn => new ShellyPlug(serial),
    command: (on: boolean): unknown => ({ method: 'Switch.Set', params: { id: 0, on } }),
  },
  {
    adapter: 'sonoff',
    plug: (serial: string) => Tasmota.plug(`DVES_${serial}`),
    command: (on: boolean) => ['POWER', on ? 'ON' : 'OFF'],
  },
  {
    adapter: 'zigbee2mqtt',
    plug: (serial: string) => new ZigbeePlug(ieee(serial)),
    command: (on: boolean) => ({ state: on ? 'ON' : 'OFF' }),
  },
  {
    adapter: 'hm-rpc',
    plug: (serial: string) => new HmIpSwitch(serial),
    command: (on: boolean) => [2, 'STATE', on],
  },
])('a socket of $adapter', ({ plug, command }) => {
  const [untouched, obedient, silent, unplugged] = [device(plug), device(plug), device(plug), device(plug)];

  it('is found once, with what it can do', async () => {
    const found = await find(untouched);
    expect(found).toMatchObject({ type: 'socket', values: { power: true } });
    expect(found.capabilities).toContain('power');
    expect(found.values.offline).toBeFalsy();
  });

  it('is switched, confirms, and is switched back by undo', async () => {
    expect(await control(obedient, { power: false })).toMatchObject({
      status: 'confirmed',
      writes: [{ value: false, previous: true }],
    });
    expect(obedient.commands).toEqual([command(false)]);
    expect(await valuesOf(obedient)).toMatchObject({ power: false });
    await undo(obedient);
    expect(obedient.commands).toEqual([command(false), command(true)]);
    await expect.poll(() => valuesOf(obedient)).toMatchObject({ power: true });
  });

  it('is not confirmed while it stays silent', async () => {
    silent.fallSilent();
    expect(await control(silent, { power: false })).toMatchObject({ status: 'unconfirmed' });
    await expect.poll(() => silent.commands).toEqual([command(false)]);
  });

  it('is offline once it has lost power', async () => {
    await unplugged.losePower();
    await expect.poll(() => valuesOf(unplugged)).toMatchObject({ offline: true });
    expect(await control(unplugged, { power: false })).toMatchObject({ status: 'offline' });
  });
});

describe('a cover of shelly, second generation', () => {
  const cover = () => device((serial) => new ShellyCover(serial));
  const [obedient, movedByHand] = [cover(), cover()];
  const goTo = (pos: number) => ({ method: 'Cover.GoToPosition', params: { id: 0, pos } });

  it('is one blind, which moves, confirms and goes back by undo', async () => {
    expect(await find(obedient)).toMatchObject({
      type: 'blind',
      capabilities: expect.arrayContaining(['position']),
      values: { position: 80 },
    });
    expect(await control(obedient, { position: 30 })).toMatchObject({ status: 'confirmed' });
    await undo(obedient);
    expect(obedient.commands).toEqual([goTo(30), goTo(80)]);
  });

  it('shows its position, not its last target, and can be stopped', async () => {
    await control(movedByHand, { position: 30 });
    await movedByHand.change({ current_pos: 65 });
    await expect.poll(() => valuesOf(movedByHand)).toMatchObject({ position: 65 });
    await control(movedByHand, { stop: true });
    await expect.poll(() => movedByHand.commands).toEqual([goTo(30), { method: 'Cover.Stop', params: { id: 0 } }]);
  });
});

describe('a bulb of sonoff', () => {
  const bulb = () => device((serial) => Tasmota.bulb(`DVES_${serial}`));
  const [dimmed, tinted] = [bulb(), bulb()];

  it('is dimmed, and gets its brightness back by undo', async () => {
    expect(await find(dimmed)).toMatchObject({ type: 'light', values: { power: true, brightness: 70 } });
    expect(await control(dimmed, { brightness: 25 })).toMatchObject({ status: 'confirmed' });
    expect(dimmed.values).toMatchObject({ POWER: 'ON', Dimmer: 25 });
    await undo(dimmed);
    await expect.poll(() => dimmed.values).toMatchObject({ POWER: 'ON', Dimmer: 70 });
  });

  it('gets its colour temperature in mired', async () => {
    expect(await control(tinted, { color_temperature: 4000 })).toMatchObject({ status: 'confirmed' });
    expect(tinted.commands).toContainEqual(['CT', '250']);
  });
});

describe('a bulb of zigbee2mqtt', () => {
  const bulb = device((serial) => new ZigbeeBulb(ieee(serial)));

  it('fades once, although the adapter keeps a transition for all later commands', async () => {
    expect(await control(bulb, { brightness: 100, fade: 2 })).toMatchObject({ status: 'confirmed' });
    expect(bulb.commands).toContainEqual(expect.objectContaining({ brightness: 254, transition: 2 }));
    expect(await control(bulb, { power: false })).toMatchObject({ status: 'confirmed' });
    expect(bulb.commands.at(-1)).toEqual({ state: 'OFF' });
  });
});

describe('a lock of zigbee2mqtt', () => {
  const lock = (bolt: 'locked' | 'unlocked') => device((serial) => new ZigbeeLock(ieee(serial), bolt));
  const [inCellar, locked, unlocked, jammed] = [lock('locked'), lock('locked'), lock('unlocked'), lock('unlocked')];
  const plug = device((serial) => new ZigbeePlug(ieee(serial)));
  cellar.push(inCellar, plug);

  it('is found as a lock, locked or not', async () => {
    expect(await find(locked)).toMatchObject({
      type: 'lock',
      capabilities: expect.arrayContaining(['locked']),
      values: { locked: true },
    });
    expect(await find(unlocked)).toMatchObject({ type: 'lock', values: { locked: false } });
  });

  it('is not reached when all sockets are switched off', async () => {
    const writes = await home.writesDuring(() =>
      home.ai.data('control_device', { room: 'Cellar', type: 'socket', set: { power: false } }),
    );
    expect(writes).toEqual({ [`zigbee2mqtt.0.${plug.address}.state`]: false });
    expect([plug.commands, inCellar.commands]).toEqual([[{ state: 'OFF' }], []]);
  });

  it('unlocks only with approval', async () => {
    const writes = await home.writesDuring(async () => {
      const refusals = [
        await home.ai.failure('control_device', { target: locked.name, set: { locked: false } }),
        await home.ai.failure('set_state', { id: `zigbee2mqtt.0.${locked.address}.state`, value: false }),
      ];
      expect(refusals).toMatchObject([{ code: 'approval_required' }, { code: 'approval_required' }]);
    });
    expect(writes).toEqual({});
    const approving = await home.connect({ elicit: () => ({ action: 'accept', content: { approve: true } }) });
    expect(await control(locked, { locked: false }, approving)).toMatchObject({ status: 'confirmed' });
    expect(locked.commands).toEqual([{ state: 'UNLOCK' }]);
  });

  it('locks without approval, which undoing that then needs', async () => {
    expect(await control(unlocked, { locked: true })).toMatchObject({ status: 'confirmed' });
    expect(await home.ai.failure('undo')).toMatchObject({ code: 'approval_required' });
    expect(unlocked.commands).toEqual([{ state: 'LOCK' }]);
  });

  it('is not confirmed when its bolt jams', async () => {
    jammed.isJammed = true;
    expect((await control(jammed, { locked: true })).status).toMatch(/^(unconfirmed|failed)$/);
    await expect.poll(() => valuesOf(jammed)).toMatchObject({ jammed: true });
    expect((await valuesOf(jammed)).locked).not.toBe(true);
  });
});

describe('a cover of zigbee2mqtt', () => {
  const cover = () => device((serial) => new ZigbeeCover(ieee(serial)));
  const [moved, tilted] = [cover(), cover()];

  it('is one blind, which moves, confirms and goes back by undo', async () => {
    expect(await find(moved)).toMatchObject({
      type: 'blind',
      capabilities: expect.arrayContaining(['position', 'tilt']),
      values: { position: 80, tilt: 50 },
    });
    expect(await control(moved, { position: 30 })).toMatchObject({ status: 'confirmed' });
    await undo(moved);
    expect(moved.commands).toEqual([{ position: 30 }, { position: 80 }]);
  });

  it('tilts and stops', async () => {
    expect(await control(tilted, { tilt: 20 })).toMatchObject({ status: 'confirmed' });
    await control(tilted, { stop: true });
    await expect.poll(() => tilted.commands).toEqual([{ tilt: 20 }, { state: 'STOP' }]);
  });
});

describe('an HmIP dimmer of hm-rpc', () => {
  const dimmer = () => device((serial) => new HmIpDimmer(serial));
  const [dimmed, faded, switchedOff, darkened, stuck] = [dimmer(), dimmer(), dimmer(), dimmer(), dimmer()];

  it('is one light, which takes commands on its first receiver and confirms on its transmitter', async () => {
    expect(await find(dimmed)).toMatchObject({
      type: 'light',
      capabilities: expect.arrayContaining(['power', 'brightness']),
      values: { power: true, brightness: 60 },
    });
    expect(await control(dimmed, { brightness: 100 })).toMatchObject({ status: 'confirmed' });
    expect(dimmed.commands).toEqual([[2, 'LEVEL', 1]]);
    expect(await valuesOf(dimmed)).toMatchObject({ brightness: 100 });
  });

  it('is told the ramp time before the level', async () => {
    expect(await control(faded, { brightness: 20, fade: 2 })).toMatchObject({ status: 'confirmed' });
    expect(faded.commands).toEqual([
      [2, 'RAMP_TIME', 2],
      [2, 'LEVEL', 0.2],
    ]);
  });

  it('gets its brightness back by undo of "off"', async () => {
    expect(await control(switchedOff, { power: false })).toMatchObject({ status: 'confirmed' });
    await undo(switchedOff);
    expect(switchedOff.commands).toEqual([
      [2, 'LEVEL', 0],
      [2, 'LEVEL', 0.6],
    ]);
  });

  it('is dark after undo of "on", when it had been dimmed to 0 at the wall', async () => {
    await darkened.change({ '1.LEVEL': 0 });
    await expect.poll(() => home.value(`hm-rpc.0.${darkened.address}.1.LEVEL`)).toBe(0);
    expect(await control(darkened, { power: true })).toMatchObject({ status: 'confirmed', writes: [{ previous: 0 }] });
    expect(darkened.values['1.LEVEL']).toBeGreaterThan(0);
    await undo(darkened);
    expect(darkened.values['1.LEVEL']).toBe(0);
  });

  it('is not confirmed by an echo on the receiver that the transmitter contradicts', async () => {
    stuck.isStuck = true;
    expect(await control(stuck, { brightness: 20 })).toMatchObject({ status: 'unconfirmed' });
    await expect
      .poll(() => home.db.getState(`hm-rpc.0.${stuck.address}.2.LEVEL`))
      .toMatchObject({ val: 20, ack: true });
    expect(await valuesOf(stuck)).toMatchObject({ brightness: 60 });
  });
});

describe('an HmIP blind of hm-rpc', () => {
  const blind = device((serial) => new HmIpBlind(serial));

  it('turns its slats and keeps its height', async () => {
    expect(await find(blind)).toMatchObject({ type: 'blind', values: { position: 40, tilt: 50 } });
    expect(await control(blind, { tilt: 20 })).toMatchObject({ status: 'confirmed' });
    expect(blind.values).toMatchObject({ '1.LEVEL': 0.4, '1.LEVEL_2': 0.2 });
  });
});
