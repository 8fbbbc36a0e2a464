import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import type { Message } from '../changes/change.js';
import { WriteGate } from '../changes/write-gate.js';
import { Failure, type FailureFields, malformed } from '../common/failure.js';
import { Home } from '../devices/home.js';
import { StatesDb } from '../iobroker/states-db.js';
import { Journal } from '../journal/journal.js';
import type { Delivery } from '../rule-engine/program.js';
import { Settings } from '../settings/settings.js';
import { type Address, deliveriesFor } from './addressing.js';
import { Channels } from './channels.js';

export interface MessageRequest extends Address {
  text: string;
  title?: string;
}

export interface DeliveryReport extends Partial<FailureFields> {
  to: string;
  via: string;
  /** `unconfirmed`: the adapter has it, and never says more. */
  status: 'sent' | 'unconfirmed' | 'failed' | 'unknown';
}

export interface SentMessage {
  /** The adapter said so for every recipient. */
  sent: boolean;
  deliveries: DeliveryReport[];
}

export function reportOnMessage({ to, status }: Message, failure: Failure | undefined): DeliveryReport {
  const trouble = failure?.code === 'outcome_unknown' ? 'unknown' : 'failed';
  return { to: to.name, via: to.instance, status: status ?? trouble, ...failure?.fields() };
}

@Injectable()
export class Messages {
  constructor(
    private readonly access: Access,
    private readonly home: Home,
    private readonly channels: Channels,
    private readonly states: StatesDb,
    private readonly writeGate: WriteGate,
    private readonly journal: Journal,
    private readonly settings: Settings,
  ) {}

  async deliveries(caller: Caller, address: Address): Promise<Delivery[]> {
    this.access.require(caller, 'other.sendto', 'send messages');
    const channels = await this.channels.all(caller, await this.home.viewFor(caller));
    return deliveriesFor(channels, address, this.settings.defaultMessenger);
  }

  /** A stopped instance would never answer. */
  async checkRunning(deliveries: Delivery[]): Promise<void> {
    const alive = await this.states.aliveAmong(deliveries.map(({ instance }) => `system.adapter.${instance}`));
    const stopped = deliveries.find(({ instance }) => !alive.has(`system.adapter.${instance}`));
    if (stopped)
      throw new Failure(
        'unavailable',
        `${stopped.instance} is not running. Nothing was sent.`,
        'Use another via, or tell the person.',
      );
  }

  async send(caller: Caller, { text, title, ...address }: MessageRequest): Promise<SentMessage> {
    if (text.trim() === '') throw malformed('text is empty.');
    const recipients = await this.deliveries(caller, address);
    await this.checkRunning(recipients);
    const messages = recipients.map((to): Message => ({ kind: 'message', to, text, title }));
    const { failures } = await this.writeGate.commitEach(
      caller,
      messages.map((message) => [message]),
      {
        findings: {
          deliveries: recipients.map(({ name, instance }) => ({ to: name, via: instance, status: 'planned' })),
        },
      },
    );
    const deliveries = messages.map((message, index) => reportOnMessage(message, failures[index]));
    const unconfirmed = deliveries.filter(({ status }) => status === 'unconfirmed');
    if (unconfirmed.length > 0)
      await this.journal.confirm(caller.action!, new Map(unconfirmed.map(({ via }) => [via, 'unconfirmed'])));
    const result = { sent: deliveries.every(({ status }) => status === 'sent'), deliveries };
    if (failures.every(Boolean)) throw failures[0]!.with({ data: result });
    return result;
  }
}
