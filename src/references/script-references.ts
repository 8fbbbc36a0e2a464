import { createRequire } from 'node:module';
import type * as acorn from 'acorn';
import type { Entry } from '../catalog/entry.js';
import { isRecord, type JsonRecord, textOf } from '../common/json.js';
import { memoized } from '../common/memoized.js';
import { isLikeAnId, quotedIds } from './ids-in-text.js';
import type { PossibleValue, Reference } from './reference.js';
import { isRule, ruleReferences, splitRule } from './rule-references.js';

type Node = acorn.AnyNode;

const WRITER = /^(?:set(?:Foreign)?State|toggleState)/;
// `holds` and `watch` are the helpers of a rule in format 1.
const READER = /^(?:(?:get|exists)(?:State|Object)|(?:on|once|subscribe|holds|watch)$)/;
const SUBSCRIBER = /^(?:on|once|subscribe)$/;
const COMPARISONS: Record<string, (value: ioBroker.StateValue, bound: ioBroker.StateValue) => boolean> = {
  '===': (value, bound) => value === bound,
  '!==': (value, bound) => value !== bound,
  '>': (value, bound) => Number(value) > Number(bound),
  '<': (value, bound) => Number(value) < Number(bound),
};

// Loaded by the first script that is read, which many installations never come to.
const load = createRequire(import.meta.url);

export function parse(source: string, engineType: unknown): Node | undefined {
  const isTypeScript = /^typescript/i.test(textOf(engineType));
  const { Parser } = load('acorn') as typeof acorn;
  const parser = isTypeScript
    ? Parser.extend((load('@sveltejs/acorn-typescript') as typeof import('@sveltejs/acorn-typescript')).tsPlugin())
    : Parser;
  try {
    // The adapter runs a script as the body of an async function.
    return parser.parse(source, {
      ecmaVersion: 'latest',
      locations: true,
      allowReturnOutsideFunction: true,
      allowAwaitOutsideFunction: true,
      allowImportExportEverywhere: true,
    });
  } catch {
    return undefined;
  }
}

/** Every node from this one down, with its parent. */
export function parentsBelow(root: Node): Map<Node, Node | undefined> {
  const parents = new Map<Node, Node | undefined>([[root, undefined]]);
  for (const node of parents.keys())
    for (const child of Object.values(node).flat() as unknown[])
      if (isRecord(child) && typeof child.type === 'string') parents.set(child as unknown as Node, node);
  return parents;
}

/** `lamp` for `lamp` and for `ids.lamp`. */
function lastName(node: Node | null | undefined): string {
  return node?.type === 'MemberExpression' && !node.computed
    ? lastName(node.property)
    : node?.type === 'Identifier'
      ? node.name
      : '';
}

function constantOf(node: Node | undefined): PossibleValue {
  if (node?.type === 'UnaryExpression' && node.operator === '-' && node.argument.type === 'Literal')
    return -Number(node.argument.value);
  return node?.type === 'Literal' && !node.regex && !node.bigint ? (node.value as PossibleValue) : undefined;
}

/** A template's gaps become wildcards. */
function textIn(node: Node): string {
  return node.type === 'TemplateLiteral'
    ? node.quasis.map(({ value }) => value.cooked).join('*')
    : textOf(constantOf(node));
}

function firstArguments(nodes: Iterable<Node>, callee: RegExp): Node[] {
  return [...nodes].flatMap((node) =>
    node.type === 'CallExpression' && callee.test(lastName(node.callee)) ? node.arguments.slice(0, 1) : [],
  );
}

function fieldsOf(node: Node | undefined): JsonRecord {
  const properties = node?.type === 'ObjectExpression' ? node.properties : [];
  return Object.fromEntries(
    properties.flatMap((field) =>
      field.type === 'Property' ? [[lastName(field.key) || textIn(field.key), constantOf(field.value)]] : [],
    ),
  );
}

/** In format 1, a rule's trigger has the form `{ matches: (value) => value > 1 && value < 5 }`. */
function testIn(options: Node | undefined): Reference['firesOn'] {
  const terms = [...(options ? parentsBelow(options).keys() : [])].flatMap((node) => {
    if (node.type !== 'BinaryExpression' || lastName(node.left) !== 'value') return [];
    const [compare, bound] = [COMPARISONS[node.operator], constantOf(node.right)];
    return compare && bound !== undefined ? [(value: ioBroker.StateValue): boolean => compare(value, bound)] : [];
  });
  return (value) => terms.every((holds) => holds(value));
}

