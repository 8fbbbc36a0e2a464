import type { Model } from '../model.js';
import { definitions } from './exposes.js';
import { RecordingAdapter } from './recording-adapter.js';
import type { StateDescription } from './zigbee-link.js';
import { zigbeeThings } from './zigbee-things.js';

const ADDRESS = '0x00158d0001020304';

interface DeviceController {
  imageController: { getDeviceIcon(): string };
  createCache: object;
  createDeviceDefinitions(devices: unknown): Promise<void>;
  createOrUpdateDevices(): Promise<void>;
}

/** The adapter warns on the console about each nested setting that it makes no state for. */
async function quietly(work: () => Promise<void>): Promise<void> {
  const { warn } = console;
  console.warn = () => {};
  await work().finally(() => (console.warn = warn));
}

/** Gives each model to the adapter as Zigbee2MQTT's `bridge/devices` would, with the adapter's default settings. */
export async function zigbee2mqttModels(load: NodeJS.Require): Promise<Model[]> {
  const { native: config } = load('iobroker.zigbee2mqtt/io-package.json') as { native: object };
  const library = load('iobroker.zigbee2mqtt/lib/deviceController.js') as {
    DeviceController: new (...parts: unknown[]) => DeviceController;
  };
  const adapter = new RecordingAdapter('zigbee2mqtt', config);
  const known: { states: StateDescription[] }[] = [];
  const controller = new library.DeviceController(adapter, known, [], config, {}, {});
  controller.imageController = { getDeviceIcon: () => '' };

  const deviceId = `${adapter.namespace}.${ADDRESS}`;
  const models: Model[] = [];
  for (const definition of definitions(load)) {
    const { model, vendor, description, exposes } = definition;
    const announced = {
      ieee_address: ADDRESS,
      friendly_name: ADDRESS,
      power_source: exposes.some(({ name }) => name === 'battery') ? 'Battery' : 'Mains (single phase)',
      definition: { model, vendor, description, exposes },
    };
    controller.createCache = {};
    await quietly(() => controller.createDeviceDefinitions([announced]));
    await controller.createOrUpdateDevices();
    const { objects, states } = adapter.take();
    models.push({
      name: model,
      objects,
      states: { ...states, [`${deviceId}.available`]: true },
      things: zigbeeThings(definition, deviceId, known[0]!.states),
    });
  }
  return models;
}
