import { malformed } from '../common/failure.js';
import { OUTSIDE_IDS } from '../common/ids.js';
import { isRecord, type JsonRecord } from '../common/json.js';
import { quote } from '../common/text.js';

const OBJECT_TYPES = [
  'state',
  'channel',
  'device',
  'folder',
  'enum',
  'meta',
  'script',
  'chart',
  'schedule',
  'config',
  'instance',
  'adapter',
  'host',
  'design',
];
const VALUE_TYPES = ['boolean', 'number', 'string', 'array', 'object', 'json', 'mixed', 'file'];

export function checkNewId(id: string): void {
  const character = id.match(OUTSIDE_IDS)?.[0] ?? (id.includes('$%$') ? '$%$' : undefined);
  if (character) throw malformed(`An id cannot contain ${quote(character)}.`);
  const segments = id.split('.');
  if (segments.length < 2 || segments.some((segment) => segment.trim() === '')) {
    throw malformed(`${quote(id)} is not a full id, such as 0_userdata.0.my_state.`);
  }
}

export function checkNewType(type: unknown): void {
  if (!OBJECT_TYPES.includes(type as string))
    throw malformed(`The object's type must be one of ${OBJECT_TYPES.join(', ')}.`);
}

const isText = (value: unknown): boolean => typeof value === 'string';
const isNumber = (value: unknown): boolean => typeof value === 'number';
const isFlag = (value: unknown): boolean => typeof value === 'boolean';
const isAlias = (value: unknown): boolean =>
  isRecord(value) && (isText(value.id) || (isRecord(value.id) && isText(value.id.read) && isText(value.id.write)));

const COMMON_RULES: [keys: string[], expected: string, holds: (value: unknown) => boolean][] = [
  [
    ['name', 'desc'],
    'text, or one text a language',
    (value): boolean => isText(value) || (isRecord(value) && Object.values(value).every(isText)),
  ],
  [['role', 'unit'], 'text', isText],
  [['min', 'max', 'step'], 'a number', isNumber],
  [['read', 'write', 'enabled'], 'true or false', isFlag],
  [['members'], 'a list of ids', (value): boolean => Array.isArray(value) && value.every(isText)],
  [['custom'], 'an object', isRecord],
  [['alias'], '{id: "…"} or {id: {read: "…", write: "…"}}', isAlias],
];

/** Checks the keys that an edit sets. What the object held before is its own adapter's business. */
export function checkShape(object: JsonRecord, common: JsonRecord, editedKeys: string[]): void {
  const { _id: id, type } = object;
  const sets = (key: string): boolean => editedKeys.includes(key) && common[key] !== undefined && common[key] !== null;
  for (const [keys, expected, holds] of COMMON_RULES) {
    const wrong = keys.find((key) => sets(key) && !holds(common[key]));
    if (wrong) throw malformed(`common.${wrong} must be ${expected}, but is ${quote(common[wrong])}.`);
  }
  if (type === 'state' && sets('type') && !VALUE_TYPES.includes(common.type as string)) {
    throw malformed(`common.type must be one of ${VALUE_TYPES.join(', ')}.`);
  }
  if ((sets('min') || sets('max')) && (common.min as number) > (common.max as number))
    throw malformed('min is greater than max.');
  if (sets('step') && (common.step as number) <= 0) throw malformed('step must be greater than 0.');
  const isAliasState = type === 'state' && String(id).startsWith('alias.');
  if (sets('alias') && !isAliasState) throw malformed('Only a state below alias.0 can be an alias.');
  if (isAliasState && !common.alias) throw malformed('A state below alias.0 needs common.alias.id; use set_object.');
}
