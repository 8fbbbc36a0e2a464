import uPlot from 'uplot';
import type { Range } from '../common/range.js';
import type { Schedule } from '../history/schedule.js';
import { drawBoxes, drawDoubts, drawKeptValues } from './marks.js';
import { element } from './element.js';
import { DAY_MS, TICK_STEPS, timeTicks } from './ticks.js';
import type { Trace } from './trace.js';
import { CLOCK, DATE, type Wording } from './wording.js';

// Sizes are in heights of the axes' text, so that they grow with it.
const TICK_SPACE = 5.7;
/** In pixels. */
const LABEL_GAP = 8;
/** Tells uPlot that a gap also holds at the times which only other series have. */
const WIDEN_GAPS = 2;

export interface Frame {
  range: Range;
  only?: Schedule;
  wording: Wording;
  width: number;
  /** The same for all plots, so that their times line up. */
  axisWidth: number;
  height: number;
  colors: { text: string; grid: string };
  font: string;
  em: number;
}

const ruler = document.createElement('canvas').getContext('2d')!;

function widthOf(text: string, font: string): number {
  ruler.font = font;
  return ruler.measureText(text).width;
}

function shortened(text: string, font: string, width: number): string {
  const shorter = Array.from(text, (_, cut) => (cut > 0 ? `${text.slice(0, -cut).toWellFormed()}…` : text));
  return shorter.find((candidate) => widthOf(candidate, font) <= width) ?? '…';
}

/** `root` must already hold its header, which gives the width. */
export function frameOf(
  root: HTMLElement,
  traces: Trace[],
  given: Pick<Frame, 'range' | 'only' | 'wording'>,
  plotCount: number,
): Frame {
  // A canvas takes no CSS variables, so they are resolved on an element.
  const probe = root.appendChild(element('section', 'muted'));
  const { color, borderTopColor, fontFamily, fontSize } = getComputedStyle(probe);
  probe.remove();
  const [width, em] = [root.firstElementChild!.clientWidth, parseFloat(fontSize)];
  const font = `${em}px ${fontFamily}`;
  const labels = traces.flatMap((trace) =>
    trace.shape === 'steps'
      ? trace.levels
      : [...trace.corners().values()].map((value) => `${given.wording.tick(Math.round(value ?? 0))}.0`),
  );
  return {
    ...given,
    width,
    height: (plotCount > 1 ? 120 : 190) + 3.3 * em,
    axisWidth: Math.min(
      width / 3,
      LABEL_GAP + 4 + Math.max(...['00.0', ...new Set(labels)].map((label) => widthOf(label, font))),
    ),
    colors: { text: color, grid: borderTopColor },
    font,
    em,
  };
}

const middleOf = ({ from, to }: Range): number => (from + to) / 2;

function timeAxis(trace: Trace, { wording, range, width, axisWidth, em }: Frame): uPlot.Axis {
  const label = (ts: number, step: number): string => {
    if (step >= 360 * DAY_MS) return wording.time(ts, { year: 'numeric' });
    if (step >= 28 * DAY_MS) return wording.time(ts, { month: 'short', year: 'numeric' });
    if (step >= DAY_MS || wording.isMidnight(ts)) return wording.time(ts, DATE);
    return wording.time(ts, step < 60_000 ? { ...CLOCK, second: '2-digit' } : CLOCK);
  };
  const calendarUnit = /\d(d|w|mo|y)$/.exec(trace.series.interval ?? '')?.[1];
  if (!trace.isBoxed || !calendarUnit)
    return {
      incrs: TICK_STEPS,
      splits: (_, __, ___, ____, step) => timeTicks(range, step, wording.timeZone),
      values: (_, ticks, __, ___, step) => ticks.map((ts) => label(ts, step)),
    };

  // A day or a month is named under the middle of its bar.
  const pixelsPerMs = (width - axisWidth - 2.3 * em) / (range.to - range.from);
  const longest = Math.max(...trace.stretches.map(({ from, to }) => to - from));
  const room = (TICK_SPACE * em) / pixelsPerMs;
  const named: Range[] = [];
  const isCutShort = ({ from, to }: Range): boolean => to - from < longest / 2 && trace.stretches.length > 2;
  for (const bar of trace.stretches.slice(Number(isCutShort(trace.stretches[0]!)))) {
    const previous = named.at(-1);
    if (!previous || middleOf(bar) - middleOf(previous) >= room) named.push(bar);
  }
  const step = DAY_MS * (calendarUnit === 'y' ? 365 : calendarUnit === 'mo' ? 30 : 1);
  return {
    splits: () => named.map(middleOf),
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
  const { shape, levels, isBoxed } = first;
  const { wording, range, colors, font, width, axisWidth, em } = frame;
  const axis = { stroke: colors.text, font, ticks: { show: false }, grid: { stroke: colors.grid, width: 1 } };
  const valueAxis: uPlot.Axis =
    shape === 'steps'
      ? {
          splits: () => [...levels.keys()],
          values: () => levels.map((name) => shortened(name, font, axisWidth - LABEL_GAP)),
        }
      : { space: 2.5 * em, values: (_, ticks) => ticks.map((tick) => wording.tick(tick)) };
  const tables = traces.map((trace): uPlot.AlignedData => {
    const corners = trace.corners();
    return [[...corners.keys()], [...corners.values()]];
  });
  const options: uPlot.Options = {
    width,
    height: shape === 'steps' ? em * (3.3 + 2 * Math.max(2, levels.length)) : frame.height,
    padding: [0.7 * em, 2.3 * em, 0, 0],
    ms: 1,
    legend: { show: false },
    cursor: { y: false, points: { show: false }, drag: { x: false, y: false } },
    scales: { x: { range: [range.from, range.to] }, y: { range: valueRange(first) } },
    axes: [
      {
        ...axis,
        grid: { show: false },
        ticks: { ...axis.grid, size: 5 },
        size: 10 + 1.5 * em,
        gap: 3,
        space: TICK_SPACE * em,
        ...timeAxis(first, frame),
      },
      { ...axis, size: axisWidth, gap: LABEL_GAP, ...valueAxis },
    ],
    series: [
      {},
      ...traces.map(({ look: { color }, isThinned }): uPlot.Series => ({
        stroke: isThinned ? `${color}59` : color,
        width: isThinned ? 1 : 2,
        pxAlign: false,
        points: { show: false },
        ...(traces.length === 1 &&
          !isThinned && {
            fill: `${color}1c`,
            fillTo: (self) => (shape === 'steps' ? 0 : (self.scales.y?.min ?? 0)),
          }),
        ...(isBoxed && { paths: () => null }),
      })),
    ],
    hooks: {
      drawClear: [(self): void => drawDoubts(self, traces, colors.text)],
      draw: [(self): void => (isBoxed ? drawBoxes : drawKeptValues)(self, traces)],
    },
  };
  const gapModes = tables.map(() => [WIDEN_GAPS, WIDEN_GAPS]);
  return new uPlot(options, uPlot.join(tables, gapModes), parent);
}
