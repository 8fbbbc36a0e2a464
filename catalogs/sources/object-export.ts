import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import type { Model, StoredObject, Thing } from '../model.js';

const GUARDED_ROLES: [kind: string, type: string, role: RegExp][] = [
  ['lock', 'lock', /^(?:switch|level|button)\.(?:lock|open\.door)/],
  ['gate', 'gate', /^(?:switch|level|button)\.(?:gate|garage)/],
  ['cover', 'blind', /^level\.(?:blind|curtain|tilt)|^button\..*\.(?:blind|tilt)$/],
  ['thermostat', 'thermostat', /^level\.(?:temperature|mode\.thermostat)/],
];

/** Reads a map of ids to objects, as the admin adapter exports it. */
export function readExport(path: string): StoredObject[] {
  const bytes = readFileSync(path);
  const byId = JSON.parse(String(path.endsWith('.gz') ? gunzipSync(bytes) : bytes)) as Record<string, StoredObject>;
  return Object.entries(byId)
    .filter(([, object]) => typeof object?.common === 'object')
    .map(([_id, object]) => ({ ...object, _id }));
}

export const parentOf = (id: string) => id.slice(0, id.lastIndexOf('.'));

/**
 * Without a catalog, roles are all that is known. No group may write a state with a guarded role, nor another
 * command beside it, unless that one says that it switches a light.
 */
export function modelsByRole(objects: StoredObject[]): Model[] {
  const commands = objects.filter(({ type, common }) => type === 'state' && common.write);
  const things = [...Map.groupBy(commands, ({ _id }) => parentOf(_id))].flatMap(([parent, siblings]): Thing[] => {
    const found = GUARDED_ROLES.find(([, , role]) => siblings.some(({ common }) => role.test(String(common.role))));
    if (!found) return [];
    const [kind, type, role] = found;
    const isOneThing = objects.some((holder) => holder._id === parent && ['device', 'channel'].includes(holder.type));
    const own = siblings.filter(({ common }) =>
      isOneThing ? !/light|dimmer/.test(String(common.role)) : role.test(String(common.role)),
    );
    return [{ kind, types: [type], stateIds: own.map(({ _id }) => _id) }];
  });
  return [{ name: 'export', objects, things }];
}
