import { Device } from './device.js';
import { choices, control } from './points.js';

export const SCENE_ID = 'scene.0.Fernsehabend';
export const SCRIPT_ID = 'script.js.common.Flurlicht';

const SCRIPT_SOURCE = `on({ id: 'zigbee.0.00158d0000000011.occupancy', val: true, change: 'ne' }, () => {
  setState('hm-rpc.0.OEQ0100002.1.STATE', true);
});
`;

export function variables(): Device {
  return new Device('0_userdata.0.Haus', 'folder', { name: { de: 'Haus', en: 'House' } }).add({
    Anwesend: control('state', true, { name: { de: 'Jemand zu Hause', en: 'Somebody at home' } }),
    Urlaub: control('state', false, { name: { de: 'Urlaub', en: 'Holiday' } }),
    Modus: control('state', 0, { name: { de: 'Hausmodus', en: 'House mode' }, ...choices('Auto', 'Manuell') }),
    Wunschtemperatur: control('level', 21, { min: 5, max: 30, unit: '°C' }),
    Notiz: control('text', 'Mülltonne rausstellen'),
    Zaehler: control('state', 0),
  });
}

export function sceneAndScript(): ioBroker.AnyObject[] {
  const scene = {
    _id: SCENE_ID,
    type: 'state',
    common: {
      name: { de: 'Fernsehabend', en: 'TV night' },
      type: 'boolean',
      role: 'scene.state',
      read: true,
      write: true,
      enabled: true,
      engine: 'system.adapter.scenes.0',
    },
    native: {
      members: [
        { id: 'hue.0.Stehlampe.level', setIfTrue: 20 },
        { id: 'hm-rpc.0.000A1B00000001.2.LEVEL', setIfTrue: 0 },
        { id: 'hm-rpc.0.OEQ0200001.1.LEVEL', setIfTrue: 0 },
      ],
    },
  } as const;
  const script: ioBroker.ScriptObject = {
    _id: SCRIPT_ID,
    type: 'script',
    common: {
      name: 'Flurlicht',
      source: SCRIPT_SOURCE,
      engine: 'system.adapter.javascript.0',
      engineType: 'Javascript/js',
      enabled: true,
      debug: false,
      verbose: false,
    },
    native: {},
  };
  return [scene, script];
}
