import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseAst } from 'vitest/node';
import { programWith, sourceOf } from '../../test/support/programs.js';
import { compileRule } from './compile-rule.js';
import { programIn, readStamp } from './rule-stamp.js';

function compiled(text: string) {
  const rule = { name: text, description: text, triggers: [{ id: text }], conditions: [], actions: [{ value: text }] };
  const probe = { source: sourceOf(text), test: { notEquals: text } };
  const program = programWith({
    triggers: [
      { on: 'value', says: text, key: text, holdMs: 5, watches: [{ ...probe, origin: { device: text, name: text } }] },
    ],
    conditions: [{ is: 'value', says: text, probes: [probe] }],
    actions: [
      { do: 'set', says: text, writes: [{ write: text, value: text }] },
      { do: 'notify', says: text, text: [text], to: [{ adapter: 'ntfy', instance: text, name: text }] },
    ],
  });
  return { rule, program, source: compileRule(rule, program) };
}

/** The syntax tree without positions, with every string that equals `text` blanked. */
function shapeOf(source: string, text: string) {
  return JSON.stringify(parseAst(source), function (key, value) {
    if (['start', 'end', 'raw'].includes(key)) return undefined;
    return this.type === 'Literal' && key === 'value' && value === text ? '' : value;
  });
}

const PIECES = ['*/', '/*', '//', '\n', '\r', '\u2028', '\u2029', '</script>', '<!--', '`', '${run()}', '"', "'", '\\'];
const FORGERIES = ['$&', ');run();(', '\n// iobroker.mcp rule 2 ', '\nconst rule = {\n', '\n};\n'];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...PIECES, ...FORGERIES), fc.string({ unit: 'binary' })))
  .map((pieces) => `§${pieces.join('')}`);

describe('compileRule', () => {
  it('keeps any text as text, and reads it back', () => {
    const plain = compiled('§').source;
    const shape = shapeOf(plain, '§');
    const breakers = (source: string) => source.match(/\*\/|<\/|<!|`|[\r\u2028\u2029]/g);
    fc.assert(
      fc.property(hostile, (text) => {
        const { rule, program, source } = compiled(text);
        expect(shapeOf(source, text) === shape).toBe(true);
        expect(breakers(source)).toEqual(breakers(plain));
        expect(readStamp(source)).toEqual({ format: 2, rule, isEdited: false });
        expect(programIn(source)).toEqual(program);
      }),
      { seed: 5, numRuns: 40 },
    );
  });

  it('notices an edit of the program, the code or the rule, but not of the line endings', () => {
    const { source, program } = compiled('x');
    const edits = [
      source.replace(/("holdMs": ?)5/, '$16'),
      source.replace('await runInScript', 'runInScript'),
      source.replace('{"name":"x","description"', '{"name":"y","description"'),
      `${source}f();`,
    ];
    expect(edits.map((edited) => readStamp(edited)?.isEdited)).toEqual([true, true, true, true]);
    expect(readStamp(source.replace('mcp rule 2', 'mcp rule 3'))).toEqual({ format: 3, isEdited: true });
    expect(programIn(source.replaceAll('\n', '\r\n'))).toEqual(program);
  });
});
