import type uPlot from 'uplot';
import type { Range } from '../common/range.js';
import type { Frame as Period, SeriesResult } from '../history/history.js';
import type { Drawing } from '../history/series-reader.js';
import { element, keyed } from './element.js';
import { summarySection } from './figures.js';
import { measureOf, type Named, namesOf } from './names.js';
import { frameOf, plot } from './plot.js';
import { addPointing } from './pointing.js';
import { namedOf, problemSection } from './problems.js';
import { Trace } from './trace.js';
import type { Wording } from './wording.js';

// One for each of the ten series of a call, readable on both light and dark.
export const COLORS = '#2f86e0 #ea7a24 #1fa67a #d6549b #8f72e6 #c39a12 #22a9bf #e05252 #7ba22c #8a939e'.split(' ');

export const rangeIn = ({ from, to }: { from: string; to: string }): Range => ({
  from: Date.parse(from),
  to: Date.parse(to),
});

export function headerOf(title: string, period: Period, wording: Wording, method?: string): HTMLElement {
  const { comparedWith, only, timeZone } = period;
  const named = ({ from, to }: Range): string => wording.period(from, to);
  const compared = comparedWith && wording.say('chart.comparedWith', { period: named(rangeIn(comparedWith)) });
  const details = [method, named(rangeIn(period)), only && wording.schedule(only), compared, timeZone];
  return element('header', '', element('h1', '', title), element('p', 'muted', details.filter(Boolean).join(' · ')));
}

/** Says in words what the hatching means. */
function doubtNotes(traces: Trace[], wording: Wording): HTMLElement[] {
  const notes = traces
    .flatMap(({ stretches }) => stretches)
    .flatMap(({ from, to, doubts = [] }) =>
      doubts.map((doubt) =>
        wording.say(`chart.hatched.${doubt}`, doubt === 'partial' ? { period: wording.period(from, to) } : {}),
      ),
    );
  return [...new Set(notes)].map((note) => element('p', 'muted', note));
}

/** A plot for each unit, and one for each series of steps. `root` must hold its header. */
export function addPlots(root: HTMLElement, period: Period, all: Trace[], hasKeys: boolean, wording: Wording): uPlot[] {
  const drawn = all.filter(({ shape }) => shape !== 'none' && shape !== 'text');
  const groups = Map.groupBy(drawn, (trace) =>
    trace.shape === 'steps' ? trace : `${trace.shape} ${trace.series.unit}`,
  );
  const frame = frameOf(root, drawn, { range: rangeIn(period), only: period.only, wording }, groups.size);
  const plotted = [...groups.values()].map((traces) => {
    const { shape, series } = traces[0]!;
    const keys = hasKeys ? traces.map(({ look }) => keyed(look.name, look.color)) : [];
    const unit = shape !== 'steps' && series.unit !== undefined && element('span', '', series.unit);
    const figure = root.appendChild(element('figure', '', element('figcaption', '', ...keys, unit)));
    return { traces, plot: plot(traces as [Trace, ...Trace[]], frame, figure) };
  });
  const notes = doubtNotes(drawn, wording);
  if (notes.length > 0) root.append(element('div', '', ...notes));
  addPointing(root, plotted, frame);
  return plotted.map((one) => one.plot);
}

function methodOf({ method, series: { interval } }: Trace, wording: Wording): string {
  return interval ? wording.say('chart.per', { method, interval: wording.interval(interval) }) : method;
}

/** Fills `root`. The caller destroys the plots. */
export function showResult(root: HTMLElement, result: SeriesResult, drawings: Drawing[], wording: Wording): uPlot[] {
  const all = 'series' in result ? result.series : [result];
  const named = all.map((series, index): Named => {
    const { measure, isMain } = drawings[index] ?? {};
    return { ...namedOf(series), isMain, measured: measure?.[wording.language] ?? series.measured };
  });
  const areSeveral = all.length > 1;
  const measures = new Set(named.filter((_, index) => 'values' in all[index]!).map(measureOf));
  const [shared] = areSeveral && measures.size === 1 ? measures : [];
  const names = namesOf(named, shared);
  const traces = all.flatMap((series, index) => {
    const look = { ...drawings[index], name: names[index]!, color: COLORS[index % COLORS.length]! };
    return 'values' in series ? [new Trace(series, look, rangeIn(result), wording)] : [];
  });
  const method = [...new Set(traces.map((trace) => methodOf(trace, wording)))].join(', ');
  const title = areSeveral ? shared : names[0];
  root.replaceChildren(headerOf(title ?? method, result, wording, title && method));
  const plots = addPlots(root, result, traces, areSeveral, wording);
  root.append(
    ...traces.map((trace) => summarySection(trace, areSeveral, wording)),
    ...all.flatMap((series, index) => ('error' in series ? [problemSection(names[index]!, series, wording)] : [])),
  );
  return plots;
}
