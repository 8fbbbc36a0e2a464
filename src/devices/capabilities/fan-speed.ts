import { hasClosedChoices } from '../../catalog/values/coerce-value.js';
import { parseQuantity } from '../../common/typed-input.js';
import { wording } from '../../i18n/wording.js';
import { WORD } from '../slots/codecs.js';
import { choicesOf, isSpelled } from '../slots/labels.js';
import type { Readings } from '../slots/readings.js';
import { PERCENT } from '../slots/scale.js';
import type { Codec, Point, Value } from '../slots/slot.js';
import { type Capability, type Setting, takes } from './capability.js';
import { switchBy } from './mode.js';
import { switchingOn } from './power.js';
import { invalid, percentOf, resolve } from './typed-values.js';

const NO_SPEED = /^(?:off|on|auto|smart|custom|mop|sleep|night|nature)$/i;
const PERCENT_BY_WORD: [RegExp, number][] = [
  [/^(?:low|slow|niedrig|langsam|leise)$/i, 25],
  [/^(?:medium|middle|mittel)$/i, 50],
  [/^(?:high|fast|hoch|schnell|max(?:imum|imal)?)$/i, 100],
];

const isStepped = (point: Point): boolean =>
  choicesOf(point).length > 0 && (point.entry.valueType !== 'number' || hasClosedChoices(point.entry));

/** A fan that counts from 1 still turns at 1, so its scale starts at 0. */
const fromRest = (point: Point): Point =>
  point.entry.min === 1 && point.entry.max ? { ...point, range: [0, point.entry.max] } : point;

const SPEED: Codec = {
  takes: (entry) => WORD.takes(entry),
  endsOf: (point) => (choicesOf(point).length > 0 ? undefined : PERCENT.endsOf!(fromRest(point))),
  decode: (point, stored) =>
    choicesOf(point).length > 0 ? WORD.decode(point, stored) : PERCENT.decode(fromRest(point), stored),
  encode: (point, value) =>
    typeof value === 'string' ? WORD.encode(point, value) : PERCENT.encode(fromRest(point), value),
  agrees: (point, asked, reported) => (typeof asked === 'string' ? WORD : PERCENT).agrees(point, asked, reported),
};

function stepAt(percent: number, point: Point): string {
  const labels = choicesOf(point).flatMap(([, label]) => (NO_SPEED.test(label) ? [] : [label]));
  const rank = (label: string): number => PERCENT_BY_WORD.find(([words]) => words.test(label))?.[1] ?? 0;
  // Some adapters list their speeds by the alphabet.
  const steps = labels.every(rank) ? labels.sort((a, b) => rank(a) - rank(b)) : labels;
  return steps[Math.max(0, Math.round((percent / 100) * steps.length) - 1)] ?? String(percent);
}

/** A label of the device's own, or a percentage. */
function speedFor(typed: Value, now: Readings): Value {
  const point = now.device.slots.fanSpeed!.command!;
  const text = String(typed).trim();
  const own = choicesOf(point).find(([stored, label]) => label === text || isSpelled(point, stored, text));
  if (own) return own[1];
  const named = (word: string): number | undefined => PERCENT_BY_WORD.find(([words]) => words.test(word))?.[1];
  if (choicesOf(point).length > 0 && !parseQuantity(text)) return text;
  const percent = resolve('fan_speed', percentOf(typed, 'fan_speed', named), now.stepBase('fanSpeed'), 0, 100);
  return percent > 0 && isStepped(point) ? stepAt(percent, point) : percent;
}

const setting: Setting<Value> = {
  help: '% or one of fan_speeds',
  types: ['number', 'string'],
  parse(typed, name) {
    if (typeof typed === 'boolean') throw invalid(`${name} is ${typed}, which is no speed.`, 'Use power.');
    return typed;
  },
  isOffered: takes('fanSpeed'),
  plan(typed, now, _, planned) {
    const speed = speedFor(typed, now);
    const isFan = now.device.type === 'fan' && now.takes('power');
    if (isFan && (speed === 0 || /^off$/i.test(String(speed)))) return [now.write('power', false)];
    return [...(isFan ? switchingOn(now, planned) : []), now.write('fanSpeed', speed)];
  },
};

export const fanSpeed: Capability = {
  slots: {
    fanSpeed: {
      codec: SPEED,
      commandRole: /^(?:level\.(?:speed|mode\.fan|mode\.cleanup|suction)|(?:speed|mode)\.fan|mode\.cleanup)$/,
      makes: 'fan',
    },
  },
  derive({ power, mode, fanSpeed: speed }, type) {
    const isOwnMode = (type === 'fan' || type === 'vacuum') && !mode && speed?.command?.entry.labels;
    return {
      ...(type === 'fan' && !power && { power: switchBy(speed) }),
      // The released tools set these devices' speed as their mode.
      ...(isOwnMode && { mode: speed }),
    };
  },
  settings: { fan_speed: setting },
  read: (now) => ({ fan_speed: now.value('fanSpeed') }),
  keeps: (now) => (now.flag('power') === false ? [] : ['fanSpeed']),
  words: { fan_speed: { before: wording('value.speed') } },
};
