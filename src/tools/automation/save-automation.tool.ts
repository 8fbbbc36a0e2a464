import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { Choice, Flag, NestedList, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { AutomationWriter, type SavedAutomation } from '../../rules/automation-writer.js';
import { RETRIGGER_MODES, type Rule } from '../../rules/rule.js';
import { ActionFields, ConditionFields, PARTS_OF_RULE, TriggerFields } from './rule-fields.js';

const OPTIONAL = { optional: true };

class SaveAutomationInput {
  @Text('The automation to change; what is left out stays. Omit to create one', OPTIONAL)
  id?: string;

  @Text('Needed to create one', { optional: true, max: LIMITS.ruleNameCharacters })
  name?: string;

  @Text('What it is for', OPTIONAL)
  description?: string;

  @NestedList(
    'Any one starts it, and any member of a group. Without a comparison: any change',
    TriggerFields,
    PARTS_OF_RULE,
  )
  triggers?: TriggerFields[];

  @NestedList('All must hold when it is triggered', ConditionFields, PARTS_OF_RULE)
  conditions?: ConditionFields[];

  @NestedList('In order. room "{room}" and target "{device}" mean the one that triggered', ActionFields, PARTS_OF_RULE)
  actions?: ActionFields[];

  @Choice('When triggered during a wait. Default: restart', RETRIGGER_MODES, OPTIONAL)
  retrigger?: Rule['retrigger'];

  @Text('Least time between two runs', OPTIONAL)
  cooldown?: string;

  @Text('JavaScript instead of a rule; needs allowScripts', { optional: true, max: LIMITS.scriptCharacters })
  source?: string;

  @Flag('False switches it off')
  enabled?: boolean;

  @Text('Such as Monday 8:00', OPTIONAL)
  paused_until?: string;

  @Text('With dry_run: try it on logged history, such as -7d', OPTIONAL)
  replay?: string;

  @Flag('Overwrite what was edited or written by hand')
  force?: boolean;
}

@Tool({
  name: 'save_automation',
  title: 'Save an automation',
  description:
    'Creates or changes a rule that the javascript adapter runs, and reports whether it started. Example: {name, triggers: [{type: "window", measure: "open", equals: true, for: "15min"}], conditions: [{after: "sunset"}], actions: [{notify: "{device} is open"}, {room: "{room}", type: "thermostat", set: {temperature: 16}, for: "1h"}]}. dry_run gives it in words, with warnings. {id, enabled} switches any script on or off.',
  input: SaveAutomationInput,
  toolset: 'automation',
  effect: 'configure',
})
export class SaveAutomationTool implements ToolHandler<SaveAutomationInput> {
  constructor(private readonly writer: AutomationWriter) {}

  run(caller: Caller, input: SaveAutomationInput, signal: AbortSignal): Promise<SavedAutomation> {
    return this.writer.save(caller, input, signal);
  }
}
