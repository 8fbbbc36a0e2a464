import { commonOf } from '../common/json.js';

export type InstanceKind = 'daemon' | 'schedule' | 'once' | 'extension' | 'none';

/** How an instance runs. Only a daemon is meant to be alive all the time. */
export function kindOf(object: ioBroker.Object): InstanceKind {
  const { mode, onlyWWW, webExtension } = commonOf(object);
  if (mode === 'extension' || (webExtension && object.native?.webInstance)) return 'extension';
  if (onlyWWW || mode === 'none' || mode === 'web') return 'none';
  return mode === 'schedule' || mode === 'once' ? mode : 'daemon';
}
