import type { Commands } from './commands.js';
import type { Deed, Memory, Run, RunRecord, Saved } from './memory.js';
import type { Command, Program, Snapshot, Step } from './program.js';
import type { Senses } from './triggers.js';

export interface Runs {
  /** Goes on until it has to wait, or is done. */
  advance(run: Run): void;
  putBack(kept: Memory['kept'][number]): void;
  recordOf(number: number): RunRecord | undefined;
}

export function createRuns(
  rule: Program,
  memory: Memory,
  { world, calendar, conditions }: Senses,
  commands: Commands,
  onWrite: (command: Command) => void,
): Runs {
  const [DEEDS_KEPT, WRITES_SHOWN] = [30, 10];
  const recordOf: Runs['recordOf'] = (number) => memory.records.findLast((record) => record.number === number);
  let messageTimes: number[] = [];

  const note = (record: number, says: string | undefined, facts: Partial<Deed> = {}): void => {
    const deeds = says ? recordOf(record)?.deeds : undefined;
    if (deeds?.length === DEEDS_KEPT) deeds.splice(DEEDS_KEPT / 2, 1);
    deeds?.push({ at: world.now(), says: says!, ...facts });
  };

  const assume = (run: Run, says: string | undefined): void => {
    const record = recordOf(run.record);
    if (record && says && !record.assumes?.includes(says)) record.assumes = [...(record.assumes ?? []), says];
  };

  const send = (record: number, says: string | undefined, all: Command[], error?: string): void => {
    for (const command of all) {
      memory.outbox.push({ ...command, record, at: world.now(), says });
      for (const { commands: saved } of memory.remembered)
        for (const other of saved) if (other.ifChanged?.includes(command.write)) delete other.ifChanged;
      onWrite(command);
    }
    const writes = all.slice(0, WRITES_SHOWN).map(({ write, value }) => ({ id: write, value }));
    note(record, says, { writes, error });
  };

  const unknown = (names: string[]): string | undefined =>
    names.length > 0 && !world.isPast ? `No value is known of ${names.join(', ')}.` : undefined;

  const isSwitchedOff = ({ unless }: Memory['kept'][number]): boolean =>
    Boolean(unless && conditions.judge(unless).holds);

  // False where there is no way back.
  const keep = (run: Run, snapshot: Snapshot, due: number, coming: Command[]): boolean => {
    // One that somebody has switched off meanwhile has a new way back.
    memory.kept = memory.kept.filter((kept) => kept.device !== snapshot.device || !isSwitchedOff(kept));
    const [saved, earlier] = [commands.save(snapshot), memory.kept.find(({ device }) => device === snapshot.device)];
    const covers = snapshot.writes.map(({ write }) => write);
    if (earlier) {
      // Asked again meanwhile, a device still goes back to how it was at first, but at the later time.
      const fresh = saved.commands.filter(({ write }) => !earlier.covers.includes(write));
      earlier.covers = [...new Set([...earlier.covers, ...covers])];
      const unless = snapshot.isOff && earlier.unless;
      Object.assign(earlier, { due, record: run.record, unless, commands: [...fresh, ...earlier.commands] });
      return true;
    }
    if (saved.commands.length === 0 && !world.isPast) return false;
    // What is so already may be another's doing, who will take it back.
    const own = coming.filter(({ thing }) => thing === snapshot.device);
    const isSo = ({ write, value }: Command): boolean =>
      saved.commands.some((was) => was.write === write && was.value === value);
    if (own.length > 0 && own.every(isSo)) return true;
    const wasOn = snapshot.isOff && conditions.judge(snapshot.isOff).holds === false;
    memory.kept.push({ ...saved, due, record: run.record, covers, unless: wasOn ? snapshot.isOff : undefined });
    return true;
  };

  const set = (run: Run, step: Step & { do: 'set' }): void => {
    const { commands: all, lacking } = commands.resolve(step.writes, run.origin);
    const stuck = (step.back ?? []).filter((snapshot) => !keep(run, snapshot, world.now() + step.forMs!, all));
    const inTime = all.filter(({ onTime }) => !(onTime && run.isLate));
    const made = inTime.filter(({ thing }) => !stuck.some(({ device }) => device === thing));
    const errors = [
      unknown(lacking),
      stuck.length > 0 && `${unknown(stuck.map(({ name }) => name))} It could not go back, so it was not set.`,
      inTime.length < all.length && 'What is guarded was left out, as the run is late or the rule has changed.',
    ];
    send(run.record, step.says, made, errors.filter(Boolean).join(' ') || undefined);
  };

  const notify = (run: Run, step: Step & { do: 'notify' }): void => {
    const [text, title] = [commands.textOf(step.text, run), step.title && commands.textOf(step.title, run)];
    messageTimes = messageTimes.filter((time) => world.now() - time < 3_600_000);
    if (messageTimes.length >= rule.limits.messagesPerHour)
      return note(run.record, step.says, { text, error: `Over ${rule.limits.messagesPerHour} messages in an hour.` });
    messageTimes.push(world.now());
    for (const to of step.to)
      memory.outbox.push({ to, text, title, record: run.record, at: world.now(), says: step.says });
    note(run.record, step.says, { text: text.slice(0, 300) });
  };

  // Gives the devices that no other lane still holds.
  const release = (lane: string, isMeant: (saved: Memory['remembered'][number]) => unknown): Saved[] => {
    for (const saved of memory.remembered.filter(isMeant)) saved.lanes = saved.lanes.filter((other) => other !== lane);
    const free = memory.remembered.filter(({ lanes }) => lanes.length === 0);
    memory.remembered = memory.remembered.filter((saved) => !free.includes(saved));
    return free;
  };

  const remember = (run: Run, { says, snapshots }: Step & { do: 'remember' }): void => {
    const endsWithRun = JSON.stringify(run.todo).includes('"do":"restore"');
    for (const snapshot of snapshots) {
      // A second run must not take what the first has set for how the device was.
      const earlier = memory.remembered.find(({ device }) => device === snapshot.device);
      if (earlier) earlier.lanes = [...new Set([...earlier.lanes, run.lane])];
      else memory.remembered.push({ ...commands.save(snapshot), lanes: [run.lane], endsWithRun });
    }
    note(run.record, says);
  };

  const restore = (run: Run, { says, devices }: Step & { do: 'restore' }): void => {
    const free = release(run.lane, ({ device }) => devices?.includes(device) ?? true);
    const all = free.flatMap((saved) => saved.commands.filter(({ ifChanged }) => !ifChanged));
    send(run.record, says, all, unknown(free.filter((saved) => saved.commands.length === 0).map(({ name }) => name)));
  };

  // The steps that take the place of a wait, or nothing while it lasts.
  const waited = (run: Run, step: Step & { do: 'wait' }): Step[] | undefined => {
    if (run.due === undefined) {
      run.due = world.now() + step.ms + Math.floor(calendar.chance(step.ms, world.now()) * (step.randomMs ?? 0));
      note(run.record, step.says);
    }
    const holds = step.until ? conditions.judge(step.until, run.origin).holds : false;
    if (holds === false && world.now() < run.due) return undefined;
    if (holds === undefined) assume(run, step.until!.says);
    if (step.until)
      note(run.record, step.says && step.until.says, {
        result: holds ? 'met' : holds === false ? 'timeout' : 'unknown',
      });
    run.isLate ||= world.now() - run.due > rule.limits.lateMs;
    run.due = undefined;
    return (holds === false ? step.onTimeout : step.onMet) ?? [];
  };

  // The steps that take the place of this one.
  const perform = (run: Run, step: Step): Step[] | undefined => {
    if (step.do === 'wait') return waited(run, step);
    if (step.do === 'case') return conditions.caseFor(step.cases, run.origin) ?? [];
    if (step.do === 'if') {
      const { holds, shown } = conditions.judge(step.check, run.origin);
      if (holds === undefined) assume(run, step.check.says);
      note(run.record, step.says, { result: holds ? 'yes' : holds === false ? 'no' : 'unknown', text: shown() });
      return holds === false ? step.no : step.yes;
    }
    if (step.do === 'repeat') {
      const again = { ...step, times: step.times - 1 };
      const pause: Step = { do: 'wait', ms: step.everyMs, until: step.until, onTimeout: [again] };
      return again.times > 0 ? [...step.steps, pause] : step.steps;
    }
    if (step.do === 'set') set(run, step);
    if (step.do === 'notify') notify(run, step);
    if (step.do === 'restore') restore(run, step);
    if (step.do === 'remember') remember(run, step);
    run.touched = [...new Set([...run.touched, ...(step.things ?? [])])];
    return [];
  };

  const advance: Runs['advance'] = (run) => {
    while (run.todo.length > 0) {
      const following = perform(run, run.todo[0]!);
      if (!following) break;
      run.todo = [...following, ...run.todo.slice(1)];
    }
    const [record, waits] = [recordOf(run.record), run.todo.length > 0];
    if (record) record.outcome = waits ? 'waiting' : 'done';
    if (waits) return;
    memory.runs = memory.runs.filter((other) => other !== run);
    if (!memory.runs.some(({ lane }) => lane === run.lane)) release(run.lane, ({ endsWithRun }) => endsWithRun);
  };

  const putBack: Runs['putBack'] = (kept) => {
    memory.kept = memory.kept.filter((other) => other !== kept);
    if (kept.commands.length === 0) for (const id of kept.covers) world.states.delete(id);
    if (!isSwitchedOff(kept)) send(kept.record, `↩ ${kept.name}`, kept.commands);
  };

  return { advance, putBack, recordOf };
}
