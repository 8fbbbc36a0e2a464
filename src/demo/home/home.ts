import { sceneAndScript } from './automation.js';
import type { Device } from './device.js';
import { enumObjects } from './enums.js';
import { floorPlan } from './floor-plan.js';
import { LOGGED_IDS } from './history.js';

export interface Home {
  devices: Device[];
  objects: ioBroker.AnyObject[];
  states: Record<string, Partial<ioBroker.State>>;
}

const LOGGING = { enabled: true, changesOnly: true, debounceTime: 0, blockTime: 0, retention: 0 };

export function buildHome(): Home {
  const devices = floorPlan();
  const memberships = devices.flatMap((device) => device.memberships);
  const enums = enumObjects((id) => memberships.filter(({ enumId }) => enumId === id).map(({ member }) => member));
  const objects = [...devices.flatMap((device) => device.objects), ...enums, ...sceneAndScript()];
  for (const object of objects) {
    if (object.type === 'state' && LOGGED_IDS.includes(object._id)) object.common.custom = { 'history.0': LOGGING };
  }
  return { devices, objects, states: Object.fromEntries(devices.flatMap((device) => Object.entries(device.states))) };
}
