import type { Entry } from '../catalog/entry.js';
import { Failure } from '../common/failure.js';
import { abbreviate, fold, quote } from '../common/text.js';
import { parseBoolean, parseQuantity } from '../common/typed-input.js';
import { magnitudeOf } from './sample.js';

type Stored = string | number | boolean;

/** What counts as "on". It is undefined for a value that does not tell. */
export interface Condition {
  words: string;
  holds: (value: Stored) => boolean | undefined;
}

export interface ConditionRequest {
  above?: number;
  below?: number;
  is?: Stored;
}

const OPPOSITES = new Map([
  ['open', /^(?:closed|shut|zu|geschlossen)$/],
  ['unlocked', /^(?:locked|abgeschlossen|verriegelt)$/],
]);
const AFFIRMATIONS = /^(?:open|offen|auf|geoffnet|unlocked|aufgeschlossen|entriegelt|motion|bewegung)$/;

const NOT_ZERO: Condition = {
  words: 'on',
  holds(value) {
    const magnitude = magnitudeOf(value);
    return magnitude === undefined ? undefined : magnitude !== 0;
  },
};

function limited({ above = -Infinity, below = Infinity }: ConditionRequest): Condition {
  const limits = [above > -Infinity && `above ${above}`, below < Infinity && `below ${below}`].filter(Boolean);
  return {
    words: limits.join(above < below ? ' and ' : ' or '),
    holds(value): boolean | undefined {
      const size = magnitudeOf(value);
      if (size === undefined) return undefined;
      return above < below ? size > above && size < below : size > above || size < below;
    },
  };
}

function negated({ words, holds }: Condition): Condition {
  return {
    words: `not ${words}`,
    holds(value): boolean | undefined {
      const isSo = holds(value);
      return isSo === undefined ? undefined : !isSo;
    },
  };
}

function equalTo(typed: Stored, { id, labels = {}, valueType }: Entry, flag: Condition | undefined): Condition {
  const word = fold(String(typed));
  const [stored, label] = Object.entries(labels).find(([, name]) => word && fold(name) === word) ?? [];
  if (label) return { words: abbreviate(label, 60), holds: (value) => String(value) === stored };
  const own = flag ?? (valueType === 'boolean' ? NOT_ZERO : undefined);
  const isSo = OPPOSITES.get(own?.words ?? '')?.test(word)
    ? false
    : (flag && AFFIRMATIONS.test(word)) || parseBoolean(typed);
  if (own && isSo !== undefined) return isSo ? own : negated(own);
  const number = typeof typed === 'number' ? typed : parseQuantity(String(typed))?.number;
  if (valueType === 'number' && number !== undefined)
    return { words: String(number), holds: (value) => magnitudeOf(value) === number };
  if (valueType === 'number' && isSo !== undefined) return isSo ? NOT_ZERO : negated(NOT_ZERO);
  if (valueType !== 'number' && !own) return { words: quote(typed), holds: (value) => fold(String(value)) === word };
  const choices = Object.values(labels).slice(0, 20).join(', ') || (own ? 'true or false' : 'a number');
  throw new Failure('invalid_argument', `${id} is never ${quote(typed)}.`, `Pass ${choices} as is.`);
}

/** `flag` is what a device's value means, where that is known: many contacts store true for closed. */
export function conditionOf(request: ConditionRequest, entry: Entry, flag?: Condition): Condition | undefined {
  const isLimited = request.above !== undefined || request.below !== undefined;
  if (isLimited && request.is !== undefined)
    throw new Failure('invalid_argument', 'is does not go with above or below.', 'Leave one out.');
  if (isLimited) return limited(request);
  return request.is === undefined ? flag : equalTo(request.is, entry, flag);
}
