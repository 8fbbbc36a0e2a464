import type { Entry } from '../../catalog/entry.js';
import { lastSegment, parentId } from '../../common/ids.js';
import { textOf } from '../../common/json.js';
import { fold } from '../../common/text.js';
import type { Dialect, Rule } from './dialect.js';

const STATUS = '(?:schalt)?status|stat|rm|ruckmeld\\w*|feedback|state';
const FUNCTIONS = `${STATUS}|schalten|switch|e a|ein aus|an aus|on off|dimmen|dimming|absolut|relativ|dimmwert|helligkeit(?:swert)?|brightness|wert|value|auf ab|up down|langzeit|kurzzeit|stopp?|step|position|hohe|height|lamellen?|slats?|soll(?:temperatur|wert)?|ist(?:temperatur|wert)?|setpoint|temperatur|temperature|luftfeuchte|feuchte|humidity|stellwert|betriebsart|impuls`;
const FUNCTION_WORDS = new RegExp(`\\b(?:${FUNCTIONS})\\b`, 'g');

const words = (dpt: string, pattern: string = ''): RegExp => new RegExp(`^DPT(?:${dpt}) .*(?:${pattern})`);
const GATE = '(?:\\b|garagen|hof|roll|schiebe|garten)tore?\\b';
const COVER = `roll+aden|jalousie|beschattung|raffstore|markise|rollo|blind|shutter|${GATE}`;
const LIGHT = 'licht|leucht|lampe|light';

/** The words of a group address and of the groups above it, without those for what it does. */
function thingWords(text: string): string {
  return fold(text).replace(FUNCTION_WORDS, '').replace(/ +/g, ' ').trim();
}

function partOf({ id }: Entry): { id: string; stem: string } {
  const middleGroup = parentId(id);
  // Installers group addresses either by place or by function, and then one thing spans several middle groups.
  const holder = thingWords(lastSegment(middleGroup)) === '' ? parentId(middleGroup) : middleGroup;
  return { id: holder, stem: thingWords(lastSegment(id)) };
}

/** Each rule once for a status address, and once for a command address, whose acknowledgement is the bus's echo. */
function bothSides(rule: Rule): Rule[] {
  const isStatus = new RegExp(`(?=.*\\b(?:${STATUS})\\b)${rule.key.source}`);
  return [
    { ...rule, key: isStatus, side: 'status' },
    { ...rule, echoes: true },
  ];
}

/** All addresses are writable, so only their datapoint types and the installer's names say what they are. */
export const openknx: Dialect = {
  adapters: ['openknx'],
  unit: /^openknx\.\d+\.[^.]+(?=\.)/,
  isBus: true,
  keyOf: ({ id, extra }) => `${textOf(extra.code)} ${fold(id.split('.').slice(2).join(' '))}`,
  partOf,
  rules: [
    // Addresses that block, force or set up an output, or switch many at once.
    { key: /\b(?:sperr|block|zwang|zentral|alles\b|szene|scene|pm\b|tag nacht|umschalt)|verschiebung|schwell/ },
    { key: words('1\\.009', 'schloss|offner'), slot: 'opaque', side: 'status', type: 'lock' },
    { key: words('5\\.001', 'stellwert|valve'), slot: 'heating', side: 'status' },
    { key: words('1\\.008'), presses: { open: false, close: true }, echoes: true },
    { key: words('1\\.0(?:07|10|17)', 'stopp?\\b|kurzzeit|step'), slot: 'stop', echoes: true },
    { key: words('1\\.0(?:09|19)', '\\b'), slot: 'contact' },
    { key: words('1\\.018'), slot: 'motion' },
    { key: words('1\\.005', 'rauch|feur|brand|smoke|fire'), slot: 'smoke' },
    { key: words('1\\.005', 'leck|wasser|leak|water'), slot: 'leak' },
    ...bothSides({
      key: words('1\\.0(?:01|02|11)', `${LIGHT}|${GATE}|steckdose|socket|schloss|offner|scharf|\\bschalten|ein aus`),
      slot: 'power',
    }),
    ...bothSides({ key: words('5\\.001', `(?:${COVER}).*(?:lamelle|slat)`), slot: 'tilt', inverted: true }),
    ...bothSides({ key: words('5\\.001', COVER), slot: 'position', inverted: true }),
    ...bothSides({ key: words('5\\.001', `dimm|(?:${LIGHT}).*(?:hellig|bright|wert|value)`), slot: 'brightness' }),
    ...bothSides({ key: words('9\\.001', '\\bsoll|setpoint'), slot: 'setpoint' }),
    { key: words('9\\.001'), slot: 'temperature' },
    { key: words('9\\.004'), slot: 'illuminance' },
    { key: words('9\\.007'), slot: 'humidity' },
  ],
};
