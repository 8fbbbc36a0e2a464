import { Injectable } from '@nestjs/common';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { Failure } from '../../common/failure.js';
import { hashOf } from '../../common/hash.js';
import { lineage, parentId } from '../../common/ids.js';
import { LIMITS } from '../../common/limits.js';
import { readDays } from '../../common/weekdays.js';
import type { Selection } from '../../control/selection.js';
import type { Device } from '../../devices/model/device.js';
import { statesIn } from '../../devices/slots/slot.js';
import type { Input, Key, Trigger } from '../../rule-engine/program.js';
import { readDuration, readInterval, readMonthDays, wrong } from '../../timers/times.js';
import type { RuleTrigger, Subject } from '../rule.js';
import type { Comparable } from './comparable.js';
import { Comparisons, subjectWords } from './comparisons.js';
import type { Draft, Planned } from './draft.js';
import { keysFor, plainWays, waysAmong } from './keys.js';
import { timeOfDay } from './periods.js';
import { COMPARISONS, hasAny, kindOf, omitting, SUBJECT } from './rule-parts.js';
import { amountIn, type Found, Subjects } from './subjects.js';

const DAYS = ['days', 'day_of_month'];
const KINDS = {
  press: [...SUBJECT, 'button', ...DAYS],
  silent: [...SUBJECT, ...DAYS],
  id: [...SUBJECT, ...COMPARISONS, 'for', 'hysteresis', ...DAYS],
  at: ['offset', 'random', ...DAYS],
  every: ['random', ...DAYS],
};

type WithoutKey<Kind> = Kind extends unknown ? Omit<Kind, 'key'> : never;
type Untitled = WithoutKey<Trigger>;

/** Checks the triggers of a rule against the installation. */
@Injectable()
export class TriggerPlanner {
  constructor(
    private readonly catalog: Catalog,
    private readonly subjects: Subjects,
    private readonly comparisons: Comparisons,
  ) {}

  async plan(draft: Draft, typed: RuleTrigger, others: RuleTrigger[]): Promise<Planned<RuleTrigger, Trigger>> {
    const kind = kindOf(typed, KINDS, hasAny(typed, SUBJECT) ? 'id' : undefined);
    if ((kind === 'press' || kind === 'silent') && !hasAny(typed, SUBJECT))
      throw wrong(`${kind} needs its device.`, 'Add target, room and type, or id.');
    const days = { weekdays: readDays(typed.days), monthDays: readMonthDays(typed.day_of_month) };
    const [stored, made] = await (kind === 'id'
      ? this.onValue(draft, typed)
      : kind === 'press'
        ? this.onPress(
            draft,
            typed,
            others.some(({ press }) => press === 'double'),
          )
        : kind === 'silent'
          ? this.onSilence(draft, typed)
          : this.onTime(draft, typed));
    if ('watches' in made) draft.origins.push(...made.watches.map(({ origin }) => origin));
    const says = [made.says, ...draft.words.days(days)].join(', ');
    // The members of a group are left out, so that each keeps its hold when another joins.
    const key = hashOf(JSON.stringify(Object.entries(stored).sort(([a], [b]) => a.localeCompare(b)))).slice(0, 8);
    return [stored, { ...made, ...days, says, key }];
  }

  private async onTime(draft: Draft, typed: RuleTrigger): Promise<Planned<RuleTrigger, Untitled>> {
    const { words } = draft;
    const everySeconds = typed.every === undefined ? undefined : readInterval(typed.every);
    const randomMs =
      typed.random === undefined
        ? undefined
        : readDuration(typed.random, Math.min(LIMITS.ruleSunOffsetMs, (everySeconds ?? Infinity) * 1000));
    const at = typed.at === undefined ? undefined : timeOfDay(draft, typed.at, typed.offset);
    if (at === 86_400) throw wrong('24:00 belongs to two days.', 'Write 00:00.');
    const says = [
      at === undefined
        ? words.say('rule.every', { span: words.span(everySeconds! * 1000) })
        : words.say(typeof at === 'number' ? 'rule.at' : at.offsetMs ? 'rule.besideSun' : 'rule.atSun', {
            time: words.time(at),
          }),
      ...(randomMs ? [words.say('rule.random', { span: words.span(randomMs) })] : []),
    ];
    const seed = randomMs ? Buffer.from(hashOf(draft.seed + says.join()), 'base64url').readInt32BE() : undefined;
    return [typed, { on: 'time', says: says.join(', '), at, everySeconds, randomMs, seed }];
  }

