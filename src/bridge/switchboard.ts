import { isDeepStrictEqual } from 'node:util';
import { asFailure, attempt, Failure } from '../common/failure.js';
import type { JsonRecord } from '../common/json.js';
import { KeyedQueue } from '../common/keyed-queue.js';
import { present } from './config/controller.js';
import type { Controllers } from './config/controllers.js';
import type { LocalClient } from './local-client.js';
import { withAsker } from './signature.js';
import { Link } from './upstream/link.js';
import { deadline, type Session } from './upstream/session.js';

/** Keeps a link to whichever controller is selected. */
export class Switchboard {
  hello: JsonRecord = {};
  private link?: Link;
  private readonly queue = new KeyedQueue();

  constructor(
    readonly controllers: Controllers,
    private readonly client: LocalClient,
  ) {}

  /** Waits for earlier switches, so that a call sent right behind `select_controller` reaches the new controller. */
  current(): Promise<Link> {
    return this.queue.run('', async () => {
      const problem = attempt(() => this.follow());
      if (this.link) return this.link;
      if (problem instanceof Failure) throw problem;
      throw new Failure('not_found', 'No controller is selected.', 'Use select_controller, or open_setup to add one.');
    });
  }

  change<T>(work: () => Promise<T>): Promise<T> {
    return this.queue.run('', async () => {
      const result = await work();
      this.follow();
      return result;
    });
  }

  /** Asks the controller, so that it is true now. */
  async status(): Promise<JsonRecord> {
    let link: Link | undefined;
    try {
      link = await this.current();
      await link.request({ method: 'ping' }, deadline());
      const { serverInfo, instructions } = (await link.session()).greeting;
      return { connected: true, controller: present(link.controller), server: serverInfo, instructions };
    } catch (error) {
      return { connected: false, controller: link && present(link.controller), problem: asFailure(error).fields() };
    }
  }

  /** Does not wait for the next retry, once the controller is known to be back. */
  reconnect(): void {
    this.current()
      .then((link) => link.session())
      .catch(() => {});
  }

  async close(): Promise<void> {
    await this.link?.close();
  }

  private follow(): void {
    const selected = this.controllers.selected();
    const old = this.link;
    if (isDeepStrictEqual(selected, old?.controller)) return;
    void old?.close();
    const client = {
      hello: this.hello,
      listener: (message: JsonRecord, session: Session): void => {
        const isStale =
          this.link?.controller !== selected && /\/(?:updated|list_changed)$/.test(String(message.method));
        if (!isStale) this.client.relay(withAsker(message, present(selected!).name), session);
      },
      onConnected: (): void => this.client.announceLists(),
      beforeRetry: (): Promise<Link> => this.current(),
    };
    const isSameBuilding = selected?.id === old?.controller.id;
    this.link = selected && new Link(selected, client, isSameBuilding ? old?.subscriptions : undefined);
    this.client.announceLists();
  }
}
