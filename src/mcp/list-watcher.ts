import { Injectable } from '@nestjs/common';
import {
  auditTime,
  defer,
  filter,
  finalize,
  from,
  map,
  mergeMap,
  type Observable,
  pairwise,
  share,
  startWith,
  switchMap,
} from 'rxjs';
import { Catalog } from '../catalog/catalog.js';
import type { McpClient } from './mcp-client.js';
import { PromptRegistry } from './prompts/prompt-registry.js';
import { ResourceRegistry } from './resources/resource-registry.js';
import { ToolRegistry } from './tools/tool-registry.js';

const LISTS = ['tools', 'resources', 'prompts'] as const;
export type ListName = (typeof LISTS)[number];

// Rooms are resources, rights decide which tools and prompts there are, and the language names the rooms.
const AFFECTS_LISTS = /^(?:enum\.rooms|system\.(?:user|group|config))\b/;
const SETTLE_MS = 100;

/** Tells which of a client's lists have changed. Clients with the same rights share one watch. */
@Injectable()
export class ListWatcher {
  private readonly watches = new Map<string, Observable<ListName>>();

  constructor(
    private readonly catalog: Catalog,
    private readonly tools: ToolRegistry,
    private readonly resources: ResourceRegistry,
    private readonly prompts: PromptRegistry,
  ) {}

  changesFor(client: McpClient): Observable<ListName> {
    const key = JSON.stringify([client.caller.user, client.caller.scopes, client.toolsets]);
    return defer(() => {
      const watch =
        this.watches.get(key) ??
        this.watch(client).pipe(
          finalize(() => this.watches.delete(key)),
          share(),
        );
      this.watches.set(key, watch);
      return watch;
    });
  }

  private watch(client: McpClient): Observable<ListName> {
    const triggers = this.catalog.changes.pipe(
      filter(({ id }) => AFFECTS_LISTS.test(id)),
      auditTime(SETTLE_MS),
      startWith(undefined),
    );
    return from(this.catalog.loaded).pipe(
      switchMap(() => triggers),
      map(() => this.snapshot(client)),
      pairwise(),
      mergeMap(([before, after]) => LISTS.filter((list) => before[list] !== after[list])),
    );
  }

  private snapshot(client: McpClient): Record<ListName, string> {
    const names = (list: { name: string }[]): string => list.map(({ name }) => name).join();
    return {
      tools: names(this.tools.list(client)),
      prompts: names(this.prompts.list(client)),
      resources: JSON.stringify(this.resources.list(client.caller)),
    };
  }
}
