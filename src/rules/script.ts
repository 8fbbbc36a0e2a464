import { isRecord, type JsonRecord, numberOf, textOf } from '../common/json.js';
import { isGlobalScript } from '../references/script-references.js';
import type { Program } from '../rule-engine/program.js';
import { programIn, readStamp, type Stamp } from './rule-stamp.js';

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
  program?: Program;
  savedAt: number;
}

export function toScript(object: object): Script {
  const { _id: id, common: stored, native, ts } = object as JsonRecord;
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
    program: stamp && programIn(source, stamp),
    savedAt: numberOf(ts) ?? 0,
  };
}

type Placed = Pick<Script, 'id' | 'engine'>;

export const instanceName = ({ engine }: Placed): string => engine.replace('system.adapter.', '');

/** The state in which its engine keeps a rule's memory, or shows and is told whether the script is enabled. */
export function stateIdOf(script: Placed, folder: 'ruleMemory' | 'scriptEnabled'): string {
  return `${instanceName(script)}.${folder}.${script.id.replace('script.js.', '')}`;
}
