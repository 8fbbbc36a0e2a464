import { Device, type Name } from './device.js';
import { button, choices, control, humidity, PERCENT, reading, temperature, type Point } from './points.js';

type Channel = [type: string, points: Record<string, Point>];

const MAINS = {
  UNREACH: reading('indicator.unreach', false),
  CONFIG_PENDING: reading('indicator', false),
  RSSI_DEVICE: reading('value.rssi', -64, { min: -128, max: 127, unit: 'dBm' }),
};
const BATTERY = {
  ...MAINS,
  LOW_BAT: reading('indicator.lowbat', false),
  OPERATING_VOLTAGE: reading('value.voltage', 2.8, { min: 0, max: 25.2, unit: 'V' }),
};

function channelName(name: Name, number: number): Name {
  return typeof name === 'string' ? `${name}:${number}` : { de: `${name.de}:${number}`, en: `${name.en}:${number}` };
}

/** Channel 0 is for maintenance; `channels` follow from 1. */
function homematic(model: string, serial: string, name: Name, upkeep: Channel[1], ...channels: Channel[]): Device {
  const device = new Device(`hm-rpc.0.${serial}`, 'device', { name }, { TYPE: model, ADDRESS: serial });
  const all: Channel[] = [['MAINTENANCE', upkeep], ...channels];
  for (const [number, [type, points]] of all.entries()) {
    const native = { TYPE: type, ADDRESS: `${serial}:${number}`, PARENT: serial, PARENT_TYPE: model };
    device.channel(String(number), { name: channelName(name, number) }, points, native);
  }
  return device.assignedBy('1');
}

export function switchActuator(serial: string, name: Name, on: boolean): Device {
  const points = { STATE: control('switch', on), WORKING: reading('indicator.working', false) };
  return homematic('HM-LC-Sw1-FM', serial, name, MAINS, ['SWITCH', points]);
}

/** Has no switch. Commands go to channel 2, and channel 1 reports the level that results. */
export function dimmer(serial: string, name: Name, level: number): Device {
  const receiver = {
    LEVEL: control('level.dimmer', level, PERCENT),
    RAMP_TIME: control('timer.ramp', 0, { read: false, min: 0, max: 8_580_000, unit: 's' }),
  };
  const channels: Channel[] = [
    ['DIMMER_TRANSMITTER', { LEVEL: reading('level', level, PERCENT) }],
    ['DIMMER_VIRTUAL_RECEIVER', receiver],
  ];
  return homematic('HmIP-FDT', serial, name, MAINS, ...channels)
    .assignedBy('2')
    .onCommand('2.LEVEL', (value) => ({ '1.LEVEL': value }));
}

export function thermostat(serial: string, name: Name, actual: number, target: number): Device {
  const points = {
    ACTUAL_TEMPERATURE: temperature(actual),
    HUMIDITY: humidity(48),
    SET_POINT_TEMPERATURE: control('level.temperature', target, { min: 4.5, max: 30.5, unit: '°C' }),
    SET_POINT_MODE: control('level.mode.thermostat', 0, choices('Auto', 'Manuell', 'Urlaub')),
    BOOST_MODE: control('switch.mode.boost', false),
  };
  return homematic('HmIP-WTH-2', serial, name, BATTERY, ['HEATING_CLIMATECONTROL_TRANSCEIVER', points]);
}

/** Its set-point has labels beside its range. */
export function classicThermostat(serial: string, name: Name, actual: number, target: number): Device {
  const range = { min: 0, max: 100, unit: '°C', states: { 0: 'VENT_CLOSED', 100: 'VENT_OPEN' } };
  const channels: Channel[] = [
    ['WEATHER', { TEMPERATURE: temperature(actual), HUMIDITY: humidity(51) }],
    ['CLIMATECONTROL_REGULATOR', { SETPOINT: control('level.temperature', target, range) }],
  ];
  const upkeep = { ...MAINS, LOWBAT: reading('indicator.lowbat', false) };
  return homematic('HM-CC-TC', serial, name, upkeep, ...channels).assignedBy('');
}

/** Open at `max`, which older versions of the adapter give as 1. */
export function blind(serial: string, name: Name, level: number, max: 1 | 100 = 100): Device {
  const points = {
    LEVEL: control('level.blind', level, max === 1 ? { min: 0, max } : PERCENT),
    STOP: button('button.stop'),
    DIRECTION: reading('indicator.direction', 0, choices('NONE', 'UP', 'DOWN', 'UNDEFINED')),
    WORKING: reading('indicator.working', false),
  };
  return homematic('HM-LC-Bl1-FM', serial, name, MAINS, ['BLIND', points]);
}

export function windowContact(serial: string, name: Name, open: boolean): Device {
  return homematic('HM-Sec-SCo', serial, name, BATTERY, ['SHUTTER_CONTACT', { STATE: reading('sensor.window', open) }]);
}

export function smokeDetector(serial: string, name: Name): Device {
  const points = { STATE: reading('sensor.alarm.fire', false) };
  return homematic('HM-Sec-SD-2', serial, name, BATTERY, ['SMOKE_DETECTOR', points]);
}

/** `STATE` is true while it is unlocked. */
export function doorLock(serial: string, name: Name): Device {
  const points = {
    STATE: control('switch.lock', false),
    OPEN: button(),
    ERROR: reading('indicator.error', 0, choices('NO_ERROR', 'CLUTCH_FAILURE', 'MOTOR_ABORTED')),
  };
  return homematic('HM-Sec-Key', serial, name, BATTERY, ['KEYMATIC', points]).onCommand('1.OPEN', () => ({
    '1.STATE': true,
  }));
}
