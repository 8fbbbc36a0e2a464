import { Injectable } from '@nestjs/common';
import { LIMITS } from '../../common/limits.js';
import { parseBoolean } from '../../common/typed-input.js';
import type { Selection } from '../../control/selection.js';
import type { Step } from '../../rule-engine/program.js';
import { readDuration, wrong } from '../../timers/times.js';
import type { RuleAction } from '../rule.js';
import { caseWords, ConditionPlanner } from './condition-planner.js';
import { DeviceActions, REMEMBERED } from './device-actions.js';
import type { Draft, Planned } from './draft.js';
import { Notices } from './notices.js';
import { checkIdAlone, hasAny, kindOf, omitting, SELECTION, SUBJECT, withoutFiller } from './rule-parts.js';
import { StateActions } from './state-actions.js';

const WRITING = [...SUBJECT, 'for'];
const KINDS = {
  set: [...SELECTION, 'for'],
  copy: [...WRITING, 'ack'],
  toggle: [...WRITING, 'ack'],
  step: [...WRITING, 'ack'],
  value: [...WRITING, 'ack'],
  scene: [],
  notify: ['title', 'to', 'via'],
  if: ['then', 'else'],
  wait_until: ['timeout', 'then', 'else'],
  wait: ['random'],
  repeat: ['until', 'every', 'times'],
  remember: SELECTION,
  restore: SELECTION,
};

type PlannedStep = Planned<RuleAction, Step>;

/** `remember` and `restore` take their devices as a name, as an object, or beside `true`. */
function selectionIn(typed: RuleAction, key: 'remember' | 'restore'): Selection | undefined {
  const own = typed[key]!;
  if (typeof own === 'object') return withoutFiller(own);
  if (parseBoolean(own) === undefined) return { ...omitting(typed, [key]), target: String(own) };
  return hasAny(typed, SELECTION) ? omitting(typed, [key]) : undefined;
}

/** Resolves the actions of a rule to the steps that it will take whenever it runs. */
@Injectable()
export class ActionPlanner {
  constructor(
    private readonly conditions: ConditionPlanner,
    private readonly states: StateActions,
    private readonly devices: DeviceActions,
    private readonly notices: Notices,
  ) {}

  each(draft: Draft, list: string, items: RuleAction[] = []): Promise<Planned<RuleAction[], Step[]>> {
    return draft.each(list, items, (item) => this.plan(draft, item));
  }

  private async plan(draft: Draft, typed: RuleAction): Promise<PlannedStep> {
    if (typed.id && !hasAny(typed, Object.keys(KINDS)))
      throw wrong('value is missing.', 'Give value, copy, step or toggle.');
    const kind = kindOf(typed, KINDS);
    if (kind === 'scene') return this.states.scene(draft, typed.scene!);
    if (kind === 'notify') return this.notices.plan(draft, typed);
    if (kind === 'if') return this.choice(draft, typed);
    if (kind === 'wait') return this.wait(draft, typed);
    if (kind === 'wait_until') return this.waitUntil(draft, typed);
    if (kind === 'repeat') return this.repeat(draft, typed);
    const plan = (one: RuleAction): Promise<PlannedStep> =>
      kind === 'remember' || kind === 'restore' ? this.memory(draft, one, kind) : this.write(draft, one);
    return draft.perOrigin(typed, plan, (cases, by) => ({
      do: 'case',
      says: caseWords(
        draft,
        by,
        cases.map(([, step]) => step.says!),
      ),
      cases: cases.map(([key, step]) => [key, [step]]),
    }));
  }

  private write(draft: Draft, typed: RuleAction): Promise<PlannedStep> {
    checkIdAlone(typed);
    if (typed.id && !typed.measure) return this.states.set(draft, typed);
    if (typed.ack) throw wrong('ack goes only with id.', 'A device takes commands.');
    return this.devices.set(draft, typed);
  }

