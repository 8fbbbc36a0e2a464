import type { Point } from '../history/aggregations.js';
import { FULL_COVERAGE } from './bars.js';
import { element, keyed } from './element.js';
import { AMOUNTS, type Trace } from './trace.js';
import type { Wording } from './wording.js';

const LISTED_TEXTS = 8;

type Figure = [name: string, value: string, time?: string];

function figuresOf(trace: Trace, wording: Wording): Figure[] {
  const { agg, unit, summary, interval, percentile, compared, values } = trace.series;
  const change = compared && 'change' in compared ? compared.change : undefined;
  const amount = (name: string, value?: number | null, itsUnit?: string): Figure[] =>
    typeof value === 'number' ? [[name, wording.number(value, itsUnit)]] : [];
  const moment = (name: string, point?: Point): Figure[] =>
    point ? [[name, trace.stateText(point.val), wording.time(point.ts)]] : [];
  const [whole] = interval || percentile === undefined ? [] : values.filter(({ val }) => val !== null);
  const isAmount = AMOUNTS.includes(agg);
  const isMeasured = !isAmount && trace.shape !== 'steps' && summary.onHours === undefined;
  const { durationName } = trace;
  const difference = change && wording.change(change.difference, change.of === 'onHours' ? 'h' : unit);
  return [
    ...(whole ? [[trace.method, trace.textOf(whole)] satisfies Figure] : []),
    ...amount(wording.say('chart.agg.consumption'), summary.consumption, unit),
    ...amount(wording.say('chart.agg.sum'), summary.sum, unit),
    ...amount(wording.say('chart.agg.integral'), summary.integral, unit),
    ...amount(wording.say('chart.agg.count'), agg === 'count' ? summary.count : undefined),
    ...amount(durationName, summary.onHours, 'h'),
    ...(durationName === wording.say('chart.figure.timeOn')
      ? amount(wording.say('chart.figure.switchedOn'), summary.switchedOn, '×')
      : amount(wording.say('chart.figure.times'), summary.episodes?.count, '×')),
    ...(difference ? [[wording.say('chart.figure.change'), difference] satisfies Figure] : []),
    ...(isMeasured
      ? [
          ...moment(wording.say('chart.agg.min'), summary.min),
          ...moment(wording.say('chart.agg.max'), summary.max),
          ...amount(wording.say('chart.agg.avg'), summary.avg, unit),
        ]
      : []),
    ...(isAmount || trace.shape === 'text' ? [] : moment(wording.say('chart.figure.last'), summary.last)),
    ...amount(wording.say('chart.figure.resets'), summary.resets || undefined),
    ...(summary.coverage < FULL_COVERAGE
      ? amount(wording.say('chart.figure.coverage'), summary.coverage * 100, '%')
      : []),
  ];
}

/** The summary of one series. */
export function summarySection(trace: Trace, isAmongSeveral: boolean, wording: Wording): HTMLElement {
  const { agg, summary, thinned, values } = trace.series;
  const figures = figuresOf(trace, wording).map(([title, value, time]) =>
    element('div', '', element('dt', '', title), element('dd', '', value, time && element('small', '', time))),
  );
  const texts = trace.shape === 'text' ? values.slice(-LISTED_TEXTS) : [];
  return element(
    'section',
    '',
    isAmongSeveral && element('h2', '', keyed(trace.look.name, trace.look.color)),
    summary.last ? element('dl', '', ...figures) : element('p', 'muted', wording.say('chart.empty')),
    ...texts.map(({ ts, val }) => element('p', '', element('small', '', `${wording.time(ts)} `), trace.stateText(val))),
    thinned && element('p', 'muted', wording.say(agg === 'raw' ? 'chart.thinned' : 'chart.widened')),
  );
}
