import type { Entry } from '../../catalog/entry.js';
import { isPlainArithmetic } from '../../changes/kinds/object-code.js';
import type { Value } from '../../devices/slots/slot.js';
import { literal } from '../../rules/rule-stamp.js';
import type { Convert, Translation } from './translation.js';

const PROBES = [10, 40, 200];
const DIGITS = 10;

const tidy = (number: number): number => Number(number.toPrecision(DIGITS));

export const asItIs: Convert = (value) => value;

/** Without a formula, the controller scales by the target's range wherever only one of the two is in percent. */
export function unscaledFormula(alias: Entry, target: Entry): string | undefined {
  return (alias.unit === '%') === (target.unit === '%') ? undefined : 'val';
}

/** A value for a state: whole where its scale is, and without the noise of floating point. */
export function fitted(value: Value | undefined, entry: Entry): Value | undefined {
  if (typeof value !== 'number') return value;
  return isWhole(entry) ? Math.round(value) : tidy(value);
}

function isWhole({ min = 0, max, unit = '', role }: Entry): boolean {
  return (
    role.startsWith('level.color.temp') ||
    (max !== undefined && max - min > 50 && ['', '%', '100%', '°'].includes(unit))
  );
}

/** Only values of ours enter it, and only as JSON, so it needs no `allowScripts`. */
function fromTable(inputs: Value[], convert: Convert, otherwise: Value | undefined): string {
  const output = (input: Value): string => literal(convert(input) ?? otherwise ?? null);
  if (inputs.some((input) => typeof input === 'boolean') && inputs.every((input) => typeof input !== 'string')) {
    const choice = `${output(true)} : ${output(false)}`;
    return choice === 'false : true' ? '!val' : `val ? ${choice}`;
  }
  const rest = literal(otherwise ?? null);
  const cases = [...Map.groupBy(inputs, output)].filter(([result]) => result !== rest);
  const testFor = (values: Value[]): string =>
    values.every((value) => typeof value === 'number')
      ? values.map((value) => `val == ${value}`).join(' || ')
      : `${literal([...new Set(values.map((value) => String(value).toLowerCase()))])}.includes(String(val).toLowerCase())`;
  return [...cases.map(([result, values]) => `${testFor(values)} ? ${result}`), rest].join(' : ');
}

/** Undefined unless the function is a straight line, or turns kelvin and mired into each other. */
function fromCurve(convert: Convert, result: Entry): string | undefined {
  const [a, b, c] = PROBES as [number, number, number];
  const [ya, yb, yc] = PROBES.map(convert);
  if (typeof ya !== 'number' || typeof yb !== 'number' || typeof yc !== 'number') return undefined;
  const isNear = (one: number, other: number): boolean => Math.abs(one - other) <= 1e-6 * Math.max(1, Math.abs(one));
  if (ya !== 0 && isNear(a * ya, b * yb) && isNear(a * ya, c * yc))
    return `val > 0 ? Math.round(${tidy(a * ya)} / val) : null`;
  const slope = (yb - ya) / (b - a);
  const offset = Math.round((ya - slope * a) * 1e8) / 1e8;
  if (!isNear(slope * c + offset, yc)) return undefined;
  const term = tidy(slope) === 1 ? 'val' : `val * ${tidy(slope)}`;
  const sum = offset === 0 ? term : `${term} ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}`;
  if (sum === 'val') return sum;
  return isWhole(result) ? `Math.round(${sum})` : `Math.round((${sum}) * 1000000) / 1000000`;
}

/** What lets an alias show the new state's values as it showed the old one's, where `shown` is how it did that. */
export function readFormula({ back, listed }: Translation, shown: Convert, alias: Entry): string | undefined {
  const through = (old: Value | undefined): Value | undefined => (old === undefined ? old : shown(old));
  const convert: Convert = (stored) => through(back?.(stored));
  if (!back) return undefined;
  return listed ? fromTable(listed.news, convert, through(listed.otherwise)) : fromCurve(convert, alias);
}

/** `stored` is what the alias wrote to the old state. A value that it does not know becomes null, and never a guess. */
export function writeFormula(
  { forth, listed }: Translation,
  shown: Convert,
  stored: Convert,
  target: Entry,
): string | undefined {
  const convert: Convert = (value) => {
    const old = stored(value);
    return old === undefined ? old : forth?.(old);
  };
  if (!forth) return undefined;
  return listed
    ? fromTable(
        listed.olds.flatMap((old) => shown(old) ?? []),
        convert,
        undefined,
      )
    : fromCurve(convert, target);
}

/** Only in plain arithmetic is `val` sure to be the value. The target's range is another one now. */
function composed(outer: string | undefined, inner: string | undefined, own: string): string | undefined {
  if (!outer || !inner || !isPlainArithmetic(own) || /\b[st]M(?:in|ax)\b/.test(own)) return undefined;
  return outer.replace(/\bval\b/g, () => `(${inner})`);
}

/** An alias's own read formula, applied once the new state's value is in the old one's terms. */
export function formulaAfter({ back }: Translation, own: string, old: Entry): string | undefined {
  return composed(own, back && fromCurve(back, old), own);
}

/** An alias's own write formula, whose result is then brought into the new state's terms. */
export function formulaBefore({ forth }: Translation, own: string, target: Entry): string | undefined {
  return composed(forth && fromCurve(forth, target), own, own);
}
