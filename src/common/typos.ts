import { fold } from './text.js';

// In a shorter word one letter is too much of its meaning: "Bad" and "Rad".
const SHORTEST = 5;

const digitsOf = (text: string): string => text.replace(/\D/g, '');

/** Whether one wrong, missing, extra or swapped letter is all that separates two texts. A number is never a typo. */
export function isOneTypoAway(typed: string, name: string): boolean {
  if (typed === name || name.length < SHORTEST || Math.abs(typed.length - name.length) > 1) return false;
  let start = 0;
  while (typed[start] === name[start]) start++;
  const [a, b] = [typed.slice(start), name.slice(start)];
  const isSwap = a[0] === b[1] && a[1] === b[0] && a.slice(2) === b.slice(2);
  const isNear = isSwap || a.slice(1) === b.slice(1) || a.slice(1) === b || a === b.slice(1);
  // "Steckdose B" is not "Steckdose A".
  const isLabel = /(?:^| )$/.test(typed.slice(0, start)) && [a, b].some((rest) => /^\S(?: |$)/.test(rest));
  return isNear && !isLabel && digitsOf(typed) === digitsOf(name);
}

export function bigrams(text: string): Set<string> {
  return new Set(Array.from({ length: text.length - 1 }, (_, index) => text.slice(index, index + 2)));
}

export function similarity(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((pair) => b.has(pair)).length) / (a.size + b.size);
}

/** The name that a misspelt one most likely stands for. */
export function nearestName(typed: string, names: string[]): string | undefined {
  const bare = (name: string): string => fold(name).replaceAll(' ', '');
  const scoreOf = (name: string): number =>
    isOneTypoAway(bare(typed), bare(name)) ? 0.9 : similarity(bigrams(bare(typed)), bigrams(bare(name)));
  return names.filter((name) => scoreOf(name) >= 0.5).sort((a, b) => scoreOf(b) - scoreOf(a))[0];
}
