import { isInitializeRequest, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import type { Request, Response } from 'express';
import { LIMITS } from '../../common/limits.js';
import { isGone } from '../../common/responses.js';
import type { McpClient } from '../mcp-client.js';
import { McpService } from '../mcp-service.js';
import { sendRpcError } from './rpc-error.js';
import { acceptProblem, messagesIn, revisionProblem } from './session-request.js';
import { isRequest } from './session-transport.js';
import { Session } from './session.js';

const SWEEP_MS = 60_000;

function isInitialize(message: JSONRPCMessage): boolean {
  return isRequest(message) && message.method === 'initialize' && isInitializeRequest(message);
}

/** Serves the revisions that use `Mcp-Session-Id`, and keeps the number of sessions bounded. */
@Injectable()
export class Sessions implements BeforeApplicationShutdown {
  /** In the order of their last request. */
  private readonly sessions = new Map<string, Session>();
  private readonly sweeper = setInterval(() => this.expireIdle(), SWEEP_MS).unref();

  constructor(private readonly service: McpService) {}

  get count(): number {
    return this.sessions.size;
  }

  async handle(client: McpClient, request: Request, response: Response): Promise<void> {
    // It would keep its session busy for ever, and replace a stream that is alive.
    if (request.method !== 'DELETE' && isGone(response)) return;
    const { messages, problem: malformed } = messagesIn(request);
    const starts = messages.some(isInitialize);
    const problem = malformed ?? acceptProblem(request) ?? (starts ? undefined : revisionProblem(request));
    if (problem) return sendRpcError(response, ...problem);
    // A client that starts over may still send the id of the session that it lost.
    if (starts) return this.start(client, request, response, messages);
    const id = request.header('mcp-session-id');
    if (!id) return sendRpcError(response, 400, 'No Mcp-Session-Id header. Send initialize first.');
    const session = this.sessions.get(id);
    if (session?.user !== client.caller.user)
      return sendRpcError(response, 404, 'The session is unknown or has expired. Send initialize again.', -32001);
    this.sessions.delete(id);
    this.sessions.set(id, session);
    await session.handle(client, request, response, messages);
  }

  async beforeApplicationShutdown(): Promise<void> {
    clearInterval(this.sweeper);
    await Promise.all([...this.sessions.values()].map((session) => session.close()));
  }

  private async start(
    client: McpClient,
    request: Request,
    response: Response,
    messages: JSONRPCMessage[],
  ): Promise<void> {
    if (messages.length > 1) return sendRpcError(response, 400, 'Send initialize alone, not in a batch.', -32600);
    if (this.sessions.size >= LIMITS.sessions) void this.longestIdle().close();
    const session = new Session(this.service, client, (label) =>
      [...this.sessions.values()].find((other) => other.label === label),
    );
    this.sessions.set(session.id, session);
    await session.open(() => this.sessions.delete(session.id));
    await session.handle(client, request, response, messages);
  }

  private longestIdle(): Session {
    return [...this.sessions.values()].reduce((longest, session) =>
      session.idleMs > longest.idleMs ? session : longest,
    );
  }

  private expireIdle(): void {
    for (const session of this.sessions.values()) {
      if (session.idleMs > LIMITS.sessionIdleMs) void session.close();
    }
  }
}
