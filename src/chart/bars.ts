import { element } from './element.js';
import type { Wording } from './wording.js';

export const FULL_COVERAGE = 0.99;

export interface Bar {
  name: string;
  /** What to keep in mind about the value. */
  note?: string;
  value: number;
  text: string;
  /** For what is no thing of its own, such as the unmetered rest. */
  isMuted?: boolean;
}

export function coverageNote(coverage: number = 1, wording: Wording): string | undefined {
  if (coverage >= FULL_COVERAGE) return undefined;
  return `${wording.say('chart.figure.coverage')} ${wording.number(100 * coverage, '%')}`;
}

/** A ranked list, each row with a bar from `base` to its value. */
export function barList(bars: Bar[], color: string, base: number = 0): HTMLElement {
  const longest = Math.max(...bars.map(({ value }) => value - base));
  const rows = bars.map(({ name, note, value, text, isMuted }) => {
    const bar = element('i', '');
    bar.style.width = `${longest > 0 ? (100 * Math.max(0, value - base)) / longest : 0}%`;
    bar.style.background = isMuted ? 'var(--muted)' : color;
    return element(
      'li',
      '',
      element('span', '', name, note && element('small', '', note)),
      element('b', '', text),
      element('div', '', bar),
    );
  });
  return element('ol', 'bars', ...rows);
}
