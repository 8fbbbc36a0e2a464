import { attempt, Failure } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import { parseDuration } from '../../common/time.js';
import { readRequestedValues, type TypedValues } from '../../control/requested-values.js';
import { SLOTS } from '../../devices/capabilities/index.js';
import type { Amount } from '../../devices/capabilities/typed-values.js';
import { numberIn, spanIn } from '../../i18n/formats.js';
import { type Say, wordingIfAny } from '../../i18n/wording.js';
import { measureSetBy } from '../../rules/planning/measures.js';
import { readLabel } from '../../timers/label.js';

const SLOT_OF: Record<string, string> = { power: 'power', locked: 'lock', stop: 'stop', position: 'position' };
const UNIT_OF: Record<string, string> = {
  brightness: '%',
  position: '%',
  tilt: '%',
  volume: '%',
  temperature: '°',
  color_temperature: 'K',
};

function fieldInWords(field: string, wanted: unknown, typed: unknown, say: Say): string {
  if (field === 'toggle') return say('rule.toggle');
  if (field === 'action') return say(wordingIfAny(`action.${String(wanted)}`) ?? { en: String(typed) });
  const { number, isRelative, unit } = wanted as Partial<Amount>;
  const meaning = isRelative ? undefined : SLOTS.get(SLOT_OF[field] ?? '')?.meaning;
  if (meaning) return say(meaning(number ?? (wanted as boolean)));
  const what = say(wordingIfAny(`measure.${measureSetBy(field)}`) ?? { en: field });
  if (field === 'fade') return `${what} ${spanIn(say, Number(wanted) * 1000)}`;
  if (number === undefined) return `${what} ${String(typed)}`;
  const amount =
    `${numberIn(say, isRelative ? Math.abs(number) : number)}\u00a0${unit || (UNIT_OF[field] ?? '')}`.trim();
  return isRelative ? say(number < 0 ? 'rule.lower' : 'rule.raise', { what, amount }) : `${what} ${amount}`;
}

function setInWords(set: JsonRecord, say: Say): string[] {
  const requested = attempt(() => readRequestedValues(set as TypedValues));
  if (requested instanceof Failure) return Object.entries(set).map((pair) => pair.join(' '));
  return Object.entries(requested).map(([field, wanted]) => fieldInWords(field, wanted, set[field] ?? set.color, say));
}

/** Whom a timer switches and how, from its label. */
export function timerInWords(label: string, say: Say): { names: string; what: string } {
  const { names, set, span, returns } = readLabel(label);
  if (!set) return { names, what: say(returns ? 'timer.returns' : 'timer.scene') };
  const lasting = span ? [say('rule.for', { span: spanIn(say, parseDuration(span) ?? 0) })] : [];
  return { names, what: [...setInWords(set, say), ...lasting].join(', ') };
}
