import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { BehaviorSubject, concatMap, defer, retry, type Subscription } from 'rxjs';
import { parseBoolean } from '../common/typed-input.js';
import { Connection } from './connection.js';
import { reading } from './database-call.js';
import { IoBrokerHost } from './host.js';
import { StatesDb } from './states-db.js';

const DEFAULTS = { enabled: true, readOnly: false };
const RETRY_MS = 1000;
export type SwitchName = keyof typeof DEFAULTS;

/** This instance's identity, and the switches below `mcp.0.control` that act without a restart. */
@Injectable()
export class OwnInstance implements OnModuleInit, OnModuleDestroy {
  readonly switches = new BehaviorSubject<Record<SwitchName, boolean>>(DEFAULTS);
  readonly namespace: string;
  readonly dataFolder: string;
  /** The web instance that hosts this one, in extension mode. */
  readonly hostedBy?: string;
  private following?: Subscription;

  constructor(
    private readonly host: IoBrokerHost,
    private readonly states: StatesDb,
    private readonly connection: Connection,
  ) {
    this.namespace = host.namespace;
    this.dataFolder = host.dataFolder;
    this.hostedBy = host.isBorrowed ? host.adapter.namespace : undefined;
  }

  async onModuleInit(): Promise<void> {
    const names = new Map(
      (Object.keys(DEFAULTS) as SwitchName[]).map((name) => [`${this.namespace}.control.${name}`, name]),
    );
    const adopt = (id: string, state: ioBroker.State | null): void => {
      const name = names.get(id);
      if (!name) return;
      const on = parseBoolean(state?.val) ?? DEFAULTS[name];
      this.switches.next({ ...this.switches.value, [name]: on });
      if (state && !state.ack) this.set(name, on).catch(() => {});
    };
    const adoptStored = async (): Promise<void> => {
      for (const [id, state] of await this.states.getMany(names.keys())) adopt(id, state);
    };
    this.following = this.host.stateChanges.subscribe(({ id, state }) => adopt(id, state));
    this.following.add(
      this.connection.regained.pipe(concatMap(() => defer(adoptStored).pipe(retry({ delay: RETRY_MS })))).subscribe(),
    );
    await reading(this.host.adapter.subscribeForeignStatesAsync(`${this.namespace}.control.${this.host.everything}`));
    await adoptStored();
  }

  async set(name: SwitchName, on: boolean): Promise<void> {
    await this.states.setOwn(`control.${name}`, on);
    this.switches.next({ ...this.switches.value, [name]: on });
  }

  onModuleDestroy(): void {
    this.following?.unsubscribe();
    if (!this.host.isBorrowed) this.host.adapter.unsubscribeForeignStates(`${this.namespace}.control.*`, () => {});
  }
}