/** The ids that a script names, and what it seems to do with each. One that it puts together at run time escapes this. */
export function scriptReferences(script: Entry): Reference[] {
  const { program, rest } = splitRule(textOf(script.extra.source));
  if (!program) return referencesInCode(script, rest);
  // The code below the program names no id, unless somebody has added to it.
  const isAddedTo = quotedIds(rest.replace(/^\/\/.*/gm, '')).length > 0;
  const source = textOf(script.extra.source);
  const lineOf = (id: string): number =>
    source.slice(0, source.indexOf(id, source.indexOf('const rule'))).split('\n').length;
  const lines = new Map<string, number>();
  const own = ruleReferences(program).map((found) => ({ ...found, line: memoized(lines, found.id, lineOf) }));
  return isAddedTo ? [...own, ...referencesInCode(script, rest)] : own;
}

function referencesInCode(script: Entry, source: string): Reference[] {
  const root = parse(source, script.extra.engineType);
  const anyValue = (): PossibleValue[] => [undefined];
  if (!root)
    return source
      .split('\n')
      .flatMap((text, index) =>
        quotedIds(text).map((id) => ({ id, use: 'unclear', valuesFor: anyValue, line: index + 1 })),
      );
  const parents = parentsBelow(root);

  const written = firstArguments(parents.keys(), WRITER);
  const writtenNames = new Set(written.map(lastName).filter(Boolean));
  const ids = [...parents.keys()].filter((node) => isLikeAnId(textIn(node))).sort((a, b) => a.start - b.start);
  const nameOf = (node: Node): string => {
    const parent = parents.get(node);
    return lastName(
      parent?.type === 'Property'
        ? parent.key
        : parent?.type === 'VariableDeclarator'
          ? parent.id
          : parent?.type === 'AssignmentExpression'
            ? parent.left
            : undefined,
    );
  };
  const idNames = new Set(ids.map(nameOf).filter(Boolean));
  const writesComputedIds = written.some((node) => node.type !== 'Literal' && !idNames.has(lastName(node)));

  const unsure = writesComputedIds ? ({ use: 'unclear', valuesFor: anyValue } as const) : ({ use: 'reads' } as const);
  const watchedNames = new Set(
    firstArguments(parents.keys(), SUBSCRIBER)
      .flatMap((node) => [...parentsBelow(node).keys()].map(lastName))
      .filter(Boolean),
  );

  const useOf = (node: Node): Omit<Reference, 'id'> => {
    let [argument, call] = [node, parents.get(node)];

    while (call && ['Property', 'ObjectExpression', 'ArrayExpression'].includes(call.type))
      [argument, call] = [call, parents.get(call)];
    const [callee, first, second, third] =
      call?.type === 'CallExpression' ? [lastName(call.callee), ...call.arguments] : [''];
    if (first === argument && callee === 'watch' && isRule(script)) return { use: 'trigger', firesOn: testIn(second) };
    // A rule awaits a condition, and goes on with `then` where it only toggles.
    const isCondition = callee === 'holds' && isRule(script) && parents.get(call!)?.type === 'AwaitExpression';
    if (first === argument && isCondition) return { use: 'reads', firesOn: testIn(second) };
    if (first === argument && SUBSCRIBER.test(callee))
      return { use: 'reads', watch: { value: fieldsOf(first).val as PossibleValue } };
    if (first === argument && READER.test(callee)) return { use: 'reads' };
    if (first === argument && WRITER.test(callee)) {
      const value = callee.startsWith('set') ? constantOf(second) : undefined;
      return { use: 'writes', valuesFor: () => [value], isReport: third !== undefined && constantOf(third) !== false };
    }
    if (writtenNames.has(nameOf(node))) return { use: 'writes', valuesFor: anyValue };
    if (watchedNames.has(nameOf(node))) return { ...unsure, watch: { value: undefined } };
    return unsure;
  };

  return ids.map((node) => ({ id: textIn(node), ...useOf(node), line: node.loc!.start.line }));
}

/** The first argument of each call of these functions, where it is written out: a text, or an object's constant fields. */
export function argumentsOf(script: Entry, callee: RegExp): (string | JsonRecord)[] {
  const root = parse(splitRule(textOf(script.extra.source)).rest, script.extra.engineType);
  return firstArguments(root ? parentsBelow(root).keys() : [], callee)
    .map((node) => (node.type === 'ObjectExpression' ? fieldsOf(node) : textIn(node)))
    .filter(Boolean);
}

/** The javascript adapter goes by the folder, and by an older convention for names. */
export function isGlobalScript(id: string, name: unknown): boolean {
  return id.includes('script.js.global.') || textOf(name).endsWith('_global');
}
