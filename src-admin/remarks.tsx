import type { ReactNode } from 'react';
import page from '../admin/jsonConfig.json' with { type: 'json' };
import { Mui, type Props, React, say } from './admin.js';
import { correctionsOf } from './as-shown.js';
import { useRemarks } from './review.js';

/** Stands below a line of admin's own fields, which cannot say what is wrong with them. */
export function Remarks(props: Props): ReactNode {
  const settings = props.schema.custom?.settings ?? [];
  const remarks = useRemarks(props).filter(({ setting }) => settings.includes(setting));
  return remarks.map(({ setting, severity, text }) => (
    <Mui.Alert key={setting + text} severity={severity} sx={{ width: '100%', overflowWrap: 'anywhere' }}>
      {settings.length > 1 ? `${say(setting)}: ${text}` : text}
    </Mui.Alert>
  ));
}

function tabOf(item: string): string {
  return Object.entries(page.items).find(([, { items }]) => item in items)?.[0] ?? '';
}

const pagesWithSaveOff = new WeakSet<object>();

/** Ends each tab. Admin checks only the tab that is open, so this turns Save off for the faults of all. */
export function Status(props: Props): ReactNode {
  const { attr, data, oContext, onChange, onError } = props;
  const faulty = useRemarks(props).flatMap(({ setting, severity }) => (severity === 'error' ? setting : []));
  const places = [...new Set(faulty)].map((setting) => `${say(tabOf(setting))} › ${say(setting)}`).join(', ');
  React.useEffect(() => {
    // Admin marks each tab that reports an error, so one that has none of its own reports only if it must.
    const isOwn = faulty.some((setting) => tabOf(setting) === tabOf(attr));
    if (places && !isOwn && pagesWithSaveOff.has(oContext)) return;
    pagesWithSaveOff[places ? 'add' : 'delete'](oContext);
    onError('settings', places || undefined);
  }, [places]);
  React.useEffect(() => {
    const corrections = correctionsOf(data);
    if (Object.keys(corrections).length > 0) onChange({ ...data, ...corrections });
  }, []);
  return (
    <>
      <Mui.Typography variant="caption" sx={{ width: '100%', mt: 2 }}>
        {say('translated')}
      </Mui.Typography>
      {places && (
        <Mui.Alert severity="error" role="status" sx={{ width: '100%', position: 'sticky', bottom: 0, zIndex: 2 }}>
          {say('cannotSave', { places })}
        </Mui.Alert>
      )}
    </>
  );
}
