import { Failure } from '../../common/failure.js';
import { fold } from '../../common/text.js';
import { parseBoolean } from '../../common/typed-input.js';
import { choicesOf, isSpelled, labelAt, storedFor } from './labels.js';
import type { Codec, Point, Value } from './slot.js';

const SPELLINGS = [
  ['ON', 'OFF'],
  ['on', 'off'],
  ['On', 'Off'],
  ['true', 'false'],
  ['1', '0'],
];

export const wordList = (words: string): string[] => words.split(',').map(fold).filter(Boolean);

function byLists(point: Point, stored: Value): boolean | undefined {
  const { yes, no } = point;
  if (yes?.some((spelling) => isSpelled(point, stored, spelling))) return true;
  if (no?.some((spelling) => isSpelled(point, stored, spelling))) return false;
  return yes && no ? undefined : !yes;
}

function plainly(stored: Value, label: string | undefined): boolean | undefined {
  if (typeof stored === 'boolean') return stored;
  return parseBoolean(label ?? stored) ?? (typeof stored === 'number' && !label ? stored !== 0 : undefined);
}

function unlabelledValues({ entry }: Point, sample: ioBroker.StateValue | undefined): Value[] {
  const type = entry.valueType === 'mixed' || !entry.valueType ? typeof (sample ?? true) : entry.valueType;
  if (type === 'number') return [1, 0];
  return type === 'string' ? (SPELLINGS.find((pair) => pair.includes(String(sample))) ?? SPELLINGS[0]!) : [true, false];
}

/** Yes or no. The words are those that states use for either, the one to write first. */
export function flag(yesWords: string = '', noWords: string = ''): Codec {
  const [yes, no] = [wordList(yesWords), wordList(noWords)];
  const wordOf = (point: Point, stored: Value): string => {
    const text = labelAt(point, stored) ?? stored;
    return typeof text === 'string' ? fold(text) : '';
  };

  function asStated(point: Point, stored: Value): boolean | undefined {
    if (point.yes ?? point.no) return byLists(point, stored);
    const word = wordOf(point, stored);
    if (yes.includes(word) || no.includes(word)) return yes.includes(word);
    const plain = plainly(stored, labelAt(point, stored));
    return plain === undefined ? undefined : plain !== Boolean(point.inverted);
  }

  function candidates(point: Point, stated: boolean, sample: ioBroker.StateValue | undefined): Value[] {
    const listed = (stated ? point.yes : point.no)?.flatMap((spelling) => storedFor(point, spelling) ?? []);
    if (listed) return listed;
    const rank = (stored: Value): number => ((stated ? yes : no).indexOf(wordOf(point, stored)) + 100) % 100;
    const labelled = choicesOf(point).map(([stored]) => stored);
    return labelled.length > 0 ? labelled.sort((a, b) => rank(a) - rank(b)) : unlabelledValues(point, sample);
  }

  return {
    takes: ({ valueType = 'mixed' }) => ['boolean', 'number', 'string', 'mixed'].includes(valueType),
    words: [...yes, ...no],
    decode(point, stored): boolean | undefined {
      const stated = asStated(point, stored);
      return stated === undefined ? undefined : stated !== Boolean(point.flipped);
    },
    encode(point, value, sample): Value {
      const stated = Boolean(value) !== Boolean(point.flipped);
      const stored = candidates(point, stated, sample).find((candidate) => asStated(point, candidate) === stated);
      if (stored !== undefined) return stored;
      throw new Failure('unsupported', `No value of ${point.entry.id} is known to mean that.`, 'Tell the person.');
    },
    agrees: (_, asked, reported) => asked === reported,
  };
}
