import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { codeIn, isPlainArithmetic } from './object-code.js';

it.each([
  'val / 10',
  'Math.round((val - 32) / 1.8 * 10) / 10',
  '!val',
  'val >= 50 ? true : false',
  'parseFloat(val) * (tMax - tMin) + min',
])('takes %j for arithmetic', (formula) => expect(isPlainArithmetic(formula)).toBe(true));

it.each([
  'val.toFixed(1)',
  'JSON.parse(val)',
  'val ? "on" : "off"',
  'val[0]',
  '`${val}`',
  'val = 1',
  'val += 1',
  'val >>= 1',
  'val <<= 1',
  'val => 1',
  '/val/',
  'val /* 1 */',
  '1; val',
  'value',
  'Math.random()',
  'Number++',
  '--Math.round',
  'val <!-- 1',
])('takes %j for code', (formula) => expect(isPlainArithmetic(formula)).toBe(false));

it('takes any expression of numbers, val and operators for arithmetic, and none with a foreign name', () => {
  const operator = fc.constantFrom('+', '-', '*', '/', '%', '<', '>=', '===', '&&');
  const operand = fc.oneof(fc.constant('val'), fc.nat(9999).map(String));
  const terms = fc.array(fc.tuple(operator, operand), { maxLength: 8 });
  fc.assert(
    fc.property(terms, fc.constantFrom('process', 'this', 'require', 'globalThis'), (rest, name) => {
      const formula = rest.reduce((left, [sign, right]) => `(${left} ${sign} ${right})`, 'val');
      expect([isPlainArithmetic(formula), isPlainArithmetic(formula.replace('val', name))]).toEqual([true, false]);
    }),
  );
});

it('judges only the formula that an edit changes', () => {
  const alias = (name: string, read: string): any => ({
    _id: 'alias.0.a',
    type: 'state',
    common: { name, alias: { id: 'a.0.b', read } },
  });
  expect(codeIn(alias('A', 'val.x'), alias('B', 'val.x'))).toBeUndefined();
  expect(codeIn(alias('A', 'val.x'), alias('A', 'val.y'))).toMatch(/formula/);
});
