import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../common/failure.js';
import { isRecord, mapValues } from '../common/json.js';
import { MASK } from './secrets.js';

function unplaceable(path: string): Failure {
  return new Failure(
    'invalid_argument',
    `${path} holds the mask ${MASK}, but it is not clear which stored secret that stands for. Nothing was written.`,
    'Leave masked values exactly as get_object gave them, in the same place, or give the real value.',
  );
}

function hasMask(value: unknown): boolean {
  return JSON.stringify(value ?? null).includes(MASK);
}

function likeness(edited: unknown, shown: unknown): number {
  if (isDeepStrictEqual(edited, shown)) return Infinity;
  if (!isRecord(edited) || !isRecord(shown)) return 0;
  return Object.keys(edited).filter((key) => !hasMask(edited[key]) && isDeepStrictEqual(edited[key], shown[key]))
    .length;
}

/** Rows may have been moved, added or removed, so a row's secret follows its other fields, not its position. */
function originOf(item: unknown, index: number, edited: unknown[], shown: unknown[]): number {
  if (edited.length === shown.length && (shown.length === 1 || isDeepStrictEqual(item, shown[index]))) return index;
  const scores = shown.map((row) => likeness(item, row));
  const best = scores.reduce((a, b) => Math.max(a, b), 0);
  return best > 0 && scores.indexOf(best) === scores.lastIndexOf(best) ? scores.indexOf(best) : -1;
}

/** Puts the stored secrets back wherever an edit still carries the masks of `shown`, the masked form of `stored`. */
export function restoreSecrets(edited: unknown, stored: unknown, shown: unknown, path: string): unknown {
  if (!hasMask(edited)) return edited;
  if (isDeepStrictEqual(edited, shown)) return stored;
  if (isRecord(edited)) {
    const child = (parent: unknown, key: string): unknown => (isRecord(parent) ? parent[key] : undefined);
    return mapValues(edited, (value, key) =>
      restoreSecrets(value, child(stored, key), child(shown, key), `${path}.${key}`),
    );
  }
  if (Array.isArray(edited) && Array.isArray(stored) && Array.isArray(shown)) {
    return edited.map((item, index) => {
      const origin = hasMask(item) ? originOf(item, index, edited, shown) : -1;
      return restoreSecrets(item, stored[origin], shown[origin], `${path}[${index}]`);
    });
  }
  // A row of asterisks in a comment or a description masks nothing.
  if (typeof edited === 'string' && edited !== MASK && isDeepStrictEqual(stored, shown)) return edited;
  throw unplaceable(path);
}
