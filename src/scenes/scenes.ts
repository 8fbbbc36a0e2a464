import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { maskValue } from '../access/secrets.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { Failure } from '../common/failure.js';
import { lastSegment } from '../common/ids.js';
import { numberOf, textOf } from '../common/json.js';
import { type PageInfo, pageOf } from '../common/paging.js';
import { fold, quote } from '../common/text.js';
import { Home } from '../devices/home.js';
import { activeMembers, idsOfMember } from '../references/scene-references.js';
import { StateValues } from '../states/state-values.js';

const MEMBERS_SHOWN = 50;

export interface SceneMember {
  entry: Entry;
  /** What running the scene sets; null or undefined leaves the state alone. */
  value: unknown;
  delay: number;
  /** The adapter works the state or the value out only when the scene runs. */
  isDynamic: boolean;
}

interface SceneView {
  id: string;
  name: string;
  enabled: boolean;
  /** Whether every member has the scene's value now. */
  active: boolean;
  members: { id: string; device?: string; value: unknown; delay_ms?: number }[];
  memberCount: number;
}

export interface SceneList extends PageInfo {
  scenes: SceneView[];
}

/** The scenes of the scenes adapter, as one caller may see them. */
@Injectable()
export class Scenes {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly values: StateValues,

    private readonly home: Home,
  ) {}

  async list(caller: Caller, cursor?: string): Promise<SceneList> {
    const all = this.all(caller);
    const [view, states] = await Promise.all([this.home.viewFor(caller), this.values.readKnown(caller, all)]);
    const [scenes, info] = pageOf(all, { cursor }, (scene): SceneView => {
      const members = this.membersOf(caller, scene).map(({ entry, value, delay }) => {
        const device = view.owning(entry.id);
        return {
          id: entry.id,
          device: device && view.nameOf(device),
          value: maskValue(entry, value as ioBroker.StateValue),
          delay_ms: delay || undefined,
        };
      });
      const active = states.get(scene.id)?.val === true;
      return {
        id: scene.id,
        name: nameOf(scene, view.language),
        enabled: scene.extra.enabled === true,
        active,
        members: members.slice(0, MEMBERS_SHOWN),
        memberCount: members.length,
      };
    });
    return { scenes, ...info };
  }

  /** By id or by its whole name in any language. A scene sets many things, so part of a name is not enough. */
  resolve(caller: Caller, typed: string): Entry {
    const all = this.all(caller);
    const name = fold(typed);
    const byId = all.filter(({ id }) => id === typed.trim());
    const byName = all.filter(({ nameText }) => nameText.includes(`|${name}|`));
    const found =
      [byId, byName, all.filter(({ id }) => fold(lastSegment(id)) === name)].find(
        (matches) => name && matches.length > 0,
      ) ?? [];
    if (found.length === 1) return found[0]!;
    const candidates = (found.length > 0 ? found : all)
      .slice(0, 50)
      .map((scene) => ({ id: scene.id, name: nameOf(scene, this.catalog.language) }));
    throw found.length > 0
      ? new Failure('ambiguous', `${quote(typed)} fits several scenes.`, 'Ask which is meant and pass its id.', {
          candidates,
        })
      : new Failure('not_found', `There is no scene ${quote(typed)}.`, 'Ask whether a candidate is meant.', {
          candidates,
        });
  }

  membersOf(caller: Caller, scene: Entry): SceneMember[] {
    let stackedDelay = 0;
    let isStacking = false;
    return activeMembers(scene).flatMap((member) => {
      const delay = stackedDelay + (numberOf(member.delay) ?? 0);
      isStacking ||= Boolean(member.stackNextDelays);
      if (isStacking) stackedDelay = delay;
      const value = scene.extra.virtualGroup ? true : member.setIfTrue;
      const isDynamic = Boolean(member.enums) || textOf(value).includes('{{');
      const entries = idsOfMember(this.catalog, member).flatMap((id) => this.readGate.find(caller, id) ?? []);
      return value === null || value === undefined ? [] : entries.map((entry) => ({ entry, value, delay, isDynamic }));
    });
  }

  all(caller: Caller): Entry[] {
    return this.readGate.below(caller, 'scene', 'state').filter(({ extra }) => Array.isArray(extra.sceneMembers));
  }
}
