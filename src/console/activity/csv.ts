import type { ActionView } from '../../journal/action-log.js';

const COLUMNS = ['time', 'action_id', 'user', 'client', 'tool', 'outcome', 'target', 'before', 'after', 'error'];

/** A spreadsheet runs a text that starts like a formula, quoted or not, unless an apostrophe comes first. */
function cell(value: unknown): string {
  if (value === undefined) return '';
  if (typeof value === 'number') return String(value);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  // Where the list separator is a semicolon, a cell can also begin in the middle of our text.
  return `"${text.replace(/(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])/g, "$1'").replaceAll('"', '""')}"`;
}

const row = (values: unknown[]): string => `${values.map(cell).join(',')}\r\n`;

/** Excel reads UTF-8 only after a byte order mark. */
export const CSV_HEAD = `\ufeff${row(COLUMNS)}`;

/** One row for each change, or one for a refusal. */
export function csvRows({ time, id, user, client, tool, outcome, target, changes, error }: ActionView): string {
  const rows = changes.length > 0 ? changes : [{ target, before: undefined, after: undefined }];
  return rows
    .map((change) => row([time, id, user, client, tool, outcome, change.target, change.before, change.after, error]))
    .join('');
}
