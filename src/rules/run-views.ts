import { maskText } from '../access/secrets.js';
import { takeFitting } from '../common/paging.js';
import { localTime } from '../common/time.js';
import type { Deed, Memory, RunRecord } from '../rule-engine/memory.js';
import type { Program, Step } from '../rule-engine/program.js';
import { Phrases } from './planning/phrases.js';

interface DeedView extends Omit<Deed, 'at' | 'says'> {
  /** Set where it came after a wait. */
  time?: string;
  action: string;
}

export interface RunView extends Omit<RunRecord, 'number' | 'at' | 'deeds'> {
  time: string;
  actions: DeedView[];
}

export interface Pending {
  /** What it waits for, or holds. */
  what: string;
  device?: string;
  until?: string;
  /** What is to follow. */
  next?: string[];
}

export function presentRun({ number: _number, at, deeds, ...rest }: RunRecord): RunView {
  const actions = deeds.map(({ at: later, says, writes, text, ...facts }) => ({
    time: later - at >= 1000 ? localTime(later) : undefined,
    action: says,
    writes: writes?.length ? writes : undefined,
    text: text ? maskText(text) : undefined,
    ...facts,
  }));
  return { time: localTime(at), ...rest, actions };
}

const saysOf = (steps: Step[] = []): string[] =>
  steps.flatMap((step) => (step.do === 'repeat' ? saysOf(step.steps) : (step.says ?? [])));

export function pendingIn(
  { runs, kept, remembered, watches }: Pick<Memory, 'runs' | 'kept' | 'remembered'> & Partial<Memory>,
  program: Program,
): Pending[] | undefined {
  const { say } = new Phrases(program.language);
  const waits = runs.flatMap(({ todo: [wait, ...later], due, origin }): Pending[] => {
    if (wait?.do !== 'wait') return [];
    const next = saysOf([...(wait.onMet ?? []), ...(wait.onTimeout ?? []), ...later]);
    return [{ what: wait.says ?? say('rule.repeat'), device: origin?.name, until: localTime(due!), next }];
  });
  const holds = Object.entries(watches ?? {}).flatMap(([key, { due }]): Pending[] => {
    const trigger = program.triggers.find((one) => key.startsWith(`${one.key} `));
    const watch =
      trigger?.on === 'value'
        ? trigger.watches.find(({ source }) => key.endsWith(` ${source.inputs[0]!.read}`))
        : undefined;
    return watch && due ? [{ what: trigger!.says, device: watch.origin.name, until: localTime(due) }] : [];
  });
  const all = [
    ...waits,
    ...kept.map(({ name, due }) => ({ what: say('rule.restore', { names: name }), until: localTime(due) })),
    ...remembered.map(({ name }) => ({ what: say('rule.restore', { names: name }) })),
    ...holds,
  ];
  return all.length > 0 ? takeFitting(all, (item) => item, 5000) : undefined;
}
