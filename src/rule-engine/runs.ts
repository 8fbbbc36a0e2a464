import type { Commands } from './commands.js';
import type { Deed, Memory, Run, RunRecord } from './memory.js';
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
        for (const other of saved) if (other.write === command.write) delete other.ifChanged;
      onWrite(command);
    }
    const writes = all.slice(0, WRITES_SHOWN).map(({ write, value }) => ({ id: write, value }));
    note(record, says, { writes, error });
  };

  // Asked again meanwhile, a device still goes back to how it was at first, but at the later time.
  const keep = (run: Run, snapshot: Snapshot, due: number): void => {
    const [saved, earlier] = [commands.save(snapshot), memory.kept.find(({ device }) => device === snapshot.device)];
    if (!earlier)
      return void memory.kept.push({
        ...saved,
        due,
        record: run.record,
        covers: snapshot.writes.map(({ write }) => write),
      });
    const fresh = saved.commands.filter(({ write }) => !earlier.covers.includes(write));
    earlier.covers = [...new Set([...earlier.covers, ...snapshot.writes.map(({ write }) => write)])];
    Object.assign(earlier, { due, record: run.record, commands: [...fresh, ...earlier.commands] });
  };

  const set = (run: Run, step: Step & { do: 'set' }): void => {
    for (const snapshot of step.back ?? []) keep(run, snapshot, world.now() + step.forMs!);
    const { commands: all, lacking } = commands.resolve(step.writes, run.origin);
    const made = all.filter(({ onTime }) => !(onTime && run.isLate));
    const errors = [
      lacking.length > 0 && `No value is known of ${lacking.join(', ')}.`,
      made.length < all.length && 'What is guarded was left out, as the run is late or the rule has changed.',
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

  const restore = (run: Run, { says, devices }: Step & { do: 'restore' }): void => {
    const own = memory.remembered.filter(
      ({ lane, device }) => lane === run.lane && (devices?.includes(device) ?? true),
    );
    memory.remembered = memory.remembered.filter((saved) => !own.includes(saved));
    const unknown = own.filter((saved) => saved.commands.length === 0).map(({ name }) => name);
    const all = own.flatMap((saved) => saved.commands.filter(({ ifChanged }) => !ifChanged));
    send(run.record, says, all, unknown.length > 0 ? `No value is known of ${unknown.join(', ')}.` : undefined);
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
    if (step.do === 'remember') {
      // A second run must not take what the first has set for how the device was.
      const fresh = step.snapshots.filter(({ device }) => !memory.remembered.some((saved) => saved.device === device));
      memory.remembered.push(...fresh.map((snapshot) => ({ ...commands.save(snapshot), lane: run.lane })));
      note(run.record, step.says);
    }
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
    if (!waits) memory.runs = memory.runs.filter((other) => other !== run);
  };

  const putBack: Runs['putBack'] = (kept) => {
    memory.kept = memory.kept.filter((other) => other !== kept);
    const error = kept.commands.length === 0 ? `No value is known of ${kept.name}.` : undefined;
    send(kept.record, `↩ ${kept.name}`, kept.commands, error);
  };

  return { advance, putBack, recordOf };
}
