import type { Flow } from './flows.js';

export interface Register {
  /** Tested on what follows the instance. Its groups tell meters apart: `meter` is one, and `part` adds up to it. */
  path: RegExp;
  flow: Flow;
  /** A power that is the opposite flow while it is negative. */
  isNet?: true;
  /** The yield of a hybrid inverter is what leaves it, and so what its battery took or gave is in it already. */
  isAfterBattery?: true;
  /** Where the object has none. */
  unit?: string;
}

const at = (path: string, flow: Flow, more: Partial<Register> = {}): Register => ({
  path: new RegExp(`^(?:${path})$`),
  flow,
  ...more,
});
const obis = (code: string): string => String.raw`(?:1-\d:)?${code}(?:__255)?\.value`;
const TIBBER = String.raw`(?<meter>Homes\.[^.]+)\.LiveMeasurement\.`;
const HYBRID = { isAfterBattery: true } as const;
const NET = { isNet: true } as const;

/**
 * Meters and inverters whose roles and names do not tell what they count. Their other states are phases, limits or
 * second copies.
 */
export const DIALECTS = new Map<string, Register[]>(
  Object.entries({
    smartmeter: [
      at(obis('1_8_(?:0|(?<part>[1-9]))'), 'gridImport'),
      at(obis('2_8_(?:0|(?<part>[1-9]))'), 'feedIn'),
      at(obis('16_7_0'), 'gridImport', NET),
      at(obis('1_7_0'), 'gridImport'),
      at(obis('2_7_0'), 'feedIn'),
    ],
    tibberlink: [
      at(`${TIBBER}(?:lastMeter|accumulated)Consumption|LocalPulse.\\d+.Import_total`, 'gridImport'),
      at(`${TIBBER}(?:lastMeter|accumulated)Production|LocalPulse.\\d+.Export_total`, 'feedIn'),
      at(`${TIBBER}power|LocalPulse.\\d+.Power`, 'gridImport', NET),
    ],
    'sma-em': [
      at('(?<meter>[^.]+).pregard(?:counter)?', 'gridImport'),
      at('(?<meter>[^.]+).psurplus(?:counter)?', 'feedIn'),
    ],
    fronius: [
      at('meter.0.EnergyReal_WAC_(?:Plus_Absolute|Sum_Consumed)', 'gridImport'),
      at('meter.0.EnergyReal_WAC_(?:Minus_Absolute|Sum_Produced)', 'feedIn'),
      at('site.P_Grid', 'gridImport', NET),
      at('site.(?:E_Total|E_Day)|inverter.(?<part>\\d+).(?:TOTAL_ENERGY|DAY_ENERGY|PAC)', 'production', HYBRID),
      at('site.P_PV', 'production'),
      at('site.P_Akku', 'batteryDischarge', NET),
      at('site.P_Load', 'consumption'),
    ],
    solax: [
      at('data.(?:yieldtotal|yieldtoday|acpower)', 'production', HYBRID),
      at('data.totalBatteryChargeEnergy', 'batteryCharge'),
      at('data.totalBatteryDischargeEnergy', 'batteryDischarge'),
      at('data.consumeenergy', 'gridImport'),
      at('data.feedinenergy', 'feedIn'),
      at('data.feedinpower', 'feedIn', NET),
    ],
    opendtu: [at('total.(?:yieldtotal|yieldday|power)|(?<part>\\d+).(?:ac.)?(?:yieldtotal|yieldday)', 'production')],
    sun2000: [
      at('collected.gridImportToday|meter.reverseActiveEnergy', 'gridImport'),
      at('collected.gridExportToday|meter.positiveActiveEnergy', 'feedIn'),
      at('meter.derived.feed-inPower', 'feedIn', NET),
      at('collected.(?:accumulatedEnergyYield|dailyEnergyYield)', 'production', HYBRID),
      at('collected.inputPower', 'production'),
      at('collected.totalCharge', 'batteryCharge'),
      at('collected.totalDischarge', 'batteryDischarge'),
      at('collected.chargeDischargePower', 'batteryCharge', NET),
      at('collected.(?:consumptionSum|consumptionToday|houseConsumption)', 'consumption'),
    ],
    'e3dc-rscp': [
      at('EMS.POWER_GRID', 'gridImport', { ...NET, unit: 'W' }),
      at('EMS.POWER_BAT', 'batteryCharge', { ...NET, unit: 'W' }),
      at('EMS.POWER_PV', 'production', { unit: 'W' }),
      at('EMS.POWER_WB_ALL', 'device', { unit: 'W' }),
    ],
    'kostal-piko-ba': [
      at('Statistics_(?:Total|Daily).Yield|Power.SolarDC', 'production'),
      at('(?:Statistics_(?:Total|Daily)|Power).HouseConsumption', 'consumption'),
    ],
    'go-e': [at('energy.(?:total|power)', 'device')],
    evcc: [
      at('status.gridPower', 'gridImport', { ...NET, unit: 'W' }),
      at('status.pvPower', 'production', { unit: 'W' }),
      at('status.pvEnergy', 'production', { unit: 'kWh' }),
      at('status.batteryPower', 'batteryDischarge', { ...NET, unit: 'W' }),
      at('loadpoint.(?<part>\\d+).status.chargePower', 'device', { unit: 'W' }),
      at('loadpoint.(?<part>\\d+).status.chargeTotalImport', 'device', { unit: 'kWh' }),
    ],
    // These count heat.
    luxtronik: [],
    luxtronik2: [],
    // These work their figures out from other states, or foretell them.
    sourceanalytix: [],
    statistics: [],
    pvforecast: [],
  }),
);
