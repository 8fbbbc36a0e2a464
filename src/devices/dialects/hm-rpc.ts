import type { Entry } from '../../catalog/entry.js';
import { lastSegment, parentId } from '../../common/ids.js';
import { textOf } from '../../common/json.js';
import type { Evidence } from '../model/evidence.js';
import type { Dialect, Rule } from './dialect.js';

const RECEIVER = /_VIRTUAL_RECEIVER$/;
const MODES = { 0: 'AUTO-MODE', 1: 'MANU-MODE', 2: 'PARTY-MODE' };

const typeOf = (channelId: string, evidence: Evidence): string => textOf(evidence.entry(channelId)?.extra.channelType);
const neighbour = (channelId: string, step: number): string =>
  `${parentId(channelId)}.${Number(lastSegment(channelId)) + step}`;

/** Homematic IP reports an output on a transmitter, and takes commands on each of the virtual receivers after it. */
function outputAround(channelId: string, evidence: Evidence): { receivers: string[]; transmitter?: string } {
  const own = typeOf(channelId, evidence);
  const type = own.replace(/_TRANSMITTER$/, '_VIRTUAL_RECEIVER');
  if (!RECEIVER.test(type)) return { receivers: [] };
  let first = own === type ? channelId : neighbour(channelId, 1);
  while (typeOf(neighbour(first, -1), evidence) === type) first = neighbour(first, -1);
  const receivers: string[] = [];
  for (let id = first; typeOf(id, evidence) === type; id = neighbour(id, 1)) receivers.push(id);
  const before = neighbour(first, -1);
  return {
    receivers,
    transmitter: typeOf(before, evidence) === type.replace(RECEIVER, '_TRANSMITTER') ? before : undefined,
  };
}

/** The receiver that the owner assigned is the one meant. */
function chosen(receivers: string[], evidence: Evidence): string | undefined {
  const isMeant = (id: string): boolean => [id, `${id}.STATE`, `${id}.LEVEL`].some((own) => evidence.isSingledOut(own));
  return receivers.find(isMeant) ?? receivers[0];
}

function keyOf(state: Entry, evidence: Evidence): string | undefined {
  const channelId = parentId(state.id);
  const type = typeOf(channelId, evidence);
  if (RECEIVER.test(type) && chosen(outputAround(channelId, evidence).receivers, evidence) !== channelId)
    return undefined;
  return `${type}.${lastSegment(state.id)}`;
}

function partOf(state: Entry, evidence: Evidence): ReturnType<NonNullable<Dialect['partOf']>> {
  const channelId = parentId(state.id);
  if (typeOf(channelId, evidence) === 'RGBW_COLOR') return { id: neighbour(channelId, -1), twinIds: [channelId] };
  const { receivers, transmitter } = outputAround(channelId, evidence);
  const id = chosen(receivers, evidence) ?? channelId;
  return { id, twinIds: [...receivers, transmitter ?? id].filter((twin) => twin !== id) };
}

const key = (channels: string, keys: string): RegExp => new RegExp(`^(?:${channels})\\.(?:${keys})$`);

const DIMMERS = 'DIMMER|DIMMER_VIRTUAL_RECEIVER|DIMMER_TRANSMITTER|DUAL_WHITE_BRIGHTNESS|UNIVERSAL_LIGHT_RECEIVER';
const COVERS = 'BLIND|JALOUSIE|SHADING_RECEIVER|(?:BLIND|SHUTTER)_(?:VIRTUAL_RECEIVER|TRANSMITTER)';
const CLASSIC_HEATING = 'CLIMATECONTROL_RT_TRANSCEIVER|THERMALCONTROL_TRANSMIT';
const IP_HEATING = 'HEATING_CLIMATECONTROL_TRANSCEIVER';

const GUARDED: Rule[] = [
  { key: key('KEYMATIC', 'STATE'), slot: 'lock', inverted: true },
  { key: key('KEYMATIC', 'OPEN'), slot: 'latch' },
  { key: key('KEYMATIC', 'ERROR'), slot: 'jammed', yes: [1, 2] },
  { key: key('DOOR_LOCK_STATE_\\w+', 'LOCK_TARGET_LEVEL'), slot: 'lock', yes: [0], no: [1], presses: { latch: 2 } },
  { key: key('DOOR_LOCK_STATE_\\w+', 'LOCK_STATE'), slot: 'lock', yes: [1], no: [2] },
  { key: key('DOOR_RECEIVER', 'DOOR_COMMAND'), presses: { open: 1, stop: 2, close: 3, ventilate: 4 }, type: 'gate' },
  { key: key('DOOR_RECEIVER', 'DOOR_STATE'), slot: 'contact', yes: [1, 2], no: [0] },
  { key: key('DDC', 'STATE'), slot: 'latch', type: 'lock' },
  { key: key('ARMING', 'ARMSTATE'), slot: 'mode', type: 'alarm_system' },
  { key: key('ACTOR_SECURITY|WINMATIC', 'SECURE_STATE|LEVEL'), slot: 'opaque', side: 'status', type: 'lock' },
];

