import type { IncomingMessage } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import { isRecord, type JsonRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import type { Controller } from '../config/controller.js';
import { exchange, messagesIn } from './exchange.js';
import { Trouble, unanswered } from './trouble.js';

const STREAM_WAIT_MS = 1000;
const STREAM_PAUSE_MS = 1000;

export interface Call {
  method: string;
  params?: JsonRecord;
}

export interface Answer {
  result?: JsonRecord;
  error?: JsonRecord;
}

/** Receives the controller's own requests and notifications. */
export type Listener = (message: JsonRecord, session: Session) => void;

export function deadline(): AbortSignal {
  return AbortSignal.timeout(LIMITS.controllerConnectMs);
}

/** Whatever hangs up on a greeting, or answers it with a web page, is likely not the server that was meant. */
function notGreeted(error: unknown): never {
  const isUnanswered = error instanceof Trouble && error.facts.mayHaveRun && !error.facts.status;
  throw isUnanswered ? unanswered('bridge.do.checkAddress') : error;
}

/** One MCP session with a controller. It passes messages as they are, and repeats nothing. */
export class Session {
  /** The controller's answer to `initialize`. */
  greeting: JsonRecord = {};
  private readonly headers: Record<string, string> = {};
  private readonly running = new Set<Promise<unknown>>();
  private readonly ended = new AbortController();
  private lastId = 0;

  constructor(
    private readonly controller: Controller,
    private readonly listener: Listener = () => {},
  ) {}

  get hasId(): boolean {
    return 'mcp-session-id' in this.headers;
  }

  offers(capability: string): boolean {
    return isRecord(this.greeting.capabilities) && capability in this.greeting.capabilities;
  }

  async open(hello: JsonRecord): Promise<void> {
    const { result } = await this.roundTrip(0, { method: 'initialize', params: hello }, deadline()).catch(notGreeted);
    const version = textOf(result?.protocolVersion);
    if (!result || !/^[\w-]+$/.test(version)) throw unanswered('bridge.do.checkAddress');
    this.greeting = result;
    this.headers['mcp-protocol-version'] = version;
    (await this.send('POST', deadline(), { method: 'notifications/initialized' })).resume();
  }

  /** Keeps the GET stream open where the controller has one. Resolves once the first attempt has had its time. */
  async listen(onLost: () => void): Promise<void> {
    const first = this.send('GET', this.ended.signal);
    void this.follow(first, onLost);
    await Promise.race([first.catch(() => {}), pause(STREAM_WAIT_MS)]);
  }

  async request(call: Call, signal: AbortSignal): Promise<Answer> {
    const requestId = ++this.lastId;
    const cancel = (): void => {
      const reason = textOf(signal.reason) || undefined;
      void this.tell({ method: 'notifications/cancelled', params: { requestId, reason } });
    };
    const answer = this.roundTrip(requestId, call, signal);
    signal.addEventListener('abort', cancel);
    this.running.add(answer);
    try {
      return await answer;
    } finally {
      signal.removeEventListener('abort', cancel);
      this.running.delete(answer);
    }
  }

  /** For notifications, and answers to the controller's requests. */
  async tell(message: object): Promise<void> {
    (await this.send('POST', deadline(), message).catch(() => undefined))?.resume();
  }

  /** Lets running requests finish, so that no write loses its answer. */
  async close(): Promise<void> {
    await Promise.allSettled(this.running);
    this.ended.abort();
    if (this.hasId) (await this.send('DELETE', deadline()).catch(() => undefined))?.resume();
  }

  private send(method: 'POST' | 'GET' | 'DELETE', signal: AbortSignal, message?: object): Promise<IncomingMessage> {
    return exchange(this.controller, { method, headers: this.headers, message, signal });
  }

  private async roundTrip(id: number, call: Call, signal: AbortSignal): Promise<Answer> {
    const response = await this.send('POST', signal, { id, ...call });
    const sessionId = textOf(response.headers['mcp-session-id']);
    if (sessionId) this.headers['mcp-session-id'] ??= sessionId;
    for await (const message of messagesIn(response, this.controller)) {
      if ('method' in message) this.listener(message, this);
      else if (message.id === id && isRecord(message.error)) return { error: message.error };
      else if (message.id === id && isRecord(message.result)) return { result: message.result };
    }
    throw unanswered();
  }

  private async follow(first: Promise<IncomingMessage>, onLost: () => void): Promise<void> {
    const { signal } = this.ended;
    for (let stream = first; ; stream = this.send('GET', signal)) {
      try {
        for await (const message of messagesIn(await stream, this.controller)) this.listener(message, this);
      } catch (error) {
        if (stream !== first) return onLost();
        const offersNoStream = !(error as Trouble).facts.mayHaveRun && (error as Trouble).facts.status;
        if (offersNoStream) return;
      }
      await pause(STREAM_PAUSE_MS);
      if (signal.aborted) return;
    }
  }
}
