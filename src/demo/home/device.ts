import type { HomeFunction, Room } from './enums.js';
import type { Point } from './points.js';

export type Name = ioBroker.StringOrTranslated;

/** What else a device reports after a command. Both the result and `current` use paths within the device. */
export type Reaction = (
  value: ioBroker.StateValue,
  current: (path: string) => ioBroker.StateValue,
) => Record<string, ioBroker.StateValue>;

const OFFLINE_FOR_MS = 3 * 60 * 60 * 1000;

/** The object tree of one device, its first values and its behaviour. */
export class Device {
  readonly objects: ioBroker.AnyObject[] = [];
  readonly states: Record<string, Partial<ioBroker.State>> = {};
  readonly drifts: Record<string, number> = {};
  readonly reactions = new Map<string, Reaction>();
  readonly unacknowledged = new Set<string>();
  readonly memberships: { enumId: string; member: string }[] = [];
  isOffline = false;
  private assignedPath = '';

  constructor(
    readonly id: string,
    /** Left out for an adapter whose whole instance is one device, which has no object of its own. */
    type?: 'device' | 'channel' | 'folder',
    common?: ioBroker.ObjectCommon,
    native: Record<string, unknown> = {},
  ) {
    if (type) this.objects.push({ _id: id, type, common, native } as ioBroker.AnyObject);
  }

  idOf(path: string): string {
    return path ? `${this.id}.${path}` : this.id;
  }

  channel(path: string, common: ioBroker.ChannelCommon, points: Record<string, Point>, native: object = {}): this {
    this.objects.push({ _id: this.idOf(path), type: 'channel', common, native });
    return this.add(Object.fromEntries(Object.entries(points).map(([key, point]) => [`${path}.${key}`, point])));
  }

  add(points: Record<string, Point>): this {
    for (const [path, { value, drift, ...common }] of Object.entries(points)) {
      const _id = this.idOf(path);
      const name = path.slice(path.lastIndexOf('.') + 1);
      this.objects.push({ _id, type: 'state', common: { name, ...common }, native: {} });
      if (!common.alias) this.states[_id] = { val: value };
      if (drift) this.drifts[_id] = drift;
    }
    return this;
  }

  onCommand(path: string, reaction: Reaction): this {
    this.reactions.set(this.idOf(path), reaction);
    return this;
  }

  /** Commands that the adapter passes on and never acknowledges. Only their effects show. */
  neverAcknowledging(...paths: string[]): this {
    for (const path of paths) this.unacknowledged.add(this.idOf(path));
    return this;
  }

  /** Names the channel or state that people put into rooms and functions, where that is not the device itself. */
  assignedBy(path: string): this {
    this.assignedPath = path;
    return this;
  }

  in(room: Room, ...functions: HomeFunction[]): this {
    const enumIds = [`enum.rooms.${room}`, ...functions.map((name) => `enum.functions.${name}`)];
    this.memberships.push(...enumIds.map((enumId) => ({ enumId, member: this.idOf(this.assignedPath) })));
    return this;
  }

  /** Gives the state the name that voice assistants know it by. */
  spokenAs(path: string, smartName: ioBroker.StateCommon['smartName']): this {
    const object = this.objects.find(({ _id }) => _id === this.idOf(path));
    if (object?.type !== 'state') throw new Error(`${this.id} has no state ${path}`);
    object.common.smartName = smartName;
    return this;
  }

  reporting(path: string, state: Partial<ioBroker.State>): this {
    this.states[this.idOf(path)] = { ...this.states[this.idOf(path)], ...state };
    delete this.drifts[this.idOf(path)];
    return this;
  }

  offline(reachablePath: string): this {
    this.isOffline = true;
    for (const state of Object.values(this.states)) state.ts = Date.now() - OFFLINE_FOR_MS;
    return this.reporting(reachablePath, { val: false });
  }
}
