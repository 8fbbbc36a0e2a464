import { Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { PARTS } from '../rule-engine/parts.js';
import type { Program } from '../rule-engine/program.js';
import { runInScript, type Sandbox } from '../rule-engine/script-host.js';
import { literal, stamped } from './rule-stamp.js';
import { indented, linesOf } from './rule-words.js';
import type { Rule } from './rule.js';

const LINE_LENGTH = 120;
const SANDBOX: (keyof Sandbox)[] = [
  'instance',
  'scriptName',
  'require',
  'log',
  'on',
  'onStop',
  'onMessage',
  'sendTo',
  'getStateAsync',
  'getObjectAsync',
  'setStateAsync',
  'createStateAsync',
  'deleteStateAsync',
];

/** JSON in which whatever fits a line stands on one. */
function pretty(value: unknown, indent: string = '', used: number = LINE_LENGTH): string {
  const flat = literal(value);
  if (typeof value !== 'object' || value === null || used + flat.length <= LINE_LENGTH) return flat;
  const inner = `${indent}  `;
  if (
    Array.isArray(value) &&
    value.every((pair) => Array.isArray(pair) && pair.every((one) => typeof one !== 'object'))
  )
    return flat;
  const lines = Object.entries(value).flatMap(([key, child]) => {
    const lead = Array.isArray(value) ? inner : `${inner}${literal(key)}: `;
    return child === undefined ? [] : lead + pretty(child, inner, lead.length);
  });
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  return `${open}\n${lines.join(',\n')}\n${indent}${close}`;
}

function partsFor({ triggers }: Program): [string, unknown][] {
  const hasPresses = triggers.some(({ on }) => on === 'press');
  // The courier is always there, because a run from before an edit may still have a message to send.
  return Object.entries(PARTS).filter(([name]) => name !== 'createPresses' || hasPresses);
}

/** The script for the javascript adapter. The rule is data in it, and enters only through `literal`. The code is always the same. */
export function compileRule(rule: Rule, program: Program): string {
  const parts = partsFor(program);
  const code = [
    ...[rule.name, rule.description, ...linesOf(program).map(indented)]
      .filter(Boolean)
      .map((text) => `// ${literal(text)}`),
    '// Made from the rule in the last line. Once you edit this script, an assistant needs force to replace it.',
    // Global scripts share the scope, and a block keeps their names apart from these.
    '{',
    `const rule = ${pretty(program)};`,
    '',
    '// The rest is the same in every rule: it watches the triggers, judges the conditions and takes the steps.',
    ...[runInScript, ...parts.map(([, part]) => part)].map(
      (part) => `${String(part).replace(/^(?: {4})+/gm, (spaces) => spaces.slice(spaces.length / 2))}\n`,
    ),
    `await runInScript(rule, { ${SANDBOX.join(', ')} }, { ${parts.map(([name]) => name).join(', ')} });`,
    '}',
  ];
  const source = stamped(code.join('\n'), rule);
  if (source.length <= LIMITS.scriptCharacters) return source;
  throw new Failure(
    'too_large',
    `Its script would have over ${LIMITS.scriptCharacters} characters.`,
    'Split it, or use smaller groups.',
  );
}
