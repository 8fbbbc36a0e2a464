import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import type { Message, RunHandover } from '../changes/change.js';
import { type Committed, WriteGate } from '../changes/write-gate.js';
import { Failure } from '../common/failure.js';
import { quote } from '../common/text.js';
import { ConfirmingWriter, type Verdict } from '../control/confirming-writer.js';
import { summarizeOutcomes } from '../control/outcomes.js';
import type { HomeView } from '../devices/home-view.js';
import { Home } from '../devices/home.js';
import { type DeliveryReport, Messages, reportOnMessage } from '../messages/messages.js';
import { createEngine, type Engine } from '../rule-engine/engine.js';
import { emptyMemory, type Handover, type Memory, type Saved } from '../rule-engine/memory.js';
import { PARTS } from '../rule-engine/parts.js';
import type { Origin, Program } from '../rule-engine/program.js';
import { createValues, idsRead } from '../rule-engine/values.js';
import type { World } from '../rule-engine/world.js';
import { StatePlanner } from '../states/state-planner.js';
import { StateValues } from '../states/state-values.js';
import { sunCalc } from '../timers/sun.js';
import { Automations } from './automations.js';
import { Phrases } from './planning/phrases.js';
import { candidatesOf } from './planning/rule-parts.js';
import { RuleMemories } from './rule-memories.js';
import { type Pending, pendingIn, presentRun, type RunView } from './run-views.js';
import { ScriptEngines } from './script-engines.js';
import type { Script } from './script.js';

interface WriteReport extends Verdict {
  id: string;
  value: ioBroker.StateValue;
}

export interface RuleRun {
  id: string;
  /** Every device reported its value, every message was sent, and nothing was left out. */
  allConfirmed: boolean;
  summary: string;
  actions: RunView['actions'];
  writes: WriteReport[];
  messages?: DeliveryReport[];
  /** What the rule's script goes on to do. */
  pending?: Pending[];
}

function originFor({ triggers, runsPer }: Program, typed: string | undefined, view: HomeView): Origin | undefined {
  const all = triggers.flatMap((trigger) => ('watches' in trigger ? trigger.watches.map(({ origin }) => origin) : []));
  const origins = [...new Map(all.map((origin) => [origin.device, origin])).values()];
  const meant = typed === undefined ? undefined : view.match(typed)?.devices.map(({ id }) => id);
  const found = origins.filter(({ device }) => typed === undefined || device === typed || meant?.includes(device));
  if (found.length === 1) return found[0];
  if (typed === undefined && !runsPer) return undefined;
  const message =
    found.length > 0 ? 'What it does depends on the device that triggers it.' : `${quote(typed)} does not trigger it.`;
  throw new Failure(
    found.length > 0 ? 'ambiguous' : 'not_found',
    message,
    'Pass one of the candidates as device.',
    candidatesOf(origins),
  );
}

/** Runs a rule's actions now. Up to the first wait that happens here, through the gate, and the script takes the rest. */
@Injectable()
export class RuleRunner {
  constructor(
    private readonly automations: Automations,
    private readonly engines: ScriptEngines,
    private readonly memories: RuleMemories,
    private readonly home: Home,
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
    private readonly states: StatePlanner,
    private readonly messages: Messages,
    private readonly writer: ConfirmingWriter,
    private readonly writeGate: WriteGate,
  ) {}

