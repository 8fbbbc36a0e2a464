import type { ReactNode } from 'react';
import { readSettings } from '../src/settings/load-settings.js';
import { Mui, type Props, React, say } from './admin.js';
import { IdField } from './id-field.js';
import { useObjects } from './objects.js';
import { isRefused } from './review.js';
import { Rows, textRows } from './rows.js';

const NAMES_SHOWN = 12;

function Warning({ text }: { text: string }): ReactNode {
  return (
    <Mui.Box
      component="strong"
      sx={{ color: 'text.primary', borderLeft: 4, borderColor: 'warning.main', pl: 1, display: 'block' }}
    >
      ⚠ {text}
    </Mui.Box>
  );
}

function Covered({ admin, entry }: { admin: Props; entry: string }): ReactNode {
  const objects = useObjects(admin.socket);
  const items = readSettings({ hidden: React.useDeferredValue(entry) }).settings.hidden;
  if (objects === null) return <Warning text={say('coversUnknown')} />;
  if (!objects || items.length === 0) return '…';
  const { states, names } = objects.coverageOf(items);
  if (names.length === 0) return <Warning text={say('coversNothing')} />;
  const group = items.length === 1 ? objects.get(items[0]!) : undefined;
  const rest = names.length > NAMES_SHOWN ? [`+${names.length - NAMES_SHOWN}`] : [];
  const covers = say('covers', { states, names: [...names.slice(0, NAMES_SHOWN), ...rest].join(', ') });
  return group?.type === 'enum' ? `${objects.nameOf(group)}. ${covers}` : covers;
}

/** Hidden, read-only or guarded: each entry with what it covers. */
export function ProtectionList(admin: Props): ReactNode {
  function render(id: string, onChange: (id: string) => void, name: string): ReactNode {
    const refused = isRefused(admin.attr, id);
    return (
      <IdField {...{ admin, id, name, onChange }} withEnums isRefused={refused}>
        {refused ? say('fault_id') : id.trim() && <Covered admin={admin} entry={id} />}
      </IdField>
    );
  }
  return <Rows {...admin} read={textRows} empty="" render={render} />;
}
