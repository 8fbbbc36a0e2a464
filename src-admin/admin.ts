import type { ComponentType } from 'react';
import type { JsonRecord } from '../src/common/json.js';
import type { SettingName } from '../src/settings/settings.js';

// The libraries that admin lends to a custom component. They differ between its versions, so none is bundled.

/** By library, then by version, as module federation shares them. */
export type SharedLibraries = Record<string, Record<string, { get: () => Promise<() => unknown> }> | undefined>;

type Widgets<Name extends string> = Record<Name, ComponentType<JsonRecord>>;

export let React: typeof import('react');
export let Mui: Widgets<
  'Alert' | 'Autocomplete' | 'Box' | 'Button' | 'IconButton' | 'ListItemText' | 'MenuItem' | 'TextField' | 'Typography'
>;
export let Gui: Widgets<'DialogSelectID'> & { I18n: { t: (key: string) => string; getLanguage: () => string } };

export async function borrowLibraries(shared: SharedLibraries): Promise<void> {
  const borrow = async <Library>(name: string, formerName: string = name): Promise<Library> =>
    (await Object.values(shared[name] ?? shared[formerName]!)[0]!.get())() as Library;
  React = await borrow('react');
  Mui = await borrow('@mui/material');
  Gui = await borrow('@iobroker/gui-components', '@iobroker/adapter-react-v5');
}

export interface Socket {
  getObject: (id: string) => Promise<ioBroker.Object | null | undefined>;
  getObjects: (fresh: boolean, withoutProgress: boolean) => Promise<Record<string, object>>;
  getObjectViewSystem: (type: string, start: string, end: string) => Promise<Record<string, ioBroker.Object>>;
}

/** What admin hands to each component. */
export interface Props {
  /** The item's key in `jsonConfig.json`. */
  attr: SettingName;
  schema: { custom?: { settings: SettingName[] } };
  data: JsonRecord;
  /** The same object for as long as the page is open. */
  oContext: object;
  socket: Socket;
  instance: number;
  theme: unknown;
  themeType: string;
  onChange: (data: JsonRecord) => void;
  /** Save is off while any key has an error. */
  onError: (key: string, error?: string) => void;
}

/** All adapters share admin's one dictionary, hence the prefix. */
export function say(key: string, values: Record<string, string | number> = {}): string {
  return Gui.I18n.t(`mcp_${key}`).replace(/\{(\w+)}/g, (_, name: string) => String(values[name]));
}
