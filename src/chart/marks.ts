import type uPlot from 'uplot';
import type { Stretch, Trace } from './trace.js';

type Box = [left: number, top: number, width: number, height: number];

function hatch(ctx: CanvasRenderingContext2D, [left, top, width, height]: Box, color: string, alpha: number): void {
  ctx.save();
  ctx.beginPath();
  ctx.rect(left, top, width, height);
  ctx.clip();
  ctx.beginPath();
  for (let x = left - height; x < left + width; x += 6 * devicePixelRatio) {
    ctx.moveTo(x, top + height);
    ctx.lineTo(x + height, top);
  }
  Object.assign(ctx, { strokeStyle: color, globalAlpha: alpha, lineWidth: 1.5 * devicePixelRatio });
  ctx.stroke();
  ctx.restore();
}

function columnOf(plot: uPlot, { from, to }: Stretch): [left: number, width: number] {
  const left = plot.valToPos(from, 'x', true);
  return [left, Math.max(1, plot.valToPos(to, 'x', true) - left)];
}

/** A bar from 0, or from a bucket's minimum to its maximum. Several series stand side by side. */
export function drawBoxes(plot: uPlot, traces: Trace[]): void {
  const { ctx } = plot;
  ctx.save();
  for (const [index, trace] of traces.entries()) {
    const { color } = trace.look;
    const isBar = trace.shape === 'bars';
    for (const stretch of trace.stretches.filter(({ points }) => points.length > 0)) {
      const heights = [...stretch.points.map((point) => trace.heightOf(point)), ...(isBar ? [0] : [])];
      const ends = heights.map((height) => plot.valToPos(height, 'y', true));
      // A minimum that is also the maximum still needs a line.
      const margin = isBar ? 0 : devicePixelRatio;
      const top = Math.min(...ends) - margin;
      const [left, room] = columnOf(plot, stretch);
      const share = (room * 0.76) / traces.length;
      const width = Math.max(1, share * 0.94);
      const box: Box = [left + room * 0.12 + index * share, top, width, Math.max(...ends) + margin - top];
      const isDoubtful = Boolean(stretch.doubts?.length);
      Object.assign(ctx, { fillStyle: color, globalAlpha: isDoubtful ? 0.25 : 1 });
      ctx.beginPath();
      ctx.roundRect(...box, Math.min(2 * devicePixelRatio, width / 3));
      ctx.fill();
      if (isDoubtful) hatch(ctx, box, color, 1);
    }
  }
  ctx.restore();
}

/** Behind the buckets that are not like the others, so that it also shows for a line and for a bar of 0. */
export function drawDoubts(plot: uPlot, traces: Trace[], color: string): void {
  const doubtful = traces.flatMap(({ stretches }) => stretches.filter(({ doubts }) => doubts?.length));
  for (const stretch of new Map(doubtful.map((one) => [one.from, one])).values()) {
    const [left, width] = columnOf(plot, stretch);
    hatch(plot.ctx, [left, plot.bbox.top, width, plot.bbox.height], color, 0.25);
  }
}

export function drawKeptValues(plot: uPlot, traces: Trace[]): void {
  const { ctx } = plot;
  ctx.save();
  for (const trace of traces.filter(({ isThinned }) => isThinned)) {
    ctx.fillStyle = trace.look.color;
    for (const point of trace.series.values) {
      const [x, y] = [plot.valToPos(point.ts, 'x', true), plot.valToPos(trace.heightOf(point), 'y', true)];
      ctx.beginPath();
      ctx.arc(x, y, 1.75 * devicePixelRatio, 0, 2 * Math.PI);
      ctx.fill();
    }
  }
  ctx.restore();
}
