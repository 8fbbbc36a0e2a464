import type { Flow } from './flows.js';

// Everything here works on folded text.

/** Has the unit of energy or power, and is no measurement of what flows. */
export const NO_MEASUREMENT =
  /\b(?:limit|max|min|maximum|minimum|peak|overpower|threshold|target|capacity|remaining|average|avg|forecast|yesterday|previous|last|period|stats|reactive|apparent|factor|delta|low|high|rated|nominal|gas|standby|soll|thermal|self|surplus)\b|eigenverbr|uberschuss|prognose|gestern|vortag|vormonat|vorjahr|kapazit|grenz|schwell|blindl|scheinl|gasz|gasver|warmemenge|warmezahler|heat (?:meter|amount|quantity)/;

/** It starts anew each day, month or year, and so loses what was used just before. */
export const RESTARTING = /today|day\b|daily|month|year|week|accumulated(?:con|pro)|heute|tages|monat|jahr|woche/i;

const OUTWARD = /\b(?:return(?:ed)?|ret|export\w*|produced|out|feed ?in)\b|einspeis|lieferung|abgabe|\b2 8 \d\b/;
const INWARD_FROM_GRID =
  /netzbezug|strombezug|\bbezug\b|\bgrid (?:import|consumption)|\bsml\b|\btotal (?:in|out)\b|\bpower curr\b|\b1 8 \d\b/;
const SOLAR =
  /\b(?:pv|pvanlage|solar|solaranlage|solarstrom|bkw|inverter|production|yield)\b|photovolta|kraftwerk|wechselrichter|erzeugung|ertrag/;
const RUNS_ON_SOLAR = /pumpe|pump\b|heiz|heater|lampe|leuchte|licht|light|wallbox|lade|therm|klima|air ?con|kuhl|wasch/;
const HOUSE = /hausverbrauch|gesamtverbrauch|\b(?:house|home|household) (?:consumption|power|load|usage)/;
export const BATTERY = /(?:batterie|strom|haus|heim|pv|solar)speicher|\b(?:speicher|hausakku|batterie|battery)\b/;
const DISCHARGING = /entlad|discharg/;
const CHARGING = /\b(?:ge)?lad(?:ung|en)\b|\bcharged?\b|ladeleistung|ladeenergie/;
const GRID =
  /^(?:netz|grid|mains|hausanschluss|netzanschluss|(?:haupt|haus|netz)?(?:strom)?zahler|smartmeter|lesekopf|(?:electricity|smart|main|utility|grid|p1)meter)$/;

/** Words that say what kind of value a state holds, and not of what. */
export const GENERIC = new Set(
  `energy energie power leistung strom load total gesamt sum summe counter zahlerstand stand consumed consumption
  verbrauch stromverbrauch active actual aktuell current curr instant electric value wert kwh wh w kw watt today heute
  day tag daily tagesverbrauch month monat year jahr week woche shelly tasmota pro em 3em in out import export returned`.split(
    /\s+/,
  ),
);

/** Words that do not tell one plant from another. */
export const ANY_PLANT =
  /^(?:pv|solar|ac|dc|yield|production|(?:gesamt|tages|monats|jahres)?(?:ertrag|erzeugung|leistung|energie))$/;

const tellingWords = (name: string): string[] =>
  name.split(' ').filter((word) => !GENERIC.has(word) && !/^(?:\d+|haus|house|keller|)$/.test(word));

export function saysNothing(nameText: string): boolean {
  return nameText.split('|').every((name) => tellingWords(name).length === 0);
}

export function isOutward(state: string): boolean {
  return OUTWARD.test(state);
}

/** "Stromzähler" and "Shelly 3EM Hausanschluss" are the main meter. "Stromzähler Wärmepumpe" is not. */
export function namesMainMeter(nameText: string): boolean {
  return nameText.split('|').some((name) => GRID.test(tellingWords(name).join('')));
}

/**
 * `state` is the words of the state's own key and name, `owner` the names of what it belongs to, between bars.
 * Undefined for what a plain consumer gives back.
 */
export function flowNamed(state: string, owner: string, isMainMeter: boolean): Flow | undefined {
  const both = `${state}|${owner}`;
  if (BATTERY.test(both) && (DISCHARGING.test(both) || CHARGING.test(both)) && !/ladegerat|charger/.test(both))
    return DISCHARGING.test(both) ? 'batteryDischarge' : 'batteryCharge';
  if (HOUSE.test(state)) return 'consumption';
  if (/kraftwerk|\bbkw\b/.test(both)) return 'production';
  const isSolar = SOLAR.test(both) && !RUNS_ON_SOLAR.test(both);
  if (/einspeis|feed ?in|grid export/.test(both) || (!isSolar && /\b2 8 \d\b/.test(state))) return 'feedIn';
  if (isSolar && !/netzbezug|grid import/.test(both)) return 'production';
  if (isMainMeter || namesMainMeter(state) || INWARD_FROM_GRID.test(both))
    return OUTWARD.test(state) ? 'feedIn' : 'gridImport';
  if (OUTWARD.test(state)) return undefined;
  return HOUSE.test(owner) ? 'consumption' : 'device';
}
