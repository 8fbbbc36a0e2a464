import type { Dialect, Rule } from './dialect.js';

/** A property with the suffix of its endpoint, if it has one. */
const at = (name: string): RegExp => new RegExp(`^(?:${name})(?:_(?<part>\\w+))?$`);
/** For readings, whose names also begin those of settings and alarms. */
const numbered = (name: string): RegExp =>
  new RegExp(`^(?:${name})(?:_(?<part>l?\\d+|left|right|top|bottom|bme|ds))?$`);

const THERMOSTAT = /_heating_setpoint/;
const OWN_THERMOSTAT = /_heating_setpoint<part>$/;
const DRIVE = /^(?:garage_door_contact|gate_state)$/;
const OUTPUT = /^state\w*:boolean|^(?:load_power|energy)$/;
const LIT_HEATER = [THERMOSTAT, /^brightness$/];

const GUARDED: Rule[] = [
  { key: at('state'), valueType: 'boolean', beside: /^lock_state<part>$/, slot: 'lock' },
  { key: at('state'), role: /^switch\.lock$/, slot: 'lock' },
  { key: at('state'), valueType: 'boolean', name: /state of the lock/, slot: 'lock' },
  {
    key: /^state$/,
    valueType: 'boolean',
    beside: /^(?:auto_relock_time|unlock_door|pin_code.*|credential_\w+|manual_unlock)$/,
    slot: 'lock',
  },
  { key: at('lock_state'), writable: false, label: /^unlocked$/, slot: 'lock' },
  { key: /^(?:trigger|state)$/, valueType: 'boolean', writable: true, beside: DRIVE, slot: 'gate' },
  { key: /^pulse$/, beside: DRIVE, presses: { pulse: 'PRESS' }, type: 'gate', echoes: true },
  { key: /^garage_door_contact$/, slot: 'contact', inverted: true },
  { key: /^gate_state$/, slot: 'contact' },
  { key: /^(?:opened|contact|open|closed)$/, beside: DRIVE },
];

const COVERS: Rule[] = [
  { key: at('state'), label: /^stop$/i, writable: true, presses: { open: 'open', close: 'close', stop: 'stop' } },
  { key: /^position$/, writable: true, beside: /^state:boolean/, slot: 'level', type: 'valve' },
  { key: at('position'), valueType: 'number', beside: /^state<part>$/, slot: 'position' },
  { key: /^position$/, valueType: 'number', writable: true, slot: 'position' },
  { key: at('tilt'), valueType: 'number', beside: /^(?:state|position)<part>$/, slot: 'tilt' },
  { key: /^(?:moving|running|motor_state)$/, writable: false, slot: 'moving' },
];

const HEATING: Rule[] = [
  { key: at('(?:occupied|current)_heating_setpoint'), role: /^level\.temperature$/, slot: 'setpoint' },
  { key: at('local_temperature'), writable: false, beside: OWN_THERMOSTAT, slot: 'temperature' },
  // zigbee2mqtt keeps one state for the modes of all endpoints.
  { key: /^mode$/, label: /^heat$/, beside: /_heating_setpoint$/, slot: 'mode' },
  { key: at('system_mode'), beside: OWN_THERMOSTAT, slot: 'mode' },
  { key: /^preset$/, beside: THERMOSTAT, without: /^(?:system_)?mode$/, slot: 'mode' },
  { key: at('running_state'), beside: OWN_THERMOSTAT, slot: 'heating', side: 'status' },
  { key: /^pi_heating_demand$/, slot: 'heating', side: 'status' },
  { key: /^boost_heating$/, valueType: 'boolean', slot: 'boost' },
  { key: /^state$/, beside: LIT_HEATER, slot: 'power', part: 'light' },
  { key: /^brightness$/, beside: LIT_HEATER, slot: 'brightness', part: 'light' },
  { key: /^colortemp$/, beside: LIT_HEATER, slot: 'colorTemperature', unit: 'mired', part: 'light' },
  { key: /^state$/, valueType: 'boolean', beside: /_heating_setpoint$/, slot: 'power' },
  { key: /^fan_mode$/, beside: /_heating_setpoint$/, without: /^fan_state$/, slot: 'fanSpeed' },
];

const FANS: Rule[] = [
  { key: /^fan_state$/, valueType: 'boolean', slot: 'power', type: 'fan', part: 'fan' },
  { key: /^fan_mode$/, beside: /^fan_state$/, slot: 'fanSpeed', part: 'fan' },
  { key: /^fan_mode$/, writable: true, without: /^(?:state|brightness)$|_setpoint/, slot: 'fanSpeed' },
  {
    key: /^speed$/,
    valueType: 'number',
    writable: true,
    beside: /^state$/,
    without: /^(?:brightness|position|color)$/,
    slot: 'fanSpeed',
  },
];

const LIGHTS_AND_SWITCHES: Rule[] = [
  { key: at('brightness'), role: /^level\.dimmer$/, beside: /^state<part>$/, slot: 'brightness' },
  {
    key: at('colortemp'),
    role: /^level\.color\.temperature$/,
    beside: /^state<part>$/,
    slot: 'colorTemperature',
    unit: 'mired',
  },
  { key: at('color'), valueType: 'string', writable: true, beside: /^state<part>:boolean/, slot: 'rgb' },
  { key: /^color_?mode$/, slot: 'showsWhite', side: 'status' },
  { key: /^transition$/, beside: /^brightness$/, slot: 'fade', resetTo: -1 },
  { key: /^transition_time$/, beside: /^brightness$/, slot: 'fade', resetTo: 0 },
  { key: at('state'), valueType: 'boolean', role: /^switch/, slot: 'power' },
];

const SENSORS: Rule[] = [
  { key: /^opened$/, valueType: 'boolean', slot: 'contact' },
  { key: /^contact$/, valueType: 'boolean', slot: 'contact', inverted: true },
  { key: /^occupancy$/, beside: THERMOSTAT },
  { key: numbered('occupancy|presence'), valueType: 'boolean', writable: false, slot: 'motion' },
  { key: /^(?:smoke|gas|carbon_monoxide|smoke_state)$/, writable: false, slot: 'smoke' },
  { key: /^(?:detected|water_leak(?:_(?:wire|zone)_\d+|_both_zones)?)$/, valueType: 'boolean', slot: 'leak' },
  { key: numbered('temperature'), writable: false, beside: /^humidity<part>$/, slot: 'temperature' },
  { key: numbered('temperature'), writable: false, without: OUTPUT, slot: 'temperature' },
  { key: numbered('humidity'), writable: false, slot: 'humidity' },
  { key: /^co2$/, valueType: 'number', slot: 'co2' },
  { key: /^illuminance$/, slot: 'illuminance' },
  { key: /^illuminance_raw$/, beside: /^illuminance$/ },
  { key: numbered('power'), valueType: 'number', writable: false, slot: 'consumption' },
  { key: numbered('energy'), valueType: 'number', writable: false, slot: 'energy' },
  // The actions of a remote control or a lock, which both adapters show as flags.
  { key: /./, role: /^button/, writable: false },
];

/** Both adapters turn what zigbee-herdsman-converters exposes into flat states, mostly without roles. */
export const zigbee: Dialect = {
  adapters: ['zigbee', 'zigbee2mqtt'],
  rules: [...GUARDED, ...COVERS, ...HEATING, ...FANS, ...LIGHTS_AND_SWITCHES, ...SENSORS],
};
