import { LIMITS } from '../../common/limits.js';
import type { Selection } from '../../control/selection.js';
import {
  Choice,
  Flag,
  Integer,
  Nested,
  NestedList,
  Scalar,
  ScalarOrNested,
  Text,
  TextList,
} from '../../mcp/tools/fields.js';
import {
  type Operand,
  type Press,
  PRESSES,
  type RuleAction,
  type RuleCondition,
  type Typed,
} from '../../rules/rule.js';
import { DeviceSelection, DeviceSettings } from '../home/device-fields.js';

const OPTIONAL = { optional: true };
const ANY_TEXT = { optional: true, keepsEmpty: true };
export const PARTS_OF_RULE = { optional: true, max: LIMITS.ruleItems };
const INNER = { ...PARTS_OF_RULE, isOpaque: true };
const SCALARS: ('string' | 'number' | 'boolean')[] = ['string', 'number', 'boolean'];

class SubjectFields extends DeviceSelection {
  @Text('State id or name', OPTIONAL)
  id?: string;

  @Text('Field of the status: open, temperature, consumption, offline, low_battery…', OPTIONAL)
  measure?: string;
}

class OperandFields extends SubjectFields {
  @Scalar('Added to it', ['number'], OPTIONAL)
  offset?: Typed;
}

class ComparisonFields extends SubjectFields {
  @ScalarOrNested('A value, or another state as {id or target, measure, offset}', SCALARS, OperandFields, ANY_TEXT)
  equals?: Typed | Operand;

  @ScalarOrNested('Likewise', SCALARS, OperandFields, ANY_TEXT)
  not_equals?: Typed | Operand;

  @ScalarOrNested('Likewise', ['number'], OperandFields, OPTIONAL)
  above?: Typed | Operand;

  @ScalarOrNested('Likewise', ['number'], OperandFields, OPTIONAL)
  below?: Typed | Operand;

  @TextList('mon, mon-fri, weekend', OPTIONAL)
  days?: string[];

  @Text('1, "1, 15" or last', OPTIONAL)
  day_of_month?: string;
}

export class TriggerFields extends ComparisonFields {
  @Text('Only once it has held this long, such as 10min', OPTIONAL)
  for?: string;

  @Scalar('Fires again only after going back this far', ['number'], OPTIONAL)
  hysteresis?: Typed;

  @Text('No report for this long', OPTIONAL)
  silent?: string;

  @Choice('Of a button', PRESSES, OPTIONAL)
  press?: Press;

  @Text('Which, if it has several', OPTIONAL)
  button?: string;

  @Text('06:30, sunrise or sunset', OPTIONAL)
  at?: string;

  @Text('From sunrise or sunset, such as -30min', OPTIONAL)
  offset?: string;

  @Text('Such as 15min', OPTIONAL)
  every?: string;

  @Text('Up to this much later', OPTIONAL)
  random?: string;
}

export class ConditionFields extends ComparisonFields {
  @Choice('Of a group', ['any', 'all'], OPTIONAL)
  match?: 'any' | 'all';

  @Text('With equals: unchanged for this long', OPTIONAL)
  for?: string;

  @Text('22:00 or sunrise; sunset alone lasts until sunrise', OPTIONAL)
  after?: string;

  @Text('06:00, sunrise or sunset', OPTIONAL)
  before?: string;

  @Text('First day, such as 1 December', OPTIONAL)
  from?: string;

  @Text('Last day', OPTIONAL)
  to?: string;

  @Text('The sun stands on this side, such as south', OPTIONAL)
  sun_on?: string;

  @NestedList('Conditions of which one must hold', ConditionFields, INNER)
  any?: RuleCondition[];

  @NestedList('All must', ConditionFields, INNER)
  all?: RuleCondition[];

  @NestedList('None may', ConditionFields, INNER)
  not?: RuleCondition[];
}

export class ActionFields extends SubjectFields {
  @Scalar('With id: what to write', SCALARS, ANY_TEXT)
  value?: Typed;

  @ScalarOrNested(
    "Instead of value: another state's, by id or as {target, measure, offset}",
    ['string'],
    OperandFields,
    OPTIONAL,
  )
  copy?: Typed | Operand;

  @Scalar('Instead of value: add this', ['number'], OPTIONAL)
  step?: Typed;

  @Flag('Instead of value: the opposite')
  toggle?: boolean;

  @Flag('With id: true only records the value')
  ack?: boolean;

  @Nested('As in control_device', DeviceSettings, OPTIONAL)
  set?: DeviceSettings;

  @Text('Then go back to how it was, such as 5min', OPTIONAL)
  for?: string;

  @Text('Name or id', OPTIONAL)
  scene?: string;

  @Text('Such as 5min', OPTIONAL)
  wait?: string;

  @Text('With wait: up to this much longer', OPTIONAL)
  random?: string;

  @Text(
    'Message. Takes {device}, {room}, {value} with its unit, {time}, {Name:measure}, and {devices} for those of a group that match',
    { optional: true, max: LIMITS.messageCharacters },
  )
  notify?: string;

  @Text('As in send_message', { optional: true, max: LIMITS.messageTitleCharacters })
  title?: string;

  @Text('Likewise', OPTIONAL)
  to?: string;

  @Text('Likewise', OPTIONAL)
  via?: string;

  @NestedList('Conditions', ConditionFields, INNER)
  if?: RuleCondition[];

  @NestedList('Actions', ActionFields, INNER)
  then?: RuleAction[];

  @NestedList('Actions; also on timeout', ActionFields, INNER)
  else?: RuleAction[];

  @NestedList('Conditions', ConditionFields, INNER)
  wait_until?: RuleCondition[];

  @Text('Then it goes on anyway', OPTIONAL)
  timeout?: string;

  @NestedList('Actions', ActionFields, INNER)
  repeat?: RuleAction[];

  @NestedList('With repeat: conditions', ConditionFields, INNER)
  until?: RuleCondition[];

  @Text('With repeat: such as 5min', OPTIONAL)
  every?: string;

  @Integer('With repeat: at most', { optional: true, min: 0, max: LIMITS.ruleRepeats })
  times?: number;

  @ScalarOrNested('A device, or {room, type}', ['string'], DeviceSelection, OPTIONAL)
  remember?: Typed | Selection;

  @ScalarOrNested('True puts back what was remembered', ['boolean'], DeviceSelection, OPTIONAL)
  restore?: Typed | Selection;
}
