import type { Model, StoredObject, Thing } from '../model.js';
import { Channel } from './homematic-channel.js';
import { cover, doorDrive, doorLock, keymatic, light, type Output, switched, thermostat } from './homematic-outputs.js';
import { parentOf } from './object-export.js';
import { climate, sensor, type SensorKind } from './sensors.js';

const THERMOMETERS = /^(?:WEATHER|WEATHER_TRANSMIT|CLIMATE_TRANSCEIVER|TEMP_HUMIDITY_PARTICULATE_MATTER_TRANSMITTER)$/;

export const isHomematic = ({ _id }: StoredObject) => _id.startsWith('hm-rpc.');

function flag(kind: SensorKind, channel: Channel, ...keys: string[]): Thing {
  const all = (value: boolean) => channel.given(Object.fromEntries(keys.map((key) => [key, value])));
  return sensor(kind, all(false), all(true));
}

function listed(kind: SensorKind, channel: Channel, key: string, atRest: string, triggered: string): Thing {
  return sensor(kind, channel.given({ [key]: atRest }), channel.given({ [key]: triggered }));
}

function sensorOn(channel: Channel): Thing | undefined {
  switch (channel.type) {
    case 'SHUTTER_CONTACT':
    case 'TILT_SENSOR':
      return channel.isList('STATE')
        ? listed('contact', channel, 'STATE', 'CLOSED', 'OPEN')
        : flag('contact', channel, 'STATE');
    case 'ROTARY_HANDLE_SENSOR':
    case 'ROTARY_HANDLE_TRANSCEIVER': {
      const handle = listed('contact', channel, 'STATE', 'CLOSED', 'OPEN');
      return { ...handle, readings: [...handle.readings!, ...channel.reading({ STATE: 'TILTED' }, { tilted: true })] };
    }
    case 'MOTION_DETECTOR':
    case 'MOTIONDETECTOR_TRANSCEIVER':
    case 'PRESENCEDETECTOR_TRANSCEIVER':
      return flag('motion', channel, 'MOTION', 'PRESENCE_DETECTION_STATE');
    case 'SMOKE_DETECTOR':
      return channel.isList('SMOKE_DETECTOR_ALARM_STATUS')
        ? listed('smoke', channel, 'SMOKE_DETECTOR_ALARM_STATUS', 'IDLE_OFF', 'PRIMARY_ALARM')
        : flag('smoke', channel, 'STATE');
    case 'WATERDETECTIONSENSOR':
      return listed('leak', channel, 'STATE', 'DRY', 'WATER');
    case 'WATER_DETECTION_TRANSMITTER':
      return flag('leak', channel, 'ALARMSTATE', 'MOISTURE_DETECTED', 'WATERLEVEL_DETECTED');
    default:
      return undefined;
  }
}

/** Homematic IP: a transmitter and then its virtual receivers. Homematic: two virtual channels for each real one. */
function outputAt(channel: Channel, channels: Channel[]): Output | undefined {
  const ofType = (type: string) => channels.filter((other) => other.type === type);
  if (!channel.type.endsWith('_VIRTUAL_RECEIVER')) {
    const first = 2 * ofType(channel.type).indexOf(channel);
    return { command: channel, status: channel, twins: ofType(`VIRTUAL_${channel.type}`).slice(first, first + 2) };
  }
  const index = channels.indexOf(channel);
  const before = channels[index - 1];
  if (before?.type === channel.type) return undefined;
  const following = channels.slice(index + 1);
  const end = following.findIndex(({ type }) => type !== channel.type);
  return {
    command: channel,
    status: before?.type === channel.type.replace('VIRTUAL_RECEIVER', 'TRANSMITTER') ? before : channel,
    twins: end < 0 ? following : following.slice(0, end),
  };
}

