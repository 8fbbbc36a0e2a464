import type { ActionView } from '../../journal/action-log.js';
import type { ChangeSummary } from '../../journal/action-record.js';
import type { ActionWords } from './action-words.js';
import { type ChangeLine, shiftInWords } from './change-words.js';

interface Row {
  action: ActionView;
  change?: ChangeSummary;
  line?: ChangeLine;
}

/** Programs read these by place, so a new one goes last. */
const COLUMNS: Record<string, (row: Row) => unknown> = {
  time: ({ action }) => action.time,
  action_id: ({ action }) => action.id,
  user: ({ action }) => action.user,
  client: ({ action }) => action.client,
  tool: ({ action }) => action.tool,
  outcome: ({ action }) => action.outcome,
  target: ({ action, change }) => (change ?? action).target,
  before: ({ change }) => change?.before,
  after: ({ change }) => change?.after,
  error: ({ action }) => action.error,
  name: ({ line }) => line?.name,
  room: ({ line }) => line?.rooms,
  change: ({ line }) => line?.shifts.map(shiftInWords).join(', '),
  device_answer: ({ change }) => change?.status,
  program: ({ action }) => action.program,
  address: ({ action }) => action.address,
  approved_by: ({ action }) => action.approvedBy,
  declined_by: ({ action }) => action.declinedBy,
  undoes: ({ action }) => action.undoes,
  undone_by: ({ action }) => action.undoneBy,
  partly_undone_by: ({ action }) => action.partlyUndoneBy,
};

/** A spreadsheet runs a text that starts like a formula, quoted or not, unless an apostrophe comes first. */
function cell(value: unknown): string {
  if (value === undefined) return '';
  if (typeof value === 'number') return String(value);
  const text = typeof value === 'string' ? value : JSON.stringify(value);
  // Where the list separator is a semicolon, a cell can also begin in the middle of our text.
  return `"${text.replace(/(^|[;\t\r\n])(?=\s*[=+\-@＝＋－＠])/g, "$1'").replaceAll('"', '""')}"`;
}

const joined = (values: unknown[]): string => `${values.map(cell).join(',')}\r\n`;
const rowOf = (row: Row): string => joined(Object.values(COLUMNS).map((column) => column(row)));

/** Excel reads UTF-8 only after a byte order mark. */
export const CSV_HEAD = `\ufeff${joined(Object.keys(COLUMNS))}`;

/** One row for each change, or one for a refusal. A last one counts the changes that the journal no longer has. */
export function* csvRows(action: ActionView, words: ActionWords): Generator<string> {
  if (action.changes.length === 0) yield rowOf({ action, line: words.headOf(action).subject });
  for (const change of action.changes) yield rowOf({ action, change, line: words.lineOf(action, change) });
  const more = action.changeCount - action.changes.length;
  if (more > 0) yield rowOf({ action, line: { name: words.say('activity.notKept', { more }), shifts: [] } });
}
