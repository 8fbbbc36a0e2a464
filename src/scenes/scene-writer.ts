import { Injectable } from '@nestjs/common';
import { filter, firstValueFrom, map, of, timeout } from 'rxjs';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { StateChange } from '../changes/change.js';
import { WriteGate } from '../changes/write-gate.js';
import { Failure, malformed } from '../common/failure.js';
import { idSegment } from '../common/ids.js';
import type { JsonRecord } from '../common/json.js';
import { quote, translationsOf } from '../common/text.js';
import type { DeviceRequest } from '../control/device-planner.js';
import { StateFeed } from '../iobroker/state-feed.js';
import { StatesDb } from '../iobroker/states-db.js';
import { ObjectPlanner } from '../objects/object-planner.js';
import { copiedIdIn } from '../references/scene-references.js';
import { StatePlanner } from '../states/state-planner.js';
import { type Captured, type CaptureRequest, SceneCapture } from './scene-capture.js';

const LOAD_MS = 5000;

/** A state with its value, or devices with what to set. */
interface Member extends Partial<DeviceRequest> {
  id?: string;
  value?: unknown;
}

export interface SceneRequest extends CaptureRequest {
  name: string;
  members?: Member[];
  instance?: string;
  description?: string;
}

export interface SavedScene {
  id: string;
  members: number;
  replaced: boolean;
  /** The scenes adapter has loaded it, so it can be run. */
  ready: boolean;
  note?: string;
  skipped?: Captured['skipped'];
}

function memberOf({ entry, value }: StateChange): object {
  if (value === null) throw malformed(`The scenes adapter skips a null value, so it would never set ${entry.id}.`);
  // A null "off" value makes the scenes adapter leave the state alone when the scene is switched off.
  const member = { id: entry.id, setIfTrue: value, setIfFalse: null, delay: 0, stopAllDelays: true };
  if (copiedIdIn(value) !== undefined)
    throw malformed(`The scenes adapter would read ${quote(value)} as another state's id.`);
  return member;
}

@Injectable()
export class SceneWriter {
  constructor(
    private readonly catalog: Catalog,
    private readonly statePlanner: StatePlanner,
    private readonly objectPlanner: ObjectPlanner,
    private readonly capture: SceneCapture,
    private readonly writeGate: WriteGate,
    private readonly states: StatesDb,
    private readonly feed: StateFeed,
  ) {}

  async save(
    caller: Caller,
    { name, members = [], instance = '0', description, ...toCapture }: SceneRequest,
  ): Promise<SavedScene> {
    const number = this.instanceNumber(instance);
    const engine = `system.adapter.scenes.${number}`;
    if (!/[\p{L}\p{N}]/u.test(name)) throw malformed('A scene needs a name with a letter or digit in it.');
    const id = `scene.${number}.${idSegment(name)}`;
    const { commands, skipped: uncaptured } = await this.capture.capture(caller, toCapture);
    const asked: Captured[] = [];
    for (const member of members) asked.push(await this.commandsOf(caller, member));
    const skipped = [...uncaptured, ...asked.flatMap((member) => member.skipped)];
    const given = this.statePlanner.planAll(
      caller,
      asked.flatMap((member) => member.commands),
    );
    const isGiven = (captured: StateChange): boolean => given.some(({ target }) => target.id === captured.target.id);
    const planned = [...this.statePlanner.planAll(caller, commands).filter((captured) => !isGiven(captured)), ...given];
    if (planned.length === 0)
      throw malformed('A scene needs members, or a room or devices with values to capture.').with({ skipped });
    if (new Set(planned.map(({ target }) => target.id)).size < planned.length)
      throw malformed('A state is named twice.');
    if (planned.some(({ target }) => target.id === id)) throw malformed('A scene cannot run itself.');

    const change = await this.objectPlanner.plan(caller, id, (before) => {
      const keepsName = translationsOf(before?.common.name).includes(name.trim());
      const triggers = before ? {} : { onTrue: { trigger: {} }, onFalse: { enabled: false, trigger: {} } };
      return {
        type: 'state',
        common: {
          ...(!keepsName && { name: name.trim() }),
          ...(description && { desc: description }),
          type: 'boolean',
          role: 'scene.state',
          read: true,
          write: true,
          enabled: before ? Boolean((before.common as JsonRecord).enabled) : true,
          engine,
        },
        native: { ...triggers, virtualGroup: null, members: planned.map(memberOf) },
      };
    });
    const isRunning = (await this.states.getMany([`${engine}.alive`])).get(`${engine}.alive`)?.val === true;
    const isEnabled = (change.after.common as JsonRecord).enabled === true;
    const loaded = isEnabled && isRunning && this.nextReport(id, engine);
    await this.writeGate.commit(caller, [change]);
    const ready = await loaded;
    const obstacle = !isEnabled
      ? 'the scene is disabled and stays so'
      : `scenes.${number} ${isRunning ? 'has not confirmed loading it' : 'is not running, so it cannot run yet'}`;
    const note = ready ? undefined : `Saved, but ${obstacle}.`;
    return {
      id,
      members: planned.length,
      replaced: change.before !== undefined,
      ready,
      note,
      skipped: skipped.length > 0 ? skipped : undefined,
    };
  }

  private async commandsOf(caller: Caller, { id, value, set, ...selection }: Member): Promise<Captured> {
    if (set && !id) return this.capture.asked(caller, { ...selection, set });
    if (id && !set && value !== undefined) return { commands: [{ id, value }], skipped: [] };
    throw new Failure(
      'invalid_argument',
      'A member has either id and value, or set with its devices.',
      'Give one of the two.',
    );
  }

  /** The adapter reloads when a scene changes and misses commands meanwhile. It then reports each scene's value. */
  private nextReport(id: string, engine: string): Promise<boolean> {
    return firstValueFrom(
      this.feed.of(id).pipe(
        filter(({ state }) => state?.from === engine),
        map(() => true),
        timeout({ first: LOAD_MS, with: () => of(false) }),
      ),
    );
  }

  private instanceNumber(instance: string): string {
    const number = /^(?:(?:system\.adapter\.)?scenes?\.)?(\d+)$/i.exec(instance.trim() || '0')?.[1];
    if (number === undefined)
      throw malformed(`${quote(instance)} is not an instance of the scenes adapter, such as scene.0.`);
    if (this.catalog.get(`system.adapter.scenes.${number}`)) return number;
    throw new Failure(
      'unavailable',
      `The instance scenes.${number} does not exist, and nothing else runs scenes.`,
      'The owner can install the scenes adapter in ioBroker admin.',
    );
  }
}
