import { Failure } from '../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../common/json.js';
import { readStamp, type Stamp } from './rule-stamp.js';

export interface Script {
  id: string;
  /** `rule`, `javascript`, `typescript`, or the editor that owns it, such as `blockly` or `rules`. */
  kind: string;
  source: string;
  enabled: boolean;
  engine: string;
  isGlobal: boolean;
  isEncrypted: boolean;
  stamp?: Stamp;
}

/** The javascript adapter goes by the folder, and by an older convention for names. */
function isGlobal(id: string, name: unknown): boolean {
  return id.includes('script.js.global.') || textOf(name).endsWith('_global');
}

export function checkNotGlobal(id: string, name: unknown): void {
  if (!isGlobal(id, name)) return;
  throw new Failure(
    'protected',
    `${id} is global: a script in script.js.global, or whose name ends in _global, becomes part of every other script.`,
    'Only the owner can change such a script, in ioBroker admin.',
  );
}

export function toScript(object: object): Script {
  const { _id: id, common: stored, native } = object as JsonRecord;
  const common = isRecord(stored) ? stored : {};
  const source = textOf(common.source);
  const language = textOf(common.engineType).toLowerCase().split('/')[0] || 'unknown';
  const stamp = language === 'javascript' ? readStamp(source) : undefined;
  return {
    id: textOf(id),
    kind: stamp ? 'rule' : language,
    source,
    enabled: Boolean(common.enabled),
    engine: textOf(common.engine),
    isGlobal: isGlobal(textOf(id), common.name),
    isEncrypted: isRecord(native) && Boolean(native.protected),
    stamp,
  };
}
