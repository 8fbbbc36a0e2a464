import type { Dialect } from './dialect.js';

const SHUTTER = /^Shutter\d_Position$/;

/** Tasmota and OpenBeken. A shutter's relays are its motor's two directions, and no switches. */
export const sonoff: Dialect = {
  adapters: ['sonoff'],
  rules: [
    { key: /^Shutter(?<part>\d)_Position$/, slot: 'position' },
    { key: /^Shutter(?<part>\d)_Tilt$/, slot: 'tilt' },
    { key: /^Shutter(?<part>\d)_Direction$/, slot: 'moving' },
    { key: /^POWER[12]$/, beside: SHUTTER },
    { key: /^POWER[34]$/, beside: /^Shutter2_Position$/ },
    { key: /^POWER[56]$/, beside: /^Shutter3_Position$/ },
    { key: /^POWER[78]$/, beside: /^Shutter4_Position$/ },
    { key: /^(?:POWER(?<part>\d*)|led_enableAll)$/, slot: 'power' },
    { key: /^(?:Dimmer|led_dimmer)$/, slot: 'brightness' },
    { key: /^(?:CT|led_temperature)$/, slot: 'colorTemperature', unit: 'mired' },
    { key: /^Color$/, beside: /^Hue$/, slot: 'rgb' },
    { key: /^(?:SENSOR\.)?ENERGY[._]Power$/, slot: 'consumption' },
    { key: /^(?:SENSOR\.)?ENERGY[._]Total$/, slot: 'energy' },
    { key: /ENERGY[._]|DewPoint$|^ZbReceived_.+_Power$|^(?:SENSOR\.)?(?:ESP32|ANALOG)[._]Temperature/ },
  ],
};
