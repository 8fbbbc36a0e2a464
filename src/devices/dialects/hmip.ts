import type { Dialect } from './dialect.js';

const key = (keys: string): RegExp => new RegExp(`^(?:(?<channel>channels\\.\\d+)\\.)?(?:${keys})$`);
const alarm = (keys: string): RegExp => new RegExp(`^(?<channel>functionalHomes\\.securityAndAlarm)\\.(?:${keys})$`);

/** The adapter takes a level up to 1 for a fraction, so a plain 1 % would mean all the way. */
const abovePlainOne = (stored: number): number => (stored === 1 ? 1.5 : stored);

/** Homematic IP through its cloud. A cover's level counts how far it is closed. */
export const hmip: Dialect = {
  adapters: ['hmip'],
  rules: [
    { key: key('setLockState'), slot: 'lock', yes: [2], no: [3], presses: { latch: 1 } },
    { key: key('lockState'), slot: 'lock' },
    { key: key('doorCommand'), presses: { open: 0, stop: 1, close: 2, ventilate: 3 }, type: 'gate' },
    { key: key('doorState'), slot: 'contact' },
    { key: key('startImpulse'), slot: 'pulse', type: 'gate' },
    { key: alarm('activateSecurityZones|securityZonesArmedMode'), slot: 'mode', type: 'alarm_system' },
    { key: alarm('alarmActive'), slot: 'intrusion' },

    { key: key('setWateringSwitchState|wateringActive'), slot: 'power', type: 'valve' },
    {
      key: key('on'),
      writable: true,
      without: /\.(?:profileMode|dimLevel|powerUpSwitchState)$/,
      beside: /\.sabotage$/,
      slot: 'power',
      type: 'siren',
    },
    { key: key('on'), writable: true, slot: 'power' },
    { key: key('dimLevel'), slot: 'brightness', toStored: abovePlainOne },
    { key: key('colorTemperature'), slot: 'colorTemperature', unit: 'K' },
    { key: key('shutterLevel|primaryShadingLevel'), slot: 'position', inverted: true, toStored: abovePlainOne },
    { key: key('slatsLevel|secondaryShadingLevel'), slot: 'tilt', inverted: true, toStored: abovePlainOne },
    { key: key('stop'), slot: 'stop' },
    { key: key('processing'), slot: 'moving' },

    { key: key('setPointTemperature'), slot: 'setpoint' },
    { key: key('controlMode'), slot: 'mode', labels: { AUTOMATIC: 'AUTOMATIC', MANUAL: 'MANUAL' } },
    { key: key('boostMode'), slot: 'boost' },
    { key: key('valvePosition'), slot: 'heating' },

    { key: key('windowState|windowOpen'), beside: /setPointTemperature$/ },
    { key: key('windowState'), slot: 'contact' },
    { key: key('windowOpen') },
    { key: key('smokeDetectorAlarmType'), slot: 'smoke' },
    { key: key('moistureDetected|waterlevelDetected'), slot: 'leak' },
    { key: key('motionDetected|presenceDetected'), slot: 'motion' },
    { key: key('illumination'), slot: 'illuminance' },
    { key: key('currentPowerConsumption'), slot: 'consumption' },
    { key: key('energyCounter'), slot: 'energy', unit: 'kWh' },
  ],
};
