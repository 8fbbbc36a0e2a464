import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { attempt, Failure } from '../common/failure.js';
import { jsonLength } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { offsetOf, PAGE_CHARACTERS, type PageInfo, pageInfo, sliceFitting, takeFitting } from '../common/paging.js';
import { fold, quote } from '../common/text.js';
import { localTime } from '../common/time.js';
import type { HomeView } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import { ObjectReader } from '../objects/object-reader.js';
import type { Program } from '../rule-engine/program.js';
import { Scenes } from '../scenes/scenes.js';
import { ruleOf } from './automation-request.js';
import { type Outline, Outlines } from './outlines.js';
import { RulePlanner } from './planning/rule-planner.js';
import { RuleMemories } from './rule-memories.js';
import { groupsOf, type GroupView, inWords } from './rule-words.js';
import type { Rule } from './rule.js';
import { type Pending, pendingIn, presentRun, type RunView } from './run-views.js';
import { ScriptEngines, type ScriptError } from './script-engines.js';
import { type Script, toScript } from './script.js';

const PAGE_SIZE = 100;
const SCENE_CHARACTERS = 12_000;

export interface AutomationSummary extends Outline {
  id: string;
  name: string;
  kind: string;
  enabled: boolean;
  pausedUntil?: string;
  global?: true;
  /** The script no longer is what its rule says. */
  edited?: true;
  note?: string;
}

export interface AutomationList extends PageInfo {
  automations: AutomationSummary[];
  /** On the first page. `list_scenes` has those that do not fit. */
  scenes?: AutomationSummary[];
}

export interface AutomationDetail extends AutomationSummary {
  rule?: Rule;
  inWords?: string;
  groups?: GroupView[];
  pending?: Pending[];
  /** Newest first. */
  runs?: RunView[];
  source?: string;
  errors?: ScriptError[];
  nextCursor?: string;
}

/** The scripts of the javascript adapter, as one caller may see them. */
@Injectable()
export class Automations {
  constructor(
    private readonly readGate: ReadGate,
    private readonly reader: ObjectReader,
    private readonly home: Home,
    private readonly scenes: Scenes,
    private readonly engines: ScriptEngines,
    private readonly memories: RuleMemories,
    private readonly outlines: Outlines,
    private readonly planner: RulePlanner,
  ) {}

  async list(caller: Caller, cursor?: string): Promise<AutomationList> {
    const [all, start, view] = [this.all(caller), offsetOf(cursor), await this.home.viewFor(caller)];
    const scenes = cursor
      ? []
      : takeFitting(this.scenes.all(caller), (scene) => this.ofScene(caller, view, scene), SCENE_CHARACTERS);
    const summaries = await Promise.all(
      all
        .slice(start, start + PAGE_SIZE)
        .map(async (entry) => this.summary(caller, view, entry, await this.load(caller, entry.id))),
    );
    const automations = takeFitting(summaries, (summary) => summary, PAGE_CHARACTERS - jsonLength(scenes));
    return {
      automations,
      scenes: scenes.length > 0 ? scenes : undefined,
      ...pageInfo(all.length, start + automations.length),
    };
  }

  /** An unedited rule says all that its script does, so the source is left out. A long source comes in pages. */
  async one(caller: Caller, typed: string, cursor?: string): Promise<AutomationDetail> {
    const view = await this.home.viewFor(caller);
    const entry = attempt(() => this.resolve(caller, typed));
    if (entry instanceof Failure) {
      const scene = attempt(() => this.scenes.resolve(caller, typed));
      if (entry.code !== 'not_found' || scene instanceof Failure) throw entry;
      return this.ofScene(caller, view, scene);
    }
    const script = await this.load(caller, entry.id);
    const summary = await this.summary(caller, view, entry, script);
    const detail = cursor ? summary : await this.detail(caller, script, summary);
    if (script.isEncrypted || script.stamp?.isEdited === false) return detail;
    const start = offsetOf(cursor);
    const source = sliceFitting(script.source, start, Math.max(1000, PAGE_CHARACTERS - jsonLength(detail)));
    return { ...detail, source, nextCursor: pageInfo(script.source.length, start + source.length).nextCursor };
  }

