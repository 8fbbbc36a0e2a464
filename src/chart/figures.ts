import type { Point } from '../history/aggregations.js';
import { element, swatch } from './element.js';
import type { Trace } from './trace.js';
import type { Wording } from './wording.js';

const LISTED_TEXTS = 8;

type Figure = [name: string, value: string, time?: string];

function figuresOf(trace: Trace, wording: Wording): Figure[] {
  const { agg, unit, summary, interval, percentile } = trace.series;
  const { words } = wording;
  const { episodes } = summary;
  const isLimit = episodes !== undefined && episodes.of !== 'on';
  const { compared } = trace.series;
  const change = compared && 'change' in compared ? compared.change : undefined;
  const amount = (name: string, value?: number | null, itsUnit?: string): Figure[] =>
    typeof value === 'number' ? [[name, wording.number(value, itsUnit)]] : [];
  const moment = (name: string, point?: Point): Figure[] =>
    point ? [[name, trace.stateText(point.val), wording.time(point.ts)]] : [];
  const [whole] = interval ? [] : trace.stretches;
  const isAmount = ['consumption', 'on_time', 'count', 'sum', 'integral'].includes(agg);
  const isMeasured = !isAmount && trace.shape !== 'steps' && summary.onHours === undefined;
  return [
    ...(percentile !== undefined && whole
      ? [[`${words.percentile} ${wording.number(percentile)}`, trace.textOf(whole)] satisfies Figure]
      : []),
    ...amount(words.consumption, summary.consumption, unit),
    ...amount(words.sum, summary.sum, unit),
    ...amount(words.integral, summary.integral, unit),
    ...amount(words.count, agg === 'count' ? summary.count : undefined),
    ...amount(isLimit ? `${words.duration} ${wording.condition(episodes.of)}` : words.on_time, summary.onHours, 'h'),
    ...(isLimit ? amount(words.times, episodes.count, '×') : amount(words.switchedOn, summary.switchedOn, '×')),
    ...(change
      ? [
          [
            words.change,
            `${change.difference > 0 ? '+' : ''}${wording.number(change.difference, change.of === 'onHours' ? 'h' : unit)}`,
          ] satisfies Figure,
        ]
      : []),
    ...(isMeasured
      ? [...moment(words.min, summary.min), ...moment(words.max, summary.max), ...amount(words.avg, summary.avg, unit)]
      : []),
    ...(isAmount || trace.shape === 'text' ? [] : moment(words.last, summary.last)),
    ...amount(words.resets, summary.resets || undefined),
    ...amount(words.coverage, summary.coverage < 0.99 ? summary.coverage * 100 : undefined, '%'),
  ];
}

/** The summary of one series. Among several, its heading is also the legend. */
export function summarySection(trace: Trace, isAmongSeveral: boolean, wording: Wording): HTMLElement {
  const { name, summary, thinned, values } = trace.series;
  const figures = figuresOf(trace, wording).map(([title, value, time]) =>
    element('div', '', element('dt', '', title), element('dd', '', value, time && element('small', '', time))),
  );
  const texts = trace.shape === 'text' ? values.slice(-LISTED_TEXTS) : [];
  return element(
    'section',
    '',
    isAmongSeveral && element('h2', '', swatch(trace.color), name),
    summary.last ? element('dl', '', ...figures) : element('p', 'muted', wording.words.empty),
    ...texts.map(({ ts, val }) => element('p', '', element('small', '', `${wording.time(ts)} `), trace.stateText(val))),
    thinned && element('p', 'muted', wording.words.thinned),
  );
}
