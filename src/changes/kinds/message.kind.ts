import { setTimeout as pause } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { maskText } from '../../access/secrets.js';
import { Catalog } from '../../catalog/catalog.js';
import { Failure } from '../../common/failure.js';
import { HOUR_MS, localTime } from '../../common/time.js';
import { DatabaseWriter } from '../../iobroker/database-writer.js';
import { StatesDb } from '../../iobroker/states-db.js';
import { type Courier, createCourier } from '../../rule-engine/courier.js';
import { Settings } from '../../settings/settings.js';
import { Store } from '../../store/store.js';
import type { Message } from '../change.js';
import type { Effect, Impact } from '../effect.js';
import type { EventStep, Step } from '../step.js';
import type { Kind, Reversal } from './kind.js';

const COUNTER = 'messages';

/** A text for a person, sent or spoken by one of the home's adapters. */
@Injectable()
export class MessageKind implements Kind<Message, EventStep> {
  readonly changes = ['message' as const];
  readonly steps = [];
  /** One for all calls, because it keeps the distance that some adapters need between two messages. */
  private readonly courier: Courier;

  constructor(
    private readonly catalog: Catalog,
    private readonly store: Store,
    private readonly settings: Settings,
    states: StatesDb,
    writer: DatabaseWriter,
  ) {
    this.courier = createCourier({
      ask: (instance, command, payload, timeoutMs) => writer.sendTo(instance, command, payload, timeoutMs),
      read: async (id) => (await states.getMany([id])).get(id),
      write: (id, val) => writer.setState(id, { val, ack: false }, settings.defaultUser),
      pause,
    });
  }

  subjectOf({ to }: Message): string {
    return to.instance;
  }

  impactsOf({ to }: Message): Impact[] {
    const state = this.catalog.get(to.write ?? '');
    const writes: Effect[] = state ? [{ kind: 'write', state, value: undefined, degree: 'made' }] : [];
    return [{ effects: [{ kind: 'message', to }, ...writes], cause: { id: to.instance, isRun: true } }];
  }

  async capture(changes: Message[]): Promise<Step[][]> {
    const limit = this.settings.maxMessagesPerHour;
    const { count, resetsAt } = await this.store.count(COUNTER, 0, HOUR_MS);
    if (count + changes.length > limit)
      throw new Failure(
        'rate_limited',
        `Assistants may send ${limit} messages an hour, and this would be more.`,
        `Tell the person here. The count starts anew at ${localTime(resetsAt)}.`,
      );
    const irreversible = 'A message cannot be taken back.';
    return changes.map(({ to, title, text }) => {
      const after = [to.name, title, text].filter(Boolean).join(': ');
      return [{ kind: 'event', id: to.instance, before: null, after, irreversible }];
    });
  }

  async apply(message: Message): Promise<void> {
    const { to, text, title } = message;
    await this.store.count(COUNTER, 1, HOUR_MS);
    const { status, reason = '' } = await this.courier(to, text, title);
    if (status === 'failed')
      throw new Failure(
        'unavailable',
        `${to.instance} did not send it: ${maskText(reason)}`,
        `Tell the person. get_logs may say more of ${to.instance}.`,
      );
    if (status === 'unanswered')
      throw new Failure(
        'outcome_unknown',
        `${to.instance} did not answer, so it is not known whether the message was sent.`,
        'Ask the person whether it has arrived before you send it again.',
      );
    message.status = status;
  }

  async reverse(): Promise<Reversal[]> {
    return [];
  }

  describe(): [unknown, unknown] {
    return [undefined, undefined];
  }
}
