import { filter } from 'rxjs';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { type JsonRecord, numberOf } from '../common/json.js';
import { Resource, type ResourceHandler, type Watch } from '../mcp/resources/resource.js';
import { ObjectReader } from '../objects/object-reader.js';
import { Suggestions } from '../search/suggestions.js';

@Resource({
  scheme: 'iobobject',
  variable: 'id',
  name: 'object',
  title: 'Object',
  description: "An object's definition, with secrets masked. Subscribe to hear of changes.",
})
export class ObjectResource implements ResourceHandler {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly reader: ObjectReader,
    private readonly suggestions: Suggestions,
  ) {}

  complete(caller: Caller, typed: string): Promise<string[]> {
    return this.suggestions.ids(caller, typed);
  }

  async read(caller: Caller, path: string): Promise<JsonRecord> {
    const { object, omitted } = await this.reader.page(caller, path);
    return { ...object, omitted };
  }

  watch(caller: Caller, path: string): Watch {
    const changes = this.catalog.changesOf(this.readGate.object(caller, path).id);
    return { changes: changes.pipe(filter(({ before, after }) => this.access.canSee(caller, (after ?? before)!))) };
  }

  async changedAt(caller: Caller, path: string): Promise<number> {
    return numberOf((await this.read(caller, path)).ts) ?? Infinity;
  }
}
