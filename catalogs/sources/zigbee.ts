import { setImmediate as settle } from 'node:timers/promises';
import type { Model } from '../model.js';
import { definitions } from './exposes.js';
import { RecordingAdapter } from './recording-adapter.js';
import type { StateDescription } from './zigbee-link.js';
import { zigbeeThings } from './zigbee-things.js';

const ADDRESS = '00158d0001020304';

interface AdapterModel {
  states: StateDescription[];
}

interface StatesController {
  updateDev(id: string, name: string, model: string): Promise<void>;
  syncDevStates(device: object, model: string): Promise<void>;
}

/** Has the adapter create each model's objects from its exposes, as it does for a device that has just joined. */
export async function zigbeeModels(load: NodeJS.Require): Promise<Model[]> {
  const { applyHerdsmanModel } = load('iobroker.zigbee/lib/exposes.js') as {
    applyHerdsmanModel: (...parts: unknown[]) => Promise<{ newModel: AdapterModel }>;
  };
  const registry = load('iobroker.zigbee/lib/models.js') as { findModel: () => AdapterModel };
  const Controller = load('iobroker.zigbee/lib/statescontroller.js') as new (adapter: object) => StatesController;
  const adapter = Object.assign(new RecordingAdapter('zigbee', {}), {
    zbController: { setDeviceDisabled() {} },
    localConfig: {
      getModelOption: () => false,
      NameForId: (_id: string, _model: string, name: string) => name,
      IconForId: (_id: string, _model: string, icon: string) => icon,
    },
  });
  const controller = Object.assign(new Controller(adapter), {
    debugActive: false,
    downloadIconToAdmin() {},
    deleteOrphanedDeviceStates() {},
  });

  const deviceId = `${adapter.namespace}.${ADDRESS}`;
  const device = { ieeeAddr: `0x${ADDRESS}`, type: 'Router' };
  const models: Model[] = [];
  for (const definition of definitions(load)) {
    const { model, exposes } = definition;
    const described = { model, key: model, device, exposes, herdsmanModel: definition };
    const { newModel } = await applyHerdsmanModel(described, { newCompositeMethod: true }, adapter.log);
    // The adapter would look the model up by a real device's fingerprint.
    registry.findModel = () => newModel;
    await controller.updateDev(ADDRESS, device.ieeeAddr, model);
    await controller.syncDevStates(device, model);
    await settle();
    const { objects, states } = adapter.take();
    models.push({
      name: model,
      objects,
      states: { ...states, [`${deviceId}.available`]: true },
      things: zigbeeThings(definition, deviceId, newModel.states),
    });
  }
  return models;
}
