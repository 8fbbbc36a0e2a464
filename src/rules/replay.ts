import { LIMITS } from '../common/limits.js';
import type { Range } from '../common/range.js';
import { TimeSlicer } from '../common/time-slicer.js';
import type { Sample } from '../history/sample.js';
import { createEngine } from '../rule-engine/engine.js';
import { emptyMemory, type RunRecord } from '../rule-engine/memory.js';
import { PARTS } from '../rule-engine/parts.js';
import type { Program } from '../rule-engine/program.js';
import type { Reported, SunCalc, World } from '../rule-engine/world.js';

/** A logged value of one of a rule's inputs. */
export interface LoggedValue extends Sample {
  id: string;
}

export interface Replayed {
  records: RunRecord[];
  /** Before the end of the range, where there were too many runs. */
  endedAt: number;
}

const TURNS_BETWEEN_LOOKS = 256;

/** Runs the engine of a rule's script over past values, which must be in order of time. */
export async function replay(
  program: Program,
  values: LoggedValue[],
  { from, to }: Range,
  sun?: SunCalc,
): Promise<Replayed> {
  let now = from;
  const world: World = { now: () => now, states: new Map(), sun, isPast: true, warn: () => {} };
  const memory = emptyMemory(program.generation);
  const reportOf = ({ id, val, ts }: LoggedValue): Reported => {
    const last = world.states.get(id);
    return { val, ts, lc: last?.val === val ? last.lc : ts };
  };
  const firstInside = values.findIndex(({ ts }) => ts >= from);
  const start = firstInside < 0 ? values.length : firstInside;
  for (const value of values.slice(0, start))
    if (value.isMarker) world.states.delete(value.id);
    else world.states.set(value.id, reportOf(value));
  const rule = { ...program, pausedUntil: undefined, limits: { ...program.limits, runsKept: Infinity } };
  const engine = createEngine(rule, memory, world, PARTS);
  const slicer = new TimeSlicer();

  for (
    let [index, turns] = [start, 0];
    memory.records.length < LIMITS.replayRuns && turns < LIMITS.historySamples * 2;
    turns++
  ) {
    const [value, wake] = [values[index], engine.nextWake()];
    now = Math.max(now, Math.min(wake, value?.ts ?? Infinity, to));
    if (now >= to) break;
    if (wake <= now) engine.tick();
    // While the logger was down, nothing is known.
    else if (values[index++]!.isMarker) world.states.delete(value!.id);
    else engine.hear(value!.id, reportOf(value!));
    memory.outbox.length = 0;
    if (turns % TURNS_BETWEEN_LOOKS === 0) await slicer.yieldIfDue();
  }
  return { records: memory.records, endedAt: now };
}
