import { pbkdf2Sync, randomBytes } from 'node:crypto';
import type { Database } from './database.js';

type Rights = ioBroker.GroupCommon['acl'];
export type GrantedRights = { [Area in keyof Rights]?: Partial<Rights[Area]> };

const HASH_ITERATIONS = 10_000;
const NO_ACCESS = { list: false, read: false, write: false, create: false, delete: false };

function hashPassword(password: string): string {
  const salt = randomBytes(16).toString('hex');
  const key = pbkdf2Sync(password, salt, HASH_ITERATIONS, 256, 'sha256').toString('hex');
  return ['pbkdf2', HASH_ITERATIONS, key, salt].join('$');
}

export async function addGroup(db: Database, name: string, granted: GrantedRights): Promise<string> {
  const id = `system.group.${name.toLowerCase()}`;
  const acl = {
    object: { ...NO_ACCESS, ...granted.object },
    state: { ...NO_ACCESS, ...granted.state },
    file: { ...NO_ACCESS, ...granted.file },
    users: { ...NO_ACCESS, ...granted.users },
    other: { execute: false, http: false, sendto: false, ...granted.other },
  };
  await db.setObject(id, { type: 'group', common: { name, members: [], acl }, native: {} });
  return id;
}

export async function addUser(db: Database, name: string, password: string, groups: string[]): Promise<string> {
  const id = `system.user.${name.toLowerCase()}` as const;
  const common = { name, enabled: true, password: hashPassword(password) };
  await db.setObject(id, { type: 'user', common, native: {} });
  for (const groupName of groups) {
    const group = await db.getObject(`system.group.${groupName.replace(/^system\.group\./, '').toLowerCase()}`);
    if (group?.type !== 'group') throw new Error(`There is no group ${groupName}`);
    group.common.members = [...new Set([...group.common.members, id])];
    await db.setObject(group._id, group);
  }
  return id;
}
