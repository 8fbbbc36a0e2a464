import { expect, it } from 'vitest';
import releasedRules from '../../test/fixtures/00b44d0/rules.json' with { type: 'json' };
import { programWith, watchOf } from '../../test/support/programs.js';
import { toEntry } from '../catalog/entry.js';
import { compileRule } from '../rules/compile-rule.js';
import { couldReach, quotedIds } from './ids-in-text.js';
import { scriptReferences } from './script-references.js';

const referencesIn = (source: string, engineType = 'Javascript/js') =>
  scriptReferences(toEntry('script.js.a', { type: 'script', common: { source, engineType } }));
const usesOf = (source: string, engineType?: string) =>
  referencesIn(source, engineType).flatMap(({ id, use, line }) => (id === 'a.0.x' ? [`${use} ${line}`] : []));

it.each([
  [`setState('a.0.x', 1)`, ['writes 1']],
  [`await setStateAsync(\n  "a.0.x" /* Lamp */, 1)`, ['writes 2']],
  [`const lamp = 'a.0.x';\nsetStateDelayed(lamp, 1, 500)`, ['writes 1']],
  [`const ids = { lamp: 'a.0.x' };\nsetState(ids.lamp, 1)`, ['writes 1']],
  [`on({ id: 'a.0.x' }, () => setState(other, 1))`, ['reads 1']],
  [`on({ change: 'ne', id: ['b.0.y', 'a.0.x'] }, () => setState(other, 1))`, ['reads 1']],
  [`setState('b.0.y', getState('a.0.x').val)`, ['reads 1']],
  [`const lamp = 'a.0.x';\nsetState('b.0.y', getState(lamp).val)`, ['reads 1']],
  [`const ids = { a: 'a.0.x', b: 'b.0.y' };\non(ids.a, () => setState(ids.b, 1))`, ['reads 1']],
  [`const ids = { a: 'a.0.x', b: 'b.0.y' };\nfor (const b in ids) setState(ids[b], 1)`, ['unclear 1']],
  [`for (const id of ['a.0.x']) setState(id, 1)`, ['unclear 1']],
  [`getState('a.0.x');\r\n// setState('a.0.x', 1)\r\ngetState('a.0.x')`, ['reads 1', 'reads 3']],
  [`/* Once:\nsetState('a.0.x', 1) */ setState('a.0.xy', 1)`, []],
  [`if (off) return;\nsetState(\`a.0.x\`, 1)`, ['writes 2']],
  [`setState('a.0.\\x78', 1)`, ['writes 1']],
  [`broken(;\ngetState('a.0.x')`, ['unclear 2']],
])('%j %j', (source, uses) => {
  expect(usesOf(source)).toEqual(uses);
});

it('reads TypeScript', () => {
  const source = `import { a } from 'b';\nconst lamp: string = 'a.0.x';\nfunction set<T>(value: T): void { setState(lamp, value as number); }`;
  expect(usesOf(source, 'TypeScript/ts')).toEqual(['writes 2']);
});

it('knows what fires a rule, what it only looks at, and the values that it writes', () => {
  const program = programWith({
    triggers: [{ on: 'value', says: '', key: '', watches: [watchOf('a.0.cold', { above: -5, below: 3 })] }],
    conditions: [{ is: 'value', probes: [watchOf('a.0.home', { equals: true })] }],
    actions: [{ do: 'set', writes: [{ write: 'a.0.heat', value: -2 }] }],
  });
  const [cold, home, heat, ...others] = referencesIn(
    compileRule({ name: 'a', triggers: [], conditions: [], actions: [] }, program),
  );
  expect(home).toMatchObject({ id: 'a.0.home', use: 'reads' });
  expect([heat!.id, heat!.valuesFor!(undefined), heat!.isReport]).toEqual(['a.0.heat', [-2], false]);
  expect([-5, -4, 2, 3].map(cold!.firesOn!)).toEqual([false, true, true, false]);
  expect(others).toEqual([]);
});

it('knows the same of a rule in format 1', () => {
  const found = referencesIn(releasedRules[0]!.object.common.source);
  expect([true, false].map(found.find(({ use }) => use === 'trigger')!.firesOn!)).toEqual([true, false]);
  expect(found.flatMap(({ valuesFor }) => valuesFor?.(undefined) ?? [])).toEqual([true, 40, false]);
});

it.each([
  ['a.0.*.on', true],
  ['a.0.${name}.on', true],
  ['a.0.lamp.', true],
  ['a.0.lamp', true],
  ['a.0.lam', false],
  ['a.0.*.level', false],
])('%s could reach a.0.lamp.on: %s', (literal, expected) => {
  expect(couldReach(quotedIds(`\`${literal}\``)[0]!, ['a.0.lamp.on'])).toBe(expected);
});
