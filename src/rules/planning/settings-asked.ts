import { isRecord, textOf } from '../../common/json.js';
import { quote } from '../../common/text.js';
import { parseBoolean } from '../../common/typed-input.js';
import { canDo } from '../../control/device-writes.js';
import type { TypedValues } from '../../control/requested-values.js';
import type { RequestedValues } from '../../devices/capabilities/capability.js';
import { SETTINGS, SLOTS, UNITS } from '../../devices/capabilities/index.js';
import type { Amount } from '../../devices/capabilities/typed-values.js';
import type { Device } from '../../devices/model/device.js';
import { wordingIfAny } from '../../i18n/wording.js';
import { wrong } from '../../timers/times.js';
import type { RuleAction } from '../rule.js';
import type { Draft } from './draft.js';
import { measureNamed, measureSetBy } from './measures.js';

/** The field of `set` behind a measure, where it has another name. */
const FIELD_OF: Record<string, string> = { target_temperature: 'temperature', open: 'position' };

export function fieldFor(typed: string | undefined): string {
  const measure = typed === undefined ? undefined : measureNamed(typed);
  const field = measure && (FIELD_OF[measure] ?? measure);
  if (field && SETTINGS.has(field)) return field;
  throw wrong(
    typed ? `${quote(typed)} cannot be set.` : 'measure is missing.',
    `Give one of ${[...SETTINGS.keys()].join(', ')} as measure, or use set.`,
  );
}

/** `{measure, value}`, `{measure, step}` and `toggle` say what `set` would. */
export function settingsOf({ set, measure, value, step, toggle }: RuleAction): TypedValues {
  if (set) return set;
  if (toggle) return { toggle };
  if (measure === undefined && typeof value === 'boolean') return { power: value };
  const field = fieldFor(measure);
  if (step !== undefined)
    return {
      [field]: String(step)
        .trim()
        .replace(/^(?![+\u2212-])/, '+'),
    };
  const isEnd = measureNamed(measure!) === 'open' && parseBoolean(value) !== undefined;
  return { [field]: isEnd ? Number(parseBoolean(value)) * 100 : value };
}

export function settingWords({ words }: Draft, set: TypedValues, requested: RequestedValues): string {
  const parts = Object.entries(requested).map(([field, wanted]) => {
    const meaning = typeof wanted === 'boolean' && SLOTS.get(field === 'locked' ? 'lock' : field)?.meaning?.(wanted);
    if (meaning) return words.say(meaning);
    if (field === 'toggle') return words.say('rule.toggle');
    const action = field === 'action' && wordingIfAny(`action.${textOf(wanted)}`);
    if (field === 'action') return action ? words.say(action) : textOf(wanted);

    const { number, isRelative, unit } = (isRecord(wanted) ? wanted : {}) as Partial<Amount>;
    const declared = field === 'temperature' ? '°C' : textOf(UNITS.get(field));
    const what = words.measure(measureSetBy(field));
    if (number === undefined) return `${what} ${String(set[field] ?? set.color)}`;
    const amount = words.value(isRelative ? Math.abs(number) : number, { unit: unit || declared });
    return isRelative ? words.say(number < 0 ? 'rule.lower' : 'rule.raise', { what, amount }) : `${what} ${amount}`;
  });
  return parts.join(', ');
}

/** Of a group of lights that is switched on, one that cannot dim or change colour still comes on. */
export function asFarAsAble(device: Device, asked: RequestedValues): RequestedValues {
  if (device.type !== 'light' || asked.power !== true) return asked;
  const able = Object.entries(asked).filter(([field, value]) => field === 'power' || canDo(device, { [field]: value }));
  return Object.fromEntries(able);
}

export function leavesOn({ power, brightness }: RequestedValues): boolean {
  return brightness === undefined ? power === true : power !== false && (brightness as Amount).number > 0;
}
