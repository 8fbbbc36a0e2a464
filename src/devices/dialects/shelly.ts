import type { Dialect } from './dialect.js';

const key = (channel: string, keys: string): RegExp => new RegExp(`^(?<channel>${channel})\\.(?:${keys})$`);

const LAMP = 'lights|color|white\\d|(?:Light|CCT|RGB|RGBW|RGBCCT)\\d+';
const COVER = 'Shutter|Cover\\d+';

export const shelly: Dialect = {
  adapters: ['shelly'],
  rules: [
    { key: key('Relay\\d+', 'Switch'), slot: 'power' },
    { key: /^[Ee]xt\.switch(?<part>\d+)$/, writable: true, slot: 'power' },
    { key: key('Zone\\d+', 'Enable'), slot: 'power', type: 'valve' },

    // Devices of other makers have only numbered values, of which the units tell.
    {
      key: /^Boolean200\.Value$/,
      writable: true,
      beside: /^Number\d+\.Value:number:m3\/min$/,
      slot: 'power',
      type: 'valve',
    },
    {
      key: /^Number200\.Value$/,
      writable: true,
      beside: [/^Number200\.Value:number:%$/, /^Button201\.Value$/],
      slot: 'level',
      type: 'valve',
    },
    {
      key: /^Number202\.Value$/,
      writable: true,
      beside: /^Number202\.Value:number:C\/F$/,
      slot: 'setpoint',
      unit: '°',
    },
    { key: /^Number201\.Value$/, beside: /^Number202\.Value:number:C\/F$/, slot: 'temperature', unit: '°' },

    { key: key(LAMP, 'Switch'), slot: 'power', type: 'light' },
    // A colour lamp of the first generation has a gain for its colours, and a brightness for its white.
    { key: key(LAMP, '[Bb]rightness'), slot: 'brightness' },
    { key: key(LAMP, 'gain'), slot: 'brightness' },
    { key: key(LAMP, 'temp|ColorTemperature'), slot: 'colorTemperature', unit: 'K' },
    { key: key(LAMP, 'Color'), slot: 'rgb' },
    { key: key(LAMP, 'rgbw'), slot: 'rgbw' },
    { key: key(LAMP, 'red'), slot: 'red' },
    { key: key(LAMP, 'green'), slot: 'green' },
    { key: key(LAMP, 'blue'), slot: 'blue' },
    { key: key(LAMP, 'white'), beside: /\.red$/, slot: 'white' },

    // `TargetPosition` is reported only while the cover moves, and then goes stale.
    { key: key(COVER, 'Position'), slot: 'position' },
    { key: key(COVER, 'SlatPos'), slot: 'tilt' },
    { key: key(COVER, 'Open'), slot: 'open' },
    { key: key(COVER, 'Close'), slot: 'close' },
    { key: key(COVER, 'Stop|Pause'), slot: 'stop' },
    { key: key('Cover\\d+', 'Status'), slot: 'moving' },
    { key: key('Shutter', 'state'), slot: 'moving', side: 'status', no: ['stop'] },

    { key: key('tmp', 'temperatureTargetC'), slot: 'setpoint' },
    { key: key('tmp', 'valvePosition'), slot: 'heating', side: 'status' },
    { key: /^ext\.openWindow$/ },
    { key: key('tmp|sensor', 'temperatureC'), slot: 'temperature' },
    { key: key('Temperature\\d+', 'Celsius'), slot: 'temperature' },
    { key: /^(?<channel>[Ee]xt)\.temperatureC?(?<part>\d+)C?$/, slot: 'temperature', isAddOn: true },
    { key: /^(?<channel>[Ee]xt)\.humidity(?<part>\d+)$/, slot: 'humidity', isAddOn: true },
    { key: key('PresenceZone\\d+', 'State'), slot: 'motion' },
    { key: key('Gas', 'AlarmState'), slot: 'smoke' },
    { key: key('EM\\d+', 'TotalActivePower'), slot: 'consumption' },
    // The chip's temperature, each temperature again in Fahrenheit, and the end of a transition under way.
    {
      key: /^(?!ext\.).*temperature[CF]$|Fahrenheit$|temperature\d*F\d*$|^EMTemperature\.|\.Transition_|\.FavoritePos|MinBrightness$/i,
    },
  ],
};
