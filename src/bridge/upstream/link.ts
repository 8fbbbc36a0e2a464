import { setTimeout as pause } from 'node:timers/promises';
import { Failure } from '../../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../../common/json.js';
import type { Controller } from '../config/controller.js';
import { type Answer, type Call, deadline, type Listener, Session } from './session.js';
import { Trouble } from './trouble.js';

const READING =
  /^(?:ping|\w+\/(?:templates\/)?list|resources\/(?:read|(?:un)?subscribe)|prompts\/get|completion\/complete|logging\/setLevel)$/;
const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;
/** For a controller that answers and refuses: it may count the attempts against this address. */
const LONGEST_REFUSED_RETRY_MS = 60_000;
const ANNOUNCEMENT_GAP_MS = 5000;

interface Client {
  /** The local client's `initialize`. */
  hello: JsonRecord;
  listener: Listener;
  onConnected: () => void;
  /** May close the link, if the controller's entry has changed. */
  beforeRetry: () => Promise<unknown>;
}

/** The lasting connection to one controller, across its sessions. */
export class Link {
  /** The first session's answer to `initialize`, as soon as it is there. */
  readonly greeting: Promise<JsonRecord>;
  private opening?: Promise<Session>;
  private current?: Session;
  private retry?: NodeJS.Timeout;
  private retryMs = FIRST_RETRY_MS;
  private announcement?: NodeJS.Timeout;
  private announcedAt = 0;
  private isClosed = false;
  private readonly readingTools = new Set<string>();
  private readonly awaitedLists = new Set<string>();
  private logLevel?: Call;

  constructor(
    readonly controller: Controller,
    private readonly client: Client,
    readonly subscriptions: Set<string> = new Set(),
  ) {
    this.greeting = new Promise((resolve, reject) => {
      this.opening = this.open(resolve);
      this.opening.catch(reject);
    });
    this.greeting.catch(() => {});
  }

  session(): Promise<Session> {
    if (this.isClosed)
      return Promise.reject(new Failure('conflict', 'The controller was switched.', 'See connection_status.'));
    this.opening ??= this.open();
    return this.opening;
  }

  async request(call: Call, signal: AbortSignal, isRepeat: boolean = false): Promise<Answer> {
    const session = await this.session();
    const isReading = this.isReading(call);
    try {
      const answer = await session.request(call, signal);
      if (answer.result) this.remember(call, answer.result);
      return answer;
    } catch (error) {
      if (!(error instanceof Trouble) || signal.aborted) throw error;
      const { status, mayHaveRun } = error.facts;
      const sessionIsGone = status === 404 && session.hasId;
      // Some servers answer an unknown session with 400.
      const isLoss = sessionIsGone || mayHaveRun || status === undefined || status === 400;
      if (isLoss) this.drop(session);
      if (!isRepeat && (sessionIsGone || (isLoss && isReading))) return this.request(call, signal, true);
      if (isReading || !mayHaveRun) throw error;
      const message = `${error.message} The outcome is unknown: the change may have been made.`;
      throw new Failure('outcome_unknown', message, 'It was not repeated. Read the state before you try again.');
    }
  }

  /** For a list that the client was given empty: tells the client once the controller has it again. */
  async awaitList(method: string): Promise<void> {
    if (this.awaitedLists.has(method)) return;
    this.awaitedLists.add(method);
    for (let waitMs = FIRST_RETRY_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_REFUSED_RETRY_MS)) {
      await pause(waitMs, undefined, { ref: false });
      // The next session announces itself.
      if (this.isClosed || !this.current) break;
      const answer = await this.request({ method }, deadline()).catch(() => undefined);
      if (!answer?.result) continue;
      this.announce();
      break;
    }
    this.awaitedLists.delete(method);
  }

  async tell(notification: Call): Promise<void> {
    await this.current?.tell(notification);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.announcement);
    clearTimeout(this.retry);
    await (await this.opening?.catch(() => undefined))?.close();
  }

  private async open(onGreeting?: (greeting: JsonRecord) => void): Promise<Session> {
    clearTimeout(this.retry);
    const session = new Session(this.controller, this.client.listener);
    try {
      await session.open(this.client.hello);
      onGreeting?.(session.greeting);
      await session.listen(() => this.drop(session));
      await this.restore(session);
    } catch (error) {
      void session.close();
      this.opening = undefined;
      this.retryLater(error instanceof Trouble && error.code === 'forbidden' ? LONGEST_REFUSED_RETRY_MS : undefined);
      throw error;
    }
    this.current = session;
    this.retryMs = FIRST_RETRY_MS;
    this.readingTools.clear();
    this.announce();
    // Each may have changed while nobody listened.
    for (const uri of this.subscriptions)
      this.client.listener({ method: 'notifications/resources/updated', params: { uri } }, session);
    return session;
  }

  private async restore(session: Session): Promise<void> {
    if (this.logLevel) await session.request(this.logLevel, deadline());
    for (const uri of this.subscriptions)
      await session.request({ method: 'resources/subscribe', params: { uri } }, deadline()).catch((error: Trouble) => {
        if (error.facts.status !== 403) throw error;
      });
  }

  /** Paced, because the client lists again in reply, and a list that breaks the session would make a busy loop. */
  private announce(): void {
    if (this.isClosed) return;
    clearTimeout(this.announcement);
    this.announcement = setTimeout(
      () => {
        this.announcedAt = Date.now();
        this.client.onConnected();
      },
      Math.max(0, this.announcedAt + ANNOUNCEMENT_GAP_MS - Date.now()),
    );
  }

  private drop(session: Session): void {
    if (this.current !== session) return;
    this.current = this.opening = undefined;
    void session.close();
    this.retryLater();
  }

  private retryLater(longestMs: number = LONGEST_RETRY_MS): void {
    if (this.isClosed) return;
    const waitMs = Math.min(this.retryMs, longestMs);
    const reconnect = (): Promise<Session> => this.client.beforeRetry().then(() => this.session());
    this.retry = setTimeout(() => void reconnect().catch(() => {}), waitMs);
    this.retryMs = waitMs * 2;
  }

  private isReading({ method, params }: Call): boolean {
    return method === 'tools/call' ? this.readingTools.has(textOf(params?.name)) : READING.test(method);
  }

  private remember(call: Call, { tools }: JsonRecord): void {
    if (call.method === 'resources/subscribe') this.subscriptions.add(textOf(call.params?.uri));
    if (call.method === 'resources/unsubscribe') this.subscriptions.delete(textOf(call.params?.uri));
    if (call.method === 'logging/setLevel') this.logLevel = call;
    if (call.method !== 'tools/list' || !Array.isArray(tools)) return;
    for (const { name, annotations } of tools.filter(isRecord))
      if (isRecord(annotations) && annotations.readOnlyHint === true) this.readingTools.add(textOf(name));
      else this.readingTools.delete(textOf(name));
  }
}
