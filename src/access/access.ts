import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import type { Visibility } from '../catalog/enums.js';
import { Failure } from '../common/failure.js';
import { isRecord, type JsonRecord, numberOf, textOf } from '../common/json.js';
import { Settings } from '../settings/settings.js';
import type { Caller } from './caller.js';
import { Policy } from './policy.js';
import { type Ownership, type Permission, READ, UserRights, WRITE } from './user-rights.js';

const ACCOUNT = /^system\.(?:user|group)\./;

export interface FileAcl extends Ownership {
  permissions?: number;
}

export function forbidden(caller: Caller, action: string, more: string = ''): Failure {
  return new Failure(
    'forbidden',
    `The ioBroker user ${caller.user.replace('system.user.', '')} may not ${action}.${more}`,
    'Only the owner can grant this, in ioBroker admin. Do not retry.',
  );
}

/**
 * Answers what a caller may do. The controller skips its own checks for patterns, views, aliases, subscriptions,
 * messages and logs, so every path asks here.
 */
@Injectable()
export class Access {
  private readonly rights = new Map<string, UserRights>();

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly settings: Settings,
  ) {
    catalog.changes.subscribe(({ id }) => {
      if (ACCOUNT.test(id)) this.rights.clear();
    });
  }

  isAdministrator(caller: Caller): boolean {
    return this.holds(caller, (rights) => rights.isAdministrator);
  }

  /** For managing the server itself, which `defaultUser` does not limit. */
  isAccountAdministrator(user: string): boolean {
    return this.rightsOf(user).isAdministrator;
  }

  /** Lets a long list skip the check of each entry. */
  seesEverything(caller: Caller): boolean {
    return !this.policy.hidesAnything && this.isAdministrator(caller);
  }

  has(caller: Caller, permission: Permission): boolean {
    return this.holds(caller, (rights) => rights.has(permission));
  }

  require(caller: Caller, permission: Permission, action: string): void {
    if (!this.has(caller, permission)) throw forbidden(caller, `${action} (group right "${permission}")`);
  }

  canSee(caller: Caller, entry: Entry): boolean {
    if (this.policy.isHidden(entry.id)) return false;
    return this.allows(
      caller,
      ACCOUNT.test(entry.id) ? 'users.read' : 'object.read',
      entry.acl,
      entry.acl?.object,
      READ,
    );
  }

  /** The filter for searches and lists. */
  listable(caller: Caller): Visibility {
    const mayList = this.has(caller, 'object.list');
    return (entry) => mayList && this.canSee(caller, entry);
  }

  canChangeObject(caller: Caller, entry: Entry, permission: 'object.write' | 'object.delete'): boolean {
    return this.allows(caller, permission, entry.acl, entry.acl?.object, WRITE);
  }

  canReadState(caller: Caller, entry: Entry): boolean {
    return this.allowsState(caller, 'state.read', entry, entry.alias?.readId, READ);
  }

  canWriteState(caller: Caller, entry: Entry): boolean {
    return this.allowsState(caller, 'state.write', entry, entry.alias?.writeId, WRITE);
  }

  canUseFile(caller: Caller, permission: Permission & `file.${string}`, acl: FileAcl | undefined): boolean {
    const bit = permission === 'file.read' || permission === 'file.list' ? READ : WRITE;
    return this.allows(caller, permission, acl, acl?.permissions, bit);
  }

  /** ioBroker judges a file that does not exist yet by the default ACL for new files. */
  canCreateFile(caller: Caller): boolean {
    const defaults = this.catalog.get('system.config')?.extra.defaultNewAcl;
    const { owner, ownerGroup, file } = isRecord(defaults) ? defaults : ({} as JsonRecord);
    const acl = { owner: textOf(owner), ownerGroup: textOf(ownerGroup), permissions: numberOf(file) || 0x644 };
    return this.canUseFile(caller, 'file.write', acl);
  }

  /** An alias gives no more than its target does. */
  private allowsState(
    caller: Caller,
    permission: Permission,
    entry: Entry,
    targetId: string | undefined,
    bit: number,
  ): boolean {
    if (this.policy.isHidden(entry.id)) return false;
    const target = targetId ? this.catalog.get(targetId) : undefined;
    return (
      this.allows(caller, permission, entry.acl, entry.acl?.state, bit) &&
      (!target || this.allows(caller, permission, target.acl, target.acl?.state, bit))
    );
  }

  private allows(
    caller: Caller,
    permission: Permission,
    acl: Ownership | undefined,
    mode: number | undefined,
    bit: number,
  ): boolean {
    return this.holds(
      caller,
      (rights) => rights.has(permission) && (!acl || mode === undefined || rights.passes(acl, mode, bit)),
    );
  }

  /** `defaultUser` is the ceiling for every caller. */
  private holds(caller: Caller, test: (rights: UserRights) => boolean): boolean {
    const { defaultUser } = this.settings;
    return (
      test(this.rightsOf(caller.user)) &&
      (caller.user === defaultUser || caller.isOwner || test(this.rightsOf(defaultUser)))
    );
  }

  private rightsOf(user: string): UserRights {
    let rights = this.rights.get(user);
    if (!rights) {
      rights = new UserRights(user, this.catalog.get(user), this.catalog.below('system.group'));
      if (this.catalog.isLoaded) this.rights.set(user, rights);
    }
    return rights;
  }
}
