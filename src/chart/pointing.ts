import type uPlot from 'uplot';
import { element, keyed } from './element.js';
import type { Frame } from './plot.js';
import { type Reading, readingAt } from './reading.js';
import type { Trace } from './trace.js';

const DISTANCE = 14;
const PAGES = 10;

/** A plot and what it draws. */
export interface Plotted {
  plot: uPlot;
  traces: Trace[];
}

type Read = Reading & { trace: Trace; plot: uPlot };

/** Each value stands under the time of which it is true. */
function linesOf(readings: Read[]): HTMLElement[] {
  return [...Map.groupBy(readings, ({ when }) => when)].flatMap(([when, own]) => [
    element('p', 'muted', when),
    ...own.map(({ trace: { look }, value }) =>
      element('p', 'row', keyed(look.name, look.color), element('b', '', value)),
    ),
  ]);
}

function dotsOf(readings: Read[], { range }: Frame): HTMLElement[] {
  return readings.flatMap(({ moment, trace, plot }) => {
    if (!moment) return [];
    const dot = plot.over.appendChild(element('i', 'dot'));
    dot.style.background = trace.look.color;
    dot.style.left = `${plot.valToPos(Math.max(range.from, moment.ts), 'x')}px`;
    dot.style.top = `${plot.valToPos(trace.heightOf(moment), 'y')}px`;
    return [dot];
  });
}

/** Undefined for a key that does not move. */
function stopAfter(key: string, stops: number[], ts: number): number | undefined {
  const [index, page] = [stops.findLastIndex((stop) => stop <= ts), Math.ceil(stops.length / PAGES)];
  const steps: Record<string, number> = {
    ArrowLeft: -1,
    ArrowDown: -1,
    ArrowRight: 1,
    ArrowUp: 1,
    PageDown: -page,
    PageUp: page,
    Home: -Infinity,
    End: Infinity,
  };
  return key in steps ? stops[Math.max(0, Math.min(stops.length - 1, index + steps[key]!))] : undefined;
}

/** Shows the values of all series at the time that the mouse, a finger or the keys point at, in whichever plot. */
export function addPointing(root: HTMLElement, all: Plotted[], frame: Frame): void {
  const { range, wording, only } = frame;
  const tip = root.appendChild(Object.assign(element('div', ''), { role: 'tooltip', hidden: true }));
  const starts = all.flatMap(({ traces }) => traces.flatMap(({ stretches }) => stretches.map(({ from }) => from)));
  const stops = [...new Set(starts)].sort((one, other) => one - other);
  let now = stops[0] ?? range.from;
  let dots: HTMLElement[] = [];

  const read = (): Read[] => {
    const readings = all.flatMap(({ plot, traces }) =>
      traces.map((trace) => ({ trace, plot, ...readingAt(trace, now, wording, only) })),
    );
    const spoken = readings.map(({ trace, when, value }) => `${trace.look.name}: ${value}, ${when}`).join('. ');
    for (const { plot } of all) {
      plot.over.ariaValueNow = String(Math.round((100 * (now - range.from)) / (range.to - range.from)));
      plot.over.ariaValueText = spoken;
    }
    return readings;
  };
  const hide = (): void => {
    tip.hidden = true;
    for (const dot of dots) dot.remove();
    for (const { plot } of all) plot.setCursor({ left: -10, top: 0 });
  };
  const show = (plot: uPlot, ts: number, clientY?: number): void => {
    hide();
    now = Math.max(range.from, Math.min(ts, range.to - 1));
    const readings = read();
    const left = plot.valToPos(now, 'x');
    for (const other of all) other.plot.setCursor({ left, top: 0 });
    dots = dotsOf(readings, frame);
    tip.replaceChildren(...linesOf(readings));
    tip.hidden = false;
    const [box, page] = [plot.over.getBoundingClientRect(), root.getBoundingClientRect()];
    const [x, y] = [box.left + left - page.left, (clientY ?? box.top + box.height / 2) - page.top];
    const fitsRight = x + DISTANCE + tip.offsetWidth < page.width;
    tip.style.left = `${fitsRight ? x + DISTANCE : Math.max(4, x - DISTANCE - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(4, y - DISTANCE - tip.offsetHeight)}px`;
  };

  for (const { plot, traces } of all) {
    const { over } = plot;
    const names = traces.map(({ look }) => look.name).join(', ');
    Object.assign(over, { role: 'slider', tabIndex: 0, ariaLabel: wording.say('chart.point.label', { names }) });
    const follow = ({ clientX, clientY }: PointerEvent): void =>
      show(plot, plot.posToVal(clientX - over.getBoundingClientRect().left, 'x'), clientY);
    over.addEventListener('pointermove', follow);
    over.addEventListener('pointerdown', follow);
    // A finger leaves as it is lifted, and only then can one read what it covered.
    over.addEventListener('pointerleave', ({ pointerType }) => pointerType !== 'touch' && hide());
    over.addEventListener('pointercancel', hide);
    over.addEventListener('focus', () => over.matches(':focus-visible') && show(plot, now));
    over.addEventListener('blur', ({ relatedTarget }) => all.some((one) => one.plot.over === relatedTarget) || hide());
    over.addEventListener('keydown', (event) => {
      if (event.key === 'Escape') hide();
      const stop = stopAfter(event.key, stops, now);
      if (stop === undefined) return;
      event.preventDefault();
      show(plot, stop);
    });
  }
  read();
}
