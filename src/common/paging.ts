import { Failure } from './failure.js';
import { jsonLength } from './json.js';
import { LIMITS } from './limits.js';
import { quote } from './text.js';

/** What a page's items may take, leaving room for the fields around them. */
export const PAGE_CHARACTERS = LIMITS.resultCharacters - 3000;

export interface PageRequest {
  cursor?: string;
  limit?: number;
}

export interface PageInfo {
  total: number;
  nextCursor?: string;
}

export function badCursor(cursor: string): Failure {
  return new Failure(
    'invalid_argument',
    `The cursor ${quote(cursor)} is not one of this tool's.`,
    'Pass nextCursor from the previous result unchanged, or leave cursor out to start again.',
  );
}

export function offsetOf(cursor: string | undefined): number {
  if (!cursor) return 0;
  if (!/^\d{1,15}$/.test(cursor)) throw badCursor(cursor);
  return Number(cursor);
}

/** The leading items that fit a result, and always one, so that paging advances. */
export function takeFitting<T, R>(items: Iterable<T>, present: (item: T) => R, budget: number = PAGE_CHARACTERS): R[] {
  const taken: R[] = [];
  let used = 0;
  for (const item of items) {
    const shown = present(item);
    used += jsonLength(shown) + 1;
    if (used > budget && taken.length > 0) break;
    taken.push(shown);
  }
  return taken;
}

export function pageInfo(total: number, end: number): PageInfo {
  return { total, nextCursor: end < total ? String(end) : undefined };
}

export function pageOf<T, R>(all: readonly T[], request: PageRequest, present: (item: T) => R): [R[], PageInfo] {
  const start = offsetOf(request.cursor);
  const items = takeFitting(all.slice(start, start + (request.limit ?? all.length)), present);
  return [items, pageInfo(all.length, start + items.length)];
}

/** The longest piece from `start` that fits `budget` once escaped as JSON, never ending inside a character. */
export function sliceFitting(text: string, start: number, budget: number): string {
  let piece = text.slice(start, start + budget);
  while (jsonLength(piece) > budget) piece = piece.slice(0, Math.floor(piece.length * 0.9));
  return piece.replace(/(?<=.)[\ud800-\udbff]$/s, '');
}
