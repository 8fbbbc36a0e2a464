import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Summaries } from '../changes/summaries.js';
import { asFailure, Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { takeFitting } from '../common/paging.js';
import { type Range, rangeOf } from '../common/range.js';
import { quote } from '../common/text.js';
import { localTime, parseDuration } from '../common/time.js';
import { HistorySources } from '../history/history-sources.js';
import { Allowance, SampleReader } from '../history/sample-reader.js';
import type { RunRecord } from '../rule-engine/memory.js';
import type { Program, Trigger } from '../rule-engine/program.js';
import { idsRead } from '../rule-engine/values.js';
import { sunCalc } from '../timers/sun.js';
import { type LoggedValue, replay } from './replay.js';
import { presentRun, type RunView } from './run-views.js';

const RUN_CHARACTERS = 22_000;
const HAVE_RUN = new Set<RunRecord['outcome']>(['done', 'waiting', 'restarted']);

interface NamedInput {
  id: string;
  name: string;
}

export interface ReplayResult {
  from: string;
  to: string;
  /** How often it would have run. `runs` holds the first that fit. */
  total: number;
  runs: RunView[];
  /** How often a trigger would have led to nothing, by what kept it back. */
  heldBack?: Record<string, number>;
  notLogged: NamedInput[];
  notes?: string[];
}

/** A command that is under way matters for seconds, so nobody need be told that it is not logged. */
function withoutSwitches(program: Program): unknown {
  return JSON.parse(JSON.stringify(program, (key, value: unknown) => (key === 'switchedBy' ? undefined : value)));
}

/** Tries a rule on logged history. It writes nothing. */
@Injectable()
export class Replays {
  constructor(
    private readonly readGate: ReadGate,
    private readonly sources: HistorySources,
    private readonly reader: SampleReader,
    private readonly summaries: Summaries,
  ) {}

  async of(caller: Caller, program: Program, typed: string, signal: AbortSignal): Promise<ReplayResult> {
    const range = rangeOf(parseDuration(typed) ? `-${typed}` : typed);
    // A log leaves out a report that repeats a value, so it cannot tell silence.
    const triggers = program.triggers.filter(({ on }) => on !== 'silence');
    const allowance = new Allowance(signal);
    const [series, notLogged]: [LoggedValue[][], NamedInput[]] = [[], []];
    for (const id of idsRead(withoutSwitches({ ...program, triggers }))) {
      const values = await this.logged(caller, id, range, allowance);
      series.push(values);
      if (values.every(({ val }) => val === null)) notLogged.push({ id, name: this.summaries.nameOf(id) ?? id });
    }
    const values = series.flat().sort((a, b) => a.ts - b.ts);
    const { records, endedAt } = await replay({ ...program, triggers }, values, range, program.place && sunCalc());
    const runs = records.filter(({ outcome }) => HAVE_RUN.has(outcome));
    const reasons = Map.groupBy(
      records.filter(({ outcome }) => !HAVE_RUN.has(outcome)),
      ({ outcome, stoppedBy }) => stoppedBy?.condition ?? outcome,
    );
    const missing = new Set(notLogged.map(({ id }) => id));
    const isBlind = (trigger: Trigger): boolean =>
      'watches' in trigger && trigger.watches.some(({ source }) => idsRead(source).every((id) => missing.has(id)));
    const notes = [
      ...triggers
        .filter(isBlind)
        .map(
          ({ says }) =>
            `The trigger ${quote(says)} is not logged, or not for each device, so it may have run more often.`,
        ),
      ...(triggers.length < program.triggers.length
        ? ['A silent trigger cannot be replayed, so it may have run more often.']
        : []),
      ...(runs.some(({ assumes }) => assumes)
        ? ['A run with assumes happens only if those hold, which no logged value tells.']
        : []),
      ...(endedAt < range.to ? [`It stops at ${localTime(endedAt)}, after ${records.length} triggers.`] : []),
    ];
    return {
      from: localTime(range.from),
      to: localTime(endedAt),
      total: runs.length,
      runs: takeFitting(runs, presentRun, RUN_CHARACTERS),
      heldBack:
        reasons.size > 0 ? Object.fromEntries([...reasons].map(([reason, all]) => [reason, all.length])) : undefined,
      notLogged: notLogged.slice(0, LIMITS.namesPerCall),
      notes: notes.length > 0 ? notes.slice(0, LIMITS.detailsPerUsage) : undefined,
    };
  }

  private async logged(caller: Caller, id: string, range: Range, allowance: Allowance): Promise<LoggedValue[]> {
    const source = await this.sources.find(caller, this.readGate.readableState(caller, id)).catch(asFailure);
    if (source instanceof Failure && source.code !== 'not_found') throw source;
    // What is left from a time when it was logged would seem to hold ever since.
    if (source instanceof Failure || !source.isLogging) return [];
    const values: LoggedValue[] = [];
    for await (const samples of this.reader.read(source, range, allowance))
      for (const { val, ts, isMarker } of samples) values.push({ id, val, ts, isMarker });
    return values;
  }
}