function outputOn(channel: Channel, channels: Channel[]): Thing | undefined {
  const output = outputAt(channel, channels);
  if (!output) return undefined;
  switch (channel.type) {
    case 'SWITCH':
    case 'DIGITAL_OUTPUT':
    case 'SWITCH_VIRTUAL_RECEIVER':
      return switched(output);
    case 'SIMPLE_SWITCH_RECEIVER':
      return switched(output, ['socket', 'light']);
    case 'DIMMER':
    case 'DIMMER_VIRTUAL_RECEIVER':
    case 'DUAL_WHITE_BRIGHTNESS':
    case 'UNIVERSAL_LIGHT_RECEIVER': {
      const isOnlyLamp = channels.filter(({ type }) => type === channel.type).length === 1;
      return light(output, isOnlyLamp ? channels.find(({ type }) => type === 'RGBW_COLOR') : undefined);
    }
    case 'BLIND':
    case 'JALOUSIE':
    case 'BLIND_VIRTUAL_RECEIVER':
    case 'SHUTTER_VIRTUAL_RECEIVER':
    case 'SHADING_RECEIVER':
      return cover(output);
    case 'KEYMATIC':
      return keymatic(channel);
    case 'DOOR_LOCK_STATE_TRANSMITTER':
    case 'DOOR_LOCK_STATE_TRANSCEIVER':
      return doorLock(channel);
    case 'DDC':
      return {
        kind: 'lock',
        types: ['lock', 'gate'],
        stateIds: channel.idsOf('STATE'),
        openings: channel.stored({ STATE: true }),
      };
    case 'DOOR_RECEIVER':
      return doorDrive(channel);
    case 'ARMING':
      return {
        kind: 'alarm system',
        types: ['alarm_system'],
        stateIds: channel.idsOf('ARMSTATE'),
        openings: channel.stored({ ARMSTATE: 'DISARMED' }),
      };
    case 'CLIMATECONTROL_RT_TRANSCEIVER':
    case 'CLIMATECONTROL_REGULATOR':
    case 'THERMALCONTROL_TRANSMIT':
    case 'HEATING_CLIMATECONTROL_TRANSCEIVER':
      return thermostat(channel);
    case 'SWITCH_PANIC':
    case 'SWITCH_SENSOR':
    case 'ALARMACTUATOR':
      return { kind: 'siren', types: ['siren', 'alarm_system'], stateIds: channel.idsOf('STATE') };
    default:
      return undefined;
  }
}

function thingsOn(channels: Channel[]): Thing[] {
  const things = channels
    .flatMap((channel) => outputOn(channel, channels) ?? sensorOn(channel) ?? [])
    .filter(({ stateIds }) => stateIds.length > 0);
  if (things.some(({ kind }) => kind === 'thermostat')) return things;
  const thermometers = channels
    .filter(({ type }) => THERMOMETERS.test(type))
    .flatMap((channel) =>
      channel
        .idsOf('TEMPERATURE', 'ACTUAL_TEMPERATURE')
        .slice(0, 1)
        .map((id) => climate(id, channel.idsOf('HUMIDITY')[0], [])),
    );
  return [...things, ...thermometers];
}

/** Each device of an hm-rpc export. The CCU's description of a channel and its states says what it is. */
export function homematicModels(objects: StoredObject[]): Model[] {
  const children = Map.groupBy(objects, ({ _id }) => parentOf(_id));
  const below = ({ _id }: StoredObject) => children.get(_id) ?? [];
  const numberOf = ({ _id }: StoredObject) => Number(_id.split('.').at(-1));
  return objects
    .filter(({ type }) => type === 'device')
    .map((device) => {
      const channels = below(device).toSorted((a, b) => numberOf(a) - numberOf(b));
      const states = new Map(channels.flatMap(below).map((state) => [state._id, state]));
      return {
        name: String(device.native?.TYPE),
        objects: [device, ...channels, ...states.values()],
        things: thingsOn(channels.map((channel) => new Channel(channel, states))),
      };
    });
}
