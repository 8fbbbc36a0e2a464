import uPlot from 'uplot';
import type { Range } from '../common/range.js';
import { DAY_MS, TICK_STEPS, timeTicks } from './ticks.js';
import type { Trace } from './trace.js';
import { CLOCK, DATE, type Wording } from './wording.js';

const TICK_SPACE = 68;

export interface Frame {
  range: Range;
  wording: Wording;
  width: number;
  /** The same for all plots, so that their times line up. */
  axisWidth: number;
  height: number;
  colors: { text: string; grid: string };
  font: string;
}

function drawBars(plot: uPlot, traces: Trace[]): void {
  const { ctx } = plot;
  const base = plot.valToPos(0, 'y', true);
  ctx.save();
  for (const [index, { stretches, color }] of traces.entries()) {
    for (const {
      from,
      to,
      points: [point],
    } of stretches) {
      if (!point) continue;
      const left = plot.valToPos(from, 'x', true);
      const room = plot.valToPos(to, 'x', true) - left;
      const width = (room * 0.76) / traces.length;
      const height = plot.valToPos(Number(point.val), 'y', true) - base;
      const radius = Math.min(3 * devicePixelRatio, width / 3);
      ctx.fillStyle = color;
      ctx.globalAlpha = point.partial ? 0.5 : 1;
      ctx.beginPath();
      ctx.roundRect(left + room * 0.12 + index * width, base, Math.max(1, width * 0.94), height, [
        0,
        0,
        radius,
        radius,
      ]);
      ctx.fill();
    }
  }
  ctx.restore();
}

function timeAxis(trace: Trace, { wording, range, width, axisWidth }: Frame): uPlot.Axis {
  const label = (ts: number, step: number): string => {
    if (step >= 360 * DAY_MS) return wording.time(ts, { year: 'numeric' });
    if (step >= 28 * DAY_MS) return wording.time(ts, { month: 'short', year: 'numeric' });
    if (step >= DAY_MS || wording.isMidnight(ts)) return wording.time(ts, DATE);
    return wording.time(ts, step < 60_000 ? { ...CLOCK, second: '2-digit' } : CLOCK);
  };
  const calendarUnit = /\d(d|w|mo|y)$/.exec(trace.series.interval ?? '')?.[1];
  if (trace.shape !== 'bars' || !calendarUnit)
    return {
      incrs: TICK_STEPS,
      splits: (_, __, ___, ____, step) => timeTicks(range, step, wording.timeZone),
      values: (_, ticks, __, ___, step) => ticks.map((ts) => label(ts, step)),
    };

  // A day or a month is named under the middle of its bar.
  const pixelsPerMs = (width - axisWidth) / (range.to - range.from);
  const longest = Math.max(...trace.stretches.map(({ from, to }) => to - from));
  const every = Math.ceil(TICK_SPACE / (longest * pixelsPerMs));
  const named = trace.stretches.filter(
    ({ points }, index) => index % every === 0 && !(index === 0 && points[0]?.partial && trace.stretches.length > 2),
  );
  const step = DAY_MS * (calendarUnit === 'y' ? 365 : calendarUnit === 'mo' ? 30 : 1);
  return {
    splits: () => named.map(({ from, to }) => (from + to) / 2),
    values: () => named.map(({ from }) => label(from, step)),
  };
}

function valueRange({ shape, levels }: Trace): uPlot.Scale.Range {
  if (shape === 'steps') return [-0.3, levels.length - 0.7];
  if (shape === 'bars') return (_, min, max) => [Math.min(0, min * 1.08), Math.max(0, max * 1.08) || Number(min >= 0)];
  return (_, min, max) => uPlot.rangeNum(min, max, 0.1, true);
}

/** Draws traces of one shape and unit. */
export function plot(traces: [Trace, ...Trace[]], frame: Frame, parent: HTMLElement): uPlot {
  const [first] = traces;
  const { shape, levels } = first;
  const { wording, range, colors, font, width, axisWidth } = frame;
  const axis = { stroke: colors.text, font, ticks: { show: false }, grid: { stroke: colors.grid, width: 1 } };
  const letters = Math.floor((axisWidth - 8) / 6.5);
  const valueAxis: uPlot.Axis =
    shape === 'steps'
      ? {
          splits: () => [...levels.keys()],
          values: () => levels.map((name) => (name.length > letters ? `${name.slice(0, letters - 1)}…` : name)),
        }
      : { values: (_, ticks) => ticks.map((tick) => wording.tick(tick)) };
  const tables = traces.map((trace): uPlot.AlignedData => {
    const corners = trace.corners();
    return [[...corners.keys()], [...corners.values()]];
  });
  const options: uPlot.Options = {
    width,
    height: shape === 'steps' ? 40 + 24 * Math.max(2, levels.length) : frame.height,
    padding: [8, 28, 0, 0],
    ms: 1,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: { x: { range: [range.from, range.to] }, y: { range: valueRange(first) } },
    axes: [
      {
        ...axis,
        grid: { show: false },
        ticks: { ...axis.grid, size: 5 },
        size: 28,
        gap: 3,
        space: TICK_SPACE,
        ...timeAxis(first, frame),
      },
      { ...axis, size: axisWidth, gap: 8, ...valueAxis },
    ],
    series: [
      {},
      ...traces.map(({ color }): uPlot.Series => ({
        stroke: color,
        width: 2,
        pxAlign: false,
        points: { show: false },
        ...(traces.length === 1 && {
          fill: `${color}1c`,
          fillTo: (self) => (shape === 'steps' ? 0 : (self.scales.y?.min ?? 0)),
        }),
        ...(shape === 'bars' && { paths: () => null }),
      })),
    ],
    hooks: { draw: shape === 'bars' ? [(self): void => drawBars(self, traces)] : [] },
  };
  return new uPlot(options, uPlot.join(tables), parent);
}
