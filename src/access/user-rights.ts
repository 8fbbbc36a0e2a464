import { type Entry, membersOf } from '../catalog/entry.js';
import { isRecord } from '../common/json.js';

type Operation = 'list' | 'read' | 'write' | 'create' | 'delete';
export type Permission =
  `${'object' | 'state' | 'file' | 'users'}.${Operation}` | `other.${'execute' | 'http' | 'sendto'}`;

export const READ = 0x4;
export const WRITE = 0x2;

export interface Ownership {
  owner?: string;
  ownerGroup?: string;
}

function permissionsOf(group: Entry): string[] {
  const areas = isRecord(group.extra.acl) ? Object.entries(group.extra.acl) : [];
  return areas.flatMap(([area, operations]) =>
    Object.entries(isRecord(operations) ? operations : {}).flatMap(([name, on]) => (on ? [`${area}.${name}`] : [])),
  );
}

/** One user's rights by ioBroker's rules: what their groups grant, and the owner, group and everyone bits. */
export class UserRights {
  readonly isActive: boolean;
  readonly isAdministrator: boolean;
  private readonly groups: Set<string>;
  private readonly permissions: Set<string>;

  constructor(
    private readonly id: string,
    user: Entry | undefined,
    allGroups: Entry[],
  ) {
    this.isActive = user?.type === 'user' && user.extra.enabled !== false;
    const groups = this.isActive ? allGroups.filter((group) => membersOf(group).includes(id)) : [];
    this.groups = new Set(groups.map((group) => group.id));
    this.permissions = new Set(groups.flatMap(permissionsOf));
    this.isAdministrator =
      this.isActive && (id === 'system.user.admin' || this.groups.has('system.group.administrator'));
  }

  has(permission: Permission): boolean {
    return this.isAdministrator || this.permissions.has(permission);
  }

  /** `mode` is written in hex, one digit each for owner, group and everyone: 0x664. */
  passes({ owner, ownerGroup = '' }: Ownership, mode: number, bit: number): boolean {
    const shift = owner === this.id ? 8 : this.groups.has(ownerGroup) ? 4 : 0;
    return this.isAdministrator || (mode & (bit << shift)) !== 0;
  }
}