  async run(caller: Caller, typed: string, device: string | undefined): Promise<RuleRun> {
    const script = await this.automations.load(caller, typed);
    const program = await this.automations.programOf(caller, script);
    const origin = originFor(program, device, await this.home.viewFor(caller));
    const earlier = await this.memories.of(script);
    const { kept = [], remembered = [] } = structuredClone(earlier ?? {}) as Partial<Memory>;
    const memory = { ...emptyMemory(program.generation), kept, remembered };
    const record = (await this.engineFor(caller, program, memory)).runNow({
      says: new Phrases(program.language).say('rule.byHand', { user: caller.user.replace('system.user.', '') }),
      origin,
      value: await this.valueOf(caller, program, origin),
    });

    const commands = memory.outbox.filter((order) => 'write' in order);
    const writes = this.states.planAll(
      caller,
      commands.map(({ write, value, ack }) => ({ id: write, value, ack })),
    );
    const messages = memory.outbox.flatMap((order): Message[] =>
      'to' in order ? [{ kind: 'message', to: order.to, text: order.text, title: order.title }] : [],
    );
    await this.messages.checkRunning(messages.map(({ to }) => to));
    const isNew = (saved: Saved): boolean =>
      ![earlier?.kept, earlier?.remembered].flat().some((old) => isDeepStrictEqual(old, saved));
    const left = { runs: memory.runs, kept: memory.kept.filter(isNew), remembered: memory.remembered.filter(isNew) };
    const handover = { ...left, edition: program.edition, record, written: commands, remembered: memory.remembered };
    const rest = [...left.runs.map(({ todo }) => todo), ...left.kept, ...left.remembered];
    const handovers = await this.handovers(caller, script, handover, rest);
    const [{ actions }, pending] = [presentRun(record), pendingIn(left, program)];

    let failures: Committed['failures'] = [];
    const lastWrites = [...new Map(writes.map((write) => [write.entry.id, write])).values()];
    const verdicts = await this.writer.verdictsOn(caller, lastWrites, async () => {
      const batches = [[...handovers, ...writes], ...messages.map((message) => [message])];
      ({ failures } = await this.writeGate.commitEach(caller, batches, { findings: { actions, pending } }));
      if (failures[0]) throw failures[0];
    });
    const reports = lastWrites.map(({ entry, value }, index) => ({ id: entry.id, value, ...verdicts[index]! }));
    const sent = messages.map((message, index) => reportOnMessage(message, failures[index + 1]));
    const outcomes = [
      ...reports,
      ...sent.map(
        ({ status }) =>
          ({ status: status === 'sent' ? 'confirmed' : status === 'failed' ? status : 'unconfirmed' }) as const,
      ),
      ...actions.flatMap(({ error }) => (error ? ({ status: 'failed' } as const) : [])),
    ];
    const { allConfirmed, summary } = summarizeOutcomes(outcomes);
    return {
      id: script.id,
      allConfirmed,
      summary: summary || 'nothing to do now',
      actions,
      writes: reports,
      messages: sent.length > 0 ? sent : undefined,
      pending,
    };
  }

  private async statesFor(caller: Caller, part: unknown): Promise<World['states']> {
    const entries = idsRead(part).map((id) => this.readGate.readableState(caller, id));
    const known = await this.values.readKnown(caller, entries);
    return new Map(entries.map(({ id }) => [id, known.get(id) ?? { val: null, ts: 0 }]));
  }

  private async engineFor(caller: Caller, program: Program, memory: Memory): Promise<Engine> {
    const world = {
      now: Date.now,
      states: await this.statesFor(caller, program.actions),
      sun: program.place && sunCalc(),
      warn: (): void => {},
    };
    return createEngine({ ...program, triggers: [] }, memory, world, PARTS);
  }

  /** For `{value}` in a text. */
  private async valueOf(
    caller: Caller,
    { triggers, language }: Program,
    origin: Origin | undefined,
  ): Promise<string | undefined> {
    const watch = triggers
      .flatMap((trigger) => (trigger.on === 'value' ? trigger.watches : []))
      .find((one) => one.origin.device === origin?.device);
    return watch && createValues(await this.statesFor(caller, watch.source), language, PARTS).show(watch.source);
  }

  private async handovers(caller: Caller, script: Script, handover: Handover, rest: unknown[]): Promise<RunHandover[]> {
    const obstacle = !script.program
      ? 'It was saved by an earlier release. Save it again.'
      : script.enabled
        ? await this.engines.obstacleTo(script)
        : 'It is switched off.';
    if (!obstacle) return [{ kind: 'run', script: this.automations.resolve(caller, script.id), handover, rest }];
    if (rest.length === 0) return [];
    throw new Failure(
      'unavailable',
      `The rule waits or remembers, which only its script can do. ${obstacle} Nothing was written.`,
      'Get it running first, with save_automation.',
    );
  }
}
