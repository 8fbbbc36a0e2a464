import { lastSegment } from '../../common/ids.js';
import { textOf } from '../../common/json.js';
import type { Dialect } from './dialect.js';

const THERMOSTAT = /^(?:temp_set|TempSet)$/;
const VACUUM = /^power_go$/;
const COVER = /^percent_control/;

/** States are numbered, and each one's code says what it is. */
export const tuya: Dialect = {
  adapters: ['tuya'],
  keyOf: ({ id, extra }) => textOf(extra.code) || lastSegment(id),
  rules: [
    // A drive's relay may be a level or a pulse, and a lock's flags differ from maker to maker.
    {
      key: /^(?:switch_\d|door_control_\d)$/,
      beside: /^door(?:contact_state|_control)/,
      slot: 'opaque',
      side: 'status',
      type: 'gate',
    },
    {
      key: /^(?:manual_lock|lock_motor_state|open_close|remote_unlock\w*)$/,
      slot: 'opaque',
      side: 'status',
      type: 'lock',
    },
    { key: /^master_mode$/, slot: 'mode', type: 'alarm_system' },

    { key: /^control(?:_(?<part>\d))?$/, label: /^stop$/, presses: { open: 'open', close: 'close', stop: 'stop' } },
    { key: /^percent_(?:control|state)(?:_(?<part>\d))?$/, beside: COVER, slot: 'position', isUnsure: true },

    { key: /^power_go$/, presses: { start: true, pause: false }, type: 'vacuum' },
    { key: /^mode$/, beside: VACUUM, presses: { dock: 'chargego' } },
    { key: /^seek$/, slot: 'locate' },
    { key: /^suction$/, slot: 'fanSpeed' },
    {
      key: /^status$/,
      beside: VACUUM,
      slot: 'docked',
      yes: ['charging', 'chargecompleted', 'charge_done'],
      also: {
        cleaning: { yes: ['working', 'cleanning', 'cleaning', 'smart_clean', 'mopping'] },
        homing: { yes: ['docking', 'goto_charge', 'charging', 'chargecompleted', 'charge_done'] },
      },
    },
    { key: /^switch$/, beside: VACUUM },

    { key: THERMOSTAT, slot: 'setpoint' },
    { key: /^mode$/, beside: THERMOSTAT, slot: 'mode' },
    { key: /^valve_state$/, beside: THERMOSTAT, slot: 'heating', yes: ['open'] },
    { key: /^fan_switch$/, slot: 'power', type: 'fan', part: 'fan' },
    { key: /^fan_speed(?:_percent|_enum)?$/, beside: /^fan_switch$/, slot: 'fanSpeed', part: 'fan' },
    { key: /^fan_speed(?:_percent|_enum)?$/, slot: 'fanSpeed' },

    { key: /^(?:switch_led|led_switch)(?:_(?<part>\d))?$/, slot: 'power', type: 'light' },
    { key: /^bright_value(?:_v2|_(?<part>\d))?$/, writable: true, slot: 'brightness' },
    { key: /^\d+-rgb$/, slot: 'rgb' },
    { key: /^work_mode$/, label: /^colour$/, presses: { colorMode: 'colour' } },
    { key: /^(?:[Pp]ower|switch(?:_(?<part>\d|usb\d))?)$/, valueType: 'boolean', writable: true, slot: 'power' },

    { key: /^doorcontact_state$/, slot: 'contact' },
    { key: /^(?:pir|pir_state|presence_state)$/, slot: 'motion' },
    { key: /^(?:smoke|gas|co)_(?:sensor_)?stat(?:e|us)$/, slot: 'smoke' },
    { key: /^watersensor_state$/, slot: 'leak' },
    { key: /^(?:temp_current|TempCurrent|va_temperature)$/, slot: 'temperature' },
    { key: /^(?:humidity_value|va_humidity)$/, slot: 'humidity' },
    { key: /^cur_power$/, slot: 'consumption' },
    { key: /^(?:battery_percentage|electricity_left|residual_electricity)$/, slot: 'battery', unit: '%' },
  ],
};
