import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { Enums, type Visibility } from '../catalog/enums.js';
import { instanceOf, isWithin, lineage, parentId } from '../common/ids.js';
import { offsetOf, type PageInfo, pageInfo, type PageRequest, takeFitting } from '../common/paging.js';
import { abbreviate, translate } from '../common/text.js';
import { Search } from './search.js';

// More than fit into a result.
const MOST_RESULTS = 1000;

export interface SearchRequest extends PageRequest {
  query: string;
  type?: string;
  role?: string;
  room?: string;
  adapter?: string;
  language?: string;
}

interface SearchHit {
  id: string;
  type: string;
  role: string;
  name: string;
  adapter: string;
  parentName?: string;
  room?: string;
  unit?: string;
  writable?: boolean;
}

export interface SearchPage extends PageInfo {
  results: SearchHit[];
}

@Injectable()
export class ObjectSearch {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly search: Search,
    private readonly access: Access,
    private readonly readGate: ReadGate,
  ) {}

  async find(caller: Caller, request: SearchRequest): Promise<SearchPage> {
    this.access.require(caller, 'object.list', 'search objects');
    const visible = this.access.seesEverything(caller) ? (): boolean => true : this.access.listable(caller);
    const filter = this.filterOf(caller, request);
    const found = await this.search.find(request.query, (entry) => filter(entry) && visible(entry), visible);
    const language = request.language ?? this.catalog.language;
    const start = offsetOf(request.cursor);
    const page = found.slice(start, start + Math.min(request.limit ?? Infinity, MOST_RESULTS));
    const results = takeFitting(page, (entry) => this.present(entry, language, visible));
    return { results, ...pageInfo(found.total, start + results.length) };
  }

  private filterOf(caller: Caller, request: SearchRequest): Visibility {
    const [type, role, adapter] = [request.type, request.role, request.adapter].map((text) =>
      text?.trim().toLowerCase(),
    );
    const namespace = adapter?.replace(/^system\.adapter\.|\.$/g, '');
    const room = request.room ? this.readGate.enum(caller, 'rooms', request.room) : undefined;
    return (entry) =>
      (!type || entry.type === type) &&
      (!role || isWithin(entry.role.toLowerCase(), role)) &&
      (!namespace || isWithin(entry.id.toLowerCase(), namespace)) &&
      (!room || this.enums.holds(room.id, entry.id));
  }

  private present(entry: Entry, language: string, visible: Visibility): SearchHit {
    const { id, type, role, unit } = entry;
    const ancestors = lineage(parentId(id))
      .flatMap((ancestor) => this.catalog.get(ancestor) ?? [])
      .filter(visible);
    const parent =
      ancestors.find((ancestor) => ancestor.type === 'device') ??
      ancestors.find((ancestor) => ancestor.type === 'channel');
    const room = this.enums.nearest(id, 'rooms').find(visible);
    return {
      id,
      type,
      role,
      name: abbreviate(translate(entry.name, language), 300),
      adapter: instanceOf(id),
      parentName: (parent && abbreviate(translate(parent.name, language), 300)) || undefined,
      room: room && this.enums.label(room, language),
      unit,
      writable: type === 'state' ? entry.writable : undefined,
    };
  }
}
