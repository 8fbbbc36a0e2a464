import { compileFunction } from 'node:vm';
import { Failure, messageOf } from '../../common/failure.js';
import type { Catalog } from '../catalog.js';
import type { Entry } from '../entry.js';

// The controller converts alias values itself, but it writes null and reports success when a formula throws or the
// target is gone, and it never checks the target's range. These functions follow its rules and fail instead.

type Direction = 'read' | 'write';
type Formula = (...values: unknown[]) => unknown;

const compiled = new WeakMap<Entry, Partial<Record<Direction, Formula>>>();

function broken(alias: Entry, reason: string): Failure {
  return new Failure(
    'broken_alias',
    `The alias ${alias.id} is broken: ${reason}.`,
    'Mend common.alias of that object, or use the real state.',
  );
}

/** The state that really holds the value: the entry itself unless it is an alias. */
export function targetOf(catalog: Catalog, entry: Entry, direction: Direction): Entry {
  if (!entry.alias) return entry;
  const id = direction === 'read' ? entry.alias.readId : entry.alias.writeId;
  const target = catalog.get(id);
  if (target?.type === 'state' && !target.alias) return target;
  throw broken(
    entry,
    !id ? 'it has no target' : target ? `its target ${id} is not a plain state` : `its target ${id} is gone`,
  );
}

function applyFormula(alias: Entry, target: Entry, direction: Direction, source: string, value: unknown): unknown {
  const prefix = direction === 'read' ? 's' : 't';
  const formulas = compiled.get(alias) ?? {};
  compiled.set(alias, formulas);
  try {
    const parameters = ['val', 'type', 'min', 'max', `${prefix}Type`, `${prefix}Min`, `${prefix}Max`];
    const formula = (formulas[direction] ??= compileFunction(`return ${source}`, parameters) as Formula);
    return formula(value, alias.valueType, alias.min, alias.max, target.valueType, target.min, target.max);
  } catch (error) {
    throw broken(alias, `its ${direction} formula failed with "${messageOf(error)}"`);
  }
}

function asTypeOf({ valueType }: Entry, value: unknown): unknown {
  if (value === null || value === undefined) return null;
  if (valueType === 'boolean')
    return typeof value === 'string' && /^(?:off|aus|0)$/i.test(value) ? false : Boolean(value);
  if (valueType === 'number' && typeof value === 'string') return Number.parseFloat(value);
  if (valueType === 'string' && (typeof value === 'number' || typeof value === 'boolean')) return String(value);
  return value;
}

function scaled(value: unknown, from: Entry, to: Entry): unknown {
  if (typeof value !== 'number' || from.valueType !== 'number' || to.valueType !== 'number') return value;
  if (to.unit === '%' && from.unit !== '%' && from.min !== undefined && from.max !== undefined) {
    return ((value - from.min) / (from.max - from.min)) * 100;
  }
  if (from.unit === '%' && to.unit !== '%' && to.min !== undefined && to.max !== undefined) {
    return ((to.max - to.min) * value) / 100 + to.min;
  }
  return value;
}

function convert(alias: Entry, target: Entry, direction: Direction, value: unknown): unknown {
  if (!alias.alias) return value;
  const [from, to] = direction === 'read' ? [target, alias] : [alias, target];
  const source = direction === 'read' ? alias.alias.readFormula : alias.alias.writeFormula;
  return source
    ? asTypeOf(to, applyFormula(alias, target, direction, source, value))
    : scaled(asTypeOf(to, value), from, to);
}

export function valueThrough(entry: Entry, target: Entry, stored: ioBroker.StateValue): ioBroker.StateValue {
  return convert(entry, target, 'read', stored ?? null) as ioBroker.StateValue;
}

export function valueForTarget(entry: Entry, target: Entry, value: ioBroker.StateValue): unknown {
  return convert(entry, target, 'write', value);
}
