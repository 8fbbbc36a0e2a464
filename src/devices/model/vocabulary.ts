import { LRUCache } from 'lru-cache';
import type { Entry } from '../../catalog/entry.js';
import { lastSegment } from '../../common/ids.js';
import { memoized } from '../../common/memoized.js';
import { fold } from '../../common/text.js';

// Everything here works on folded text, so umlauts and "ue" are both "u".

export type Purpose = 'light' | 'socket' | 'blind' | 'gate' | 'lock' | 'alarm_system' | 'window' | 'door';

// The first that fits wins: "Steckdose Lampe" is a socket, and "Licht Garagentor" a light.
const PURPOSES: [Purpose, RegExp][] = [
  ['socket', /steckdosen?\b|stecker\b|\b(?:sockets?|plugs?|outlets?|smartplug)\b|warmelampe|heat lamp/],
  [
    'light',
    /(?<!pf)licht(?:er|erkette)?\b|lampen?\b|leuchten?\b|beleuchtung|strahler\b|dimm|\b(?:lights?|lighting|lamps?|spots?)\b/,
  ],
  ['alarm_system', /alarmanlag|alarm ?(?:system|panel|control panel)|security ?system|\b(?:un)?scharf\b/],
  [
    'lock',
    /turoffner|(?:tur|motor)schloss|tursummer|\bschloss\b|(?<!garage ?)door ?(?:opener|lock|strike)|smart ?lock/,
  ],
  [
    'gate',
    /\b(?:garagen|hof|einfahrts?|schiebe|roll|garten|sektional|dreh)?tor(?:e|antrieb|offner|offnung|steurung|taster|impuls)?\b|garagen(?:antrieb|taster|offner|steurung)|pforte\b|\bgates?\b|garage ?door|schranke\b/,
  ],
  [
    'blind',
    /roll+aden|rollos?\b|jalousie|beschattung|markise|raffstore|\b(?:blinds?|shutters?|shading|awnings?|curtains?)\b/,
  ],
  ['window', /fenster|\bwindows?\b/],
  // "Temperatur" and "Struktur" are no doors.
  ['door', /(?<![aik]|ul|agen|inven|kon)tur(?:en?)?\b|\bdoors?\b/],
];

const APPLIANCE =
  /pumpe|\bpumps?\b|kuhl(?:schrank|truhe|ung|er|box)|gefrier|tiefkuhl|weink|\b(?:fridge|freezer|refrigerator|cooler)\b|server\b|\b(?:nas|router|modem|usv|ups|boiler|sump)\b|fritz ?box|aquari|terrari|kessel\b|\btherme\b|warmwasser|hot water|hebeanlage|vorlauf/;

/** Things that must keep running, and that nobody means by "all sockets" or "all heating". */
export function isAppliance(foldedText: string): boolean {
  return APPLIANCE.test(foldedText);
}

const ENTRANCES = new Set<Purpose>(['gate', 'door']);
/** Things that are at a door or gate, or that report on one, and do not move it. */
const AT_AN_ENTRANCE =
  /kamera|camera|klingel|\b(?:door)?bell\b|\bgong\b|stern\b|deko|\bled\b|heiz|wallbox|wasser|display|tablet|meldung|\b(?:zeit|time|offen|geschlossen)\b/;

export function purposeIn(foldedText: string): Purpose | undefined {
  return PURPOSES.find(([, words]) => words.test(foldedText))?.[0];
}

/** Like `purposeIn`, for something that takes commands: the camera at the front door is no door. */
export function drivenPurposeIn(foldedText: string): Purpose | undefined {
  const purpose = purposeIn(foldedText);
  return purpose && ENTRANCES.has(purpose) && AT_AN_ENTRANCE.test(foldedText) ? undefined : purpose;
}

/** A name that may be a door drive's, or that of its power supply, but is no proof. The names are between bars. */
export function mayBeDoorDrive(nameText: string): boolean {
  const isGatePlug =
    purposeIn(nameText) === 'socket' &&
    PURPOSES.some(([purpose, words]) => (purpose === 'gate' || purpose === 'lock') && words.test(nameText));
  return (
    isGatePlug ||
    /\|(?:(?:shelly|relais|relay) )?(?:garage|summer|einfahrt|zufahrt)(?: \d| links| rechts| left| right)?\|/.test(
      nameText,
    )
  );
}

export function speaksOfHeating(foldedText: string): boolean {
  return /heiz|thermostat|klima|\b(?:heat(?:ing|er)|radiator|climate|air ?con\w*|trv)\b/.test(foldedText);
}

const wordsByKey = new LRUCache<string, string[]>({ max: 4000 });

/** The words of an id's last segment: `AutoTimerOff` and `auto_timer_off` alike. */
export function keyWords(id: string): readonly string[] {
  const key = lastSegment(id);
  return memoized(wordsByKey, key, () => fold(key.replace(/([a-z])([A-Z])|(\p{L})(\d)/gu, '$1$3 $2$4')).split(' '));
}

const wordSet = (words: string): Set<string> => new Set(fold(words).split(' '));

const FUNCTION_WORDS = wordSet(`
  state status switch on off power set actual value level percent target current point setpoint tsoll tist
  brightness bri dimmer dim position pos blind temperature temp humidity hum c f color colour colortemp ct
  heating occupied local load energy contact opened open close stop occupancy motion command cmd
  schalten an aus ein dimmen dimmwert helligkeit wert soll ist sollwert temperatur rm rückmeldung auf ab`);

const SETTING_WORDS = wordSet(`
  child led indicator inhibit enable enabled auto eco dnd detection display backlight calibration offset min max limit
  party comfort komfort absenk lowering frost away holiday default startup test reset protection reverse invert inverted
  memory behavior behaviour buzzer sound automatik sperre sperren absenkung nachtabsenkung refresh update reboot restart debug`);

/** What is left of a state's key without the words for what it does: `l1` for both `state_l1` and `brightness_l1`. */
export function stemOf(entry: Entry): string {
  return keyWords(entry.id)
    .filter((word) => !FUNCTION_WORDS.has(word))
    .join(' ');
}

/** A state that configures its device, such as a child lock or a night set-point, rather than operating it. */
export function isSetting({ id, role, writable }: Entry): boolean {
  const words = keyWords(id);
  if (
    /^(?:switch|level)\.(?:light|dimmer|blind|gate|mode|thermostat)/.test(role) &&
    !words.includes('min') &&
    !words.includes('max')
  )
    return false;
  return writable && (words.some((word) => SETTING_WORDS.has(word)) || (role === 'switch' && words.includes('mode')));
}

/** A name that an adapter made up: "Channel 0", "HmIP-FDT 000A1B:2", or a serial number. */
export function isMadeUpName({ nameText, id }: Entry): boolean {
  const serial = id
    .split('.')
    .slice(2)
    .find((segment) => /\d{3}/.test(segment) && segment.length >= 6);
  return (
    /^\|*$|^\|(?:channel|kanal|relay ?\d)\b/.test(nameText) || (serial !== undefined && nameText.includes(fold(serial)))
  );
}

export function isOwnTree(id: string): boolean {
  return /^(?:alias|0_userdata|javascript|linkeddevices)\./.test(id);
}
