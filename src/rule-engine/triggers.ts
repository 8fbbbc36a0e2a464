import type { Calendar } from './calendar.js';
import type { Conditions } from './conditions.js';
import type { Firing, Memory, WatchState } from './memory.js';
import type { Program, Trigger, Watch } from './program.js';
import type { Values } from './values.js';
import type { Parts, World } from './world.js';

/** Follows one device, or one timetable. */
export interface Watcher {
  due: number | undefined;
  hear(id: string, isOwn: boolean): void;
  wake(): void;
}

export interface Triggers {
  hear(id: string, isOwn: boolean): void;
  nextWake(): number;
  tick(): void;
}

export interface Senses {
  world: World;
  values: Values;
  calendar: Calendar;
  conditions: Conditions;
}

export function createTriggers(
  rule: Program,
  memory: Memory,
  { world, values, calendar }: Senses,
  { idsRead, createPresses }: Parts,
  onFiring: (firing: Firing) => void,
): Triggers {
  const earlier = memory.watches;
  memory.watches = {};
  const isLate = (due: number): boolean => world.now() - due > rule.limits.lateMs;
  const fire = (trigger: Trigger, { origin, source }: Watch, late: boolean = false): void => {
    const value = trigger.on === 'value' ? values.show(source, values.of(source, true)) : undefined;
    if (calendar.isDay(trigger, world.now())) onFiring({ says: trigger.says, origin, value, isLate: late });
  };

  // It fires once it has been met for `holdMs`, and is armed again once it is off by more than the hysteresis.
  const onValue = (trigger: Trigger & { on: 'value' }, watch: Watch, state: WatchState, isNew: boolean): Watcher => {
    const { holdMs, hysteresis } = trigger;
    const isOnChange = Object.keys(watch.test).length === 0;
    let last = values.of(watch.source, true);
    let wasKnown = !isNew || (last !== undefined && values.meets(last, watch.test) !== undefined);
    const begin = (late: boolean): void => {
      state.isArmed = Boolean(holdMs);
      state.due = holdMs ? world.now() + holdMs : undefined;
      if (!holdMs) fire(trigger, watch, late);
    };
    const look = (isOwn: boolean, isFirst: boolean): void => {
      const [previous, value] = [last, values.of(watch.source, true)];
      last = value;
      if (isOnChange) {
        if (isFirst || previous === undefined || (previous === value && !watch.repeats)) return;
        state.due = undefined;
        return isOwn ? undefined : begin(false);
      }
      const isMet = values.meets(value, watch.test);
      if (isMet === undefined) return;
      // What is so from the start has not come to be so.
      if (!wasKnown || (isFirst && (isNew || watch.repeats))) state.isArmed = !isMet;
      else if (isMet && watch.repeats) Object.assign(state, { isArmed: true, due: undefined });
      wasKnown = true;
      if (!isMet) {
        state.due = undefined;
        state.isArmed ||= !hysteresis || (value !== null && !values.meets(value, watch.test, hysteresis));
      } else if (state.due === undefined && isOwn) state.isArmed = false;
      else if (state.due === undefined && state.isArmed) begin(isFirst);
    };
    look(false, true);
    return {
      get due(): number | undefined {
        return state.due;
      },
      hear: (_, isOwn) => look(isOwn, false),
      wake(): void {
        const late = isLate(state.due!);
        Object.assign(state, { isArmed: false, due: undefined });
        fire(trigger, watch, late);
      },
    };
  };

  const onSilence = (
    trigger: Trigger & { on: 'silence' },
    watch: Watch,
    state: WatchState,
    isNew: boolean,
  ): Watcher => {
    const reports = watch.source.inputs.map(({ read }) => world.states.get(read));
    let heardAt = Math.max(0, ...reports.map((report) => (report?.ack === false ? 0 : (report?.ts ?? 0))));
    state.isArmed = heardAt + trigger.holdMs > world.now() || (!isNew && state.isArmed);
    return {
      get due(): number | undefined {
        return state.isArmed ? heardAt + trigger.holdMs : undefined;
      },
      hear(id, isOwn): void {
        if (!isOwn && world.states.get(id)?.ack !== false) [heardAt, state.isArmed] = [world.now(), true];
      },
      wake(): void {
        state.isArmed = false;
        fire(trigger, watch, isLate(heardAt + trigger.holdMs));
      },
    };
  };

  const onTime = (trigger: Trigger & { on: 'time' }): Watcher => {
    const watcher: Watcher = {
      due: calendar.next(trigger, world.now()),
      hear: () => {},
      wake(): void {
        // A computer without a clock of its own leaps ahead once it learns the time.
        if (!isLate(watcher.due!)) onFiring({ says: trigger.says });
        watcher.due = calendar.next(trigger, world.now());
      },
    };
    return watcher;
  };

  const all: Watcher[] = [];
  const byId = new Map<string, Watcher[]>();
  const add = (watcher: Watcher, ids: string[]): void => {
    all.push(watcher);
    for (const id of ids) byId.set(id, [...(byId.get(id) ?? []), watcher]);
  };
  for (const trigger of rule.triggers) {
    if (trigger.on === 'time') add(onTime(trigger), []);
    else if (trigger.on === 'press')
      for (const key of trigger.watches)
        add(
          createPresses!(key, world, values, () => fire(trigger, key)),
          idsRead(key.counter ?? key.source),
        );
    else
      for (const watch of trigger.watches) {
        const key = `${trigger.key} ${watch.source.inputs[0]!.read}`;
        const [state, isNew] = [(memory.watches[key] = { isArmed: false, ...earlier[key] }), !earlier[key]];
        add(
          trigger.on === 'value' ? onValue(trigger, watch, state, isNew) : onSilence(trigger, watch, state, isNew),
          idsRead(watch),
        );
      }
  }

  return {
    hear: (id, isOwn) => byId.get(id)?.forEach((watcher) => watcher.hear(id, isOwn)),
    nextWake: () => all.reduce((first, { due = Infinity }) => Math.min(first, due), Infinity),
    tick(): void {
      const ripe = all.filter(({ due = Infinity }) => due <= world.now());
      for (const watcher of ripe.sort((a, b) => a.due! - b.due!)) watcher.wake();
    },
  };
}
