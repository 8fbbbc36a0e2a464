import type { Deed, Firing, Handover, Memory, Order, Run, RunRecord, Saved } from './memory.js';
import type { Command, Origin, Program } from './program.js';
import type { Parts, Reported, World } from './world.js';

export interface Engine {
  hear(id: string, state: Reported, isOwn?: boolean): void;
  /** Does what is due. */
  tick(): void;
  nextWake(): number;
  /** Lets what was waiting before the start go on. */
  resume(): void;
  /** Runs the actions, whatever the conditions say. */
  runNow(firing: Firing): RunRecord;
  adopt(handover: Handover): void;
  putAllBack(): void;
  /** Takes an order out of the outbox. */
  settle(order: Order, outcome?: Pick<Deed, 'result' | 'error'>): void;
}

/** Decides everything and does nothing: what is to be written or sent appears in `memory.outbox`. */
export function createEngine(rule: Program, memory: Memory, world: World, parts: Parts): Engine {
  const switchOffs = parts.createSwitchOffs(world);
  const values = parts.createValues(world.states, rule.language, parts, switchOffs);
  const calendar = parts.createCalendar(rule.place, world.sun);
  const conditions = parts.createConditions(world, values, calendar);
  const senses = { world, values, calendar, conditions };
  const firings: Firing[] = [];
  const asleep = new Set<object>([...memory.runs, ...memory.kept]);
  let [runTimes, hasWarned]: [number[], boolean] = [[], false];

  const triggers = parts.createTriggers(rule, memory, senses, parts, (firing) => firings.push(firing));
  const learn = (id: string, state: Reported, isOwn: boolean): void => {
    world.states.set(id, state);
    switchOffs.hear(id, state);
    triggers.hear(id, isOwn);
  };
  const written = ({ write, value, ack }: Command): void =>
    learn(write, { val: value, ts: world.now(), lc: world.now(), ack: Boolean(ack) }, true);
  const runs = parts.createRuns(rule, memory, senses, parts.createCommands(rule.language, senses), written);

  const laneOf = (origin?: Origin): string => (rule.runsPer && origin?.[rule.runsPer]) ?? '';
  const file = (unnumbered: Omit<RunRecord, 'number'>): RunRecord => {
    const record = { ...unnumbered, number: (memory.records.at(-1)?.number ?? 0) + 1 };
    memory.records.push(record);
    // A run that still waits has more to tell.
    const isOver = ({ number }: RunRecord): boolean => !memory.runs.some((run) => run.record === number);
    while (memory.records.length > rule.limits.runsKept && memory.records.slice(0, -1).some(isOver))
      memory.records.splice(memory.records.findIndex(isOver), 1);
    return record;
  };
  const recordFor = ({ says, origin, value }: Firing, outcome: RunRecord['outcome']): RunRecord =>
    file({ at: world.now(), trigger: says, device: origin?.name, value, outcome, deeds: [] });
  const begin = (run: Run): void => {
    memory.runs.push(run);
    runs.advance(run);
    for (const ended of parts.supersede(memory, run)) {
      const record = runs.recordOf(ended.record);
      if (record) record.outcome = 'restarted';
    }
  };

  const runNow = (firing: Firing, assumes: string[] = []): RunRecord => {
    const { origin, value, isLate } = firing;
    const record = recordFor(firing, 'waiting');
    if (assumes.length > 0) record.assumes = assumes;
    const run = { record: record.number, lane: laneOf(origin), edition: rule.edition, todo: rule.actions };
    memory.lastRunAt = world.now();
    begin({ ...run, origin, value, isLate, touched: [] });
    return record;
  };

  const isTooOften = (): boolean => {
    runTimes = runTimes.filter((time) => world.now() - time < 60_000);
    const isOver = runTimes.length >= rule.limits.runsPerMinute;
    if (isOver && !hasWarned)
      world.warn(`Skipping runs: over ${rule.limits.runsPerMinute} a minute. Do two rules trigger each other?`);
    if (!isOver) runTimes.push(world.now());
    return (hasWarned = isOver);
  };

  const consider = (firing: Firing): unknown => {
    if (world.now() < (rule.pausedUntil ?? 0)) return recordFor(firing, 'paused');
    const assumes: string[] = [];
    for (const check of rule.conditions) {
      const { holds, shown } = conditions.judge(check, firing.origin);
      if (holds === undefined) assumes.push(check.says!);
      if (holds === false) return (recordFor(firing, 'stopped').stoppedBy = { condition: check.says!, value: shown() });
    }
    if (rule.ignoresWhileBusy && memory.runs.some(({ lane }) => lane === laneOf(firing.origin)))
      return recordFor(firing, 'busy');
    if (rule.cooldownMs && world.now() - (memory.lastRunAt ?? -Infinity) < rule.cooldownMs)
      return recordFor(firing, 'cooldown');
    return isTooOften() ? recordFor(firing, 'too_often') : runNow(firing, assumes);
  };

  const awake = <T extends object>(items: T[]): T[] => items.filter((item) => !asleep.has(item));
  const goOn = (): void => {
    for (const kept of awake(memory.kept)) if (kept.due <= world.now()) runs.putBack(kept);
    for (const run of awake(memory.runs)) runs.advance(run);
    const hasFired = firings.length > 0;
    for (const firing of firings.splice(0)) consider(firing);
    // One run may have written what another waits for.
    if (hasFired) for (const run of awake(memory.runs)) runs.advance(run);
  };

  // A wait counts from when the writes before it went out. One that was left over from a crash does not prolong it.
  const waitAfter = ({ record, at }: Order): void => {
    const run = memory.runs.find((one) => one.record === record);
    const step = run?.todo[0];
    if (step?.do === 'wait' && at <= run!.due! - step.ms && world.now() - at < 5000)
      run!.due = Math.max(run!.due!, world.now() + step.ms);
  };

  const wakeOf = ({ todo: [step], due, origin }: Run): number =>
    Math.min(due!, step?.do === 'wait' && step.until ? conditions.nextEdge(step.until, origin) : Infinity);

  return {
    hear(id, state, isOwn = false): void {
      learn(id, state, isOwn);
      goOn();
    },
    tick(): void {
      triggers.tick();
      goOn();
    },
    nextWake: () =>
      Math.min(triggers.nextWake(), ...awake(memory.runs).map(wakeOf), ...awake(memory.kept).map(({ due }) => due)),
    resume(): void {
      for (const run of memory.runs.filter((one) => asleep.has(one))) {
        const [step] = run.todo;
        // Nothing tells how long ago its condition came true.
        const wasMet = step?.do === 'wait' && step.until && conditions.judge(step.until, run.origin).holds;
        run.isLate ||= run.edition !== rule.edition || Boolean(wasMet);
      }
      asleep.clear();
      goOn();
    },
    runNow,
    adopt({ record, written: commands, runs: [run], remembered, kept }): void {
      const { number } = file(record);
      const isNew = (saved: Saved, known: Saved[]): boolean => !known.some(({ device }) => device === saved.device);
      memory.remembered = remembered;
      memory.kept = [
        ...memory.kept.filter((saved) => isNew(saved, kept)),
        ...kept.map((saved) => ({ ...saved, record: number })),
      ];
      memory.lastRunAt = record.at;
      commands.forEach(written);
      if (run) begin({ ...run, record: number });
      goOn();
    },
    putAllBack: () => memory.kept.forEach((kept) => runs.putBack(kept)),
    settle(order, outcome): void {
      memory.outbox.splice(memory.outbox.indexOf(order), 1);
      if (!('to' in order)) waitAfter(order);
      const deeds = outcome ? runs.recordOf(order.record)?.deeds : undefined;
      const deed = deeds?.find(({ at, says }) => at >= order.at && says === order.says);
      // Of several recipients, the worst outcome stands.
      if (!deed || deed.error || (deed.result === 'unconfirmed' && !outcome!.error)) return;
      Object.assign(deed, { result: undefined }, outcome);
    },
  };
}
