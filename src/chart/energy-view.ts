import type uPlot from 'uplot';
import type { EnergyReport } from '../energy/energy-reports.js';
import type { Series } from '../history/series-reader.js';
import { type Bar, barList, coverageNote, FULL_COVERAGE } from './bars.js';
import { element } from './element.js';
import { namesOf } from './names.js';
import { Trace } from './trace.js';
import { addPlots, COLORS, headerOf, rangeIn } from './view.js';
import type { Wording } from './wording.js';

const DEVICES_DRAWN = 12;
const ENERGIES = ['consumption', 'gridImport', 'production', 'feedIn', 'selfUse'] as const;
const FLOW_COLORS = { consumption: COLORS[0]!, production: COLORS[5]!, gridImport: COLORS[4]! };

type Flow = keyof typeof FLOW_COLORS;

function figuresOf(report: EnergyReport, wording: Wording): HTMLElement {
  const figure = (name: string, text: string, percent?: number): HTMLElement => {
    const change = percent !== undefined && element('small', '', wording.change(percent, '%'));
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
    ...shown.map((name) =>
      figure(wording.say(`chart.energy.${name}`), wording.number(report[name]!, 'kWh'), change[name]),
    ),
    cost !== undefined && figure(wording.say('chart.energy.cost'), wording.money(cost, currency), change.cost),
    standbyWatts !== undefined && figure(wording.say('chart.energy.standby'), wording.number(standbyWatts, 'W')),
    coverage < FULL_COVERAGE && figure(wording.say('chart.figure.coverage'), wording.number(100 * coverage, '%')),
  );
}

function traceOf(report: EnergyReport, flow: Flow, wording: Wording): Trace {
  const bars = report.series.map((bar) => ({ ...bar, ts: Date.parse(bar.time) }));
  // What is not known counts as 0 in the report.
  const values = bars.map(({ ts, partial, coverage, [flow]: kWh }) => ({
    val: coverage?.[flow] === 0 && !kWh ? null : (kWh ?? null),
    ts,
    partial,
  }));
  const series = { unit: 'kWh', agg: 'consumption', interval: report.interval, values, summary: {} } as Series;
  const isOfDevices = flow === 'consumption' && report.consumption === undefined;
  const look = {
    name: wording.say(`chart.energy.${isOfDevices ? 'devices' : flow}`),
    color: FLOW_COLORS[flow],
    isAmountNamed: true,
    incomplete: bars.filter(({ coverage }) => coverage?.[flow] !== undefined).map(({ ts }) => ts),
    estimated: bars.filter(({ estimated }) => estimated?.includes(flow)).map(({ ts }) => ts),
  };
  return new Trace(series, look, rangeIn(report), wording);
}

function barsOf({ devices, moreDevices = 0, metered = 0, unmetered }: EnergyReport, wording: Wording): Bar[] {
  const bar = (name: string, value: number, more: Partial<Bar>): Bar => ({
    name,
    value,
    text: wording.number(value, 'kWh'),
    ...more,
  });
  const drawn = devices.slice(0, DEVICES_DRAWN);
  const names = namesOf(drawn);
  const others = devices.length + moreDevices - drawn.length;
  const ofOthers = drawn.reduce((rest, { kWh }) => Math.max(0, rest - kWh), metered);
  const otherDevices = wording.say('chart.energy.otherDevices', { number: wording.number(others) });
  return [
    ...drawn.map(({ kWh, coverage }, index) => bar(names[index]!, kWh, { note: coverageNote(coverage, wording) })),
    ...(others > 0 ? [bar(otherDevices, ofOthers, { isMuted: true })] : []),
    ...(unmetered && drawn.length > 0
      ? [bar(wording.say('chart.energy.unmetered'), unmetered, { isMuted: true })]
      : []),
  ];
}

/** Fills `root`. The caller destroys the plots. */
export function showEnergy(root: HTMLElement, report: EnergyReport, wording: Wording): uPlot[] {
  const title = [wording.say('chart.energy.title'), report.room].filter(Boolean).join(' · ');
  root.replaceChildren(
    headerOf(title, { ...report, comparedWith: report.compared }, wording),
    figuresOf(report, wording),
  );
  const has = (flow: Flow): boolean => report.series.some((bar) => bar[flow] !== undefined);
  const flows: Flow[] = [has('consumption') ? 'consumption' : 'gridImport', 'production'];
  const traces = flows.filter(has).map((flow) => traceOf(report, flow, wording));
  const plots = addPlots(root, report, traces, true, wording);
  const bars = barsOf(report, wording);
  const heading = element('h2', '', wording.say('chart.energy.devices'));
  if (bars.length > 0) root.append(element('section', '', heading, barList(bars, COLORS[0]!)));
  if (report.notCovered) root.append(element('p', 'muted', wording.say('chart.energy.notCovered')));
  return plots;
}
