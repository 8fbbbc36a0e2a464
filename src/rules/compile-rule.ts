import { LIMITS } from '../common/limits.js';
import { literal, stamped } from './rule-stamp.js';
import type { Check, Program, Start, Step, Test, TimeOfDay } from './rule.js';

const HOUR = 3600;

const HELPERS = {
  valueOf: `const valueOf = async (id) => (await getStateAsync(id))?.val ?? null;`,
  holds: `const holds = async (id, matches) => matches(await valueOf(id));`,
  todayIs: `const todayIs = (days) => days.includes(new Date().getDay()); // 0 is Sunday`,
  clock: `const clock = (date = new Date()) => date.toTimeString().slice(0, 8);`,
  keep: `// Notes how states are, and puts them back after a while. Called again meanwhile, it only starts the time anew.
const keeping = new Map();
const putBack = async (key) => {
  const { timer, values } = keeping.get(key);
  clearTimeout(timer);
  keeping.delete(key);
  for (const [id, value] of values) if (value !== null) await setStateAsync(id, value, false);
};
const asCommand = (value, { table, scale: [from, to, zero, full] = [] }) => {
  if (table) return table.find(([reported]) => reported === value)?.[1] ?? null;
  if (value === null || from === undefined) return value;
  return Number((zero + ((value - from) / (to - from)) * (full - zero)).toFixed(2));
};
const keep = async (key, ms, states) => {
  const values =
    keeping.get(key)?.values ??
    (await Promise.all(states.map(async (state) => [state.id, asCommand(await valueOf(state.from), state)])));
  if (keeping.has(key)) clearTimeout(keeping.get(key).timer);
  keeping.set(key, { values, timer: setTimeout(() => putBack(key), ms) });
};
onStop((done) => Promise.all([...keeping.keys()].map(putBack)).finally(done), 2000);`,
  watch: `// Fires when the value comes to match and stays so for holdMs. Without a test, every change counts.
const watch = async (id, { matches, holdMs, isButton }, fire) => {
  let last = await valueOf(id);
  let hold;
  on({ id, change: 'any' }, ({ state }) => {
    const previous = last;
    last = state?.val ?? null;
    if (!isButton && (matches ? matches(previous) === matches(last) : previous === last)) return;
    if (hold) clearTimeout(hold);
    hold = undefined;
    const isOwnWrite = state?.c === scriptName;
    if (isOwnWrite || (matches && !matches(last))) return;
    if (holdMs) hold = setTimeout(fire, holdMs);
    else fire();
  });
};`,
};

function runner(ignoresWhileBusy: boolean): string {
  return `let current;
let pending;
let recentRuns = [];
let hasWarned = false;
const pause = (ms) => new Promise((resume) => (pending = setTimeout(resume, ms)));
const run = async () => {
  const thisRun = {};
  try {
    if (!(await conditionsHold())) return;
    ${
      ignoresWhileBusy
        ? 'if (current) return; // A trigger during a run is ignored.'
        : '// A trigger during a run starts it again from the top.'
    }
    recentRuns = recentRuns.filter((time) => Date.now() - time < 60000);
    if (recentRuns.length >= ${LIMITS.ruleRunsPerMinute}) {
      if (!hasWarned) log('Skipping runs: over ${LIMITS.ruleRunsPerMinute} a minute. Do two rules trigger each other?', 'warn');
      hasWarned = true;
      return;
    }
    hasWarned = false;
    recentRuns.push(Date.now());
    if (pending) clearTimeout(pending);
    pending = undefined;
    current = thisRun;
    for (const action of actions) if (current === thisRun) await action();
  } catch (error) {
    log('The run stopped: ' + error, 'error');
  }
  if (current === thisRun) current = undefined;
};`;
}

function predicate({ equals, notEquals, above, below }: Test): string | undefined {
  const terms = [
    equals !== undefined && `value === ${literal(equals)}`,
    notEquals !== undefined && `value !== null && value !== ${literal(notEquals)}`,
    (above ?? below) !== undefined && `typeof value === 'number'`,
    above !== undefined && `value > ${literal(above)}`,
    below !== undefined && `value < ${literal(below)}`,
  ].filter(Boolean);
  return terms.length > 0 ? `(value) => ${terms.join(' && ')}` : undefined;
}

function timeCode(time: TimeOfDay): string {
  if (typeof time === 'string') return `clock(getAstroDate(${literal(time)}))`;
  const parts = [time / HOUR, (time / 60) % 60, time % 60];
  return literal(parts.map((part) => String(Math.floor(part)).padStart(2, '0')).join(':'));
}

