import { Injectable } from '@nestjs/common';
import { holdsSecret } from '../../access/secrets.js';
import { type Entry, isButton, nameOf } from '../../catalog/entry.js';
import { isVariable } from '../../catalog/special-states.js';
import { hasClosedChoices } from '../../catalog/values/coerce-value.js';
import { WriteGate } from '../../changes/write-gate.js';
import { Failure } from '../../common/failure.js';
import { choicesOf } from '../../devices/slots/labels.js';
import type { Coding, Scalar, Step, Write } from '../../rule-engine/program.js';
import { SceneRunner } from '../../scenes/scene-runner.js';
import { StatePlanner } from '../../states/state-planner.js';
import { readDuration, wrong } from '../../timers/times.js';
import type { Operand, RuleAction, Typed } from '../rule.js';
import type { Comparable } from './comparable.js';
import { checkAlike, fullName } from './comparisons.js';
import type { Draft, Planned } from './draft.js';
import { amountIn, Subjects } from './subjects.js';

export function operandOf(typed: Typed | Operand): Operand {
  return typeof typed === 'object' ? typed : { id: String(typed) };
}

function wayBack({ kind, source }: Comparable): Pick<Write, 'from' | 'orElse'> {
  if (kind !== 'flag') return { from: source };
  return {
    from: { ...source, inputs: source.inputs.map((input) => ({ ...input, switchedBy: input })) },
    orElse: false,
  };
}

/** One scene is often the way back from another. */
const ANY_SCENE = 'scene';

const FLAGS: Coding = {
  table: [
    [true, true],
    [false, false],
  ],
};

/** Keeps a value that is known only when the rule runs to what the state takes. */
function boundsOf(entry: Entry, target: Entry): Pick<Write, 'range' | 'as'> {
  if (entry.valueType === 'boolean') return { as: FLAGS };
  if (entry.labels && (entry.valueType !== 'number' || hasClosedChoices(entry)))
    return { as: { table: choicesOf({ entry }).map(([stored]) => [stored, stored]) } };
  const isPassedOn = !entry.alias?.writeFormula && entry.unit === target.unit;
  const { min = isPassedOn ? target.min : undefined, max = isPassedOn ? target.max : undefined } = entry;
  return { range: [min ?? null, max ?? null], as: entry.valueType === 'number' ? {} : undefined };
}

/** Plans the actions that name one state, or a scene. */
@Injectable()
export class StateActions {
  constructor(
    private readonly states: StatePlanner,
    private readonly scenes: SceneRunner,
    private readonly subjects: Subjects,
    private readonly writeGate: WriteGate,
  ) {}

  async set(draft: Draft, typed: RuleAction): Promise<Planned<RuleAction, Step>> {
    const { words, caller } = draft;
    const ack = typed.ack || undefined;
    const [entry, target] = this.states.writable(caller, await this.subjects.stateId(draft, typed.id!, 'write'), ack);
    if (holdsSecret(entry) || holdsSecret(target))
      throw new Failure('protected', `The script would show the secret for ${entry.id}.`, 'Use set_state.');
    const own = this.subjects.ofState(draft, entry);
    const forMs = typed.for === undefined ? undefined : readDuration(typed.for);
    if ((typed.value === undefined || forMs) && (await this.writeGate.guards(entry)))
      throw new Failure(
        'unsupported',
        `${entry.id} is guarded, and what this would write to it cannot be approved now.`,
        'Give each value itself.',
      );
    const [stored, write, what] = await this.writeOf(draft, { ...typed, id: entry.id }, own, boundsOf(entry, target));
    if (forMs && (!entry.readable || isButton(entry)))
      throw new Failure('unsupported', `${entry.id} holds no value to go back to.`, 'Use wait, and a second action.');
    if (forMs || typed.step !== undefined || typed.toggle) this.subjects.watchable(draft, entry.id);
    const back = forMs
      ? [{ device: entry.id, name: own.source.name, writes: [{ write: entry.id, ...wayBack(own), ack }] }]
      : undefined;
    const says = [
      `${own.source.name}: ${what}`,
      ...(forMs ? [words.say('rule.for', { span: words.span(forMs) })] : []),
    ].join(', ');
    const things = [draft.view.owning(entry.id)?.id ?? entry.id];
    return [
      stored,
      { do: 'set', says, things, writes: [Object.assign(write, { ack, thing: back && entry.id })], forMs, back },
    ];
  }

  async scene(draft: Draft, typed: string): Promise<Planned<RuleAction, Step>> {
    const change = await this.scenes.plan(draft.caller, typed);
    const write = { write: change.entry.id, value: true };
    draft.commands.push([write, change]);
    const says = draft.words.say('rule.scene', { name: nameOf(change.entry, draft.view.language) });
    return [{ scene: change.entry.id }, { do: 'set', says, things: [ANY_SCENE], writes: [write] }];
  }

  private async writeOf(
    draft: Draft,
    typed: RuleAction,
    own: Comparable,
    bounds: Pick<Write, 'range' | 'as'>,
  ): Promise<[RuleAction, Write, string]> {
    const [{ words }, id] = [draft, typed.id!];
    const unset = (start: Scalar): Scalar | undefined => (isVariable(id) ? start : undefined);
    if (typed.copy !== undefined) {
      const [copy, other] = await this.subjects.one(draft, operandOf(typed.copy));
      checkAlike(other, own);
      const what = words.say('rule.setTo', { value: fullName(other, words) });
      return [{ ...typed, copy }, { write: id, from: other.source, ...bounds }, what];
    }
    if (typed.toggle) {
      if (own.kind !== 'flag')
        throw wrong(`${id} is not true or false, so it cannot be toggled.`, 'Use if, or target with toggle.');
      return [
        typed,
        {
          write: id,
          from: own.source,
          orElse: unset(false),
          as: {
            table: [
              [true, false],
              [false, true],
            ],
          },
        },
        words.say('rule.toggle'),
      ];
    }
    if (typed.step !== undefined) {
      const step = amountIn(typed.step, own);
      return [
        typed,
        { write: id, from: own.source, orElse: unset(0), step, ...bounds },
        `${step > 0 ? '+' : ''}${words.value(step, { unit: own.source.unit })}`,
      ];
    }
    const change = this.states.plan(draft.caller, { id, value: typed.value, ack: typed.ack });
    const write = { write: id, value: change.value };
    draft.commands.push([write, change]);
    return [typed, write, words.say('rule.setTo', { value: words.value(change.value, own.source) })];
  }
}
