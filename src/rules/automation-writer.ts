import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { toEntry } from '../catalog/entry.js';
import type { ObjectWrite } from '../changes/change.js';
import { overtaken } from '../changes/kinds/kind.js';
import { WriteGate } from '../changes/write-gate.js';
import { asFailure, Failure, malformed } from '../common/failure.js';
import { idSegment } from '../common/ids.js';
import type { JsonRecord } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { localTime } from '../common/time.js';
import { ObjectPlanner } from '../objects/object-planner.js';
import { type AutomationRequest, checkReplaceable, contentOf, ruleOf } from './automation-request.js';
import { Automations } from './automations.js';
import { compileRule } from './compile-rule.js';
import { type Interrupted, Interruptions } from './interruptions.js';
import { type Pause, Pauses } from './pauses.js';
import type { SkippedDevice } from './planning/draft.js';
import { type PlannedRule, RulePlanner } from './planning/rule-planner.js';
import { Replays } from './replays.js';
import { RuleMemories } from './rule-memories.js';
import { groupsOf, type GroupView, inWords } from './rule-words.js';
import { ScriptEngines, type ScriptStatus } from './script-engines.js';
import { type Script, toScript } from './script.js';
import { type Warning, Warnings } from './warnings.js';

const FOLDER = 'script.js.automations';
const JAVASCRIPT = 'Javascript/js';

interface Findings extends Interrupted {
  pausedUntil?: string;
  groups?: GroupView[];
  skipped?: SkippedDevice[];
  warnings?: Warning[];
}

export interface SavedAutomation extends ScriptStatus, Findings {
  id: string;
  created: boolean;
  enabled: boolean;
}

function newId(name: string = ''): string {
  if (!/[\p{L}\p{N}]/u.test(name)) throw malformed('A new automation needs a name with a letter or digit in it.');
  return `${FOLDER}.${idSegment(name)}`;
}

@Injectable()
export class AutomationWriter {
  constructor(
    private readonly catalog: Catalog,
    private readonly automations: Automations,
    private readonly rules: RulePlanner,
    private readonly objects: ObjectPlanner,
    private readonly engines: ScriptEngines,
    private readonly memories: RuleMemories,
    private readonly pauses: Pauses,
    private readonly interruptions: Interruptions,
    private readonly warnings: Warnings,
    private readonly replays: Replays,
    private readonly writeGate: WriteGate,
  ) {}

  async save(caller: Caller, request: AutomationRequest, signal: AbortSignal): Promise<SavedAutomation> {
    const isDryRun = caller.action?.dryRun;
    if (request.replay && !isDryRun) throw malformed('replay goes with dry_run.');
    const existing = request.id?.trim() ? await this.automations.load(caller, request.id.trim()) : undefined;
    const id = existing?.id ?? newId(request.name);
    const content = contentOf(request, existing);
    if (existing && content !== 'none') checkReplaceable(existing, content, request.force);

    const planned = content === 'rule' ? await this.rules.plan(caller, ruleOf(request, existing ?? { id })) : undefined;
    const program = content === 'none' ? existing?.program : planned?.program;
    const pause = await this.pauses.plan(caller, request, existing, program);
    const change = await this.plan(caller, id, request, existing, pause, planned);
    const script = toScript(change.after);
    const findings: Findings = {
      pausedUntil: pause.until ? localTime(pause.until) : undefined,
      groups: planned && groupsOf(planned.program),
      skipped: planned?.skipped.length ? planned.skipped.slice(0, LIMITS.namesPerCall) : undefined,
      warnings:
        script.enabled || content !== 'none' ? await this.warnings.on(caller, toEntry(id, change.after)) : undefined,
      ...(await this.interruptions.of(caller, existing, script)),
    };
    const proof = isDryRun &&
      program && {
        inWords: inWords(program),
        replay: request.replay ? await this.replays.of(caller, program, request.replay, signal) : undefined,
      };
    const folders = existing || this.catalog.get(FOLDER) ? [] : [await this.planFolder(caller)];
    const savedAt = Date.now();
    await this.writeGate.commit(caller, [...folders, change, ...pause.changes], {
      findings: { ...proof, ...findings },
    });
    const status = await this.engines.afterSaving(caller, script, savedAt).catch((error: unknown) => ({
      started: null,
      note: `Saved, but whether it runs is unknown: ${asFailure(error).message}`,
    }));
    return { id, created: !existing, enabled: script.enabled, ...status, ...findings };
  }

  async delete(caller: Caller, typed: string, force: boolean): Promise<{ id: string; deleted: true } & Interrupted> {
    const entry = this.automations.resolve(caller, typed);
    const script = await this.automations.load(caller, entry.id);
    const findings = await this.interruptions.of(caller, script);
    const { changes } = await this.pauses.plan(caller, { enabled: false }, script, undefined);
    await this.writeGate.commit(caller, [{ kind: 'object-delete', entry }, ...changes], {
      mayLose: force,
      findings: { ...findings },
    });
    return { id: entry.id, deleted: true, ...findings };
  }

  private async plan(
    caller: Caller,
    id: string,
    request: AutomationRequest,
    existing: Script | undefined,
    pause: Pause,
    planned: PlannedRule | undefined,
  ): Promise<ObjectWrite> {
    const name = request.name?.trim();
    const enabled = request.paused_until ? pause.isInRule : (request.enabled ?? existing?.enabled ?? true);
    const engine = existing?.engine ?? (await this.engines.forNewScript());
    const common: JsonRecord = { enabled, ...(name && { name }), ...(!existing && { engine, engineType: JAVASCRIPT }) };
    const pausedUntil = pause.isInRule ? pause.until : undefined;
    const isSource = Boolean(request.source?.trim());
    // A pause alone leaves the groups as they are.
    const unchanged = !isSource &&
      existing?.program?.pausedUntil !== pausedUntil &&
      existing?.program && { rule: existing.stamp!.rule!, program: existing.program };
    const compiled = planned ?? unchanged;
    if (isSource)
      Object.assign(common, { source: request.source }, request.description && { desc: request.description });
    if (compiled) {
      const generation = await this.memories.generationFor({ id, engine, program: existing?.program });
      const source = compileRule(compiled.rule, { ...compiled.program, pausedUntil, generation });
      Object.assign(common, { source, engineType: JAVASCRIPT, compiled: null, sourceHash: null });
    }
    const change = await this.objects.plan(caller, id, (before) => {
      if (before && !existing)
        throw new Failure(
          'already_exists',
          `${id} exists already.`,
          'Pass it as id to change it, or use another name.',
        );
      if ((before && toScript(before).source) !== existing?.source) throw overtaken(id);
      return { type: 'script', common };
    });
    return compiled ? { ...change, isCompiled: true } : change;
  }

  private planFolder(caller: Caller): Promise<ObjectWrite> {
    return this.objects.plan(caller, FOLDER, { type: 'channel', common: { name: 'automations' } });
  }
}
