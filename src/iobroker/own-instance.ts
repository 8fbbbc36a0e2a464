import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { BehaviorSubject, concatMap, defer, retry, Subject, type Subscription } from 'rxjs';
import { parseBoolean } from '../common/typed-input.js';
import { parseRedisUrl } from '../settings/redis-url.js';
import { Settings } from '../settings/settings.js';
import { Connection } from './connection.js';
import { reading, writing } from './database-call.js';
import { IoBrokerHost } from './host.js';
import { StatesDb } from './states-db.js';

const DEFAULTS = { enabled: true, readOnly: false };
const RETRY_MS = 1000;
export type SwitchName = keyof typeof DEFAULTS;

const GROUP = 'info.replicaGroup';
const FOLLOWED = /^(mcp\.\d+)\.(?:control\.(enabled|readOnly)|info\.replicaGroup)$/;

/**
 * This instance's identity, and the switches below `mcp.0.control` that act without a restart. Replicas obey each
 * other's switches directly, so a stop holds even when it is set on one that is dead, or while Redis is down.
 */
@Injectable()
export class OwnInstance implements OnModuleInit, OnModuleDestroy {
  readonly switches = new BehaviorSubject<Record<SwitchName, boolean>>(DEFAULTS);
  /** Each use of one of this instance's own switches, with the state that tells who it was. */
  readonly uses = new Subject<{ id: string; state: Partial<ioBroker.State>; on: boolean }>();
  readonly namespace: string;
  readonly dataFolder: string;
  /** The web instance that hosts this one, in extension mode. */
  readonly hostedBy?: string;
  /** What replicas of one server have in common. Empty for an instance that stands alone. */
  private readonly group: string;
  private readonly pattern: string;
  private readonly values = new Map<string, ioBroker.StateValue | undefined>();
  private hasStarted = false;
  private following?: Subscription;

  constructor(
    private readonly host: IoBrokerHost,
    private readonly states: StatesDb,
    private readonly connection: Connection,
    settings: Settings,
  ) {
    this.namespace = host.namespace;
    this.dataFolder = host.dataFolder;
    this.hostedBy = host.isBorrowed ? host.adapter.namespace : undefined;
    this.group = parseRedisUrl(settings.redisUrl)?.prefix ?? '';
    this.pattern = `${this.group ? 'mcp' : `${this.namespace}.control`}.${host.everything}`;
  }

  async onModuleInit(): Promise<void> {
    const { adapter, stateChanges } = this.host;
    this.following = stateChanges.subscribe(({ id, state }) => this.adopt(id, state));
    await reading(adapter.subscribeForeignStatesAsync(this.pattern));
    await this.adoptStored();
    this.hasStarted = true;
    const untilDone = defer(() => this.adoptStored()).pipe(retry({ delay: RETRY_MS }));
    this.following.add(this.connection.regained.pipe(concatMap(() => untilDone)).subscribe());
    if ((this.values.get(`${this.namespace}.${GROUP}`) ?? '') !== this.group)
      await this.states.setOwn(GROUP, this.group);
  }

  /** One replica's switch is enough to stop all, so going back to normal resets each that is thrown. */
  async set(name: SwitchName, on: boolean, user: string): Promise<void> {
    const others = on === DEFAULTS[name] ? this.thrown(name) : [];
    for (const id of new Set([`${this.namespace}.control.${name}`, ...others])) {
      const state = { val: on, ack: true, user, c: 'console' };
      await writing(this.host.adapter.setForeignStateAsync(id, { ...state }));
      this.adopt(id, state);
    }
  }

  /** The ids of the switches of that name, ours or a replica's, that are not in their normal position. */
  thrown(name: SwitchName): string[] {
    const replicas = [...this.values]
      .filter(([id, value]) => this.group && id.endsWith(GROUP) && value === this.group)
      .map(([id]) => id.replace(`.${GROUP}`, ''));
    return [...new Set([this.namespace, ...replicas])]
      .map((namespace) => `${namespace}.control.${name}`)
      .filter((id) => parseBoolean(this.values.get(id)) === !DEFAULTS[name]);
  }

  onModuleDestroy(): void {
    this.following?.unsubscribe();
    if (!this.host.isBorrowed) this.host.adapter.unsubscribeForeignStates(this.pattern, () => {});
  }

  private async adoptStored(): Promise<void> {
    const own = ['control.enabled', 'control.readOnly', GROUP].map((name) => `${this.namespace}.${name}`);
    // An event that arrives meanwhile is newer than what is being read.
    const heardOf = new Set<string>();
    const listening = this.host.stateChanges.subscribe(({ id }) => heardOf.add(id));
    const stored = await reading(this.host.adapter.getForeignStatesAsync(this.group ? 'mcp.*' : own)).finally(() =>
      listening.unsubscribe(),
    );
    for (const [id, state] of Object.entries(stored)) if (!heardOf.has(id)) this.adopt(id, state);
  }

  private adopt(id: string, state: Partial<ioBroker.State> | null): void {
    const [, namespace, name] = (id.startsWith('mcp.') && FOLLOWED.exec(id)) || [];
    if (!namespace) return;
    const positionOf = (value: unknown): boolean => parseBoolean(value) ?? DEFAULTS[name as SwitchName];
    const [was, on] = [positionOf(this.values.get(id)), positionOf(state?.val)];
    this.note(id, state?.val);
    if (!name || namespace !== this.namespace) return;
    if (on !== was && this.hasStarted) this.uses.next({ id, state: state ?? {}, on });
    if (state && !state.ack) this.states.setOwn(`control.${name}`, on).catch(() => {});
  }

  private note(id: string, value: ioBroker.StateValue | undefined): void {
    this.values.set(id, value);
    const next = { enabled: this.thrown('enabled').length === 0, readOnly: this.thrown('readOnly').length > 0 };
    const { enabled, readOnly } = this.switches.value;
    if (next.enabled !== enabled || next.readOnly !== readOnly) this.switches.next(next);
  }
}
