import { randomUUID } from 'node:crypto';
import { setTimeout as pause } from 'node:timers/promises';
import type { AuthInfo } from '@modelcontextprotocol/sdk/server/auth/types.js';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';
import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import type { Request, Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { NO_SIGN_IN } from '../../auth/token-verifiers.js';
import { LIMITS } from '../../common/limits.js';
import type { ListName } from '../list-watcher.js';
import type { McpClient } from '../mcp-client.js';
import { type McpService, SERVER_INFO, SERVER_OPTIONS } from '../mcp-service.js';
import type { Subscriptions } from '../resources/subscriptions.js';
import { answerIn, type Question } from '../tools/approval-question.js';
import { progressFor } from '../tools/progress.js';
import { EventStream } from './event-stream.js';
import { originOf } from './presence.js';
import { answer } from './session-methods.js';
import { SessionTransport } from './session-transport.js';

const STREAM_GRACE_MS = 500;
// Each server would otherwise build a validator of its own, which is most of a session's memory.
const OPTIONS = { ...SERVER_OPTIONS, jsonSchemaValidator: new AjvJsonSchemaValidator() };

/** Each request brings its own credentials, whose scopes may differ from those that opened the session. */
function clientOf({ authInfo }: { authInfo?: AuthInfo }): McpClient {
  return authInfo?.extra?.client as McpClient;
}

function notificationFor(topic: string): JSONRPCMessage {
  return topic.includes('://')
    ? { jsonrpc: '2.0', method: 'notifications/resources/updated', params: { uri: topic } }
    : { jsonrpc: '2.0', method: `notifications/${topic}/list_changed` };
}

/** One client of the revisions up to 2025-11-25, bound to the service through `@modelcontextprotocol/sdk`. */
export class Session {
  readonly id: string = randomUUID();
  /** Names it in the journal, where its id would let a reader use it. */
  readonly label: string = randomUUID().slice(0, 8);
  hadStream = false;
  private readonly startedAt = Date.now();
  private readonly server = new Server(SERVER_INFO, OPTIONS);
  private readonly transport = new SessionTransport(this.id);
  private subscriptions?: Subscriptions;
  private stream?: EventStream;
  private readonly hasStreamed = Promise.withResolvers<boolean>();

  private openRequests = 0;
  private lastActive = Date.now();

  constructor(
    private readonly service: McpService,
    private readonly client: McpClient,
    private readonly sessionLabelled: (label: string | undefined) => Session | undefined,
  ) {}

  get user(): string {
    return this.client.caller.user;
  }

  /** Zero while a request or a stream is open. */
  get idleMs(): number {
    return this.openRequests > 0 ? 0 : Date.now() - this.lastActive;
  }

  async open(onClose: () => void): Promise<void> {
    this.server.fallbackRequestHandler = (request, extra): Promise<Record<string, unknown>> =>
      answer(request, {
        service: this.service,
        client: clientOf(extra),
        signal: extra.signal,
        person: { ask: (question) => this.ask(question, extra) },
        progress: progressFor(extra._meta?.progressToken, extra.sendNotification),
        subscriptions: () => this.ensureSubscriptions(),
      });
    const lists = this.service.listChanges(this.client).subscribe((list) => this.announce(list));
    this.server.onclose = (): void => {
      lists.unsubscribe();
      this.subscriptions?.close();
      this.stream?.end();
      onClose();
    };
    await this.server.connect(this.transport);
  }

  async handle(client: McpClient, request: Request, response: Response, messages: JSONRPCMessage[]): Promise<void> {
    this.openRequests++;
    response.setHeader('Mcp-Session-Id', this.id);
    response.once('close', () => {
      this.openRequests--;
      this.lastActive = Date.now();
    });
    if (request.method === 'GET') return this.listen(response);
    if (request.method === 'DELETE') return this.close().then(() => void response.end());
    const authInfo: AuthInfo = {
      token: '',
      clientId: client.caller.client,
      scopes: [],
      extra: {
        client: {
          ...client,
          caller: this.within(client.caller, request),
          toolsets: client.toolsets ?? this.client.toolsets,
        },
      },
    };
    this.transport.receive(messages, response, { authInfo });
  }

  close(): Promise<void> {
    return this.server.close();
  }

  /** Only the first request of a session says which program it is. */
  private within(caller: Caller, request: Request): Caller {
    const origin = { ...originOf(caller, this.client.caller.origin?.program ?? '', request), session: this.label };
    const succeeds: Caller['succeeds'] = (label, at) => {
      const other = this.sessionLabelled(label);
      if (at > this.startedAt || (other?.idleMs ?? Infinity) < Date.now() - this.startedAt) return 'no';
      return other && !other.hadStream && caller.credential === NO_SIGN_IN ? 'probably' : 'yes';
    };
    return { ...caller, origin, succeeds };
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

  private listen(response: Response): void {
    // A client that reconnects has given up its old stream, although that may still look open from here.
    this.stream?.response.destroy();
    this.stream = new EventStream(response);
    response.once('close', () => {
      if (this.stream?.response === response) this.stream = undefined;
    });
    response.flushHeaders();
    this.hadStream = true;
    this.hasStreamed.resolve(true);
    this.attach();
  }

  private attach(): void {
    const { stream } = this;
    if (stream) this.subscriptions?.attach(stream.response, (topics) => stream.send(topics.map(notificationFor)));
  }
}
