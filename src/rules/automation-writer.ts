import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { ObjectWrite } from '../changes/change.js';
import { overtaken } from '../changes/kinds/kind.js';
import { WriteGate } from '../changes/write-gate.js';
import { asFailure, Failure, malformed } from '../common/failure.js';
import { idSegment } from '../common/ids.js';
import type { JsonRecord } from '../common/json.js';
import { ObjectPlanner } from '../objects/object-planner.js';
import { ObjectReader } from '../objects/object-reader.js';
import { Automations } from './automations.js';
import { type CompiledRule, RulePlanner } from './rule-planner.js';
import type { Rule } from './rule.js';
import { ScriptEngines, type ScriptStatus } from './script-engines.js';
import { type Script, toScript } from './script.js';

const FOLDER = 'script.js.automations';
const JAVASCRIPT = 'Javascript/js';

export interface AutomationRequest extends Partial<Rule> {
  id?: string;
  source?: string;
  enabled?: boolean;
  force?: boolean;
}

export interface SavedAutomation extends ScriptStatus {
  id: string;
  created: boolean;
  enabled: boolean;
  skipped?: CompiledRule['skipped'];
}

type Content = 'rule' | 'source' | 'none';

function contentOf(request: AutomationRequest, existing: Script | undefined): Content {
  const { source, triggers, conditions, actions, retrigger, name, description, enabled } = request;
  if (source?.trim()) {
    if (triggers?.length || conditions?.length || actions?.length) throw malformed('Give a rule or source, not both.');
    return 'source';
  }
  if (!existing || triggers || conditions || actions || retrigger) return 'rule';
  if (existing.stamp && (name || description)) return 'rule';
  if (enabled !== undefined && !name && !description) return 'none';
  throw malformed('Give the parts of a rule, source, or enabled alone.');
}

function checkReplaceable({ id, kind, stamp, isEncrypted }: Script, content: Content, force: boolean = false): void {
  if (isEncrypted || !['rule', 'javascript', 'typescript'].includes(kind)) {
    throw new Failure(
      'unsupported',
      `${id} is ${isEncrypted ? 'encrypted' : `a ${kind} script`}, which only ioBroker's editor can rewrite.`,
      'It can be enabled, disabled or deleted, and a new automation saved beside it.',
    );
  }
  const loss =
    (stamp?.isEdited && 'was edited by hand') ||
    (stamp && content === 'source' && 'is a rule, which source would replace') ||
    (!stamp && content === 'rule' && 'was written by hand');
  if (loss && !force)
    throw new Failure('already_exists', `${id} ${loss}.`, 'Read it, ask the person, and pass force to overwrite it.');
}

/** What is left out stays as it was, so that changing the actions cannot drop a condition. */
function ruleOf(request: AutomationRequest, name: string, stored: Rule | undefined): Rule {
  return {
    name,
    description: request.description ?? stored?.description,
    triggers: request.triggers ?? stored?.triggers ?? [],
    conditions: request.conditions ?? stored?.conditions ?? [],
    actions: request.actions ?? stored?.actions ?? [],
    retrigger: request.retrigger ?? stored?.retrigger,
  };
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
    private readonly reader: ObjectReader,
    private readonly rules: RulePlanner,
    private readonly objects: ObjectPlanner,
    private readonly engines: ScriptEngines,
    private readonly writeGate: WriteGate,
  ) {}

  async save(caller: Caller, request: AutomationRequest): Promise<SavedAutomation> {
    const typed = request.id?.trim();
    const id = typed ? this.automations.resolve(caller, typed).id : newId(request.name);

    const existing = typed ? toScript(await this.reader.whole(caller, id)) : undefined;
    const [change, skipped] = await this.plan(caller, id, request, existing);
    const folders = existing || this.catalog.get(FOLDER) ? [] : [await this.planFolder(caller)];
    const savedAt = Date.now();
    await this.writeGate.commit(caller, [...folders, change], { findings: { skipped } });
    const script = toScript(change.after);
    const status = await this.engines.afterSaving(caller, script, savedAt).catch((error: unknown) => ({
      started: null,
      note: `Saved, but whether it runs is unknown: ${asFailure(error).message}`,
    }));
    return { id, created: !existing, enabled: script.enabled, ...status, skipped };
  }

  async delete(caller: Caller, typed: string, force: boolean): Promise<{ id: string; deleted: true }> {
    const entry = this.automations.resolve(caller, typed);

    await this.writeGate.commit(caller, [{ kind: 'object-delete', entry }], { mayLose: force });
    return { id: entry.id, deleted: true };
  }

  private async plan(
    caller: Caller,
    id: string,
    request: AutomationRequest,
    existing: Script | undefined,
  ): Promise<[ObjectWrite, SavedAutomation['skipped']]> {
    const name = request.name?.trim() || undefined;

    const content = contentOf(request, existing);
    if (existing && content !== 'none') checkReplaceable(existing, content, request.force);

    const common: JsonRecord = { enabled: request.enabled ?? existing?.enabled ?? true, ...(name && { name }) };
    if (!existing) Object.assign(common, { engine: await this.engines.forNewScript(), engineType: JAVASCRIPT });
    if (content === 'source')
      Object.assign(common, { source: request.source }, request.description && { desc: request.description });
    let compiled: CompiledRule | undefined;
    if (content === 'rule') {
      const stored = existing?.stamp?.rule;
      compiled = await this.rules.compile(caller, ruleOf(request, name ?? stored?.name ?? id, stored));
      Object.assign(common, { source: compiled.source, engineType: JAVASCRIPT, compiled: null, sourceHash: null });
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
    if (!compiled) return [change, undefined];
    const { skipped } = compiled;
    return [{ ...change, isCompiled: true }, skipped.length > 0 ? skipped : undefined];
  }

  private planFolder(caller: Caller): Promise<ObjectWrite> {
    return this.objects.plan(caller, FOLDER, { type: 'channel', common: { name: 'automations' } });
  }
}
