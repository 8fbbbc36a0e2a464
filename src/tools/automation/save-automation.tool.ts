import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { Choice, Flag, Nested, NestedList, Scalar, Text, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { AutomationWriter, type SavedAutomation } from '../../rules/automation-writer.js';
import { RETRIGGER_MODES, type Rule } from '../../rules/rule.js';
import { DeviceSelection, DeviceSettings } from '../home/device-fields.js';

type Typed = string | number | boolean;

const OPTIONAL = { optional: true };
const ANY_TEXT = { optional: true, keepsEmpty: true };
const PARTS = { optional: true, max: LIMITS.ruleItems };

class Comparison {
  @Text('State id or name', OPTIONAL)
  id?: string;

  @Scalar('The state has this value', ['string', 'number', 'boolean'], ANY_TEXT)
  equals?: Typed;

  @Scalar('The state has any other value', ['string', 'number', 'boolean'], ANY_TEXT)
  not_equals?: Typed;

  @Scalar('The state is greater than this', ['number'], OPTIONAL)
  above?: Typed;

  @Scalar('The state is less than this', ['number'], OPTIONAL)
  below?: Typed;

  @TextList('mon, mon-fri, weekend', OPTIONAL)
  days?: string[];
}

class Trigger extends Comparison {
  @Text('With id: only once it has held this long, such as 10min', OPTIONAL)
  for?: string;

  @Text('06:30, sunrise or sunset', OPTIONAL)
  at?: string;

  @Text('From sunrise or sunset, such as -30min', OPTIONAL)
  offset?: string;

  @Text('Such as 15min', OPTIONAL)
  every?: string;
}

class Condition extends Comparison {
  @Text('22:00, sunrise or sunset', OPTIONAL)
  after?: string;

  @Text('06:00, sunrise or sunset', OPTIONAL)
  before?: string;
}

class Action extends DeviceSelection {
  @Text('State id or name', OPTIONAL)
  id?: string;

  @Scalar('With id: what to write', ['string', 'number', 'boolean'], ANY_TEXT)
  value?: Typed;

  @Flag('With id: true only records the value')
  ack?: boolean;

  @Nested('As in control_device, without steps', DeviceSettings, OPTIONAL)
  set?: DeviceSettings;

  @Text('With set: then go back to how it was, such as 5min', OPTIONAL)
  for?: string;

  @Text('Name or id', OPTIONAL)
  scene?: string;

  @Text('Such as 5min', OPTIONAL)
  wait?: string;
}

class SaveAutomationInput {
  @Text('The automation to change; what is left out stays. Omit to create one', OPTIONAL)
  id?: string;

  @Text('Needed to create one', { optional: true, max: LIMITS.ruleNameCharacters })
  name?: string;

  @Text('What it is for', OPTIONAL)
  description?: string;

  @NestedList('Any one starts it. Each has id (alone: any change), at, or every', Trigger, PARTS)
  triggers?: Trigger[];

  @NestedList('All must hold when it is triggered', Condition, PARTS)
  conditions?: Condition[];

  @NestedList('In order. Each has id and value; set with target, or with room and type; scene; or wait', Action, PARTS)
  actions?: Action[];

  @Choice('When triggered during a wait. Default: restart', RETRIGGER_MODES, OPTIONAL)
  retrigger?: Rule['retrigger'];

  @Text('JavaScript instead of a rule; needs allowScripts', { optional: true, max: LIMITS.scriptCharacters })
  source?: string;

  @Flag('False pauses it')
  enabled?: boolean;

  @Flag('Overwrite what was edited or written by hand')
  force?: boolean;
}

@Tool({
  name: 'save_automation',
  title: 'Save an automation',
  description:
    'Creates or changes a rule that the javascript adapter runs, and reports whether it started. Example: {name, triggers: [{id, equals: true}], conditions: [{after: "sunset"}], actions: [{target: "Hall light", set: {power: true}, for: "5min"}]}. {id, enabled} switches any script on or off.',
  input: SaveAutomationInput,
  ids: { 'triggers.id': 'compare', 'conditions.id': 'compare', 'actions.id': 'write' },
  toolset: 'automation',
  effect: 'configure',
})
export class SaveAutomationTool implements ToolHandler<SaveAutomationInput> {
  constructor(private readonly writer: AutomationWriter) {}

  run(caller: Caller, input: SaveAutomationInput): Promise<SavedAutomation> {
    return this.writer.save(caller, input);
  }
}
