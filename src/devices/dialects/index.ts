import { alexa2 } from './alexa2.js';
import { deconz } from './deconz.js';
import type { Dialect } from './dialect.js';
import { fritzdect } from './fritzdect.js';
import { hmRpc } from './hm-rpc.js';
import { hmip } from './hmip.js';
import { hue } from './hue.js';
import { klf200 } from './klf200.js';
import { matter } from './matter.js';
import { mihomeVacuum } from './mihome-vacuum.js';
import { mqtt } from './mqtt.js';
import { nukiExtended } from './nuki-extended.js';
import { openknx } from './openknx.js';
import { shelly } from './shelly.js';
import { sonoff } from './sonoff.js';
import { sonos } from './sonos.js';
import { tado } from './tado.js';
import { tahoma } from './tahoma.js';
import { tuya } from './tuya.js';
import { zigbee } from './zigbee.js';

export const DIALECTS: Dialect[] = [
  alexa2,
  deconz,
  fritzdect,
  hmRpc,
  hmip,
  hue,
  klf200,
  matter,
  mihomeVacuum,
  mqtt,
  nukiExtended,
  openknx,
  shelly,
  sonoff,
  sonos,
  tado,
  tahoma,
  tuya,
  zigbee,
];

const BY_ADAPTER = new Map(DIALECTS.flatMap((dialect) => dialect.adapters.map((name) => [name, dialect] as const)));

export function dialectOf(id: string): Dialect | undefined {
  return BY_ADAPTER.get(id.slice(0, id.indexOf('.')));
}
