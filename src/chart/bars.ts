import { element } from './element.js';

export interface Bar {
  name: string;
  detail?: string;
  value: number;
  text: string;
  /** For what is no thing of its own, such as the unmetered rest. */
  isMuted?: boolean;
}

/** A ranked list, each row with a bar from `base` to its value. */
export function barList(bars: Bar[], color: string, base: number = 0): HTMLElement {
  const longest = Math.max(...bars.map(({ value }) => value - base));
  const rows = bars.map(({ name, detail, value, text, isMuted }) => {
    const bar = element('i', '');
    bar.style.width = `${longest > 0 ? (100 * Math.max(0, value - base)) / longest : 0}%`;
    bar.style.background = isMuted ? 'var(--muted)' : color;
    return element(
      'li',
      '',
      element('span', '', name, detail && element('small', '', ` ${detail}`)),
      element('b', '', text),
      bar,
    );
  });
  return element('ol', 'bars', ...rows);
}
