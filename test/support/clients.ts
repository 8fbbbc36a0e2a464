import {
  Client as StatelessClient,
  StreamableHTTPClientTransport as StatelessTransport,
} from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema, ResourceUpdatedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';

export const ERAS = ['sessions', 'stateless'] as const;
export type Era = (typeof ERAS)[number];

export interface ConnectOptions {
  era?: Era;
  /** What the client calls itself. By default no two are alike. */
  name?: string;
  headers?: Record<string, string>;
  /** Makes it a client that can ask its person. */
  elicit?: (question: { message: string }) => any;
  /** From `memoryAuthProvider`. */
  authProvider?: any;
}

/** An official client of either era behind one face. */
export class Assistant {
  readonly updates: string[] = [];
  private readonly listens = new Map<string, { close: () => Promise<void> }>();

  private constructor(readonly client: Client | StatelessClient) {}

  static async connect(
    url: string,
    { era = 'sessions', name = `test-${randomUUID()}`, headers, elicit, authProvider }: ConnectOptions = {},
  ) {
    const info = { name, version: '1' };
    const options = { requestInit: { headers }, authProvider };
    const capabilities = elicit ? { elicitation: {} } : {};
    if (era === 'stateless') {
      const client = new StatelessClient(info, { capabilities, versionNegotiation: { mode: 'auto' } });
      if (elicit) client.setRequestHandler('elicitation/create', ({ params }) => elicit(params));
      const assistant = new Assistant(client);
      client.setNotificationHandler(
        'notifications/resources/updated',
        ({ params }) => void assistant.updates.push(params.uri),
      );
      await client.connect(new StatelessTransport(new URL(url), options));
      return assistant;
    }
    const client = new Client(info, { capabilities });
    if (elicit) client.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params));
    const assistant = new Assistant(client);
    client.setNotificationHandler(
      ResourceUpdatedNotificationSchema,
      ({ params }) => void assistant.updates.push(params.uri),
    );
    await client.connect(new StreamableHTTPClientTransport(new URL(url), options));
    return assistant;
  }

  async text(name: string, args: Record<string, unknown> = {}): Promise<string> {
    const result = await this.client.callTool({ name, arguments: args });
    const [{ text }] = result.content as [{ text: string }];
    expect(result.isError ?? false).toBe(!JSON.parse(text).ok);
    return text;
  }

  async call(name: string, args: Record<string, unknown> = {}): Promise<any> {
    return JSON.parse(await this.text(name, args));
  }

  /** The data of a call that must succeed. */
  async data(name: string, args: Record<string, unknown> = {}): Promise<any> {
    const envelope = await this.call(name, args);
    if (!envelope.ok) throw new Error(`${name} failed: ${JSON.stringify(envelope)}`);
    return envelope.data;
  }

  /** The envelope of a call that must fail. */
  async failure(name: string, args: Record<string, unknown> = {}): Promise<any> {
    const envelope = await this.call(name, args);
    expect(envelope).toMatchObject({ ok: false, error: expect.any(String), hint: expect.any(String) });
    return envelope;
  }

  /** The data of every page of a call, each checked against the bound on results. */
  async pages(name: string, args: Record<string, unknown> = {}): Promise<any[]> {
    const pages = [];
    let cursor;
    do {
      const text = await this.text(name, { ...args, cursor });
      const envelope = JSON.parse(text);
      expect(text.length).toBeLessThanOrEqual(50_000);
      expect(Object.keys(envelope)).toEqual(['ok', 'data']);
      pages.push(envelope.data);
      cursor = envelope.data.nextCursor;
    } while (cursor);
    return pages;
  }

  async tools() {
    return (await this.client.listTools()).tools;
  }

  async read(uri: string): Promise<any> {
    const { contents } = await this.client.readResource({ uri });
    return JSON.parse((contents[0] as { text: string }).text);
  }

  /** Rejects in both eras when the server does not honour the subscription. */
  async subscribe(uri: string) {
    if (this.client instanceof Client) {
      await this.client.subscribeResource({ uri });
      return;
    }
    const listen = await this.client.listen({ resourceSubscriptions: [uri] });
    if (!listen.honoredFilter.resourceSubscriptions?.includes(uri)) throw new Error(`${uri} was not honoured`);
    this.listens.set(uri, listen);
  }

  /** A set that fills with the name of each list that the server says has changed. */
  async listChanges() {
    const heard = new Set<string>();
    this.client.fallbackNotificationHandler = async ({ method }: { method: string }) => {
      const list = /^notifications\/(\w+)\/list_changed$/.exec(method)?.[1];
      if (list) heard.add(list);
    };
    if (!(this.client instanceof Client))
      await this.client.listen({ toolsListChanged: true, resourcesListChanged: true, promptsListChanged: true });
    return heard;
  }

  async unsubscribe(uri: string) {
    await (this.client instanceof Client ? this.client.unsubscribeResource({ uri }) : this.listens.get(uri)?.close());
  }

  close() {
    return this.client.close();
  }
}