/** Decided once: "from sunset to 21:00" must be empty in June, and not turn into nearly the whole day. */
function spansMidnight(after: TimeOfDay, before: TimeOfDay): boolean {
  if (typeof after === 'number' && typeof before === 'number') return after > before;
  const typical = (time: TimeOfDay): number => (typeof time === 'number' ? time : (time === 'sunrise' ? 6 : 18) * HOUR);
  return typical(after) - typical(before) > 3 * HOUR;
}

function checkCode({ test, after, before, days }: Check): string[] {
  const bounds = [
    after !== undefined && `clock() >= ${timeCode(after)}`,
    before !== undefined && `clock() < ${timeCode(before)}`,
  ].filter((bound) => bound !== false);
  const wraps = after !== undefined && before !== undefined && spansMidnight(after, before);
  return [
    ...(test ? [`(await holds(${literal(test.id)}, ${predicate(test)}))`] : []),
    ...(wraps ? [`(${bounds.join(' || ')})`] : bounds),
    ...(days ? [`todayIs(${literal(days)})`] : []),
  ];
}

function stepCode(step: Step, index: number = 0): string {
  if ('waitMs' in step) return `pause(${literal(step.waitMs)})`;
  if ('kept' in step) return `keep(${index}, ${literal(step.forMs)}, ${literal(step.kept)})`;
  if ('test' in step) {
    const [met, otherwise] = [step.whenMet, step.otherwise].map((writes) =>
      writes.map((write) => `await ${stepCode(write)};`).join(' '),
    );
    return `holds(${literal(step.test.id)}, ${predicate(step.test)}).then(async (isOn) => { if (isOn) { ${met} } else { ${otherwise} } })`;
  }
  return `setStateAsync(${literal(step.id)}, ${literal(step.value)}, ${literal(step.ack)})`;
}

function startCode(start: Start): string {
  const fire = start.days ? `() => todayIs(${literal(start.days)}) && run()` : 'run';
  // Made of numbers alone, and unreadable once escaped.
  if ('cron' in start) return `schedule(${JSON.stringify(start.cron)}, ${fire});`;
  if ('sun' in start)
    return `schedule({ astro: ${literal(start.sun)}, shift: ${literal(start.offsetMs / 60_000)} }, ${fire});`;
  const matches = predicate(start.test);
  const options = [
    matches && `matches: ${matches}`,
    start.holdMs > 0 && `holdMs: ${literal(start.holdMs)}`,
    start.isButton && 'isButton: true',
  ].filter(Boolean);
  return `await watch(${literal(start.test.id)}, { ${options.join(', ')} }, ${fire});`;
}

function helpersFor({ starts, checks, steps }: Program): string[] {
  const watches = starts.some((start) => 'test' in start);
  const reads = checks.some(({ test }) => test) || steps.some((step) => 'test' in step);
  const keeps = steps.some((step) => 'kept' in step);
  return [
    (watches || reads || keeps) && HELPERS.valueOf,
    reads && HELPERS.holds,
    [...starts, ...checks].some(({ days }) => days) && HELPERS.todayIs,
    checks.some(({ after, before }) => (after ?? before) !== undefined) && HELPERS.clock,
    keeps && HELPERS.keep,
    watches && HELPERS.watch,
  ].filter((helper) => helper !== false);
}

/** The script for the javascript adapter. All text of the rule enters it through `literal`. */
export function compileRule(program: Program): string {
  const { rule, starts, checks, steps } = program;
  const body = [
    `const conditionsHold = async () =>\n  ${checks.flatMap(checkCode).join(' &&\n  ') || 'true'};`,
    `const actions = [\n${steps.map((step, index) => `  () => ${stepCode(step, index)},\n`).join('')}];`,
    helpersFor(program).join('\n'),
    runner(rule.retrigger === 'ignore'),
    `// Triggers\n${starts.map(startCode).join('\n')}`,
  ];
  const code = [
    ...[rule.name, rule.description].filter(Boolean).map((text) => `// ${literal(text)}`),
    '// Made from the rule in the last line. Once you edit this script, an assistant needs force to replace it.',
    // Global scripts share the scope, and a block keeps their names apart from these.
    '{',
    body
      .filter(Boolean)
      .join('\n\n')
      .replace(/^(?=.)/gm, '  '),
    '}',
  ];
  return stamped(code.join('\n'), rule);
}
