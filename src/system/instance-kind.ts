import { isRecord, type JsonRecord, textOf } from '../common/json.js';

export type InstanceKind = 'daemon' | 'schedule' | 'once' | 'extension' | 'none';

/** The web instance that an extension runs in, or `*` for all of them. */
export function webHostOf(object: ioBroker.Object): string {
  return isRecord(object.native) ? textOf(object.native.webInstance) : '';
}

/** How an instance runs. Only a daemon is meant to be alive all the time. */
export function kindOf(object: ioBroker.Object): InstanceKind {
  const { mode, onlyWWW, webExtension } = object.common as JsonRecord;
  if (mode === 'extension' || (webExtension && webHostOf(object))) return 'extension';
  if (onlyWWW || mode === 'none' || mode === 'web') return 'none';
  return mode === 'schedule' || mode === 'once' ? mode : 'daemon';
}
