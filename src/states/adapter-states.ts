import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { NEVER_REPORTED } from '../iobroker/states-db.js';
import { StateValues } from './state-values.js';

export interface Reported {
  entry: Entry;
  val: string | number | boolean;
  ts: number;
}

/** Reads an adapter's states by what their ids look like, for features that know its layout. */
@Injectable()
export class AdapterStates {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly values: StateValues,
  ) {}

  /** `path` is tested on what follows the instance. */
  at(caller: Caller, adapter: string, path: RegExp): Promise<Reported[]> {
    const fits = ({ id }: Entry): boolean => path.test(id.slice(id.indexOf('.', adapter.length + 1) + 1));
    return this.among(caller, this.catalog.below(adapter).filter(fits));
  }

  /** Those that the caller may know of and that hold a value. */
  async among(caller: Caller, entries: Entry[]): Promise<Reported[]> {
    const listable = this.access.listable(caller);
    const known = entries.filter((entry) => entry.type === 'state' && listable(entry));
    const states = await this.values.readKnown(caller, known);
    return known.flatMap((entry) => {
      const { val = null, ts = 0, q } = states.get(entry.id) ?? {};
      return val === null || q === NEVER_REPORTED ? [] : [{ entry, val, ts }];
    });
  }
}