  private async memory(draft: Draft, typed: RuleAction, kind: 'remember' | 'restore'): Promise<PlannedStep> {
    const selection = selectionIn(typed, kind);
    if (selection) {
      const [stored, step] = await this.devices[kind](draft, selection);
      return [{ [kind]: stored }, step];
    }
    if (kind === 'remember')
      throw wrong('remember names no device.', 'Write it like {remember: {room: "Kitchen", type: "light"}}.');
    return [{ restore: true }, { do: 'restore', things: [REMEMBERED], says: draft.words.say('rule.restoreAll') }];
  }

  private async choice(draft: Draft, typed: RuleAction): Promise<PlannedStep> {
    if (!typed.then && !typed.else) throw wrong('if has no then.', 'Give the actions as then, or else.');
    const [conditions, check] = await this.conditions.all(draft, 'if', typed.if!);
    const [branches, yes, no] = await this.branches(draft, typed);
    return [
      { if: conditions, ...branches },
      { do: 'if', says: draft.words.say('rule.if', { what: check.says }), check, yes, no },
    ];
  }

  private async branches(draft: Draft, typed: RuleAction): Promise<[RuleAction, Step[], Step[]]> {
    const [[ifSo, yes], [ifNot, no]] = [
      await this.each(draft, 'then', typed.then),
      await this.each(draft, 'else', typed.else),
    ];
    return [
      withoutFiller(
        Object.fromEntries([
          ['then', ifSo],
          ['else', ifNot],
        ]),
      ),
      yes,
      no,
    ];
  }

  private wait({ words }: Draft, typed: RuleAction): PlannedStep {
    const [ms, randomMs] = [
      readDuration(typed.wait!),
      typed.random === undefined ? undefined : readDuration(typed.random),
    ];
    const says = [
      words.say('rule.wait', { span: words.span(ms) }),
      ...(randomMs ? [words.say('rule.randomLonger', { span: words.span(randomMs) })] : []),
    ];
    return [typed, { do: 'wait', says: says.join(', '), ms, randomMs }];
  }

  private async waitUntil(draft: Draft, typed: RuleAction): Promise<PlannedStep> {
    const ms = typed.timeout === undefined ? LIMITS.ruleWaitMs : readDuration(typed.timeout);
    const [conditions, until] = await this.conditions.all(draft, 'wait_until', typed.wait_until!);
    const [branches, onMet, onTimeout] = await this.branches(draft, typed);
    const says = draft.words.say('rule.waitUntil', { what: until.says, span: draft.words.span(ms) });
    return [
      { wait_until: conditions, timeout: typed.timeout, ...branches },
      { do: 'wait', says, ms, until, onMet, onTimeout },
    ];
  }

  private async repeat(draft: Draft, typed: RuleAction): Promise<PlannedStep> {
    const { words } = draft;
    if (!typed.until && !typed.times) throw wrong('repeat would never end.', 'Add until, or times.');
    const [actions, steps] = await this.each(draft, 'repeat', typed.repeat);
    // Without every, a wait among its own actions sets the pace.
    const everyMs =
      typed.every === undefined ? 0 : readDuration(/\d/.test(typed.every) ? typed.every : `1 ${typed.every}`);
    const paceMs = steps.reduce((sum, step) => sum + (step.do === 'wait' && !step.until ? step.ms : 0), everyMs);
    if (paceMs < 1000) throw wrong('repeat needs at least a second between two rounds.', 'Add every, such as 5min.');
    const [conditions, until] = typed.until ? await this.conditions.all(draft, 'until', typed.until) : [];
    const times = typed.times ?? LIMITS.ruleRepeats;
    const says = [
      words.say('rule.repeat'),
      everyMs && words.say('rule.apart', { span: words.span(everyMs) }),
      words.say(until ? 'rule.atMostTimes' : 'rule.times', { number: times }),
      until && words.say('rule.until', { what: until.says }),
    ];
    return [
      { ...typed, repeat: actions, until: conditions },
      { do: 'repeat', says: says.filter(Boolean).join(', '), steps, times, everyMs, until },
    ];
  }
}
