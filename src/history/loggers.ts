import { setTimeout as pause } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import { asFailure, Failure } from '../common/failure.js';
import { isRecord, textOf } from '../common/json.js';
import { quote } from '../common/text.js';
import { LOGGER } from '../devices/logged.js';
import { Messenger } from '../iobroker/messenger.js';
import { StatesDb } from '../iobroker/states-db.js';

const CONFIRM_MS = 3000;
const POLL_MS = 100;

/** The instances that log states, and what they say of their own work. It knows nothing of rights. */
@Injectable()
export class Loggers {
  constructor(
    private readonly catalog: Catalog,
    private readonly states: StatesDb,
    private readonly messenger: Messenger,
  ) {}

  all(): string[] {
    return this.catalog
      .below('system.adapter')
      .filter(({ type }) => type === 'instance')
      .map(({ id }) => id.replace('system.adapter.', ''))
      .filter((id) => LOGGER.test(id));
  }

  async running(): Promise<string[]> {
    const all = this.all();
    const alive = await this.states.aliveAmong(all.map((id) => `system.adapter.${id}`));
    return all.filter((id) => alive.has(`system.adapter.${id}`));
  }

  /** The one that is named, else the system's default, else the only one. */
  resolve(typed?: string): string {
    const all = this.all();
    const standard = textOf(this.catalog.get('system.config')?.extra.defaultHistory);
    const wanted =
      typed
        ?.trim()
        .toLowerCase()
        .replace(/^system\.adapter\./, '') ?? (all.includes(standard) ? standard : undefined);
    const [found, other] = all.filter((id) => !wanted || `${id}.`.startsWith(`${wanted}.`));
    if (found && !other) return found;
    if (all.length === 0)
      throw new Failure('unavailable', 'There is no history, sql or influxdb instance.', 'The owner can install one.');
    const message = found ? 'Several instances can log.' : `${quote(typed)} is no instance that logs.`;
    throw new Failure(found ? 'ambiguous' : 'not_found', message, 'Pass one of the candidates as instance.', {
      candidates: all,
    });
  }

  /** The ids that a running instance says it is logging now. */
  async activeIn(instance: string): Promise<Set<string>> {
    const answer = await this.messenger.askInstance(instance, 'getEnabledDPs', {});
    return new Set(Object.keys(isRecord(answer) ? answer : {}));
  }

  /** For each instance of which it cannot be said that it has followed, why. */
  async doubtsAbout(states: { instance: string; id: string }[], isLogged: boolean): Promise<string[]> {
    const doubts = [...Map.groupBy(states, ({ instance }) => instance)].map(([instance, own]) =>
      this.doubtAbout(
        instance,
        own.map(({ id }) => id),
        isLogged,
      ),
    );
    return (await Promise.all(doubts)).filter((doubt) => doubt !== undefined);
  }

  private async doubtAbout(instance: string, ids: string[], isLogged: boolean): Promise<string | undefined> {
    if (!(await this.running()).includes(instance)) return `${instance} is not running. It follows when it starts.`;
    for (const deadline = Date.now() + CONFIRM_MS; Date.now() < deadline; await pause(POLL_MS)) {
      const active = await this.activeIn(instance).catch(asFailure);
      if (!(active instanceof Failure) && ids.every((id) => active.has(id) === isLogged)) return undefined;
    }
    return `${instance} has not confirmed it. Restarting it makes it read the settings anew.`;
  }

  /** How many values it has stored since then, up to `most`. */
  async count(instance: string, id: string, since: number, most: number): Promise<number> {
    const options = {
      start: since,
      end: Date.now(),
      aggregate: 'none',
      count: most,
      limit: most,
      returnNewestEntries: true,
      removeBorderValues: true,
    };
    const answer = await this.messenger.askInstance(instance, 'getHistory', { id, options });
    const rows: unknown[] = isRecord(answer) && Array.isArray(answer.result) ? answer.result : [];
    return rows.filter((row) => isRecord(row) && Number(row.ts) >= since).length;
  }
}
