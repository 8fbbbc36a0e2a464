import { fold } from '../../common/text.js';
import { parseBoolean } from '../../common/typed-input.js';
import type { Point, Value } from './slot.js';

/** The values that a state names, with their labels. Those outside its range are left over from another model. */
export function choicesOf({ entry, labels: known }: Point): [stored: Value, label: string][] {
  const { labels = known ?? {}, valueType, min = -Infinity, max = Infinity } = entry;
  const typed = (key: string): Value | undefined =>
    valueType === 'boolean' ? parseBoolean(key) : valueType === 'number' ? Number(key) : key;
  return Object.entries(labels).flatMap(([key, label]): [Value, string][] => {
    const stored = typed(key);
    const isPossible = typeof stored === 'number' ? stored >= min && stored <= max : stored !== undefined;
    return isPossible ? [[stored!, label]] : [];
  });
}

export function labelAt({ entry, labels: known }: Point, stored: Value): string | undefined {
  const labels = entry.labels ?? known;
  // KNX labels a flag's values as 0 and 1.
  const keys = typeof stored === 'boolean' ? [String(stored), String(Number(stored))] : [String(stored)];
  const key = labels && keys.find((candidate) => Object.hasOwn(labels, candidate));
  return key === undefined ? undefined : labels![key];
}

/** Whether a stored value is this one, or bears it as its label. */
export function isSpelled(point: Point, stored: Value, spelling: Value): boolean {
  if (typeof spelling !== 'string') return stored === spelling;
  return [labelAt(point, stored), stored].some((text) => typeof text === 'string' && fold(text) === fold(spelling));
}

/** The stored value for a value or label, if the state can hold it. */
export function storedFor(point: Point, spelling: Value): Value | undefined {
  const choices = choicesOf(point);
  const labelled = choices.find(([stored]) => isSpelled(point, stored, spelling));
  if (labelled) return labelled[0];
  if (typeof spelling !== 'string') return spelling;
  return choices.length === 0 && !['boolean', 'number'].includes(point.entry.valueType ?? '') ? spelling : undefined;
}

export function hasLabel(point: Point, ...spellings: string[]): boolean {
  return choicesOf(point).some(([stored]) => spellings.some((spelling) => isSpelled(point, stored, spelling)));
}
