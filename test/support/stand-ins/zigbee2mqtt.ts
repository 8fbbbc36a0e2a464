import { once } from 'node:events';
import { LOOPBACK } from '../../../src/demo/scratch/ports.js';
import { loadLibrary } from './libraries.js';
import { StandIn, type Values } from './stand-in.js';

const REPORTED = 1;
const SETTABLE = 7;

type Send = (topic: string, payload: unknown) => void;

function feature(type: string, name: string, access: number, details: object) {
  return { type, name, property: name, access, ...details };
}

const ON_OFF = feature('binary', 'state', SETTABLE, { value_on: 'ON', value_off: 'OFF', value_toggle: 'TOGGLE' });
const percent = (name: string) => feature('numeric', name, SETTABLE, { value_min: 0, value_max: 100, unit: '%' });

export abstract class ZigbeeDevice extends StandIn<Values> {
  abstract readonly exposes: object[];
  send: Send = () => {};

  /** Zigbee2MQTT repeats all that it knows of a device with each change. */
  report() {
    this.send(this.address, this.values);
  }

  protected obey(command: Values) {
    return this.change(command);
  }

  protected vanish() {
    this.send(`${this.address}/availability`, { state: 'offline' });
  }
}

export class ZigbeePlug extends ZigbeeDevice {
  readonly exposes = [{ type: 'switch', features: [ON_OFF] }];

  constructor(address: string) {
    super(address, { state: 'ON' });
  }
}

export class ZigbeeBulb extends ZigbeeDevice {
  readonly exposes = [
    { type: 'light', features: [ON_OFF, feature('numeric', 'brightness', SETTABLE, { value_min: 0, value_max: 254 })] },
  ];

  constructor(address: string) {
    super(address, { state: 'ON', brightness: 127 });
  }

  protected override obey({ transition: _seconds, ...values }: Values) {
    return this.change({ state: values.brightness === 0 ? 'OFF' : 'ON', ...values });
  }
}

export class ZigbeeLock extends ZigbeeDevice {
  readonly exposes = [
    {
      type: 'lock',
      features: [
        feature('binary', 'state', SETTABLE, { value_on: 'LOCK', value_off: 'UNLOCK' }),
        feature('enum', 'lock_state', REPORTED, { values: ['not_fully_locked', 'locked', 'unlocked'] }),
      ],
    },
  ];
  isJammed = false;

  constructor(address: string, bolt: 'locked' | 'unlocked') {
    super(address, { state: bolt === 'locked' ? 'LOCK' : 'UNLOCK', lock_state: bolt });
  }

  protected override obey(command: Values) {
    const bolt = command.state === 'LOCK' ? 'locked' : 'unlocked';
    return this.change({ ...command, lock_state: this.isJammed ? 'not_fully_locked' : bolt });
  }
}

export class ZigbeeCover extends ZigbeeDevice {
  readonly exposes = [
    {
      type: 'cover',
      features: [
        feature('enum', 'state', 3, { values: ['OPEN', 'CLOSE', 'STOP'] }),
        percent('position'),
        percent('tilt'),
      ],
    },
  ];

  constructor(address: string) {
    super(address, { state: 'OPEN', position: 80, tilt: 50 });
  }

  protected override obey({ state, ...levels }: Values) {
    const position = { OPEN: 100, CLOSE: 0 }[String(state)] ?? levels.position ?? this.values.position!;
    return this.change({ ...levels, position, state: position === 0 ? 'CLOSE' : 'OPEN' });
  }
}

/** The WebSocket of Zigbee2MQTT's frontend. Each device's friendly name is its address, as before it is renamed. */
export async function startZigbee2mqtt(devices: ZigbeeDevice[]) {
  const { WebSocketServer } = loadLibrary('ws');
  const server = new WebSocketServer({ host: LOOPBACK, port: 0, path: '/api' });
  const send: Send = (topic, payload) => {
    for (const client of server.clients) client.send(JSON.stringify({ topic, payload }));
  };
  const descriptions = devices.map(({ address, exposes }) => ({
    ieee_address: address,
    friendly_name: address,
    type: 'Router',
    supported: true,
    definition: { model: 'Stand-in', vendor: 'None', exposes, options: [] },
  }));
  server.on('connection', (client: any) => {
    client.on('message', (message: Buffer) => {
      const { topic, payload } = JSON.parse(message.toString());
      void devices.find(({ address }) => topic === `${address}/set`)?.receive(payload);
    });
    send('bridge/state', { state: 'online' });
    send('bridge/devices', descriptions);
    for (const device of devices) {
      device.send = send;
      send(`${device.address}/availability`, { state: 'online' });
      device.report();
    }
  });
  await once(server, 'listening');
  return {
    port: server.address().port as number,
    close: () => {
      for (const client of server.clients) client.terminate();
      server.close();
    },
  };
}
