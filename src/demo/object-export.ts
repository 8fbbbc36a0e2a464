import { readFile } from 'node:fs/promises';
import type { Home } from './home/home.js';

/** An object as admin exports it: a state may carry its value, and any object the enums it belongs to. */
export type ExportedObject = ioBroker.AnyObject & { val?: ioBroker.StateValue };

/** Anything else could change the installation itself or run code in it. */
const LOADED_TYPES = new Set(['device', 'channel', 'state', 'folder', 'enum', 'meta']);
const RESERVED_ID = /^(system|_design|script|mcp|history)([./]|$)|^(0_userdata\.0|alias\.0|enum\.(rooms|functions))$/;

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function parseExport(text: string): ExportedObject[] {
  const content: unknown = JSON.parse(text.trimStart());
  if (!isRecord(content) || Object.keys(content).length === 0) throw new Error('expected a map of ids to objects');
  return Object.entries(content).map(([_id, object]) => {
    if (!isRecord(object) || typeof object.type !== 'string') throw new Error(`"${_id}" is not an ioBroker object`);
    const common = isRecord(object.common) ? object.common : { name: _id };
    return { native: {}, ...object, _id, common } as ExportedObject;
  });
}

export async function readExport(file: string): Promise<ExportedObject[]> {
  try {
    return parseExport(await readFile(file, 'utf8'));
  } catch (error) {
    throw new Error(`Cannot load ${file} as an object export: ${(error as Error).message}`, { cause: error });
  }
}

function plausibleValue({ type, role, def, min, max }: ioBroker.StateCommon): ioBroker.StateValue {
  const purpose = String(role);
  if (type === 'boolean') return /reachable|connected/.test(purpose) || def === true;
  if (type !== 'number') return typeof def === 'string' ? def : '';
  const typical = /^(value|level)\.temperature/.test(purpose)
    ? 21
    : purpose === 'value.battery'
      ? 100
      : Number(def) || 0;
  return Math.min(Math.max(typical, Number(min) || -Infinity), Number(max) || Infinity);
}

/** Admin lists an object's enums in its `common`; the database holds them as enums with members. */
function enumsNamedBy({ _id, common }: ExportedObject): ExportedObject[] {
  const { enums } = common as { enums?: unknown };
  return (Array.isArray(enums) ? enums : [])
    .map((entry: unknown) => (isRecord(entry) ? entry : { _id: entry }))
    .filter((entry) => typeof entry._id === 'string' && entry._id.startsWith('enum.'))
    .map((entry) => {
      const name = (isRecord(entry.common) && entry.common.name) || String(entry._id).split('.').at(-1);
      return { _id: entry._id, type: 'enum', common: { name, members: [_id] }, native: {} } as ExportedObject;
    });
}

function membersOf({ common }: ioBroker.EnumObject): string[] {
  return Array.isArray(common.members) ? common.members : [];
}

/** Adds exported objects beside the home. What exists stays as it is, except that an enum gains members. */
export function withExports(home: Home, exported: readonly ExportedObject[]): Home & { skipped: string[] } {
  const objects = new Map(home.objects.map((object) => [object._id, structuredClone(object)]));
  const states = { ...home.states };
  const skipped: string[] = [];
  const isLoadable = ({ _id, type }: ExportedObject): boolean => LOADED_TYPES.has(type) && !RESERVED_ID.test(_id);

  for (const entry of [...exported, ...exported.filter(isLoadable).flatMap(enumsNamedBy)]) {
    const { val, ...object } = structuredClone(entry);
    const existing = objects.get(object._id);
    if (existing?.type === 'enum' && object.type === 'enum') {
      existing.common.members = [...new Set([...membersOf(existing), ...membersOf(object)])];
    } else if (existing || !isLoadable(entry)) {
      skipped.push(object._id);
    } else {
      for (const key of ['ack', 'acl', 'enums']) Reflect.deleteProperty(object, key);
      delete (object.common as { enums?: unknown }).enums;
      objects.set(object._id, object);
      if (object.type === 'state' && !object.common.alias) {
        states[object._id] = { val: val ?? plausibleValue(object.common) };
      }
    }
  }
  return { devices: home.devices, objects: [...objects.values()], states, skipped };
}
