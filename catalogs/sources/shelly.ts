import { EventEmitter } from 'node:events';
import { dirname } from 'node:path';
import type { Model } from '../model.js';
import { RecordingAdapter } from './recording-adapter.js';
import { type Datapoint, ShellyLink } from './shelly-link.js';
import { shellyThings } from './shelly-things.js';

const SERIAL = 'a8032ab12345';

type Table = Record<string, Datapoint>;

interface Datapoints {
  devices: Record<string, Table>;
  getDeviceTypeByClass(deviceClass: string): string;
}

interface Client {
  device: Table;
  createObjects(): Promise<void>;
}

/** Loading adapter-core ends the process where no controller is installed. The adapter needs only its translations. */
async function loadTranslationsOnly(load: NodeJS.Require): Promise<void> {
  const I18n = load('@iobroker/adapter-core/i18n') as { init(folder: string, language: string): Promise<void> };
  await I18n.init(dirname(load.resolve('iobroker.shelly')), 'en');
  load.cache[load.resolve('@iobroker/adapter-core')] = { exports: { I18n }, loaded: true } as NodeJS.Module;
}

/** Only a device that reports its mode or profile loses the states of the other ones. */
function modesOf(table: Table): (string | undefined)[] {
  const modes = new Set(Object.values(table).flatMap(({ device_mode }) => device_mode ?? []));
  return 'Sys.deviceMode' in table && modes.size > 1 ? [...modes] : [undefined];
}

/** Has the adapter create the objects of each device in each of its modes, as for one that connects by MQTT. */
export async function shellyModels(load: NodeJS.Require): Promise<Model[]> {
  await loadTranslationsOnly(load);
  const datapoints = load('iobroker.shelly/build/lib/datapoints.js') as Datapoints;
  const { BaseClient } = load('iobroker.shelly/build/lib/protocol/base.js') as {
    BaseClient: new (...parts: unknown[]) => Client;
  };
  const { default: ObjectHelper } = load('iobroker.shelly/build/lib/objectHelper.js') as {
    default: new (adapter: object) => object;
  };
  const { native: config } = load('iobroker.shelly/io-package.json') as { native: object };

  const models: Model[] = [];
  for (const [deviceClass, table] of Object.entries(datapoints.devices)) {
    for (const mode of modesOf(table)) {
      const adapter = Object.assign(new RecordingAdapter('shelly', config), { isOnline: () => true });
      const type = datapoints.getDeviceTypeByClass(deviceClass);
      const client = Object.assign(new BaseClient('mqtt', adapter, new ObjectHelper(adapter), new EventEmitter()), {
        id: `${deviceClass}-${SERIAL}`,
        deviceId: `${type}#${SERIAL}#1`,
        deviceMode: mode,
        getDeviceClass: () => deviceClass,
        getDeviceType: () => type,
        getSerialId: () => SERIAL,
      });
      await client.createObjects();
      const deviceId = `${adapter.namespace}.${client.deviceId}`;
      const { objects, states } = adapter.take();
      models.push({
        name: mode ? `${deviceClass} ${mode}` : deviceClass,
        objects,
        states: { ...states, [`${deviceId}.online`]: true, ...(mode && { [`${deviceId}.Sys.deviceMode`]: mode }) },
        things: shellyThings(deviceClass, deviceId, objects, new ShellyLink(deviceId, client.device, client)),
      });
    }
  }
  return models;
}
