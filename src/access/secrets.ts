import type { Entry } from '../catalog/entry.js';
import { isRuleMemory } from '../catalog/special-states.js';
import { lastSegment } from '../common/ids.js';
import { isRecord, type JsonRecord, mapValues, textsOf } from '../common/json.js';

export const MASK = '********';

const SECRET_WORD = /passw|passphrase|kennwort|secret|token|credential|apikey|privatekey|cookie|authorization|bearer/;
const SECRET_ENDING = /(?:^| )(?:pass|pwd|pw|psk|pin|pincode|key|auth|salt|otp)(?: ?\d+| hash)?$/;
// Settings about a secret, rather than the secret.
const HARMLESS_ENDING =
  /(?:^| )(?:url|uri|endpoint|type|expires|expiry|lifetime|ttl|length|count|interval|public key)$/;
const URL_PASSWORD = /(:\/\/[^\s/:@]{0,200}:)[^\s/]{1,200}(?=@)/g;
const JSON_SECRET = /((?:passw(?:or[dt])?|pwd|secret|token|api[_-]?key)"\s{0,9}:\s{0,9}")(?:[^"\\]|\\.){1,4000}/gi;
const ASSIGNED_SECRET =
  /((?:passw(?:or[dt])?|pwd|secret|token|api[_-]?key)\\?["']?(?:=|: ?|\s=\s)\\?["']?|\bBearer )[^\s"'\\&,;]{1,4000}/gi;

export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim();
  return !HARMLESS_ENDING.test(words) && (SECRET_WORD.test(words.replaceAll(' ', '')) || SECRET_ENDING.test(words));
}

/** Masks credentials inside free text, such as a URL or a log line. */
export function maskText(text: string): string {
  return [URL_PASSWORD, JSON_SECRET, ASSIGNED_SECRET].reduce(
    (shown, secret) => shown.replace(secret, `$1${MASK}`),
    text,
  );
}

function maskTree(value: unknown, secret: boolean, declared: string[], path: string): unknown {
  if (Array.isArray(value)) return value.map((item) => maskTree(item, secret, declared, path));
  if (isRecord(value)) {
    return mapValues(value, (child, key) => {
      const childPath = path ? `${path}.${key}` : key;
      return maskTree(child, secret || declared.includes(childPath) || isSecretName(key), declared, childPath);
    });
  }
  if (typeof value === 'string' && value !== '')
    return secret || value.includes('PRIVATE KEY-----') ? MASK : maskText(value);
  // A number named "pin" or "key" is far more often a GPIO pin or a key code than a secret, unless it is long.
  return secret && typeof value === 'number' && Math.abs(value) >= 1000 ? MASK : value;
}

export function declaredSecrets(object: object): string[] {
  const { protectedNative, encryptedNative } = object as JsonRecord;
  return [...textsOf(protectedNative), ...textsOf(encryptedNative)];
}

export function maskObject(object: object): JsonRecord {
  const masked: JsonRecord = { ...object };
  const { _id: id, common, native } = masked;
  if (native !== undefined) masked.native = maskTree(native, id === 'system.certificates', declaredSecrets(object), '');
  if (masked.nonEdit !== undefined) masked.nonEdit = maskTree(masked.nonEdit, false, [], '');
  if (isRecord(common)) {
    // Code and value labels are no place for secrets by name: a label may well be called "PIN".
    masked.common = mapValues(common, (value, key) =>
      ['source', 'compiled', 'states', 'name', 'desc'].includes(key)
        ? value
        : maskTree(value, isSecretName(key), [], key),
    );
  }
  return masked;
}

/** Adapters keep access tokens in states. A remote control's last "key" is no secret, so the rule is narrower here. */
export function holdsSecret(entry: Entry): boolean {
  const name = lastSegment(entry.id);
  return entry.role.includes('password') || isRuleMemory(entry.id) || (isSecretName(name) && !/^key$/i.test(name));
}

export function maskValue(entry: Entry, value: ioBroker.StateValue): ioBroker.StateValue {
  if (typeof value !== 'string' || value === '') return value;
  return holdsSecret(entry) ? MASK : maskText(value);
}
