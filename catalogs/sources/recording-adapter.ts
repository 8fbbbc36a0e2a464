import { EventEmitter } from 'node:events';
import type { StoredObject, Values } from '../model.js';

type Draft = Omit<StoredObject, '_id'>;
type Done = (error?: null, object?: StoredObject) => void;

function fail(message: string): never {
  throw new Error(`An adapter reported: ${message}`);
}

/** Stands in for an adapter's connection to ioBroker, and keeps what the adapter stores. */
export class RecordingAdapter extends EventEmitter {
  readonly instance = 0;
  readonly namespace: string;
  readonly log = { silly() {}, debug() {}, info() {}, warn: fail, error: fail };
  private objects = new Map<string, StoredObject>();
  private states: Values = {};

  constructor(
    readonly name: string,
    readonly config: object,
  ) {
    super();
    this.namespace = `${name}.0`;
  }

  /** Hands over what was stored since the last time. A state starts with its default, as in ioBroker. */
  take(): { objects: StoredObject[]; states: Values } {
    const objects = JSON.parse(JSON.stringify([...this.objects.values()])) as StoredObject[];
    const defaults = objects.flatMap(({ _id, common }) => (common.def === undefined ? [] : [[_id, common.def]]));
    const states = { ...(Object.fromEntries(defaults) as Values), ...this.states };
    this.objects = new Map();
    this.states = {};
    return { objects, states };
  }

  getObject(id: string, done?: Done): StoredObject | undefined {
    const object = this.objects.get(id);
    done?.(null, object);
    return object;
  }

  extendObject(id: string, { type, common, native }: Draft, done?: Done): void {
    const old = this.objects.get(id);
    this.objects.set(id, {
      _id: `${this.namespace}.${id}`,
      type,
      common: { ...old?.common, ...common },
      native: { ...old?.native, ...native },
    });
    done?.();
  }

  setObject(id: string, draft: Draft, done?: Done): void {
    this.objects.delete(id);
    this.extendObject(id, draft, done);
  }

  setState(id: string, value: ioBroker.StateValue, _ack: boolean, done?: Done): Promise<void> {
    this.states[`${this.namespace}.${id}`] = value;
    done?.();
    return Promise.resolve();
  }

  getObjectAsync(id: string): Promise<StoredObject | undefined> {
    return Promise.resolve(this.getObject(id));
  }

  extendObjectAsync(id: string, draft: Draft): Promise<void> {
    return Promise.resolve(this.extendObject(id, draft));
  }

  setObjectNotExistsAsync(id: string, draft: Draft): Promise<void> {
    return this.objects.has(id) ? Promise.resolve() : this.extendObjectAsync(id, draft);
  }

  getForeignObjectsAsync(): Promise<object> {
    return Promise.resolve({});
  }
}
