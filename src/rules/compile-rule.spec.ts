import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseAst } from 'vitest/node';
import { compileRule } from './compile-rule.js';
import { readStamp } from './rule-stamp.js';
import type { Check, Program } from './rule.js';

function programWith(text: string, checks: Check[] = [{ test: { id: text, notEquals: text } }]): Program {
  const rule = { name: text, description: text, triggers: [{ id: text }], conditions: [], actions: [{ value: text }] };
  const starts = [{ test: { id: text, equals: text }, holdMs: 5, isButton: false }];
  return { rule, starts, checks, steps: [{ id: text, value: text, ack: false }] };
}

/** The syntax tree without positions, with every string that equals `text` blanked. */
function shapeOf(source: string, text: string) {
  return JSON.stringify(parseAst(source), function (key, value) {
    if (['start', 'end', 'raw'].includes(key)) return undefined;
    return this.type === 'Literal' && key === 'value' && value === text ? '' : value;
  });
}

const PIECES = ['*/', '/*', '//', '\n', '\r', '\u2028', '\u2029', '</script>', '<!--', '`', '${run()}', '"', "'", '\\'];
const hostile = fc
  .array(
    fc.oneof(fc.constantFrom(...PIECES, '$&', ');run();(', '\n// iobroker.mcp rule 1 '), fc.string({ unit: 'binary' })),
  )
  .map((pieces) => `§${pieces.join('')}`);

describe('compileRule', () => {
  it('keeps any text as text, and reads it back', async () => {
    const plain = shapeOf(compileRule(programWith('§')), '§');
    await fc.assert(
      fc.property(hostile, (text) => {
        const program = programWith(text);
        const source = compileRule(program);
        expect(shapeOf(source, text)).toBe(plain);
        expect(source).not.toMatch(/\*\/|<\/|<!|`|[\r\u2028\u2029]/);
        expect(readStamp(source)).toEqual({ rule: program.rule, isEdited: false });
      }),
      { seed: 5, numRuns: 200 },
    );
  });

  it('notices an edit of the code or of the rule, but not of the line endings', () => {
    const source = compileRule(programWith('x'));
    const edits = [
      source.replace('holdMs: 5', 'holdMs: 6'),
      source.replace('"name":"x"', '"name":"y"'),
      `${source}f();`,
    ];
    expect(edits.map((edited) => readStamp(edited)?.isEdited)).toEqual([true, true, true]);
    expect(readStamp(source.replace('mcp rule 1', 'mcp rule 2'))).toEqual({ isEdited: true });
    expect(readStamp(source.replaceAll('\n', '\r\n'))?.isEdited).toBe(false);
  });

  it.each<[Check, string[]]>([
    [{ after: 22 * 3600, before: 6 * 3600 }, ['03:00:00', '22:00:00', '23:00:00']],
    [{ after: 6 * 3600, before: 22 * 3600 }, ['06:00:00', '12:00:00']],
    [{ after: 'sunset', before: 'sunrise' }, ['03:00:00', '22:00:00', '23:00:00']],
    [{ after: 'sunset', before: 21 * 3600 }, []],
    [{ after: 6 * 3600, before: 'sunrise' }, []],
    [{ after: 'sunrise', before: 2 * 3600 }, ['06:00:00', '12:00:00', '22:00:00', '23:00:00']],
  ])('holds %j on a summer day at %j', (check, expected) => {
    const expression = /conditionsHold = async \(\) =>([^;]+)/.exec(compileRule(programWith('x', [check])))![1]!;
    const getAstroDate = (sun: string) => (sun === 'sunrise' ? '05:00:00' : '21:40:00');
    const holdsAt = (now: string) => runInNewContext(expression, { clock: (time = now) => time, getAstroDate });
    expect(['03:00:00', '06:00:00', '12:00:00', '22:00:00', '23:00:00'].filter(holdsAt)).toEqual(expected);
  });
});
