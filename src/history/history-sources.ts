import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { holdsSecret, MASK, maskValue } from '../access/secrets.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { valueThrough } from '../catalog/values/alias.js';
import { Failure } from '../common/failure.js';
import { parentId } from '../common/ids.js';
import { isRecord, type JsonRecord, textOf } from '../common/json.js';
import { LOGGER, loggingOf } from '../devices/logged.js';
import { StatesDb } from '../iobroker/states-db.js';
import { StateValues } from '../states/state-values.js';

const SUGGESTIONS = 5;

interface Place {
  instance: string;
  /** The state itself, or the target of an alias. */
  logged: Entry;
}

export interface Source extends Place {
  /** False where the instance only holds values from earlier, or imported ones. */
  isLogging: boolean;
  /** A stored value as the caller may see it. */
  reveal: (stored: string | number | boolean) => ioBroker.StateValue;
}

function settingsOf({ extra: { custom } }: Entry, instance: string): JsonRecord {
  const settings = isRecord(custom) ? custom[instance] : undefined;
  return isRecord(settings) ? settings : {};
}

/** The adapters store the text "1234" as a number, so the type of a stored value says nothing. */
function isSecretText(entry: Entry): boolean {
  return holdsSecret(entry) && entry.valueType !== 'number' && entry.valueType !== 'boolean';
}

/** Finds the instance that has a state's values. */
@Injectable()
export class HistorySources {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly values: StateValues,
    private readonly states: StatesDb,
  ) {}

  async find(caller: Caller, entry: Entry): Promise<Source> {
    const target = this.values.sourceOf(caller, entry);
    const logging = [...new Set([entry, target])].flatMap((logged) => this.placesOf(logged));
    const isLogging = logging.length > 0;
    const places = isLogging ? logging : [{ instance: this.defaultInstance, logged: target }];
    const objectId = ({ instance }: Place): string => `system.adapter.${instance}`;
    const alive = await this.states.aliveAmong(places.filter(({ instance }) => LOGGER.test(instance)).map(objectId));
    const place = places.find((candidate) => alive.has(objectId(candidate)));
    if (place) return { ...place, isLogging, reveal: this.revealer(caller, entry, target, place) };
    if (!isLogging) throw this.notLogged(caller, entry);
    const names = [...new Set(places.map(({ instance }) => instance))].join(' and ');
    const message = `${entry.id} is logged by ${names}, which is not running.`;
    throw new Failure('unavailable', message, 'The owner can start it in ioBroker admin, under Instances.');
  }

  notLogged(caller: Caller, entry: Entry): Failure {
    const listable = this.access.listable(caller);
    const aliases = this.catalog.below('alias').filter(({ alias }) => alias?.readId === entry.id);
    const near = [...aliases, ...this.catalog.below(parentId(entry.id))]
      .filter((other) => this.placesOf(other).length > 0 && listable(other) && this.access.canReadState(caller, other))
      .slice(0, SUGGESTIONS)
      .map(({ id }) => id);
    const advice = 'set_logging turns logging on, and so can the owner in ioBroker admin.';
    return new Failure(
      'not_found',
      `${entry.id} is not logged by any history, sql or influxdb instance.`,
      near.length > 0 ? `The related states in "near" are logged. ${advice}` : advice,
      { near },
    );
  }

  private get defaultInstance(): string {
    return textOf(this.catalog.get('system.config')?.extra.defaultHistory);
  }

  /** The system's default comes first. Settings outlive a deleted instance. */
  private placesOf(logged: Entry): Place[] {
    const logging = loggingOf(logged);
    return [...new Set([this.defaultInstance, ...logging.keys()])]
      .filter((instance) => logging.has(instance) && this.catalog.get(`system.adapter.${instance}`))
      .map((instance) => ({ instance, logged }));
  }

  private revealer(caller: Caller, entry: Entry, target: Entry, { instance, logged }: Place): Source['reveal'] {
    // The setting `aliasId` makes the adapter answer with what it stored under that id, and with everything for "*".
    const storedId = textOf(settingsOf(logged, instance).aliasId);
    const storedAs = this.catalog.get(storedId) ?? logged;
    if (storedId === '*' || !this.access.canReadState(caller, storedAs)) {
      throw forbidden(caller, `read the history of ${entry.id}`);
    }
    if ([entry, target, storedAs].some(isSecretText)) return () => MASK;
    return (stored) => {
      const own = logged.valueType === 'boolean' && typeof stored === 'number' ? stored !== 0 : stored;
      const masked = maskValue(logged, own);
      if (logged === entry) return masked;
      const typed = target.valueType === 'string' ? String(masked) : masked;
      return maskValue(entry, valueThrough(entry, target, typed));
    };
  }
}
