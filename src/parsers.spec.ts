import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { readDays } from './common/weekdays.js';
import { readDate, readDuration, readInterval, readMonthDays, readOffset, readTimeOfDay } from './timers/times.js';
import { readStamp } from './rules/rule-stamp.js';
import { dueOf } from './timers/due.js';
import { Moments } from './timers/moments.js';
import { Failure } from './common/failure.js';
import { patternMatcher } from './common/ids.js';
import { parseSpan, parseTime } from './common/time.js';
import { parseQuantity } from './common/typed-input.js';
import { toEntry } from './catalog/entry.js';
import { scriptReferences } from './references/script-references.js';
import { parseColor } from './devices/capabilities/color-names.js';
import { parsePath } from './files/file-path.js';
import { coerceValue } from './catalog/values/coerce-value.js';
import { parseLogLines } from './iobroker/log-lines.js';

const NUMBERS = ['0', '1', '24', '60', '999999999', '1e999', '1,5', '1.250', '2026-02-30', '31.12.', '9999', '12:30'];
const WORDS = ['s', 'min', 'h', 'd', 'mo', 'y', 'ago', 'vor', 'last', 'today', 'week', 'mon', 'sunset', 'T', 'Z', '°C'];
const MARKS = [
  ...'+-−:.,*%#/\\()[]{}"\' \n\0\ud800'.split(''),
  '__proto__',
  'constructor',
  'rgb(',
  'hsl(',
  'iobfile://',
];
const HEADS = ['2026-13-45 25:61:61.000  - info: ', '2026-01-01 00:00:00.000  - warn: ', '// iobroker.mcp rule 1 '];
const texts = fc
  .array(
    fc.oneof(
      ...[NUMBERS, WORDS, MARKS].map((pieces) => fc.constantFrom(...pieces)),
      fc.constantFrom(...HEADS, '\u{1f4a1}'),
    ),
    { maxLength: 5 },
  )
  .map((pieces) => pieces.join(''));

const asValue = (valueType: string) => (text: string) =>
  coerceValue(text, { valueType, role: 'level', step: 0.5, unit: '°C' });

const PARSERS: Record<string, (text: string) => unknown> = {
  number: asValue('number'),
  boolean: asValue('boolean'),
  array: asValue('array'),
  label: (text) => coerceValue(text, { valueType: 'number', role: 'state', labels: { 0: 'Off' } }),
  quantity: parseQuantity,
  color: parseColor,
  time: parseTime,
  span: parseSpan,
  due: (at) => dueOf({ at }, new Moments({ place: async () => [51, 9] } as never)),
  days: (text) => readDays([text]),
  timeOfDay: readTimeOfDay,
  duration: (text) => readDuration(text),
  offset: readOffset,
  every: readInterval,
  date: (text) => readDate(text, true),
  monthDays: readMonthDays,
  stamp: readStamp,
  path: parsePath,
  pattern: (text) => patternMatcher(text)(text),
  script: (text) =>
    scriptReferences(toEntry('a', { type: 'script', common: { source: `setState('a.0.x', ${text})` } })),
  logLines: (text) => parseLogLines([text, null, text], 'host'),
};

function numbersIn(value: unknown): number[] {
  if (typeof value === 'number') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(numbersIn) : [];
}

describe('parsers', () => {
  it.each(Object.entries(PARSERS))('%s gives a Failure or a result with finite numbers', async (_, parse) => {
    const property = fc.asyncProperty(texts, async (text) => {
      const result = await Promise.resolve(text)
        .then(parse)
        .catch((error) => expect(error).toBeInstanceOf(Failure) && undefined);
      expect(result).not.toBeTypeOf('function');
      expect(numbersIn(result).filter((number) => !Number.isFinite(number))).toEqual([]);
    });
    await fc.assert(property, { numRuns: 1500 });
  });
});
