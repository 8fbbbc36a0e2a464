import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { isRecord, type JsonRecord } from '../common/json.js';
import type { Session } from './upstream/session.js';

/** What goes to the assistant. Questions get ids of their own, because each session numbers from the start. */
export class LocalClient {
  private readonly questions = new Map<unknown, { session: Session; id: unknown }>();
  private lastId = 0;
  /** Until the client has finished its handshake. */
  private held?: JsonRecord[] = [];

  constructor(private readonly transport: Transport) {}

  send(message: object): void {
    void this.transport.send({ ...message, jsonrpc: '2.0' } as JSONRPCMessage);
  }

  initialized(): void {
    for (const message of this.held ?? []) this.send(message);
    this.held = undefined;
  }

  announceLists(): void {
    if (this.held) return;
    for (const list of ['tools', 'resources', 'prompts']) this.send({ method: `notifications/${list}/list_changed` });
  }

  relay(message: JsonRecord, session: Session): void {
    const relayed = this.renumber(message, session);
    if (relayed && this.held) this.held.push(relayed);
    else if (relayed) this.send(relayed);
  }

  answered(answer: JsonRecord): void {
    const question = this.questions.get(answer.id);
    this.questions.delete(answer.id);
    void question?.session.tell({ ...answer, id: question.id });
  }

  private renumber(message: JsonRecord, session: Session): JsonRecord | undefined {
    const { id, method, params } = message;
    if (id !== undefined) {
      this.questions.set(++this.lastId, { session, id });
      return { ...message, id: this.lastId };
    }
    if (method !== 'notifications/cancelled' || !isRecord(params)) return message;
    const [requestId] = [...this.questions].find(([, q]) => q.session === session && q.id === params.requestId) ?? [];
    return this.questions.delete(requestId) ? { ...message, params: { ...params, requestId } } : undefined;
  }
}
