import { isRecord, type JsonRecord, textOf } from '../common/json.js';
import { isGlobalScript } from '../references/script-references.js';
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
    isGlobal: isGlobalScript(textOf(id), common.name),
    isEncrypted: isRecord(native) && Boolean(native.protected),
    stamp,
  };
}
