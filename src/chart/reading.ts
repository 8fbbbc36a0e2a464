import type { Point } from '../history/aggregations.js';
import type { Schedule } from '../history/schedule.js';
import type { Stretch, Trace } from './trace.js';
import type { Wording } from './wording.js';

/** What can truly be said of one series near a time. */
export interface Reading {
  /** The time of which `value` is true, which is not always the time that was pointed at. */
  when: string;
  value: string;
  /** The logged value, where it stands only for its own moment. */
  moment?: Point;
}

function ofBucket(
  trace: Trace,
  { from, to, points, doubts = [] }: Stretch,
  wording: Wording,
  only?: Schedule,
): Reading {
  const remarks = [only && wording.schedule(only), ...doubts.map((doubt) => wording.say(`chart.point.${doubt}`))];
  const remark = remarks.filter(Boolean).join(', ');
  const texts = points
    .toSorted((one, other) => Number(one.val) - Number(other.val))
    .map((point) => trace.textOf(point));
  return {
    when: `${trace.look.isAmountNamed ? '' : `${trace.method} · `}${wording.span(from, to)}${remark && ` (${remark})`}`,
    value: texts.join(' – ') || wording.say(only ? 'chart.point.notShown' : 'chart.point.noValue'),
  };
}

/** On steps, the one that is drawn there. */
function nearestPoint({ stretches, shape }: Trace, ts: number): Point {
  const drawn = stretches.filter(({ points }) => points.length > 0);
  const [before, after] = [drawn.findLast(({ from }) => from <= ts), drawn.find(({ from }) => from > ts)];
  const isBefore = before && (!after || shape === 'steps' || ts - before.from <= after.from - ts);
  return (isBefore ? before : after)!.points[0]!;
}

export function readingAt(trace: Trace, ts: number, wording: Wording, only?: Schedule): Reading {
  const { stretches, series, look } = trace;
  const stretch = stretches.findLast(({ from }) => from <= ts) ?? stretches[0]!;
  if (series.agg !== 'raw') return ofBucket(trace, stretch, wording, only);
  const gap = look.gaps?.find(({ from, to }) => from <= Math.max(ts, stretch.from) && ts < to);
  if (gap) {
    const value = wording.say(only ? 'chart.point.notShown' : 'chart.point.noValue');
    return { when: wording.span(gap.from, gap.to), value };
  }
  const [held] = stretch.points;
  if (held && look.isUnabridged) return { when: wording.span(stretch.from, stretch.to), value: trace.textOf(held) };
  const moment = nearestPoint(trace, ts);
  return { when: wording.span(moment.ts, moment.ts), value: trace.textOf(moment), moment };
}
