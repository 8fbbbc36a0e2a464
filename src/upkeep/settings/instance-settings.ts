import { isDeepStrictEqual } from 'node:util';
import type { Policy } from '../../access/policy.js';
import { restoreSecrets } from '../../access/restore-secrets.js';
import { declaredSecrets, isSecretName, maskObject } from '../../access/secrets.js';
import { malformed } from '../../common/failure.js';
import { isRecord, type JsonRecord, textsOf } from '../../common/json.js';
import { fieldNamed, nameOfField, valueFor } from './setting-values.js';
import type { Field } from './settings-page.js';

/** A key with dots may be stored as it is, or nested. */
function pathOf(native: JsonRecord, key: string): string[] {
  return Object.hasOwn(native, key) ? [key] : key.split('.');
}

function valuesAt(root: unknown, [key, ...rest]: string[]): unknown[] {
  if (key === undefined) return [root];
  if (Array.isArray(root)) return root.flatMap((row) => valuesAt(row, [key, ...rest]));
  return valuesAt(isRecord(root) && Object.hasOwn(root, key) ? root[key] : undefined, rest);
}

function withValue(root: unknown, [key, ...rest]: string[], value: unknown): unknown {
  const parent = isRecord(root) ? root : {};
  return key === undefined ? value : { ...parent, [key]: withValue(parent[key], rest, value) };
}

function keysOf(native: JsonRecord, prefix: string = ''): string[] {
  return Object.entries(native).flatMap(([key, value]) =>
    isRecord(value) && Object.keys(value).length > 0 ? keysOf(value, `${prefix}${key}.`) : prefix + key,
  );
}

/** One instance's `native`, seen through its settings page. */
export class InstanceSettings {
  /** Those of the page, then those that are only stored. */
  readonly fields: Field[];
  /** The object, with the page's passwords declared as secrets whatever they are called. */
  readonly object: ioBroker.Object;
  private readonly shown: JsonRecord;

  constructor(
    stored: ioBroker.Object,
    private readonly page: Field[],
    policy: Pick<Policy, 'scrub'>,
  ) {
    const native = isRecord(stored.native) ? stored.native : {};
    const described = [...new Map(page.map((field) => [field.key, field])).values()];
    const others = keysOf(native).filter((key) => !described.some((field) => `${key}.`.startsWith(`${field.key}.`)));
    this.fields = [...described, ...others.map((key) => ({ key, type: '', labels: [] }))];
    const passwords = page
      .flatMap((field) => [field, ...(field.columns ?? []).map((one) => ({ ...one, key: `${field.key}.${one.key}` }))])
      .filter(({ type, isSealed }) => type === 'password' || isSealed)
      .map(({ key }) => key);
    this.object = { ...stored, native, protectedNative: [...declaredSecrets(stored), ...passwords] } as ioBroker.Object;
    this.shown = policy.scrub(maskObject(this.object).native as JsonRecord);
  }

  view(field: Field): JsonRecord {
    return { ...this.describe(field), value: valuesAt(this.shown, pathOf(this.shown, field.key))[0] ?? null };
  }

  /** With the new secrets still in the clear. */
  edited(typed: JsonRecord): JsonRecord {
    const stored = this.object.native;
    const edits = Object.entries(typed).map(([name, value]) => ({ field: fieldNamed(this.fields, name), value }));
    if (new Set(edits.map(({ field }) => field)).size < edits.length) throw malformed('A setting is named twice.');
    return edits.reduce((native, { field, value }) => {
      const path = pathOf(stored, field.key);
      const [[was], [shown]] = [valuesAt(stored, path), valuesAt(this.shown, path)];
      const wanted = valueFor(field, restoreSecrets(value, was, shown, field.key), was);
      if (isDeepStrictEqual(wanted, was)) return native;
      // A page that is a program may encrypt a password in a way of its own.
      if (
        !this.page.includes(field) &&
        isSecretName(path.at(-1)!) &&
        typeof wanted === 'string' &&
        !this.encryptedKeys.includes(field.key)
      )
        throw malformed(`${nameOfField(field)} is a secret that only the instance's settings page can store.`);
      return withValue(native, path, wanted) as JsonRecord;
    }, stored as JsonRecord);
  }

  async sealed(edited: JsonRecord, encrypt: (value: string) => Promise<string>): Promise<JsonRecord> {
    let native = edited;
    for (const key of this.encryptedKeys) {
      const path = pathOf(edited, key);
      const known = valuesAt(this.object.native, path);
      const [fresh] = valuesAt(edited, path).filter((value) => value && !known.includes(value));
      if (fresh === undefined) continue;
      if (typeof fresh !== 'string' || !this.fields.some((field) => field.key === key))
        throw malformed(`${key} is stored encrypted in a table, so only the instance's settings page can set it.`);
      native = withValue(native, path, await encrypt(fresh)) as JsonRecord;
    }
    return native;
  }

  private get encryptedKeys(): string[] {
    return textsOf((this.object as unknown as JsonRecord).encryptedNative);
  }

  private describe({
    key,
    type,
    labels,
    section,
    help,
    unit,
    min,
    max,
    maxLength,
    options,
    isList,
    isReadOnly,
    columns,
  }: Field): JsonRecord {
    return {
      key,
      label: labels[0],
      section,
      type: type || undefined,
      help,
      unit,
      min,
      max,
      maxLength,
      options: options?.map(({ value, labels: [label] }) => ({ value, label })),
      multiple: isList,
      readOnly: isReadOnly,
      columns: columns?.map((column) => this.describe(column)),
    };
  }
}
