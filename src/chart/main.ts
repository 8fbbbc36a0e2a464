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
import { showRanking } from './ranking-view.js';
import { type Problem, problemSection, showResult } from './view.js';
import { Wording } from './wording.js';

type ToolResult = McpUiToolResultNotification['params'];
type Envelope =
  { ok: true; data: HistoryResult | EnergyReport } | ({ ok: false; data?: { series?: Problem[] } } & Problem);

const root = document.querySelector('main')!;
const app = new App({ name: 'ioBroker history chart', version: '1' });
let outcome: ToolResult | 'loading' | 'cancelled' = 'loading';
let plots: uPlot[] = [];
let drawnWidth = 0;

/** A host may put a message of its own in place of the server's answer. */
function envelopeOf({ content }: ToolResult): Envelope {
  const text = content.find((block) => block.type === 'text')?.text ?? '';
  try {
    return JSON.parse(text) as Envelope;
  } catch {
    return { ok: false, error: text.slice(0, 500) };
  }
}

function render(): void {
  const { theme, styles, locale = navigator.language } = app.getHostContext() ?? {};
  if (theme) applyDocumentTheme(theme);
  if (styles?.variables) applyHostStyleVariables(styles.variables);
  const { words, language } = new Wording(locale);
  document.documentElement.lang = language;
  drawnWidth = root.clientWidth;
  for (const plot of plots.splice(0)) plot.destroy();
  if (typeof outcome === 'string') return root.replaceChildren(element('p', 'muted', words[outcome]));

  const envelope = envelopeOf(outcome);
  if (!envelope.ok) {
    const problems: Problem[] = envelope.data?.series ?? [envelope];
    return root.replaceChildren(...problems.map((problem) => problemSection(problem.id ?? words.failed, problem)));
  }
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
addEventListener('resize', () => root.clientWidth !== drawnWidth && render());
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', render);
void app.connect().then(render);