const OUTPUTS: Rule[] = [
  { key: key('SWITCH_PANIC|SWITCH_SENSOR|ALARMACTUATOR', 'STATE'), slot: 'power', type: 'siren' },
  {
    key: key('SWITCH|DIGITAL_OUTPUT|SIMPLE_SWITCH_RECEIVER|SWITCH_(?:VIRTUAL_RECEIVER|TRANSMITTER)', 'STATE'),
    slot: 'power',
  },
  { key: key(DIMMERS, 'LEVEL|LEVEL_REAL'), slot: 'brightness' },
  { key: key(DIMMERS, 'RAMP_TIME'), slot: 'fade' },
  { key: key(DIMMERS, 'HUE'), slot: 'hue', range: [0, 360] },
  { key: key(DIMMERS, 'SATURATION'), slot: 'saturation' },
  { key: key(DIMMERS, 'COLOR_TEMPERATURE'), slot: 'colorTemperature', unit: 'K' },
  { key: key(DIMMERS, 'COLOR'), slot: 'colorName' },
  { key: key('RGBW_COLOR', 'COLOR'), slot: 'hue', range: [0, 199], white: 200 },
  { key: key(COVERS, 'LEVEL'), slot: 'position' },
  { key: key('BLIND_\\w+', 'LEVEL_2'), slot: 'tilt', sentWith: 'position' },
  { key: key(COVERS, 'LEVEL_SLATS'), slot: 'tilt' },
  { key: key(COVERS, 'STOP'), slot: 'stop' },
  {
    key: key('BLIND|JALOUSIE|SHADING_RECEIVER|(?:BLIND|SHUTTER)_TRANSMITTER', 'WORKING|ACTIVITY_STATE'),
    slot: 'moving',
  },
];

const HEATING: Rule[] = [
  {
    key: key(
      `${CLASSIC_HEATING}|${IP_HEATING}|CLIMATECONTROL_REGULATOR`,
      'SET_POINT_TEMPERATURE|SET_TEMPERATURE|SETPOINT',
    ),
    slot: 'setpoint',
  },
  { key: key(IP_HEATING, 'CONTROL_MODE'), slot: 'mode', labels: MODES },
  { key: key(IP_HEATING, 'SET_POINT_MODE'), beside: /\.CONTROL_MODE$/, slot: 'mode', side: 'status', labels: MODES },
  { key: key(IP_HEATING, 'SET_POINT_MODE'), slot: 'mode', labels: MODES },
  { key: key(IP_HEATING, 'LEVEL'), slot: 'heating', side: 'status' },
  { key: key(CLASSIC_HEATING, 'CONTROL_MODE'), slot: 'mode' },
  { key: key(CLASSIC_HEATING, 'AUTO_MODE'), slot: 'resume' },
  { key: key(CLASSIC_HEATING, 'ACTUAL_HUMIDITY'), slot: 'humidity' },
  { key: key(`${CLASSIC_HEATING}|${IP_HEATING}`, 'BOOST_MODE'), slot: 'boost' },
  { key: key(`${CLASSIC_HEATING}|${IP_HEATING}`, 'BOOST_STATE|BOOST_TIME'), slot: 'boost', side: 'status' },
];

const SENSORS: Rule[] = [
  { key: key('SHUTTER_CONTACT|TILT_SENSOR|ROTARY_HANDLE_\\w+', 'STATE'), slot: 'contact' },
  { key: key('SMOKE_DETECTOR', 'STATE|SMOKE_DETECTOR_ALARM_STATUS'), slot: 'smoke' },
  { key: key('WATERDETECTIONSENSOR', 'STATE'), slot: 'leak' },
  { key: key('WATER_DETECTION_TRANSMITTER', 'ALARMSTATE|MOISTURE_DETECTED|WATERLEVEL_DETECTED'), slot: 'leak' },
  { key: key('BRIGHTNESS_TRANSMITTER|LUXMETER', 'CURRENT_ILLUMINATION|LUX'), slot: 'illuminance' },
  { key: key('CARBON_DIOXIDE_RECEIVER', 'CONCENTRATION'), slot: 'co2' },
  { key: key('CAPACITIVE_FILLING_LEVEL_SENSOR', 'FILLING_LEVEL'), slot: 'fill' },
  { key: key('MAINTENANCE', 'ACTUAL_TEMPERATURE') },
  // A channel of no known type, as CUxD and older exports have them, still has the usual roles.
  { key: /^\./, role: /^switch$/, valueType: 'boolean', slot: 'power' },
  { key: /^\./, role: /^level\.dimmer$/, slot: 'brightness' },
  { key: /^\./, role: /^level\.blind$/, slot: 'position' },
  { key: /^\./, role: /^level\.temperature$/, slot: 'setpoint' },
];

/** The type of a channel, which the CCU declares, says what its states are. */
export const hmRpc: Dialect = {
  adapters: ['hm-rpc'],
  keyOf,
  partOf,
  rules: [...GUARDED, ...OUTPUTS, ...HEATING, ...SENSORS],
};
