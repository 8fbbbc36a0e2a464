import type { Transport, TransportSendOptions } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CancelledNotificationSchema,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type MessageExtraInfo,
  type RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import type { Response } from 'express';
import { isGone } from '../../common/responses.js';
import { EventStream } from './event-stream.js';
import { sendRpcError } from './rpc-error.js';

/** One POST, which ends with the last of its answers. */
interface Exchange {
  events: EventStream;
  unanswered: number;
}

export function isRequest(message: JSONRPCMessage): message is JSONRPCRequest {
  return 'method' in message && 'id' in message;
}

/** The request that the server will now leave unanswered. It ignores a cancellation of the id 0. */
function cancelledBy(message: JSONRPCMessage): RequestId | undefined {
  if (!('method' in message) || message.method !== 'notifications/cancelled') return undefined;
  return CancelledNotificationSchema.safeParse(message).data?.params.requestId || undefined;
}

/**
 * Carries a session's requests to the SDK's server, and each answer back to the POST that asked. The SDK's own
 * transport does that through web streams, which is a tenth slower (see docs/performance.md).
 */
export class SessionTransport implements Transport {
  onmessage?: Transport['onmessage'];
  onclose?: () => void;
  private readonly running = new Map<RequestId | undefined, Exchange>();

  constructor(readonly sessionId: string) {}

  async start(): Promise<void> {}

  receive(messages: JSONRPCMessage[], response: Response, extra: MessageExtraInfo): void {
    const ids = messages.filter(isRequest).map(({ id }) => id);
    // Two calls under one id could each get the other's answer.
    if (ids.some((id, index) => this.running.has(id) || ids.indexOf(id) < index))
      return sendRpcError(response, 400, 'A request with this id is still running. Give each its own id.', -32600);
    if (ids.length === 0) response.status(202).end();
    else {
      const exchange = { events: new EventStream(response), unanswered: ids.length };
      for (const id of ids) this.running.set(id, exchange);
    }
    for (const message of messages) {
      this.onmessage?.(message, extra);
      this.abandon(cancelledBy(message));
    }
  }

  async send(message: JSONRPCMessage, { relatedRequestId }: TransportSendOptions = {}): Promise<void> {
    if (!('method' in message)) return this.settle(message.id, message);
    const events = this.running.get(relatedRequestId)?.events;
    if (!events || isGone(events.response)) throw new Error(`There is no open request to send ${message.method} on.`);
    events.send([message]);
  }

  async close(): Promise<void> {
    for (const id of this.running.keys()) this.settle(id);
    this.onclose?.();
  }

  /** A moment later, so that the server can still withdraw a question that it has put to the person. */
  private abandon(id: RequestId | undefined): void {
    const exchange = this.running.get(id);
    if (exchange) setImmediate(() => this.running.get(id) === exchange && this.settle(id));
  }

  private settle(id: RequestId | undefined, answer?: JSONRPCMessage): void {
    const exchange = this.running.get(id);
    if (!exchange) return;
    this.running.delete(id);
    if (--exchange.unanswered === 0) exchange.events.end(answer);
    else if (answer) exchange.events.send([answer]);
  }
}
