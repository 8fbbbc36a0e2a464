import { Device, type Name } from './device.js';
import { button, choices, control, humidity, PERCENT, reading, temperature, type Point } from './points.js';

type Channel = [type: string, points: Record<string, Point>];

const MAINS = {
  UNREACH: reading('indicator.unreach', false),
  CONFIG_PENDING: reading('indicator', false),
  RSSI_DEVICE: reading('value.rssi', -64, { min: -128, max: 128, unit: 'dBm' }),
};
const CLASSIC_BATTERY = { ...MAINS, LOWBAT: reading('indicator.lowbat', false) };
const IP_BATTERY = {
  ...MAINS,
  LOW_BAT: reading('indicator.lowbat', false),
  OPERATING_VOLTAGE: reading('value.voltage', 2.8, { min: 0, max: 25.2, unit: 'V' }),
};

const CHANNEL_ROLES: Record<string, string> = {
  SWITCH: 'switch',
  BLIND: 'blind',
  SHUTTER_CONTACT: 'sensor',
  SMOKE_DETECTOR: 'sensor.alarm.fire',
};
const ACTIVITY = reading('', 3, choices('UNKNOWN', 'UP', 'DOWN', 'STABLE'));
const THERMOSTAT_MODES = { ...choices('AUTO-MODE', 'MANU-MODE', 'PARTY-MODE'), max: 3 };

/** An HmIP actuator has three receivers for each output. The second and third serve links between devices. */
function receivers(type: string, first: Channel[1], idle: Channel[1]): Channel[] {
  return [first, idle, idle].map((points) => [type, points]);
}

function channelName(name: Name, number: number): Name {
  return typeof name === 'string' ? `${name}:${number}` : { de: `${name.de}:${number}`, en: `${name.en}:${number}` };
}

/** Channel 0 is for maintenance; `channels` follow from 1. */
function homematic(model: string, serial: string, name: Name, upkeep: Channel[1], ...channels: Channel[]): Device {
  const device = new Device(`hm-rpc.0.${serial}`, 'device', { name }, { TYPE: model, ADDRESS: serial });
  const all: Channel[] = [['MAINTENANCE', upkeep], ...channels];
  for (const [number, [type, points]] of all.entries()) {
    const native = { TYPE: type, ADDRESS: `${serial}:${number}`, PARENT: serial, PARENT_TYPE: model };
    device.channel(String(number), { name: channelName(name, number), role: CHANNEL_ROLES[type] }, points, native);
  }
  return device.assignedBy('1');
}

export function switchActuator(serial: string, name: Name, on: boolean): Device {
  const points = { STATE: control('switch', on), WORKING: reading('indicator.working', false) };
  return homematic('HM-LC-Sw1-FM', serial, name, MAINS, ['SWITCH', points]);
}

/** Has no switch. Commands go to channel 2. Channel 1 reports the result, as a fraction in spite of its unit. */
export function dimmer(serial: string, name: Name, level: number): Device {
  const seconds = { read: false, min: 0, max: 8_580_000, unit: 's' };
  const receiver = (percent: number): Channel[1] => ({
    LEVEL: control('level.dimmer', percent, PERCENT),
    ON_TIME: control('timer.off', 0, seconds),
    RAMP_TIME: control('timer.ramp', 0, seconds),
  });
  const channels: Channel[] = [
    [
      'DIMMER_TRANSMITTER',
      { LEVEL: reading('value', level / 100, { ...PERCENT, max: 1.01 }), ACTIVITY_STATE: ACTIVITY },
    ],
    ...receivers('DIMMER_VIRTUAL_RECEIVER', receiver(level), receiver(0)),
  ];
  return homematic('HmIP-FDT', serial, name, MAINS, ...channels)
    .assignedBy('2')
    .onCommand('2.LEVEL', (value) => ({ '1.LEVEL': Number(value) / 100 }))
    .neverAcknowledging('2.ON_TIME', '2.RAMP_TIME');
}

/** In automatic mode, 0, it goes back to its schedule, which asks for `target` all day. */
export function thermostat(serial: string, name: Name, actual: number, target: number): Device {
  const points = {
    ACTUAL_TEMPERATURE: temperature(actual),
    HUMIDITY: humidity(48),
    SET_POINT_TEMPERATURE: control('level.temperature', target, { min: 4.5, max: 30.5, unit: '°C' }),
    SET_POINT_MODE: control('level.mode.thermostat', 0, THERMOSTAT_MODES),
    CONTROL_MODE: control('indicator', 0, { ...THERMOSTAT_MODES, read: false }),
    BOOST_MODE: control('switch.mode.boost', false, { read: false }),
    WINDOW_STATE: control('value.window', 0, choices('CLOSED', 'OPEN')),
  };
  return homematic('HmIP-WTH-2', serial, name, IP_BATTERY, ['HEATING_CLIMATECONTROL_TRANSCEIVER', points])
    .onCommand('1.CONTROL_MODE', (mode) => ({
      '1.SET_POINT_MODE': mode,
      ...(mode === 0 && { '1.SET_POINT_TEMPERATURE': target }),
    }))
    .neverAcknowledging('1.CONTROL_MODE');
}

