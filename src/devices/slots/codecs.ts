import { agrees } from '../../catalog/values/agreement.js';
import { coerceValue } from '../../catalog/values/coerce-value.js';
import { Failure } from '../../common/failure.js';
import { fold, quote } from '../../common/text.js';
import { choicesOf, isSpelled, labelAt, storedFor } from './labels.js';
import type { Codec, Point, Value } from './slot.js';

/** What people and adapters call the same mode or speed, folded. */
const SYNONYMS = [
  /^(?:auto|automatic|automatik|automatisch|schedule|zeitplan)(?: mode)?$/,
  /^(?:manu|manual|manull|hand)(?: mode)?$/,
  /^(?:off|aus)$/,
  /^(?:heat|heating|heizen)$/,
  /^(?:cool|cooling|kuhlen)$/,
  /^(?:low|niedrig|langsam|slow|quiet|silent|leise)$/,
  /^(?:medium|middle|mid|mittel|normal|standard|balanced)$/,
  /^(?:high|hoch|schnell|fast|stark)$/,
  /^(?:max|maximum|maximal)$/,
];

function choiceFor(point: Point, typed: Value): Value | undefined {
  const choices = choicesOf(point);
  const same = SYNONYMS.find((words) => words.test(fold(String(typed))));
  const rules: ((choice: [Value, string]) => boolean)[] = [
    ([, label]): boolean => label === typed,
    ([stored]): boolean => !/[\d+-]/.test(String(typed)) && isSpelled(point, stored, typed),
    ([, label]): boolean => same?.test(fold(label)) ?? false,
  ];
  const found = rules.map((rule) => choices.filter(rule)).find((matches) => matches.length > 0);
  return found?.length === 1 ? found[0]![0] : undefined;
}

export const NUMBER: Codec = {
  takes: ({ valueType = 'mixed' }) => valueType === 'number' || valueType === 'mixed',
  decode: ({ fromStored }, stored) => (fromStored && typeof stored === 'number' ? fromStored(stored) : stored),
  encode: ({ toStored }, value) => (toStored ? toStored(Number(value)) : value),
  agrees: ({ entry }, asked, reported) => agrees(entry, asked, reported),
};

/** One of a state's labels, or any text where it has none. */
export const WORD: Codec = {
  takes: ({ valueType }) => valueType === 'number' || valueType === 'string',
  decode: (point, stored) => labelAt(point, stored) ?? stored,
  encode(point, value): ioBroker.StateValue {
    const labels = point.entry.labels ?? point.labels;
    // A mode is one of its choices, whatever range its state declares.
    const spec = labels ? { valueType: point.entry.valueType, role: '', labels } : point.entry;
    return choiceFor(point, value) ?? coerceValue(value, spec);
  },
  agrees: (_, asked, reported) => fold(String(asked)) === fold(String(reported)),
};

export const TEXT: Codec = {
  takes: ({ valueType }) => valueType === 'string',
  decode: (_, stored) => (stored === '' ? undefined : stored),
  encode: (_, value) => value,
  agrees: (_, asked, reported) => asked === reported,
};

/** An order that leaves nothing behind: a button, or one value of a state that takes several orders. */
export const BUTTON: Codec = {
  takes: ({ valueType, writable }) => writable && valueType === 'boolean',
  decode: (point, stored) => point.press === undefined || isSpelled(point, stored, point.press) || undefined,
  encode(point) {
    const stored = storedFor(point, point.press ?? true);
    if (stored !== undefined) return stored;
    throw new Failure('unsupported', `${point.entry.id} does not take ${quote(point.press)}.`, 'Tell the person.');
  },
  agrees: () => true,
};
