import { randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import type { AuthInfo } from '@modelcontextprotocol/sdk/server/auth/types.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import {
  CallToolRequestSchema,
  CompleteRequestSchema,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  ReadResourceRequestSchema,
  type RequestId,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Request, Response } from 'express';
import { LIMITS } from '../../common/limits.js';
import type { ListName } from '../list-watcher.js';
import type { McpClient } from '../mcp-client.js';
import { type McpService, SERVER_INFO, SERVER_OPTIONS } from '../mcp-service.js';
import type { Subscriptions } from '../resources/subscriptions.js';
import { answerIn, type Question } from '../tools/approval-question.js';
import { rpcFailure } from './rpc-error.js';

const RESOURCE_NOT_FOUND = -32002;
const STREAM_GRACE_MS = 500;
// Each server would otherwise build a validator of its own, which is most of a session's memory.
const OPTIONS = { ...SERVER_OPTIONS, jsonSchemaValidator: new AjvJsonSchemaValidator() };

/** Each request brings its own credentials, whose scopes may differ from those that opened the session. */
function clientOf({ authInfo }: { authInfo?: AuthInfo }): McpClient {
  return authInfo?.extra?.client as McpClient;
}

function eventFor(topic: string): string {
  const notification = topic.includes('://')
    ? { method: 'notifications/resources/updated', params: { uri: topic } }
    : { method: `notifications/${topic}/list_changed` };
  return `event: message\ndata: ${JSON.stringify({ jsonrpc: '2.0', ...notification })}\n\n`;
}

/** One client of the revisions up to 2025-11-25, bound to the service through `@modelcontextprotocol/sdk`. */
export class Session {
  readonly id: string = randomUUID();
  private readonly server = new Server(SERVER_INFO, OPTIONS);
  private readonly transport = new StreamableHTTPServerTransport({ sessionIdGenerator: (): string => this.id });
  private subscriptions?: Subscriptions;
  private stream?: Response;
  private readonly hasStreamed = Promise.withResolvers<boolean>();
  private openRequests = 0;
  private lastActive = Date.now();

  constructor(
    private readonly service: McpService,
    private readonly client: McpClient,
  ) {}

  get user(): string {
    return this.client.caller.user;
  }

  get isInitialized(): boolean {
    return this.transport.sessionId !== undefined;
  }

  /** Zero while a request or a stream is open. */
  get idleMs(): number {
    return this.openRequests > 0 ? 0 : Date.now() - this.lastActive;
  }

  async open(onClose: () => void): Promise<void> {
    this.bind();
    const lists = this.service.listChanges(this.client).subscribe((list) => this.announce(list));
    this.server.onclose = (): void => {
      lists.unsubscribe();
      this.subscriptions?.close();
      onClose();
    };
    await this.server.connect(this.transport);
  }

  async handle(client: McpClient, request: Request, response: Response): Promise<void> {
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
      this.hasStreamed.resolve(true);
      this.attach();
    }
    const auth: AuthInfo = {
      token: '',
      clientId: client.caller.client,
      scopes: [],
      extra: { client: { ...client, toolsets: client.toolsets ?? this.client.toolsets } },
    };
    await this.transport.handleRequest(Object.assign(request, { auth }), response, request.body);
  }

  close(): Promise<void> {
    return this.server.close();
  }

  private async ask(
    { message, requestedSchema }: Question,
    { requestId, signal }: { requestId: RequestId; signal: AbortSignal },
  ): Promise<boolean | undefined> {
    if (!this.server.getClientCapabilities()?.elicitation) return undefined;
    // ioBroker Remote holds a response back until it is complete, so a question would never arrive. It has no stream either.
    if (!(await Promise.race([this.hasStreamed.promise, pause(STREAM_GRACE_MS, false)]))) return undefined;
    const options = { relatedRequestId: requestId, signal, timeout: LIMITS.approvalMs };
    return this.server.elicitInput({ message, requestedSchema }, options).then(answerIn, () => undefined);
  }

  /** Kept until there is a stream to say it on. */
  private announce(list: ListName): void {
    this.ensureSubscriptions().mark(list);
  }

  private ensureSubscriptions(): Subscriptions {
    if (!this.subscriptions) {
      this.subscriptions = this.service.newSubscriptions();
      this.attach();
    }
    return this.subscriptions;
  }

  private attach(): void {
    const { stream } = this;
    // One write for all, because the SDK's web streams cost more for each message than all the rest of an update.
    if (stream)
      this.subscriptions?.attach(stream, (topics) => {
        if (stream.statusCode === 200 && !stream.writableEnded) stream.write(topics.map(eventFor).join(''));
      });
  }

  private async subscribe({ caller }: McpClient, uri: string): Promise<object> {
    await this.ensureSubscriptions().add(caller, uri).catch(rpcFailure({ uri }, RESOURCE_NOT_FOUND));
    return {};
  }

  private bind(): void {
    const { server, service } = this;
    const failed = rpcFailure({});
    server.setRequestHandler(ListToolsRequestSchema, (_, extra) => service.listTools(clientOf(extra)).catch(failed));
    server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) =>
      service.callTool(clientOf(extra), params, {
        signal: extra.signal,
        person: { ask: (question) => this.ask(question, extra) },
      }),
    );
    server.setRequestHandler(ListPromptsRequestSchema, (_, extra) =>
      service.listPrompts(clientOf(extra)).catch(failed),
    );
    server.setRequestHandler(GetPromptRequestSchema, ({ params }, extra) =>
      service.getPrompt(clientOf(extra), params).catch(failed),
    );
    server.setRequestHandler(CompleteRequestSchema, ({ params }, extra) =>
      service.complete(clientOf(extra), params).catch(failed),
    );
    server.setRequestHandler(ListResourcesRequestSchema, (_, extra) =>
      service.listResources(clientOf(extra).caller).catch(failed),
    );
    server.setRequestHandler(ListResourceTemplatesRequestSchema, () => service.listResourceTemplates());
    server.setRequestHandler(ReadResourceRequestSchema, ({ params: { uri } }, extra) =>
      service.readResource(clientOf(extra).caller, uri).catch(rpcFailure({ uri }, RESOURCE_NOT_FOUND)),
    );
    server.setRequestHandler(SubscribeRequestSchema, ({ params }, extra) =>
      this.subscribe(clientOf(extra), params.uri),
    );
    server.setRequestHandler(UnsubscribeRequestSchema, ({ params }) => {
      this.subscriptions?.remove(params.uri);
      return {};
    });
  }
}
