import type { Dialect } from './dialect.js';

const CHARGING = ['Charging', 'Charging complete', 'Fully Charged', 'Docked'];

/** An instance is one robot. The adapter creates buttons for some robots that ignore them. */
export const mihomeVacuum: Dialect = {
  adapters: ['mihome-vacuum'],
  unit: /^mihome-vacuum\.\d+(?=\.)/,
  rules: [
    { key: /^control\.start$/, slot: 'start', type: 'vacuum' },
    { key: /^control\.pause$/, slot: 'pause' },
    { key: /^control\.return_dock$/, slot: 'dock' },
    { key: /^control\.home$/, slot: 'dock' },
    { key: /^control\.find$/, without: /^control\.return_dock$/, slot: 'locate' },
    { key: /^control\.clean_home$/, beside: /^control\.fan_power$/, slot: 'power' },
    { key: /^(?:control\.fan_power|(?:control|setting)\.suction_grade)$/, slot: 'fanSpeed' },
    {
      key: /^(?:info\.state|control\.run_state)$/,
      slot: 'docked',
      yes: CHARGING,
      also: {
        cleaning: { yes: ['Cleaning', 'Room cleaning', 'Zone cleaning', 'Spot cleaning'] },
        homing: { yes: ['Back to home', 'Docking', 'Returning', ...CHARGING] },
      },
    },
    { key: /^info\.is_charging$/ },
  ],
};
