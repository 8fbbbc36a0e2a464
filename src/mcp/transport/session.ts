import { randomUUID } from 'node:crypto';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Request, Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { type McpService, SERVER_INFO, SERVER_OPTIONS } from '../mcp-service.js';
import type { Subscriptions } from '../resources/subscriptions.js';
import { rpcFailure } from './rpc-error.js';

const RESOURCE_NOT_FOUND = -32002;
// Each server would otherwise build a validator of its own, which is most of a session's memory.
const OPTIONS = { ...SERVER_OPTIONS, jsonSchemaValidator: new AjvJsonSchemaValidator() };

/** One client of the revisions up to 2025-11-25, bound to the service through `@modelcontextprotocol/sdk`. */
export class Session {
  readonly id: string = randomUUID();
  private readonly server = new Server(SERVER_INFO, OPTIONS);
  private readonly transport = new StreamableHTTPServerTransport({ sessionIdGenerator: (): string => this.id });
  private subscriptions?: Subscriptions;
  private stream?: Response;
  private openRequests = 0;
  private lastActive = Date.now();

  constructor(
    private readonly service: McpService,
    private readonly caller: Caller,
  ) {}

  get isInitialized(): boolean {
    return this.transport.sessionId !== undefined;
  }

  /** Zero while a request or a stream is open. */
  get idleMs(): number {
    return this.openRequests > 0 ? 0 : Date.now() - this.lastActive;
  }

  async open(onClose: () => void): Promise<void> {
    this.bind();
    this.server.onclose = (): void => {
      this.subscriptions?.close();
      onClose();
    };
    await this.server.connect(this.transport);
  }

  async handle(request: Request, response: Response): Promise<void> {
    this.openRequests++;
    response.once('close', () => {
      this.openRequests--;
      this.lastActive = Date.now();
      if (this.stream === response) this.stream = undefined;
    });
    if (request.method === 'GET' && request.headers.accept?.includes('text/event-stream')) {
      // A client that reconnects has given up its old stream, although that may still look open from here.
      this.transport.closeStandaloneSSEStream();
      this.stream?.destroy();
      this.stream = response;
      this.attach();
    }
    await this.transport.handleRequest(request, response, request.body);
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private attach(): void {
    if (this.stream)
      this.subscriptions?.attach(this.stream, (uri) => void this.server.sendResourceUpdated({ uri }).catch(() => {}));
  }

  private async subscribe(uri: string): Promise<object> {
    if (!this.subscriptions) {
      this.subscriptions = this.service.newSubscriptions();
      this.attach();
    }
    await this.subscriptions.add(this.caller, uri).catch(rpcFailure({ uri }, RESOURCE_NOT_FOUND));
    return {};
  }

  private bind(): void {
    const { server, service, caller } = this;
    server.setRequestHandler(ListToolsRequestSchema, () => service.listTools());
    server.setRequestHandler(CallToolRequestSchema, ({ params }, { signal }) =>
      service.callTool(caller, params, signal),
    );
    server.setRequestHandler(ListPromptsRequestSchema, () => ({ prompts: [] }));
    server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [] }));
    server.setRequestHandler(ListResourceTemplatesRequestSchema, () => service.listResourceTemplates());
    server.setRequestHandler(ReadResourceRequestSchema, ({ params: { uri } }) =>
      service.readResource(caller, uri).catch(rpcFailure({ uri }, RESOURCE_NOT_FOUND)),
    );
    server.setRequestHandler(SubscribeRequestSchema, ({ params }) => this.subscribe(params.uri));
    server.setRequestHandler(UnsubscribeRequestSchema, ({ params }) => {
      this.subscriptions?.remove(params.uri);
      return {};
    });
  }
}
