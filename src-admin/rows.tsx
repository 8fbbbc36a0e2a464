import type { ReactNode } from 'react';
import { isBlank } from '../src/settings/load-settings.js';
import { Mui, type Props, React, say } from './admin.js';

interface RowKind<Row> {
  /** The rows that a stored item stands for. It may be anything. */
  read: (stored: unknown) => Row[];
  empty: Row;
  /** Lets a row be moved up. */
  isOrdered?: boolean;
  /** The fields of one row. `name` tells a screen reader which it is. */
  render: (row: Row, change: (row: Row) => void, name: string) => ReactNode;
}

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

/**
 * A list that always ends in an empty row, and hands on each keystroke. Admin's own chips drop what was typed
 * without Enter, and its tables what was typed just before Save.
 */
export function Rows<Row>({ attr, data, onChange, read, empty, isOrdered, render }: Props & RowKind<Row>): ReactNode {
  const filled = (rows: Row[]): Row[] => rows.filter((row) => !isSame(row, empty));
  const stored = data[attr];
  const rowsOfStored = (): Row[] => (isBlank(stored) ? [] : [stored].flat().flatMap(read));
  // An emptied row stays while it is edited, but is not stored.
  const [draft, setDraft] = React.useState(() => ({ rows: rowsOfStored(), stored }));
  if (!isSame(stored, draft.stored))
    setDraft({ rows: isSame(stored, filled(draft.rows)) ? draft.rows : rowsOfStored(), stored });
  const shown = isSame(draft.rows.at(-1), empty) ? draft.rows : [...draft.rows, empty];

  function store(rows: Row[]): void {
    setDraft({ rows, stored });
    onChange({ ...data, [attr]: filled(rows) });
  }

  function button(action: string, sign: string, index: number, isOffered: boolean, result: () => Row[]): ReactNode {
    return (
      <Mui.IconButton
        size="small"
        aria-label={`${say(action)}: ${say(attr)} ${index + 1}`}
        title={say(action)}
        sx={{ width: 32, visibility: isOffered && index < shown.length - 1 ? 'visible' : 'hidden' }}
        // The second click of a double click would meet another row.
        onClick={({ detail }: MouseEvent) => detail < 2 && store(result())}
      >
        {sign}
      </Mui.IconButton>
    );
  }

  return (
    <Mui.Box role="group" aria-label={say(attr)} sx={{ width: '100%', my: 1, overflowWrap: 'anywhere' }}>
      <Mui.Typography sx={{ fontWeight: 'bold' }}>{say(attr)}</Mui.Typography>
      <Mui.Typography variant="body2">{say(`${attr}_help`)}</Mui.Typography>
      {shown.map((row, index) => (
        <Mui.Box key={index} sx={{ display: 'flex', alignItems: 'flex-start', gap: 1, mt: 1, maxWidth: 900 }}>
          <Mui.Box sx={{ display: 'flex', flexWrap: 'wrap', columnGap: 2, rowGap: 1, flex: 1, minWidth: 0 }}>
            {render(row, (changed) => store(shown.with(index, changed)), `${say(attr)} ${index + 1}`)}
          </Mui.Box>
          {isOrdered &&
            button('moveUp', '↑', index, index > 0, () => shown.toSpliced(index - 1, 2, row, shown[index - 1]!))}
          {button('remove', '✕', index, true, () => shown.toSpliced(index, 1))}
        </Mui.Box>
      ))}
    </Mui.Box>
  );
}

/** An item of a list of texts. What is no text is shown as one, to be corrected. */
export function textRows(stored: unknown): string[] {
  const text = typeof stored === 'string' ? stored : JSON.stringify(stored);
  return text.split(/[,;\n]/).flatMap((part) => part.trim() || []);
}
