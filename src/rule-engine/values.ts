import type { Coding, Scalar, Source, Test } from './program.js';
import type { SwitchOffs } from './switch-offs.js';
import type { Parts, World } from './world.js';

/** Undefined where it is not known. */
export type Known = Scalar | null | undefined;

export interface Values {
  convert: (value: Known, coding?: Coding) => Known;
  /** With `isLenient`, the inputs that are known speak for the others. */
  of(source: Source, isLenient?: boolean): Known;
  /** `slack` widens `above` and `below`. */
  meets: (value: Known, test: Test, slack?: number) => boolean | undefined;
  show(source: Source, value?: Known): string;
}

/** The ids of the states that any part of a rule reads. */
export function idsRead(part: unknown): string[] {
  const ids = new Set<string>();
  JSON.stringify(part, (key, value: unknown) => {
    if (key === 'read' && typeof value === 'string') ids.add(value);
    return value;
  });
  return [...ids];
}

export function createValues(
  states: World['states'],
  language: string,
  { fold }: Pick<Parts, 'fold'>,
  switchOffs?: SwitchOffs,
): Values {
  const keyOf = (value: Scalar): string =>
    typeof value === 'string' && /\p{L}/u.test(value) ? fold(value) : `${value}`;
  const tidy = (value: number): number => Number(value.toPrecision(12));

  const along = (curve: [number, number][], value: number): number => {
    const index = curve.findIndex(([from]) => from >= value);
    if (index <= 0) return curve.at(index)![1];
    const [[x0, y0], [x1, y1]] = [curve[index - 1]!, curve[index]!];
    return tidy(y0 + ((value - x0) / (x1 - x0)) * (y1 - y0));
  };

  const convert: Values['convert'] = (value, coding) => {
    if (!coding || value === null || value === undefined) return value;
    const { table, otherwise, curve, digits, above, atMost } = coding;
    const listed = table?.find(([from]) => from === value) ?? table?.find(([from]) => keyOf(from) === keyOf(value));
    if (listed) return listed[1];
    if (table && !curve) return otherwise ?? null;
    if (typeof value !== 'number') return null;
    const number = curve ? along(curve, value) : value;
    if (above !== undefined) return number > above;
    if (atMost !== undefined) return number <= atMost;
    return digits === undefined ? number : Number(number.toFixed(digits));
  };

  const of: Values['of'] = ({ inputs, offset }, isLenient) => {
    const found = inputs.map((input) => {
      const { read, as, quality, switchedBy } = input;
      const awaited = switchedBy && switchOffs?.awaited(input, convert);
      if (awaited !== undefined) return awaited;
      const state = states.get(read);
      const stored = state && (quality ? (state.q ?? 0) : (state.val ?? null));
      return convert(stored && typeof stored === 'object' ? JSON.stringify(stored) : stored, as);
    });
    if (found.includes(true)) return true;
    if (found.includes(undefined) && !isLenient) return undefined;
    const value = found.find((one) => one !== null && one !== undefined) ?? (found.includes(null) ? null : undefined);
    return offset && typeof value === 'number' ? tidy(value + offset) : value;
  };

  const meets: Values['meets'] = (value, test, slack = 0) => {
    const [equals, notEquals, above, below] = [test.equals, test.notEquals, test.above, test.below].map((side) =>
      typeof side === 'object' ? of(side) : side,
    );
    const outcomes = [
      [test.equals, equals, value === equals],
      [test.notEquals, notEquals, value !== notEquals],
      [test.above, above, typeof value === 'number' && value > Number(above) - slack],
      [test.below, below, typeof value === 'number' && value < Number(below) + slack],
    ].filter(([asked]) => asked !== undefined);
    // A state without a value meets no test.
    if (value === null) return false;
    if (value === undefined) return undefined;
    if (outcomes.some(([, other, isMet]) => other === null || (other !== undefined && !isMet))) return false;
    return outcomes.some(([, other]) => other === undefined) ? undefined : true;
  };

  const show: Values['show'] = (source, value = of(source)) => {
    if (value === null || value === undefined) return '–';
    const word = source.words?.find(([meant]) => meant === value)?.[1];
    if (word !== undefined || typeof value !== 'number') return (word ?? String(value)).slice(0, 300);
    const digits = String(Number(value.toFixed(3)));
    return [digits.replace('.', (1.5).toLocaleString(language)[1]!), source.unit].filter(Boolean).join(' ');
  };

  return { convert, of, meets, show };
}