/** Its set-point has labels beside its range. */
export function classicThermostat(serial: string, name: Name, actual: number, target: number): Device {
  const range = { min: 0, max: 100, unit: '°C', states: { 0: 'VENT_CLOSED', 100: 'VENT_OPEN' } };
  const channels: Channel[] = [
    ['WEATHER', { TEMPERATURE: temperature(actual), HUMIDITY: humidity(51) }],
    ['CLIMATECONTROL_REGULATOR', { SETPOINT: control('level.temperature', target, range) }],
  ];
  return homematic('HM-CC-TC', serial, name, CLASSIC_BATTERY, ...channels).assignedBy('');
}

/** Open at `max`, which older versions of the adapter give as 1. */
export function blind(serial: string, name: Name, level: number, max: 1 | 100 = 100): Device {
  const points = {
    LEVEL: control('level.blind', level, max === 1 ? { min: 0, max } : PERCENT),
    STOP: button('button.stop'),
    DIRECTION: reading('indicator.direction', 0, choices('NONE', 'UP', 'DOWN', 'UNDEFINED')),
    WORKING: reading('indicator.working', false),
  };
  return homematic('HM-LC-Bl1-FM', serial, name, MAINS, ['BLIND', points]).neverAcknowledging('1.STOP');
}

/** Commands go to channel 4, and channel 3 reports. `LEVEL_2` turns the slats only with the next `LEVEL`. */
export function blindWithSlats(serial: string, name: Name, level: number, slats: number): Device {
  const key: Channel = ['KEY_TRANSCEIVER', { PRESS_SHORT: button(), PRESS_LONG: button('button.long') }];
  const transmitter = {
    LEVEL: reading('value.blind', level, PERCENT),
    LEVEL_2: reading('value.tilt', slats, PERCENT),
    ACTIVITY_STATE: ACTIVITY,
  };
  const receiver = (height: number, tilt: number): Channel[1] => ({
    LEVEL: control('level.blind', height, PERCENT),
    LEVEL_2: control('level.tilt', tilt, PERCENT),
    STOP: button('button.stop'),
    ACTIVITY_STATE: ACTIVITY,
  });
  const outputs = receivers('BLIND_VIRTUAL_RECEIVER', receiver(level, slats), receiver(0, 0));
  let nextSlats: ioBroker.StateValue = slats;
  return homematic('HmIP-FBL', serial, name, MAINS, key, key, ['BLIND_TRANSMITTER', transmitter], ...outputs)
    .assignedBy('4')
    .onCommand('4.LEVEL_2', (value) => {
      nextSlats = value;
      return {};
    })
    .onCommand('4.LEVEL', (value) => ({ '3.LEVEL': value, '3.LEVEL_2': nextSlats, '4.LEVEL_2': nextSlats }))
    .neverAcknowledging('4.LEVEL_2', '4.STOP');
}

export function windowContact(serial: string, name: Name, open: boolean): Device {
  return homematic('HM-Sec-SCo', serial, name, CLASSIC_BATTERY, [
    'SHUTTER_CONTACT',
    { STATE: reading('sensor.window', open) },
  ]);
}

export function smokeDetector(serial: string, name: Name): Device {
  const points = { STATE: reading('sensor.alarm.fire', false) };
  return homematic('HM-Sec-SD-2', serial, name, CLASSIC_BATTERY, ['SMOKE_DETECTOR', points]);
}

/** `STATE` is true while it is unlocked. */
export function doorLock(serial: string, name: Name): Device {
  const points = {
    STATE: control('switch.lock', false),
    OPEN: button(),
    ERROR: reading('indicator.error', 0, choices('NO_ERROR', 'CLUTCH_FAILURE', 'MOTOR_ABORTED')),
  };
  return homematic('HM-Sec-Key', serial, name, CLASSIC_BATTERY, ['KEYMATIC', points])
    .onCommand('1.OPEN', () => ({
      '1.STATE': true,
    }))
    .neverAcknowledging('1.OPEN');
}
