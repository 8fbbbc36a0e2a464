import {
  App,
  applyDocumentTheme,
  applyHostStyleVariables,
  type McpUiToolResultNotification,
} from '@modelcontextprotocol/ext-apps';
import type uPlot from 'uplot';
import type { EnergyReport } from '../energy/energy-reports.js';
import type { ChartMeta, HistoryResult } from '../history/history.js';
import { element } from './element.js';
import { showEnergy } from './energy-view.js';
import { type Problem, showFailure } from './problems.js';
import { showRanking } from './ranking-view.js';
import { showResult } from './view.js';
import { Wording } from './wording.js';

type ToolResult = McpUiToolResultNotification['params'];
type Envelope = { ok: true; data: HistoryResult | EnergyReport } | ({ ok: false } & Problem);

const root = document.querySelector('main')!;
const app = new App({ name: 'ioBroker history chart', version: '1' });
let outcome: ToolResult | 'loading' | 'cancelled' = 'loading';
let plots: uPlot[] = [];
let drawnFor = '';

/** A host may put a message of its own before the server's answer, or in its place. */
function envelopeOf({ content }: ToolResult): Envelope {
  for (const block of content) {
    try {
      const parsed = JSON.parse(block.type === 'text' ? block.text : '') as Envelope;
      if ('ok' in parsed) return parsed;
    } catch {
      continue;
    }
  }
  return { ok: false };
}

/** A canvas does not follow the page's width or the size of its text by itself. */
const measures = (): string => `${root.clientWidth} ${getComputedStyle(root).fontSize}`;

function render(): void {
  const { theme, styles, locale = navigator.language } = app.getHostContext() ?? {};
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  const words = new Wording(locale);
  document.documentElement.lang = words.language;
  drawnFor = measures();
  for (const plot of plots.splice(0)) plot.destroy();
  if (typeof outcome === 'string') return root.replaceChildren(element('h1', 'muted', words.say(`chart.${outcome}`)));

  const envelope = envelopeOf(outcome);
  if (!envelope.ok) return showFailure(root, envelope, words);
  const { data } = envelope;
  const wording = new Wording(locale, data.timeZone);
  const drawings = (outcome._meta as Partial<ChartMeta> | undefined)?.['iobroker/chart'] ?? [];
  if ('ranking' in data) showRanking(root, data, wording);
  else plots = 'meters' in data ? showEnergy(root, data, wording) : showResult(root, data, drawings, wording);
}

function show(next: typeof outcome): void {
  outcome = next;
  render();
}

app.addEventListener('toolresult', show);
app.addEventListener('toolcancelled', () => show('cancelled'));
app.addEventListener('hostcontextchanged', render);
new ResizeObserver(() => requestAnimationFrame(() => drawnFor && measures() !== drawnFor && render())).observe(root);
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', render);
void app.connect().then(render);
