import type uPlot from 'uplot';
import type { Frame as Period, SeriesResult } from '../history/history.js';
import type { Drawing } from '../history/series-reader.js';
import { element } from './element.js';
import { summarySection } from './figures.js';
import { addHover } from './hover.js';
import { type Frame, plot } from './plot.js';
import { Trace } from './trace.js';
import type { Wording } from './wording.js';

// One for each of the ten series of a call, readable on both light and dark.
export const COLORS = '#2f86e0 #ea7a24 #1fa67a #d6549b #8f72e6 #c39a12 #22a9bf #e05252 #7ba22c #8a939e'.split(' ');

export interface Problem {
  id?: string;
  error: string;
  hint?: string;
}

export function problemSection(title: string, { error, hint }: Problem): HTMLElement {
  const section = element(
    'section',
    '',
    element('h2', '', title),
    element('p', 'error', error),
    hint && element('p', 'muted', hint),
  );
  section.role = 'alert';
  return section;
}

/** A canvas takes no CSS variables, so they are resolved on an element. */
function canvasStyle(root: HTMLElement): Pick<Frame, 'colors' | 'font'> {
  const probe = root.appendChild(element('section', 'muted'));
  const { color, borderTopColor, fontFamily } = getComputedStyle(probe);
  probe.remove();
  return { colors: { text: color, grid: borderTopColor }, font: `12px ${fontFamily}` };
}

function axisWidthOf(traces: Trace[], width: number, wording: Wording): number {
  const names = traces.flatMap((trace) =>
    trace.shape === 'steps'
      ? trace.levels
      : [...trace.corners().values()].map((value) => `${wording.tick(Math.round(value ?? 0))}.0`),
  );
  return Math.min(width / 3, 16 + 6.5 * Math.max(4, ...names.map(({ length }) => length)));
}

const rangeIn = ({ from, to }: { from: string; to: string }): Frame['range'] => ({
  from: Date.parse(from),
  to: Date.parse(to),
});

export function headerOf(title: string, period: Period, wording: Wording, method?: string): HTMLElement {
  const named = ({ from, to }: Frame['range']): string => wording.period(from, to);
  const compared = period.comparedWith && `${wording.words.comparedWith} ${named(rangeIn(period.comparedWith))}`;
  const details = [method, named(rangeIn(period)), compared, period.timeZone].filter(Boolean);
  return element('header', '', element('h1', '', title), element('p', 'muted', details.join(' · ')));
}

/** `root` must already hold its header, which gives the width. */
export function frameOf(root: HTMLElement, period: Period, traces: Trace[], height: number, wording: Wording): Frame {
  const width = root.firstElementChild!.clientWidth;
  return {
    range: rangeIn(period),
    wording,
    width,
    height,
    axisWidth: axisWidthOf(traces, width, wording),
    ...canvasStyle(root),
  };
}

/** Fills `root`. The caller destroys the plots. */
export function showResult(root: HTMLElement, result: SeriesResult, drawings: Drawing[], wording: Wording): uPlot[] {
  const range = rangeIn(result);
  const all = 'series' in result ? result.series : [result];
  const traces = all.flatMap((series, index) =>
    'values' in series ? [new Trace(series, drawings[index] ?? {}, COLORS[index]!, range, wording)] : [],
  );
  const { name, agg, interval, percentile } = traces[0]!.series;
  const method = [
    wording.words[agg],
    percentile === undefined ? '' : wording.number(percentile),
    interval && wording.interval(interval),
  ]
    .filter(Boolean)
    .join(' ');
  const areSeveral = all.length > 1;
  root.replaceChildren(headerOf(areSeveral ? method : name, result, wording, areSeveral ? undefined : method));

  const drawn = traces.filter(({ shape }) => shape !== 'none' && shape !== 'text');
  const groups = Map.groupBy(drawn, (trace) => (trace.shape === 'steps' ? trace : (trace.series.unit ?? '')));
  const frame = frameOf(root, result, drawn, groups.size > 1 ? 160 : 230, wording);
  const plots = [...groups].map(([key, group]) => {
    const names = group.map(({ series }) => series.name).join(', ');
    const caption = [areSeveral && names, typeof key === 'string' && key].filter(Boolean).join(' · ');
    const figure = root.appendChild(element('figure', '', element('figcaption', '', caption)));
    figure.ariaLabel = `${names}: ${method}`;
    return plot(group as [Trace, ...Trace[]], frame, figure);
  });
  root.append(
    ...traces.map((trace) => summarySection(trace, areSeveral, wording)),
    ...all.flatMap((series) => ('error' in series ? [problemSection(series.id, series)] : [])),
  );
  addHover(root, plots, drawn, wording);
  return plots;
}
