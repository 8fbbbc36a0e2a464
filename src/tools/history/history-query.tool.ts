import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { type Aggregation, AGGREGATIONS } from '../../history/aggregations.js';
import { type Measure, MEASURES } from '../../history/history-subjects.js';
import { type ChartMeta, DRAWING, History, type HistoryResult } from '../../history/history.js';
import { Choice, Decimal, Integer, Text, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class HistoryQueryInput {
  @Text("State id, or a device's or room's name", { optional: true })
  id?: string;

  @TextList('Several of them, in place of id', { optional: true, max: LIMITS.historySeries })
  ids?: string[];

  @Choice('Which value of a named device or room', MEASURES, { optional: true })
  measure?: Measure;

  @Text('Local time: 2026-12-24T18:30, -7d, or a whole period such as yesterday, last month. Default: -24h', {
    optional: true,
  })
  from?: string;

  @Text('A date includes that day. Default: now, or the end of a period named in words', { optional: true })
  to?: string;

  @Choice('avg is time-weighted; integral is value × hours; consumption is for meters and power', AGGREGATIONS, {
    default: 'raw',
  })
  agg!: Aggregation;

  @Decimal('For agg percentile', { optional: true, min: 0, max: 100 })
  percentile?: number;

  @Decimal('For agg quantile', { optional: true, min: 0, max: 1 })
  quantile?: number;

  @Text('Bucket for agg: 15m, 1h, 1d, 1w, 1mo. Default: the whole range', { optional: true })
  interval?: string;

  @Integer('Most values per state; more are thinned, never cut off', { default: 1000, min: 1 })
  limit!: number;
}

@Tool({
  name: 'history_query',
  title: 'Query history',
  description:
    'Past values of logged states, raw or aggregated. Every answer has an exact summary of the range: min and max with their times, and the mean.',
  input: HistoryQueryInput,
  toolset: 'history',
  effect: 'read',
  app: 'ui://iobroker/chart.html',
})
export class HistoryQueryTool implements ToolHandler<HistoryQueryInput> {
  constructor(private readonly history: History) {}

  run(caller: Caller, input: HistoryQueryInput, signal: AbortSignal): Promise<HistoryResult> {
    return this.history.query(caller, input, signal);
  }

  metaOf(result: HistoryResult): ChartMeta {
    const series = 'series' in result ? result.series : [result];
    return { 'iobroker/chart': series.map((one) => (DRAWING in one ? one[DRAWING] : {})) };
  }
}
