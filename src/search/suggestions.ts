import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { Enums } from '../catalog/enums.js';
import { fold } from '../common/text.js';
import { Search } from './search.js';

export function containing(typed: string, choices: string[]): string[] {
  return choices.filter((choice) => fold(choice).includes(fold(typed)));
}

/** What a half-typed argument may become, among the things that the caller may know of. */
@Injectable()
export class Suggestions {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly search: Search,
    private readonly access: Access,
    private readonly readGate: ReadGate,
  ) {}

  /** The ids that start with the text or, failing that, those that a search for it finds. */
  async ids(caller: Caller, typed: string, type?: string): Promise<string[]> {
    const visible = this.access.listable(caller);
    const accepts = (entry: Entry): boolean => (!type || entry.type === type) && visible(entry);
    const byPrefix = this.catalog.startingWith(typed).filter(accepts);
    const found = byPrefix.length > 0 ? byPrefix : (await this.search.find(typed, accepts, visible)).slice(0, Infinity);
    return found.map(({ id }) => id);
  }

  rooms(caller: Caller, typed: string): string[] {
    const rooms = this.enums.list('rooms').filter(this.access.listable(caller));
    return rooms
      .filter(({ nameText }) => nameText.includes(fold(typed)))
      .map((room) => this.enums.label(room, this.catalog.language));
  }

  instances(caller: Caller, typed: string): string[] {
    const instances = this.readGate.below(caller, 'system.adapter', 'instance');
    return containing(
      typed,
      instances.map(({ id }) => id.replace('system.adapter.', '')),
    );
  }

  logSources(caller: Caller, typed: string): string[] {
    const hosts = this.readGate.below(caller, 'system.host', 'host').map(({ id }) => id.replace('system.', ''));
    return [...containing(typed, ['all', ...hosts]), ...this.instances(caller, typed)];
  }
}
