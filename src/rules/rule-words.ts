import { LIMITS } from '../common/limits.js';
import { abbreviate } from '../common/text.js';
import type { Key, Say } from '../i18n/wording.js';
import type { Group, Program, Step } from '../rule-engine/program.js';
import { Phrases } from './planning/phrases.js';

export interface Line {
  text: string;
  depth: number;
}

export const indented = ({ text, depth }: Line): string => (depth > 0 ? `${'  '.repeat(depth - 1)}- ${text}` : text);

function stepLines(steps: Step[], depth: number, say: Say): Line[] {
  const branch = (title: Key, inner: Step[] = [], at: number = depth): Line[] =>
    inner.length > 0 ? [{ text: `${say(title)}:`, depth: at }, ...stepLines(inner, at + 1, say)] : [];
  return steps.flatMap((step) => {
    const own = { text: step.says!, depth };
    if (step.do === 'repeat') return [{ text: `${own.text}:`, depth }, ...stepLines(step.steps, depth + 1, say)];
    if (step.do === 'wait')
      return [own, ...branch('rule.inTime', step.onMet, depth + 1), ...branch('rule.else', step.onTimeout, depth + 1)];
    if (step.do !== 'if') return own;
    return [{ text: `${own.text}:`, depth }, ...stepLines(step.yes, depth + 1, say), ...branch('rule.else', step.no)];
  });
}

/** A rule for people, in the language that the home had when it was saved. */
export function linesOf({ triggers, conditions, actions, cooldownMs, ignoresWhileBusy, language }: Program): Line[] {
  const words = new Phrases(language);
  const { say } = words;
  const section = (title: Key, lines: Line[]): Line[] =>
    lines.length > 0 ? [{ text: `${say(title)}:`, depth: 0 }, ...lines] : [];
  const listed = (parts: { says?: string }[], joint: Key): Line[] =>
    parts.map(({ says }, index) => ({ text: index > 0 ? `${say(joint)} ${says}` : says!, depth: 1 }));
  const waits = /"do":"(?:wait|repeat)"/.test(JSON.stringify(actions));
  const remarks = [
    ...(waits ? [say(ignoresWhileBusy ? 'rule.ignores' : 'rule.restarts')] : []),
    ...(cooldownMs ? [say('rule.cooldown', { span: words.span(cooldownMs) })] : []),
  ];
  return [
    ...section('rule.when', listed(triggers, 'rule.or')),
    ...section('rule.onlyIf', listed(conditions, 'rule.and')),
    ...section('rule.do', stepLines(actions, 1, say)),
    ...remarks.map((text) => ({ text, depth: 0 })),
  ];
}

export function inWords(program: Program): string {
  return abbreviate(linesOf(program).map(indented).join('\n'), LIMITS.ruleCharacters / 2);
}

export interface GroupView extends Group {
  /** Set where not all are listed. */
  total?: number;
}

export function groupsOf({ groups }: Program): GroupView[] | undefined {
  const most = Math.max(3, Math.floor(LIMITS.namesPerCall / groups.length));
  const views = groups.map(({ part, devices }) => ({
    part,
    devices: devices.slice(0, most),
    total: devices.length > most ? devices.length : undefined,
  }));
  return views.length > 0 ? views : undefined;
}
