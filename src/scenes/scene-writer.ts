import { Injectable } from '@nestjs/common';
import { filter, firstValueFrom, map, of, timeout } from 'rxjs';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import type { StateChange } from '../changes/change.js';
import { WriteGate } from '../changes/write-gate.js';
import { attempt, Failure, malformed, vanished } from '../common/failure.js';
import { idSegment, isWithin } from '../common/ids.js';
import { commonOf, isRecord, type JsonRecord } from '../common/json.js';
import { quote, translationsOf } from '../common/text.js';
import type { DeviceRequest } from '../control/device-planner.js';
import type { HomeView } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import { StateFeed } from '../iobroker/state-feed.js';
import { StatesDb } from '../iobroker/states-db.js';
import { ObjectPlanner } from '../objects/object-planner.js';
import { StatePlanner } from '../states/state-planner.js';
import { type Captured, type CaptureRequest, SceneCapture } from './scene-capture.js';
import { memberOf, SceneMembers } from './scene-members.js';
import { Scenes } from './scenes.js';

const LOAD_MS = 5000;

/** A state with its value, or devices with what to set. Without that, they are captured. */
interface Member extends Partial<DeviceRequest> {
  id?: string;
  value?: unknown;
}

export interface SceneRequest extends CaptureRequest {
  name: string;
  members?: Member[];
  /** Keeps the members that the request does not name. */
  update?: boolean;
  remove?: string[];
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

@Injectable()
export class SceneWriter {
  constructor(
    private readonly catalog: Catalog,
    private readonly scenes: Scenes,
    private readonly home: Home,
    private readonly statePlanner: StatePlanner,
    private readonly objectPlanner: ObjectPlanner,
    private readonly capture: SceneCapture,
    private readonly writeGate: WriteGate,
    private readonly states: StatesDb,
    private readonly feed: StateFeed,
  ) {}

  async save(caller: Caller, request: SceneRequest): Promise<SavedScene> {
    const { name, description, remove = [] } = request;
    const isUpdate = request.update === true || remove.length > 0;
    const [id, existing] = this.find(caller, request, isUpdate);
    const number = id.split('.')[1]!;
    const engine = `system.adapter.scenes.${number}`;
    const view = await this.home.viewFor(caller);
    const { planned, skipped } = await this.plan(caller, view, id, request);
    let members: JsonRecord[] = [];
    const change = await this.objectPlanner.plan(caller, id, (before) => {
      if (isUpdate && !before) throw vanished(id);
      const stored = [before?.native?.members].flat().filter(isRecord);
      members = isUpdate
        ? new SceneMembers(this.catalog, view, stored).changed(planned, remove)
        : planned.map(memberOf);
      if (members.length === 0)
        throw malformed('A scene needs members, or a room or devices with values to capture.').with({ skipped });
      const keepsName =
        existing &&
        (isUpdate ||
          id !== `scene.${number}.${idSegment(name)}` ||
          translationsOf(existing.name).includes(name.trim()));
      const triggers = before ? {} : { onTrue: { trigger: {} }, onFalse: { enabled: false, trigger: {} } };
      const enabled = before ? Boolean(commonOf(before).enabled) : true;
      const shape = { type: 'boolean', role: 'scene.state', read: true, write: true, enabled, engine };
      return {
        type: 'state',
        common: {
          ...(!keepsName && { name: name.trim() }),
          ...(description && { desc: description }),
          ...(!isUpdate && shape),
        },
        native: { ...triggers, ...(!isUpdate && { virtualGroup: null }), members },
      };
    });
    const isRunning = await this.states.isAlive(engine);
    const isEnabled = commonOf(change.after).enabled === true;
    const loaded = isEnabled && isRunning && this.nextReport(id, engine);
    await this.writeGate.commit(caller, [change]);
    const ready = await loaded;
    const obstacle = !isEnabled
      ? 'the scene is disabled and stays so'
      : `scenes.${number} ${isRunning ? 'has not confirmed loading it' : 'is not running, so it cannot run yet'}`;
    const note = ready ? undefined : `Saved, but ${obstacle}.`;
    return {
      id,
      members: members.length,
      replaced: change.before !== undefined,
      ready,
      note,
      skipped: skipped.length > 0 ? skipped : undefined,
    };
  }

  /** A name that is a scene's in any language means that scene. */
  private find(caller: Caller, { name, instance }: SceneRequest, isUpdate: boolean): [id: string, existing?: Entry] {
    const number = this.instanceNumber(instance ?? '0');
    if (!/[\p{L}\p{N}]/u.test(name)) throw malformed('A scene needs a name with a letter or digit in it.');
    const id = `scene.${number}.${idSegment(name)}`;
    const found = attempt(() => this.scenes.resolve(caller, this.catalog.get(id)?.extra.sceneMembers ? id : name));
    if (found instanceof Failure && (isUpdate || found.code === 'ambiguous')) throw found;
    if (found instanceof Failure || (instance && !isUpdate && !isWithin(found.id, `scene.${number}`))) return [id];
    if (isUpdate && found.extra.virtualGroup)
      throw malformed(`${found.id} is a virtual group, whose members have no values.`);
    return [found.id, found];
  }

  private async plan(
    caller: Caller,
    view: HomeView,
    id: string,
    { members = [], ...toCapture }: SceneRequest,
  ): Promise<{ planned: StateChange[]; skipped: Captured['skipped'] }> {
    const { commands, skipped: uncaptured } = await this.capture.capture(caller, toCapture);
    const asked: Captured[] = [];
    for (const member of members) asked.push(await this.commandsOf(caller, member));
    const skipped = [...uncaptured, ...asked.flatMap((member) => member.skipped)];
    const isGroup = (index: number): boolean =>
      !['id', 'target', 'targets'].some((key) => members[index]![key as keyof Member]);
    const deviceOf = (command: { id: string }): string => view.owning(command.id)?.id ?? command.id;
    const named = new Set(asked.flatMap((member, index) => (isGroup(index) ? [] : member.commands.map(deviceOf))));
    // A device that is named by itself is the exception from its group.
    const given = this.statePlanner.planAll(
      caller,
      asked.flatMap((member, index) =>
        member.commands.filter((command) => !isGroup(index) || !named.has(deviceOf(command))),
      ),
    );
    const isGiven = (captured: StateChange): boolean => given.some(({ target }) => target.id === captured.target.id);
    const planned = [...this.statePlanner.planAll(caller, commands).filter((captured) => !isGiven(captured)), ...given];

    const twice = [...Map.groupBy(planned, ({ target }) => target.id)].find(([, same]) => same.length > 1);
    if (twice) throw malformed(`A state is named twice: ${twice[0]}. A group leaves a device out with except.`);
    if (planned.some(({ target }) => target.id === id)) throw malformed('A scene cannot run itself.');

    return { planned, skipped };
  }

  private async commandsOf(caller: Caller, { id, value, set, ...selection }: Member): Promise<Captured> {
    if (set && !id) return this.capture.asked(caller, { ...selection, set });
    if (!id && value === undefined && Object.values(selection).some(Boolean))
      return this.capture.capture(caller, selection);
    if (id && !set && value !== undefined) return { commands: [{ id, value }], skipped: [] };
    throw new Failure(
      'invalid_argument',
      'A member has either id and value, or devices with what to set.',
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
