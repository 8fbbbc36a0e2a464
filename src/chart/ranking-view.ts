import type { Frame } from '../history/history.js';
import type { Ranking } from '../history/ranking.js';
import { barList, coverageNote } from './bars.js';
import { element } from './element.js';
import { namesOf } from './names.js';
import { COLORS, headerOf } from './view.js';
import type { Wording } from './wording.js';

export function showRanking(root: HTMLElement, result: Frame & Ranking, wording: Wording): void {
  const { ranking, agg, total, notLogged, withoutValue } = result;
  const names = namesOf(ranking);
  const bars = ranking.map(({ value, unit, compared, coverage }, index) => ({
    name: names[index]!,
    note: coverageNote(coverage, wording),
    value,
    text: wording.number(value, unit) + (compared === undefined ? '' : ` (${wording.number(compared)})`),
  }));
  // Temperatures have no natural zero, and would all look alike.
  const lowest = Math.min(...ranking.map(({ value }) => value));
  const base = ranking[0]?.unit?.startsWith('°') ? lowest - 1 : Math.min(0, lowest);
  const isWatts = result.measure === 'power' && ranking[0]?.unit?.includes('W');
  const title = wording.say(`chart.measure.${isWatts ? 'consumption' : result.measure}`);
  const lacking = withoutValue && namesOf(withoutValue.map((one) => ({ ...one, id: '' })));
  const notes = [
    total > ranking.length && wording.say('chart.rankedOf', { shown: `${ranking.length}`, total: `${total}` }),
    lacking && wording.say('chart.withoutValue', { names: lacking.join(', ') }),
    notLogged && wording.say('chart.notLogged', { names: notLogged.join(', ') }),
  ];
  root.replaceChildren(
    headerOf(title, result, wording, wording.say(`chart.agg.${agg}`)),
    barList(bars, COLORS[0]!, base),
    ...notes.flatMap((note) => (note ? [element('p', 'muted', note)] : [])),
  );
}
