import type { Entry } from '../../catalog/entry.js';
import type { JsonRecord } from '../../common/json.js';

export const ADAPTER_ACTIONS = ['install', 'update', 'rollback', 'add_instance', 'remove_instance', 'remove'] as const;
export type AdapterAction = (typeof ADAPTER_ACTIONS)[number];

export interface AdapterRequest {
  adapter: string;
  action: AdapterAction;
  version?: string;
  host?: string;
}

/** A request with every name looked up. */
export interface AdapterPlan {
  action: AdapterAction;
  adapter: string;
  host: string;
  /** Those that it changes or removes. */
  instances: Entry[];
  /** The `common` of the package that is on the host. */
  installed?: JsonRecord;
  offer?: JsonRecord;
  from?: string;
  to?: string;
}

/** Loaded by the first job, which most installations never run. */
export function loadReleases(): Promise<typeof import('./releases.js')> {
  return import('./releases.js');
}
