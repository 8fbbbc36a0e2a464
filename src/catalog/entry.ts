import { LRUCache } from 'lru-cache';
import { lastSegment } from '../common/ids.js';
import { commonOf, isRecord, type JsonRecord, numberOf, textOf, textsOf } from '../common/json.js';
import { memoized } from '../common/memoized.js';
import { fold, translate, translationsOf } from '../common/text.js';

export interface Acl {
  owner: string;
  ownerGroup: string;
  object: number;
  state: number;
}

export interface AliasLink {
  readId: string;
  writeId: string;
  readFormula: string;
  writeFormula: string;
}

/** What a state accepts and how its value reads. */
export interface ValueSpec {
  valueType?: string;
  role: string;
  unit?: string;
  min?: number;
  max?: number;
  step?: number;
  /** Stored value, as text, to its label. */
  labels?: Record<string, string>;
}

/** The part of an object that lookups need, with every field of the type given here whatever the database holds. */
export interface Entry extends ValueSpec {
  id: string;
  type: string;
  name: unknown;
  readable: boolean;
  writable: boolean;
  alias?: AliasLink;
  acl?: Acl;
  /** Further keys of `common`, unchecked. */
  extra: Readonly<JsonRecord>;
  /** Folded names in every language, each between bars: `|kuchenlicht|kitchen light|`. */
  nameText: string;
  idText: string;
}

/** Where the owner's corrections are in `common.custom`, which the controller keeps when an adapter rewrites an object. */
export const CORRECTIONS_KEY = 'mcp';

// The controller keeps these keys of `common` unless they are written as null.
export const STICKY_KEYS = new Set(['custom', 'smartName', 'material', 'habpanel', 'mobile']);

// Thousands of objects have the same name, rights or labels. The index keeps each once.
const SHARED = { max: 4000 };
const acls = new LRUCache<string, Acl>(SHARED);
const labelSets = new LRUCache<string, Record<string, string>>(SHARED);
const namings = new LRUCache<string, Pick<Entry, 'name' | 'nameText'>>(SHARED);
const roles = new LRUCache<string, string>(SHARED);

/** Their keys are as long as what they share, and worth keeping only while many objects are read at once. */
export function forgetShared(): void {
  namings.clear();
  labelSets.clear();
}

const NO_EXTRA = Object.freeze({});
const PACKAGE_KEYS = ['version', 'title', 'titleLang', 'desc', 'keywords', 'mode', 'enabled', 'host'];
const EXTRA_KEYS = new Map<string, string[]>([
  ['adapter', PACKAGE_KEYS],
  ['instance', [...PACKAGE_KEYS, 'webExtension', 'supportCustoms']],
  ['script', ['enabled', 'engine', 'engineType', 'source']],
  ['host', ['installedVersion']],
  ['enum', ['members', 'color']],
  ['group', ['members', 'acl']],
  ['user', ['enabled', 'password']],
  ['config', ['language', 'currency', 'defaultHistory', 'activeRepo', 'defaultNewAcl']],
]);
const DEFAULT_EXTRA_KEYS = ['smartName', 'custom', 'color', 'enabled', 'engine', 'statusStates'];

/** `common.states` is a map, a list, or in old objects the text "0:Auto;1:Manual". */
function labelsOf(states: unknown, valueType: string): Record<string, string> | undefined {
  let pairs: [unknown, unknown][] = [];
  if (isRecord(states)) pairs = Object.entries(states);
  if (Array.isArray(states))
    pairs = states.map((label, index) => [valueType === 'number' && typeof label !== 'number' ? index : label, label]);
  if (typeof states === 'string')
    pairs = [...states.matchAll(/([^:;]+):([^;]*)/g)].map(([, key, label]) => [key?.trim(), label]);
  if (pairs.length === 0) return undefined;
  return Object.fromEntries(pairs.map(([key, label]) => [String(key), translate(label, 'en') || String(key)]));
}

/** The controller treats every state below `alias.` as an alias, and no other. */
function aliasOf(id: string, type: string, alias: unknown): AliasLink | undefined {
  if (type !== 'state' || !id.startsWith('alias.')) return undefined;
  const { id: target, read, write } = isRecord(alias) ? alias : ({} as JsonRecord);
  const [readId, writeId] = isRecord(target) ? [target.read, target.write] : [target, target];
  return { readId: textOf(readId), writeId: textOf(writeId), readFormula: textOf(read), writeFormula: textOf(write) };
}

