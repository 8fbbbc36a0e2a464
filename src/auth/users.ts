import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import { hashOf } from '../common/hash.js';
import { textOf } from '../common/json.js';
import { translationsOf } from '../common/text.js';
import { userId } from '../settings/settings.js';

/** Binds a credential to a user and to the password that they had when it was issued. */
export interface UserBinding {
  user: string;
  stamp: string;
}

/** A `Caller.credential` that stands as long as the user's password does. */
export function passwordCredential({ user, stamp }: UserBinding): string {
  return `password ${stamp} ${user}`;
}

@Injectable()
export class Users {
  constructor(private readonly catalog: Catalog) {}

  /** `Admin`, `admin`, `system.user.admin` and the user's display name are one user, whether or not it exists. */
  async idOf(typed: string): Promise<string> {
    await this.catalog.loaded;
    const exact = `system.user.${typed.trim().replace(/^system\.user\./, '')}`;
    const name = typed.trim().toLowerCase();
    const byName = (): string | undefined =>
      this.catalog
        .below('system.user')
        .find((user) => translationsOf(user.name).some((text) => text.toLowerCase() === name))?.id;
    return this.catalog.get(exact)?.id ?? this.catalog.get(userId(typed))?.id ?? byName() ?? userId(typed);
  }

  /** Undefined for a user who does not exist or is disabled. */
  async bind(user: string): Promise<UserBinding | undefined> {
    await this.catalog.loaded;
    const entry = this.catalog.get(user);
    if (entry?.type !== 'user' || entry.extra.enabled === false) return undefined;
    return { user, stamp: hashOf(textOf(entry.extra.password)).slice(0, 16) };
  }

  async stillGrants(credential: string): Promise<boolean> {
    const [, stamp, user] = /^password (\S+) (.+)$/.exec(credential) ?? [];
    return stamp !== undefined && user !== undefined && this.holds({ user, stamp });
  }

  /** False once the user is gone or disabled, or has another password. */
  async holds({ user, stamp }: UserBinding): Promise<boolean> {
    return (await this.bind(user))?.stamp === stamp;
  }
}
