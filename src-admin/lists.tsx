import type { ReactNode } from 'react';
import { isRecord, textOf } from '../src/common/json.js';
import { MEASURED } from '../src/settings/energy-meters.js';
import { userId } from '../src/settings/settings.js';
import { Mui, type Props, React, say } from './admin.js';
import { IdField } from './id-field.js';
import { useInstallation } from './installation.js';
import { useObjects } from './objects.js';
import { isRefused } from './review.js';
import { Rows, textRows } from './rows.js';

interface FieldProps {
  value: string;
  onChange: (value: string) => void;
  /** What a screen reader says. */
  name: string;
  label?: string;
  placeholder?: string;
  fault?: string | false;
  /** Pairs of value and label make it a select. */
  options?: [string, string][];
}

function Field({ value, onChange, name, fault, options, ...rest }: FieldProps): ReactNode {
  // A stored value that is not on offer stays in view.
  const unknown = value && !options?.some(([offered]) => offered === value) ? [[value, value]] : [];
  return (
    <Mui.TextField
      {...rest}
      variant="standard"
      select={Boolean(options)}
      value={value}
      onChange={({ target }: { target: { value: string } }) => onChange(target.value)}
      error={Boolean(fault)}
      helperText={fault}
      slotProps={{ htmlInput: { 'aria-label': name } }}
      sx={{ flex: '1 1 240px', minWidth: 0 }}
    >
      {options &&
        [...options, ...unknown].map(([offered, label]) => (
          <Mui.MenuItem key={offered} value={offered}>
            {label}
          </Mui.MenuItem>
        ))}
    </Mui.TextField>
  );
}

function fieldsOf<Key extends string>(stored: unknown, ...keys: Key[]): Record<Key, string> {
  return Object.fromEntries(keys.map((key) => [key, isRecord(stored) ? textOf(stored[key]) : ''])) as Record<
    Key,
    string
  >;
}

export function TextList(admin: Props): ReactNode {
  function render(value: string, onChange: (value: string) => void, name: string): ReactNode {
    const fault = isRefused(admin.attr, value) && say(`fault_${admin.attr}`);
    return <Field {...{ value, onChange, name, fault }} placeholder={say('add')} />;
  }
  return <Rows {...admin} read={textRows} empty="" render={render} />;
}

export function SsoMappings(admin: Props): ReactNode {
  const users = useInstallation(admin.socket)?.users ?? [];
  const options = users.map((id): [string, string] => [id, id.replace('system.user.', '')]);
  const { webInstance, ssoIssuer, ssoMappings } = admin.data;
  // Rows left from an earlier issuer stay in view, because the server checks them too.
  if (webInstance || (!ssoIssuer && [ssoMappings || []].flat().length === 0)) return null;
  return (
    <Rows
      {...admin}
      read={(stored) => [fieldsOf(stored, 'claim', 'value', 'user')]}
      isOrdered
      empty={{ claim: 'email', value: '', user: '' }}
      render={(row, change, name) =>
        (['claim', 'value', 'user'] as const).map((key) => (
          <Field
            key={key}
            label={say(key)}
            name={`${name}: ${say(key)}`}
            value={key === 'user' ? row.user && userId(row.user) : row[key]}
            options={key === 'user' ? options : undefined}
            onChange={(value) => change({ ...row, [key]: value })}
            fault={!row[key].trim() && isRefused('ssoMappings', row) && say('fault_ssoMappings')}
          />
        ))
      }
    />
  );
}

export function Meters(admin: Props): ReactNode {
  const objects = useObjects(admin.socket);
  const options = MEASURED.map((measured): [string, string] => [measured, say(`measures_${measured}`)]);
  function nameOf(typed: string): string {
    const id = typed.trim().replace(/\.\*?$/, '');
    const entry = objects?.get(id);
    if (entry) return objects!.nameOf(entry);
    return id && objects?.below(id).length === 0 ? `⚠ ${say('noSuchObject')}` : '';
  }
  return (
    <Rows
      {...admin}
      read={(stored) => [fieldsOf(stored, 'id', 'measures')]}
      empty={{ id: '', measures: 'device' }}
      render={(row, change, name) => (
        <>
          <IdField {...{ admin, name }} id={row.id} withEnums={false} onChange={(id) => change({ ...row, id })}>
            {nameOf(row.id)}
          </IdField>
          <Field
            name={`${name}: ${say('measures')}`}
            value={row.measures || 'device'}
            options={options}
            onChange={(measures) => change({ ...row, measures })}
            fault={isRefused('energyMeters', row) && say('fault_invalid')}
          />
        </>
      )}
    />
  );
}
