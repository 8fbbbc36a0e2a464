import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { isGone } from '../../common/responses.js';

const KEEP_ALIVE_MS = 15_000;

function eventOf(message: JSONRPCMessage): string {
  return `event: message\ndata: ${JSON.stringify(message)}\n\n`;
}

/** A response of server-sent events. Its head goes out with the first of them, so a quick answer is one write. */
export class EventStream {
  private readonly keepAlive = setInterval(() => this.write(': keepalive\n\n'), KEEP_ALIVE_MS).unref();

  constructor(readonly response: ServerResponse) {
    response.setHeader('Content-Type', 'text/event-stream');
    response.setHeader('Cache-Control', 'no-cache, no-transform');
    response.setHeader('X-Accel-Buffering', 'no');
    response.once('close', () => clearInterval(this.keepAlive));
  }

  send(messages: JSONRPCMessage[]): void {
    this.write(messages.map(eventOf).join(''));
  }

  end(last?: JSONRPCMessage): void {
    clearInterval(this.keepAlive);
    if (!this.response.writableEnded) this.response.end(last && eventOf(last));
  }

  private write(text: string): void {
    if (!isGone(this.response) && !this.response.writableEnded) this.response.write(text);
  }
}