  /** Of a script that has been loaded, without its source. */
  async about(caller: Caller, view: HomeView, script: Script): Promise<AutomationDetail> {
    return this.detail(caller, script, await this.summary(caller, view, this.resolve(caller, script.id), script));
  }

  /** By id or by its whole name. */
  resolve(caller: Caller, typed: string): Entry {
    const byId = this.readGate.find(caller, typed);
    if (byId?.type === 'script') return byId;
    const name = fold(typed);
    const found = this.all(caller).filter(({ nameText }) => name && nameText.includes(`|${name}|`));
    if (found.length === 1) return found[0]!;
    throw found.length > 0
      ? new Failure('ambiguous', `${quote(typed)} fits several automations.`, 'Pass the id of one.', {
          candidates: found.slice(0, 50).map(({ id }) => id),
        })
      : new Failure(
          'not_found',
          `There is no automation ${quote(typed)}.`,
          'list_automations shows them. To create one, give a name and no id.',
        );
  }

  all(caller: Caller): Entry[] {
    return this.readGate.below(caller, 'script.js', 'script');
  }

  async load(caller: Caller, typed: string): Promise<Script> {
    return toScript(await this.reader.whole(caller, this.resolve(caller, typed).id));
  }

  /** A rule in format 1 holds no program, so one is made of it now. */
  async programOf(caller: Caller, script: Script): Promise<Program> {
    if (script.program) return script.program;
    if (script.stamp?.isEdited === false) return (await this.planner.plan(caller, ruleOf({}, script))).program;
    const why = script.stamp ? 'was edited by hand' : 'is no rule';
    throw new Failure(
      'unsupported',
      `${script.id} ${why}, so its actions are not known.`,
      'Set the state that triggers it, or use control_device.',
    );
  }

  private async detail(caller: Caller, script: Script, summary: AutomationSummary): Promise<AutomationDetail> {
    const { program, stamp } = script;
    const memory = await this.memories.shownTo(caller, script);
    const detail = {
      ...summary,
      note:
        summary.note ??
        (stamp?.format === 1 && !stamp.isEdited
          ? 'Its runs are recorded, and its waits survive a restart, once it is saved again.'
          : undefined),
      rule: stamp?.rule,
      inWords: program && inWords(program),
      groups: program && groupsOf(program),
      pending: memory && pendingIn(memory, program!),
      errors: await this.engines.recentErrors(caller, script),
    };
    const room = PAGE_CHARACTERS - jsonLength(detail);
    return {
      ...detail,
      runs: memory && takeFitting(memory.records.slice(-LIMITS.ruleRunsKept).toReversed(), presentRun, room),
    };
  }

  private ofScene(caller: Caller, view: HomeView, scene: Entry): AutomationSummary {
    const { id, extra } = scene;
    return {
      id,
      name: nameOf(scene, view.language),
      kind: 'scene',
      enabled: extra.enabled === true,
      ...this.outlines.of(caller, view, scene),
    };
  }

  private async summary(caller: Caller, view: HomeView, entry: Entry, script: Script): Promise<AutomationSummary> {
    const pausedUntil = script.program?.pausedUntil ?? 0;
    return {
      id: entry.id,
      name: nameOf(entry, view.language),
      kind: script.kind,
      enabled: script.enabled,
      pausedUntil: pausedUntil > Date.now() ? localTime(pausedUntil) : undefined,
      global: script.isGlobal || undefined,
      edited: script.stamp?.isEdited || undefined,
      ...this.outlines.of(caller, view, entry),
      note: script.enabled ? await this.engines.obstacleTo(script) : undefined,
    };
  }
}
