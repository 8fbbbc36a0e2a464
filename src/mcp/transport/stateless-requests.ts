import type { McpHttpHandler } from '@modelcontextprotocol/server';
import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { LRUCache } from 'lru-cache';
import type { Caller } from '../../access/caller.js';
import { asFailure, Failure } from '../../common/failure.js';
import { isRecord, textsOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { isGone } from '../../common/responses.js';
import type { McpClient } from '../mcp-client.js';
import { McpService } from '../mcp-service.js';
import { ResourceRegistry } from '../resources/resource-registry.js';
import type { Subscriptions } from '../resources/subscriptions.js';
import { RemoteRelay, restoreHeaders } from './remote-relay.js';
import { sendRpcError } from './rpc-error.js';

const REMEMBERED_LISTENS = 10_000;
const NO_STREAMS = { code: -32601, message: 'ioBroker Remote carries no streams. Call get_changes instead.' };

interface ListenRequest {
  id?: unknown;
  method?: string;
  params?: {
    notifications?: { resourceSubscriptions?: unknown };
  };
}

/** Serves revision 2026-07-28, in which every request stands alone. */
@Injectable()
export class StatelessRequests implements BeforeApplicationShutdown {
  private readonly streams = new Set<McpHttpHandler>();
  /** When a client last began to listen to a URI. Without sessions, nothing else tells of a reconnect. */
  private readonly listenedAt = new LRUCache<string, number>({ max: REMEMBERED_LISTENS });

  constructor(
    private readonly service: McpService,
    private readonly resources: ResourceRegistry,
    private readonly relay: RemoteRelay,
  ) {}

  async handle(client: McpClient, request: Request, response: Response): Promise<void> {
    const { statelessHandler, toNodeHandler } = await import('./stateless-server.js');
    const body = request.body as ListenRequest | undefined;
    const lacksHeaders = request.header('mcp-method') === undefined;
    const isRelayed = lacksHeaders && (await this.relay.isInUse());
    if (isGone(response)) return;
    if (isRelayed) restoreHeaders(request);
    // The revision's own error for this would tell a client that the revision is spoken here, and so not to fall back.
    else if (lacksHeaders && body?.method === 'server/discover')
      return sendRpcError(response, 400, 'The Mcp-Method header did not arrive. Send initialize to use a session.');
    if (isRelayed && body?.method === 'subscriptions/listen')
      return void response.json({ jsonrpc: '2.0', id: body.id ?? null, error: NO_STREAMS });
    // A handler of its own gives each stream its own event bus, so no client hears what another may read.
    const handler = statelessHandler(this.service, client, { hasStreams: !isRelayed });
    if (body?.method === 'subscriptions/listen') {
      if (this.streams.size >= LIMITS.listenStreams)
        return sendRpcError(response, 503, `${LIMITS.listenStreams} streams are open already.`);
      await this.listen(client, body, handler, response);
    }
    await toNodeHandler(handler)(request, response, body);
  }

  async beforeApplicationShutdown(): Promise<void> {
    await Promise.all([...this.streams].map((handler) => handler.close()));
  }

  private async listen(
    client: McpClient,
    body: ListenRequest,
    handler: McpHttpHandler,
    response: Response,
  ): Promise<void> {
    const subscriptions = this.service.newSubscriptions();
    const { caller } = client;
    const lists = this.service
      .listChanges(client)
      .subscribe((list) => handler.bus.publish({ kind: `${list}_list_changed` }));
    this.streams.add(handler);
    response.once('close', () => {
      this.streams.delete(handler);
      subscriptions.close();
      lists.unsubscribe();
    });
    const filter = body.params?.notifications;
    if (isRecord(filter) && Array.isArray(filter.resourceSubscriptions)) {
      const listener = `${caller.user} ${caller.origin?.program}`;
      const wanted = textsOf(filter.resourceSubscriptions).slice(0, LIMITS.subscriptionsPerClient);
      const honoured = await Promise.all(wanted.map((uri) => this.subscribe(caller, listener, uri, subscriptions)));
      // The SDK acknowledges whatever the request names, so the request must name only what is honoured.
      filter.resourceSubscriptions = honoured.flat();
    }
    subscriptions.attach(response, (uris) => uris.forEach((uri) => handler.notify.resourceUpdated(uri)));
  }

  private async subscribe(
    caller: Caller,
    listener: string,
    uri: string,
    subscriptions: Subscriptions,
  ): Promise<string[]> {
    if ((await subscriptions.add(caller, uri).catch(asFailure)) instanceof Failure) return [];
    const key = `${listener} ${uri}`;
    const earlier = this.listenedAt.get(key);

    this.listenedAt.set(key, Date.now());

    if (earlier && (await this.resources.changedAt(caller, uri).catch(() => Infinity)) >= earlier)
      subscriptions.mark(uri);
    return [uri];
  }
}
