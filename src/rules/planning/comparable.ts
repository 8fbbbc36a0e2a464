import type { Entry } from '../../catalog/entry.js';
import { coerceValue } from '../../catalog/values/coerce-value.js';
import { quote } from '../../common/text.js';
import { WORDS } from '../../devices/capabilities/index.js';
import { flagOf } from '../../devices/capabilities/typed-values.js';
import type { Device } from '../../devices/model/device.js';
import { wordList } from '../../devices/slots/flag.js';
import { choicesOf } from '../../devices/slots/labels.js';
import { OPEN_WORDS, positionWord, SHUT_WORDS } from '../../devices/slots/scale.js';
import type { Value } from '../../devices/slots/slot.js';
import { CATALOG_LANGUAGES, type Wording, wording, wordingIfAny } from '../../i18n/wording.js';
import type { Origin, Scalar, Source } from '../../rule-engine/program.js';
import { wrong } from '../../timers/times.js';
import type { Typed } from '../rule.js';
import type { Draft } from './draft.js';
import { type Measure, measuresOf } from './measures.js';
import type { Phrases } from './phrases.js';

/** A value that a rule can watch, compare, copy or tell. */
export interface Comparable {
  source: Source;
  origin: Origin;
  kind: Measure['kind'] | 'any';
  verb: 'rule.is' | 'rule.reports';
  /** Its name without the device's, where it is one of several values. */
  field?: string;
  /** It reports each press with the same value. */
  repeats?: true;
  /** What a typed value stands for. */
  exact(typed: Typed): Scalar;
  bound(typed: Typed): number;
}

const KINDS: Record<string, Comparable['kind']> = { boolean: 'flag', number: 'number', string: 'text' };

export function ofState(entry: Entry, origin: Origin, name: string, { say }: Phrases): Comparable {
  const { id, valueType = 'mixed', role, unit, min, max } = entry;
  const plain: Source['words'] =
    valueType === 'boolean'
      ? [
          [true, say('rule.true')],
          [false, say('rule.false')],
        ]
      : undefined;
  const words = entry.labels ? choicesOf({ entry }) : plain;
  return {
    source: { name, inputs: [{ read: id }], unit, words },
    origin,
    kind: KINDS[valueType] ?? 'any',
    verb: 'rule.is',
    repeats: role.startsWith('button') || undefined,
    exact(typed): Scalar {
      if (['array', 'object'].includes(valueType))
        throw wrong(`${id} holds an ${valueType}, which cannot be compared.`, 'Trigger on any change of it.');
      return coerceValue(typed, { ...entry, step: undefined }) as Scalar;
    },
    bound(typed): number {
      if (!['number', 'mixed'].includes(valueType))
        throw wrong(`${id} is of type ${valueType}, so it is never above or below anything.`, 'Use equals.');
      return coerceValue(typed, { valueType: 'number', role, unit, min, max }) as number;
    },
  };
}

function flagWords(name: string): Wording[] {
  const words = WORDS.get(name);
  const yes = words && 'yes' in words ? words.yes : wordingIfAny(`measure.${name}`)!;
  const no = words && 'no' in words ? words.no : undefined;
  return [yes, no ?? wording('rule.not', { what: yes })];
}

export function ofMeasure(draft: Draft, device: Device, { name, inputs, kind, unit, choice }: Measure): Comparable {
  const { words } = draft;
  const [yes, no] = kind === 'flag' ? flagWords(name) : [];
  const isVariable = device.type === 'variable';
  const source: Source = {
    name: draft.nameOf(device),
    inputs,
    unit,
    words: yes && [
      [true, words.say(yes)],
      [false, words.say(no!)],
    ],
  };
  const number = (typed: Typed): number => {
    const range = unit === '%' ? { min: 0, max: 100 } : {};
    const named = name === 'position' ? positionWord(String(typed)) : undefined;
    return named ?? (coerceValue(typed, { valueType: 'number', role: '', unit, ...range }) as number);
  };
  const spellings = (word: Wording, more: string): string[] =>
    wordList([...CATALOG_LANGUAGES.map((language) => word[language]), name === 'open' ? more : ''].join());
  return {
    source,
    origin: draft.originOf(device),
    kind,
    verb: kind === 'flag' ? 'rule.reports' : 'rule.is',
    field: kind === 'flag' || isVariable ? undefined : words.measure(name),
    exact(typed): Scalar {
      if (yes) return flagOf(typed, name, spellings(yes, OPEN_WORDS), spellings(no!, SHUT_WORDS));
      if (!choice) return kind === 'number' ? number(typed) : String(typed);
      const [{ slot }, point] = choice;
      const label = slot.codec.decode(point, slot.codec.encode(point, String(typed)) as Value);
      const reported = inputs[0]!.as!.table!.find(([, other]) => slot.codec.agrees(point, label!, other));
      if (reported) return reported[1];
      throw wrong(
        `${source.name} never reports ${quote(typed)}.`,
        `It reports ${inputs[0]!.as!.table!.map(([, other]) => other).join(', ')}.`,
      );
    },
    bound(typed): number {
      if (kind === 'number') return number(typed);
      throw wrong(
        `${name} is never above or below anything.`,
        `Use equals, or another measure: ${measuresOf(device).join(', ')}.`,
      );
    },
  };
}
