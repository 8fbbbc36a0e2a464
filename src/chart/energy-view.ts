import type uPlot from 'uplot';
import type { EnergyReport } from '../energy/energy-reports.js';
import type { Series } from '../history/series-reader.js';
import { type Bar, barList } from './bars.js';
import { element, swatch } from './element.js';
import { addHover } from './hover.js';
import { plot } from './plot.js';
import { Trace } from './trace.js';
import { COLORS, frameOf, headerOf } from './view.js';
import type { Wording } from './wording.js';

const DEVICES_DRAWN = 12;
const ENERGIES = ['consumption', 'gridImport', 'production', 'feedIn', 'selfUse'] as const;
const FLOW_COLORS = { consumption: COLORS[0]!, production: COLORS[5]!, gridImport: COLORS[4]! };

function figuresOf(report: EnergyReport, wording: Wording): HTMLElement {
  const { words } = wording;
  const figure = (name: string, text: string, percent?: number): HTMLElement => {
    const change =
      percent !== undefined && element('small', '', `${percent > 0 ? '+' : ''}${wording.number(percent, '%')}`);
    return element('div', '', element('dt', '', name), element('dd', '', text, change));
  };
  const { cost, standbyWatts, coverage, currency, compared } = report;
  const change = compared?.changePercent ?? {};
  const shown = ENERGIES.filter(
    (name) => report[name] !== undefined && (name !== 'gridImport' || report[name] !== report.consumption),
  );
  return element(
    'dl',
    '',
    ...shown.map((name) => figure(words[name], wording.number(report[name]!, 'kWh'), change[name])),
    cost !== undefined && figure(words.cost, wording.money(cost, currency), change.cost),
    standbyWatts !== undefined && figure(words.standby, wording.number(standbyWatts, 'W')),
    coverage < 0.99 && figure(words.coverage, wording.number(100 * coverage, '%')),
  );
}

function tracesOf(report: EnergyReport, wording: Wording): Trace[] {
  const range = { from: Date.parse(report.from), to: Date.parse(report.to) };
  const has = (flow: keyof typeof FLOW_COLORS): boolean => report.series.some((bar) => bar[flow] !== undefined);
  return [has('consumption') ? ('consumption' as const) : ('gridImport' as const), 'production' as const]
    .filter(has)
    .map((flow) => {
      const values = report.series.map((bar) => ({
        val: bar[flow] ?? null,
        ts: Date.parse(bar.time),
        partial: bar.partial,
      }));
      const name =
        flow === 'consumption' && report.consumption === undefined ? wording.words.devices : wording.words[flow];
      const series = {
        name,
        unit: 'kWh',
        agg: 'consumption',
        interval: report.interval,
        values,
        summary: {},
      } as Series;
      return new Trace(series, {}, FLOW_COLORS[flow], range, wording);
    });
}

function barsOf({ devices, unmetered }: EnergyReport, wording: Wording): Bar[] {
  const bar = (name: string, value: number, more: Partial<Bar>): Bar => ({
    name,
    value,
    text: wording.number(value, 'kWh'),
    ...more,
  });
  return [
    ...devices.slice(0, DEVICES_DRAWN).map(({ name, room, kWh }) => bar(name, kWh, { detail: room })),
    ...(unmetered && devices.length > 0 ? [bar(wording.words.unmetered, unmetered, { isMuted: true })] : []),
  ];
}

/** Fills `root`. The caller destroys the plots. */
export function showEnergy(root: HTMLElement, report: EnergyReport, wording: Wording): uPlot[] {
  const { words } = wording;
  const title = [words.electricity, report.room].filter(Boolean).join(' · ');
  root.replaceChildren(
    headerOf(title, { ...report, comparedWith: report.compared }, wording),
    figuresOf(report, wording),
  );
  const traces = tracesOf(report, wording).filter(({ shape }) => shape === 'bars');
  const legend = traces.flatMap(({ color, series }) => [swatch(color), `${series.name}\u2003`]);
  const figure = element('figure', '', element('figcaption', '', ...legend, 'kWh'));
  figure.ariaLabel = traces.map(({ series }) => series.name).join(', ');
  const plots =
    traces.length > 0
      ? [plot(traces as [Trace], frameOf(root, report, traces, 200, wording), root.appendChild(figure))]
      : [];
  const bars = barsOf(report, wording);
  if (bars.length > 0) root.append(element('section', '', element('h2', '', words.devices), barList(bars, COLORS[0]!)));
  if (report.notCovered) root.append(element('p', 'muted', words.notCovered));
  addHover(root, plots, traces, wording);
  return plots;
}
