import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { isRecord, jsonOrUndefined, textOf } from '../common/json.js';
import { oneLine } from '../common/text.js';
import { localTime } from '../common/time.js';
import { LOOPBACK } from './scratch/ports.js';

const KEPT = 500;

export interface Received {
  at: number;
  topic: string;
  title: string;
  message: string;
}

export function lineOf({ at, topic, title, message }: Received): string {
  return oneLine(`${localTime(at)}  ${topic}  ${title && `${title}: `}${message}`);
}

/** Stands where an ntfy server would, and shows what the home has sent. */
export class Inbox {
  readonly messages: Received[] = [];
  private readonly server: Server = createServer((request, response) => {
    response.setHeader('X-Content-Type-Options', 'nosniff').setHeader('Content-Type', 'text/plain; charset=utf-8');
    this.answer(request).then(
      (body) => response.end(body),
      () => response.destroy(),
    );
  });

  constructor(private readonly onMessage?: (message: Received) => void) {}

  get url(): string {
    return `http://${LOOPBACK}:${(this.server.address() as AddressInfo).port}`;
  }

  async open(): Promise<void> {
    await once(this.server.listen(0, LOOPBACK).unref(), 'listening');
  }

  close(): void {
    this.server.close().closeAllConnections();
  }

  private async answer(request: IncomingMessage): Promise<string> {
    const sent = request.method === 'POST' && jsonOrUndefined(await text(request));
    if (!isRecord(sent)) return this.messages.map(lineOf).toReversed().join('\n') || 'Nothing has been sent yet.';
    const received = {
      at: Date.now(),
      topic: textOf(sent.topic),
      title: textOf(sent.title),
      message: textOf(sent.message),
    };
    if (this.messages.push(received) > KEPT) this.messages.shift();
    this.onMessage?.(received);
    return JSON.stringify({ event: 'message', ...received });
  }
}
