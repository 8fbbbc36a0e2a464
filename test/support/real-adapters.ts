import { afterAll, beforeAll } from 'vitest';
import { LOOPBACK } from '../../src/demo/scratch/ports.js';
import { ScratchIoBroker } from '../../src/demo/scratch/scratch-iobroker.js';
import { encrypted } from './encrypted.js';
import { TestHome } from './home.js';
import { startCcu } from './stand-ins/ccu.js';
import { HmIpActuator } from './stand-ins/homematic.js';
import { ShellyCover, ShellyPlug } from './stand-ins/shelly.js';
import type { StandIn } from './stand-ins/stand-in.js';
import { Tasmota } from './stand-ins/tasmota.js';
import { startZigbee2mqtt, ZigbeeDevice } from './stand-ins/zigbee2mqtt.js';

const SHELLY_LOGIN = { username: 'shelly', password: 'stand-in' };
// The brokers count as connected only once a device is, so the devices' values are awaited instead.
const AT_ONCE = { waitUntilConnected: false };

/** Where its adapter puts a stand-in, and the states that show that it has arrived. */
function placeOf(device: StandIn): { id: string; signs: string[] } {
  const { address, values } = device;
  if (device instanceof HmIpActuator) return { id: `hm-rpc.0.${address}`, signs: Object.keys(values) };
  if (device instanceof ZigbeeDevice) {
    // This adapter writes only changes, so a report of false leaves the state's default untouched.
    const changed = Object.keys(values).filter((key) => values[key] !== 'UNLOCK');
    return { id: `zigbee2mqtt.0.${address}`, signs: ['available', ...changed] };
  }
  if (device instanceof Tasmota) return { id: `sonoff.0.${address}`, signs: ['alive', ...Object.keys(values)] };
  const signs = ['online', device instanceof ShellyCover ? 'Cover0.Position' : 'Relay0.Switch'];
  return { id: `shelly.0.${address.replace('-', '#')}#1`, signs };
}

async function waitForArrival(iobroker: ScratchIoBroker, device: StandIn) {
  const { id, signs } = placeOf(device);
  await iobroker.waitFor(`the values of ${id}`, async () => {
    const states = await iobroker.db.getStates(signs.map((path) => `${id}.${path}`));
    // A state's default value has a quality other than 0.
    return Object.entries(states).every(
      ([key, state]) => state?.ack && !state.q && (state.val || !/\.(online|alive|available)$/.test(key)),
    );
  });
}

/** As an owner does in admin, or hm-rega for a device and its channels. */
async function giveName({ db }: ScratchIoBroker, device: StandIn, name: string) {
  const { id } = placeOf(device);
  const channels = device instanceof HmIpActuator ? [...device.channels.keys()] : [];
  for (const [objectId, text] of [
    [id, name] as const,
    ...channels.map((n) => [`${id}.${n}`, `${name}:${n}`] as const),
  ]) {
    const object = (await db.getObject(objectId))!;
    object.common.name = text;
    await db.setObject(objectId, object);
  }
}

/** An ioBroker in which the real adapters have found `devices`, each then named by its key, and `mcp.0`. */
export function useRealAdapters(devices: Record<string, StandIn>, rooms: Record<string, StandIn[]>) {
  const home = new TestHome();
  const servers: { close: () => unknown }[] = [];

  beforeAll(async () => {
    const all = Object.values(devices);
    const objects = Object.entries(rooms).map(([name, members]): ioBroker.EnumObject => ({
      _id: `enum.rooms.${name}`,
      type: 'enum',
      common: { name, members: members.map((device) => placeOf(device).id) },
      native: {},
    }));
    const iobroker = await ScratchIoBroker.create({ extraAdapters: 'device-adapters', objects });
    home.demo = { iobroker, history: {}, stop: () => iobroker.destroy() };
    await iobroker.start();

    const ccu = await startCcu(all.filter((device) => device instanceof HmIpActuator));
    const bridge = await startZigbee2mqtt(all.filter((device) => device instanceof ZigbeeDevice));
    servers.push(ccu, bridge);
    const mqttpassword = await encrypted(iobroker, SHELLY_LOGIN.password);
    const [shelly, sonoff] = await Promise.all([
      iobroker.addInstance('shelly', { mqttusername: SHELLY_LOGIN.username, mqttpassword }, AT_ONCE),
      iobroker.addInstance('sonoff', {}, AT_ONCE),
      iobroker.addInstance('zigbee2mqtt', { wsServerIP: LOOPBACK, wsServerPort: bridge.port }),
      iobroker.addInstance('hm-rpc', { homematicAddress: LOOPBACK, homematicPort: ccu.port, adapterAddress: LOOPBACK }),
    ]);
    for (const device of all) {
      if (device instanceof Tasmota) device.connect({ port: sonoff.port });
      if (device instanceof ShellyPlug || device instanceof ShellyCover)
        device.connect({ port: shelly.port, ...SHELLY_LOGIN });
    }
    for (const device of all) await waitForArrival(iobroker, device);
    for (const [name, device] of Object.entries(devices)) await giveName(iobroker, device, name);

    home.mcp = await iobroker.addInstance('mcp', { maxWritesPerMinute: 100_000 });
    home.ai = await home.connect();
  });

  afterAll(async () => {
    await Promise.all(Object.values(devices).map((device) => device.losePower()));
    await Promise.all(servers.map((server) => server.close()));
    await home.stop();
  });
  return home;
}