function aclOf(acl: unknown): Acl | undefined {
  if (!isRecord(acl)) return undefined;
  const object = numberOf(acl.object) ?? 0;
  const [owner, ownerGroup, state] = [textOf(acl.owner), textOf(acl.ownerGroup), numberOf(acl.state) ?? object];
  return memoized(acls, `${object} ${state} ${owner.length} ${owner}${ownerGroup}`, () => ({
    owner,
    ownerGroup,
    object,
    state,
  }));
}

function namingOf({ name, smartName }: JsonRecord): Pick<Entry, 'name' | 'nameText'> {
  return memoized(namings, JSON.stringify({ name, smartName }), () => {
    const names = [...translationsOf(name), ...smartNamesOf(smartName)];
    return { name, nameText: ['', ...new Set(names.map(fold)), ''].join('|') };
  });
}

function extraOf(type: string, common: JsonRecord): JsonRecord {
  const keys = [...(EXTRA_KEYS.get(type) ?? DEFAULT_EXTRA_KEYS), 'dontDelete'].filter(
    (key) => common[key] !== undefined,
  );

  return keys.length > 0 ? Object.fromEntries(keys.map((key) => [key, common[key]])) : NO_EXTRA;
}

/** Where adapters declare what a device or channel is (`channelType`), or what a state is (`code`). */
const NATIVE_HINTS = new Map<string, (native: JsonRecord, type: string) => JsonRecord>([
  ['deconz', (native, type): JsonRecord => ({ channelType: type === 'state' ? undefined : native.type })],
  ['loxone', ({ control }): JsonRecord => ({ channelType: isRecord(control) ? control.type : undefined })],
  ['openknx', ({ dpt }): JsonRecord => ({ code: dpt })],
  ['tuya', ({ code }): JsonRecord => ({ code })],
]);

/** Some adapters say only in `native` what a thing is, and a scene keeps its members there. */
function withNativeHints(id: string, type: string, extra: JsonRecord, native: unknown): JsonRecord {
  if (!isRecord(native)) return extra;
  if (id.startsWith('scene.'))
    return {
      ...extra,
      sceneMembers: native.members,
      sceneSides: [native.onTrue, native.onFalse],
      virtualGroup: native.virtualGroup,
    };
  if (type === 'script') return native.protected ? { ...extra, isEncrypted: true } : extra;
  if (type === 'instance')
    return extra.webExtension || extra.mode === 'extension' ? { ...extra, webHost: native.webInstance } : extra;
  const hints = NATIVE_HINTS.get(id.slice(0, id.indexOf('.')))?.(native, type);
  if (hints && Object.values(hints).some((hint) => typeof hint === 'string')) return { ...extra, ...hints };
  return typeof native.TYPE === 'string' && 'PARENT' in native ? { ...extra, channelType: native.TYPE } : extra;
}

export function toEntry(id: string, object: object): Entry {
  const raw = object as JsonRecord;
  const common = commonOf(raw);
  const type = textOf(raw.type);
  const valueType = textOf(common.type);
  const role = textOf(common.role);
  const { name, nameText } = namingOf(common);
  return {
    id,
    type,
    name,
    role: memoized(roles, role, () => role),
    valueType: valueType || undefined,
    unit: textOf(common.unit) || undefined,
    min: numberOf(common.min),
    max: numberOf(common.max),
    step: numberOf(common.step),
    labels: common.states
      ? memoized(labelSets, JSON.stringify([valueType, common.states]), () => labelsOf(common.states, valueType))
      : undefined,
    readable: common.read !== false,
    writable: common.write !== false,
    alias: aliasOf(id, type, common.alias),
    acl: aclOf(raw.acl),
    extra: withNativeHints(id, type, extraOf(type, common), raw.native),
    nameText,
    idText: fold(id),
  };
}

/** The names that people gave to voice assistants: comma-separated, in one text or in one a language. */
export function smartNamesOf(smartName: unknown): string[] {
  const texts = isRecord(smartName)
    ? Object.entries(smartName).flatMap(([key, text]) => (/^[a-z]{2}(-cn)?$/.test(key) ? [text] : []))
    : [smartName];
  const names = textsOf(texts).flatMap((text) => text.split(',').map((name) => name.trim()));
  return [...new Set(names)].filter((name) => name !== '' && name !== 'ignore');
}

export function nameOf(entry: Entry, language: string): string {
  return translate(entry.name, language) || lastSegment(entry.id);
}

export function isButton({ role }: Entry): boolean {
  return /^(?:button|action)\b/.test(role);
}

/** The id under which a write to this state is stored. */
export function storedIdOf({ id, alias }: Pick<Entry, 'id' | 'alias'>): string {
  return alias?.writeId || id;
}

export function membersOf(entry: Entry): string[] {
  return textsOf(entry.extra.members);
}