  private async onValue(draft: Draft, typed: RuleTrigger): Promise<Planned<RuleTrigger, Untitled>> {
    const { words } = draft;
    const [stored, { members, probes, testWords }] = await this.comparisons.plan(draft, typed);
    const holdMs = typed.for === undefined ? undefined : readDuration(typed.for);
    if (typed.hysteresis && !hasAny(typed, ['above', 'below']))
      throw wrong('hysteresis goes with above or below.', 'Add one, or leave it out.');
    const hysteresis = typed.hysteresis ? Math.abs(amountIn(typed.hysteresis, members[0]!)) : undefined;
    const subject = subjectWords(members, words);
    const says = [
      testWords ? words.say(members[0]!.verb, { subject, test: testWords }) : words.say('rule.changes', { subject }),
      ...(holdMs ? [words.say('rule.held', { span: words.span(holdMs) })] : []),
      ...(hysteresis
        ? [words.say('rule.hysteresis', { value: words.value(hysteresis, { unit: probes[0]!.source.unit }) })]
        : []),
    ];
    const watches = members.map(({ origin, repeats }, index) => ({ ...probes[index]!, origin, repeats }));
    return [stored, { on: 'value', says: says.join(', '), watches, holdMs, hysteresis }];
  }

  private async onSilence(draft: Draft, typed: RuleTrigger): Promise<Planned<RuleTrigger, Untitled>> {
    const holdMs = readDuration(typed.silent!);
    if (holdMs < 1000) throw wrong('silent is less than a second.', 'Give a span such as 6h.');
    const { members, stored } = hasAny(typed, ['id', 'measure'])
      ? await this.subjects.comparables(draft, typed, 'read')
      : this.reporting(draft, typed);
    const watches = members.map(({ source, origin }) => ({
      source: { ...source, inputs: source.inputs.map(({ read }) => ({ read })) },
      origin,
      test: {},
    }));
    const subject = draft.words.names(
      members.map(({ source }) => source.name),
      'disjunction',
    );
    const says = draft.words.say('rule.silent', { subject, span: draft.words.span(holdMs) });
    return [
      { ...stored, ...omitting(typed, SUBJECT) },
      { on: 'silence', says, watches, holdMs },
    ];
  }

  /** Whether a device can be reached is its adapter's word, and no sign of life. */
  private reporting(draft: Draft, selection: Selection): Found<Pick<Comparable, 'source' | 'origin'>> {
    const inputsOf = ({ main, slots }: Device): Input[] => {
      const states = [main, ...statesIn({ ...slots, reachable: undefined, unreachable: undefined })];
      return [...new Set(states)].filter(({ readable }) => readable).map(({ id }) => ({ read: id }));
    };
    const lacks = (device: Device): Failure => wrong(`${draft.nameOf(device)} reports nothing.`, 'Use another device.');
    const found = this.subjects.devices(draft, selection, (device) => inputsOf(device).length > 0, lacks);
    const members = found.members.map((device) => ({
      source: { name: draft.nameOf(device), inputs: inputsOf(device) },
      origin: draft.originOf(device),
    }));
    return { ...found, members };
  }

  private async onPress(
    draft: Draft,
    typed: RuleTrigger,
    waitsForSecond: boolean,
  ): Promise<Planned<RuleTrigger, Untitled>> {
    const statesBelow = (id: string): Entry[] =>
      this.catalog.below(id).filter((entry) => entry.type === 'state' && draft.view.sees(entry.id));
    let [stored, watches]: [Subject, Key[]] = [{}, []];
    if (typed.id) {
      const entry = this.subjects.watchable(draft, await this.subjects.stateId(draft, typed.id, 'read'));
      const unit = parentId(entry.id);
      const ways = waysAmong(/\.PRESS_\w+$/.test(entry.id) ? statesBelow(unit) : [entry], unit, statesBelow(unit));
      const all = ways.length > 0 && (entry.valueType !== 'boolean' || ways.length > 1) ? ways : plainWays(entry);
      if (all.length === 0)
        throw new Failure(
          'unsupported',
          `It is not known how ${entry.id} tells a press.`,
          'Use equals with its value.',
        );
      [stored, watches] = [
        { id: entry.id },
        keysFor(all, typed, this.subjects.ofState(draft, entry).origin, waitsForSecond),
      ];
    } else {
      const waysOf = ({ main }: Device): ReturnType<typeof waysAmong> => {
        const unit = lineage(main.id).find((id) => this.catalog.get(id)?.type === 'device') ?? parentId(main.id);
        return waysAmong(statesBelow(unit), unit);
      };
      const lacks = (device: Device): Failure =>
        new Failure('unsupported', `No button of ${draft.nameOf(device)} is known.`, 'Give the id of its state.');
      const found = this.subjects.devices(draft, typed, (device) => waysOf(device).length > 0, lacks);
      stored = found.stored;
      watches = found.members.flatMap((device) =>
        keysFor(waysOf(device), typed, draft.originOf(device), waitsForSecond),
      );
    }
    const names = draft.words.names([...new Set(watches.map(({ origin }) => origin.name))], 'disjunction');
    const says = draft.words.say(`rule.press.${typed.press!}`, {
      subject: typed.button ? `${names} (${typed.button})` : names,
    });
    return [
      { ...stored, ...omitting(typed, SUBJECT) },
      { on: 'press', says, watches },
    ];
  }
}
