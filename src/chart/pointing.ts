import type uPlot from 'uplot';
import { element, swatch } from './element.js';
import type { Trace } from './trace.js';
import type { Wording } from './wording.js';

const DISTANCE = 14;

function linesAt(ts: number, traces: Trace[], wording: Wording): HTMLElement[] {
  const bucket = traces[0]?.series.agg === 'raw' ? undefined : traces[0]?.stretchAt(ts);
  const time = bucket ? wording.period(bucket.from, bucket.to) : wording.time(ts);
  return [
    element('p', 'muted', time, bucket?.points[0]?.partial && ` (${wording.words.partial})`),
    ...traces.map((trace) => {
      const stretch = trace.stretchAt(ts);
      const value = stretch ? trace.textOf(stretch) : wording.words.noValue;
      return element('p', '', swatch(trace.color), element('span', '', trace.series.name), element('b', '', value));
    }),
  ];
}

/** Shows the values of all series at the time under the mouse or the finger, in whichever plot. */
export function addHover(root: HTMLElement, plots: uPlot[], traces: Trace[], wording: Wording): void {
  const tip = Object.assign(element('div', ''), { role: 'tooltip', hidden: true });
  root.append(tip);
  const moveCursors = (left: number): void => plots.forEach((plot) => plot.setCursor({ left, top: 0 }));
  for (const plot of plots) {
    const show = ({ clientX, pageX, pageY }: PointerEvent): void => {
      const left = Math.max(0, clientX - plot.over.getBoundingClientRect().left);
      moveCursors(left);
      tip.replaceChildren(...linesAt(plot.posToVal(left, 'x'), traces, wording));
      tip.hidden = false;
      const fitsRight = pageX + DISTANCE + tip.offsetWidth < root.clientWidth;
      tip.style.left = `${fitsRight ? pageX + DISTANCE : Math.max(4, pageX - DISTANCE - tip.offsetWidth)}px`;
      tip.style.top = `${Math.max(4, pageY - DISTANCE - tip.offsetHeight)}px`;
    };
    plot.over.addEventListener('pointermove', show);
    plot.over.addEventListener('pointerdown', show);
    plot.over.addEventListener('mouseleave', () => {
      tip.hidden = true;
      moveCursors(-10);
    });
  }
}
