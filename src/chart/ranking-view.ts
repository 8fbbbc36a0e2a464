import type { Frame } from '../history/history.js';
import type { Ranking } from '../history/ranking.js';
import { barList } from './bars.js';
import { element } from './element.js';
import { COLORS, headerOf } from './view.js';
import type { Wording } from './wording.js';

export function showRanking(root: HTMLElement, result: Frame & Ranking, wording: Wording): void {
  const { ranking, agg, notLogged } = result;
  const bars = ranking.map(({ name, room, value, unit, compared }) => ({
    name,
    detail: room,
    value,
    text: wording.number(value, unit) + (compared === undefined ? '' : ` (${wording.number(compared)})`),
  }));
  // Temperatures have no natural zero, and would all look alike.
  const lowest = Math.min(...ranking.map(({ value }) => value));
  const base = ranking[0]?.unit?.startsWith('°') ? lowest - 1 : Math.min(0, lowest);
  root.replaceChildren(headerOf(wording.words[agg], result, wording), barList(bars, COLORS[0]!, base));
  if (notLogged) root.append(element('p', 'muted', `${wording.words.notLogged}: ${notLogged.join(', ')}`));
}
