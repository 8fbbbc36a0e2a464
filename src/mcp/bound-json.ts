import { isRecord, type JsonRecord, mapValues } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { abbreviate } from '../common/text.js';

function cut(value: unknown, items: number): unknown {
  if (typeof value === 'string') return abbreviate(value, Math.max(200, items * 20));
  if (Array.isArray(value)) return value.slice(0, items).map((item) => cut(item, items));
  if (!isRecord(value)) return value;
  return mapValues(Object.fromEntries(Object.entries(value).slice(0, Math.max(20, items))), (child) =>
    cut(child, items),
  );
}

/** The last line of defence for a result that paging did not bound: shortens lists and texts, and says so. */
export function boundJson(result: JsonRecord): string {
  let text = JSON.stringify(result);
  for (let items = 512; text.length > LIMITS.resultCharacters; items = Math.floor(items / 2)) {
    const { ok, code } = result;
    text = JSON.stringify({ ...(items > 0 ? (cut(result, items) as JsonRecord) : { ok, code }), truncated: true });
  }
  return text;
}
