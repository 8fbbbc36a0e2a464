import type { Caller } from '../../access/caller.js';
import { LIMITS } from '../../common/limits.js';
import { type Aggregation, AGGREGATIONS } from '../../history/aggregations.js';
import { type Measure, MEASURES } from '../../history/history-subjects.js';
import { type ChartMeta, History, type HistoryResult } from '../../history/history.js';
import { DRAWING } from '../../history/series-reader.js';
import { Choice, Decimal, Flag, Integer, Scalar, Text, TextList } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';

class HistoryQueryInput {
  @Text("State id, or a device's or room's name", { optional: true })
  id?: string;

  @TextList('Several of them, in place of id', { optional: true, max: LIMITS.historySeries })
  ids?: string[];

  @Choice('Of the device or room. Without id: ranks all rooms or devices by it', MEASURES, { optional: true })
  measure?: Measure;

  @Text('Rank only there', { optional: true })
  room?: string;

  @Text('Local: 2026-12-24T18:30, -7d, or a period: last night, yesterday, last month. Default: -24h', {
    optional: true,
  })
  from?: string;

  @Text('A date includes that day', { optional: true })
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

  @Text('previous, year (a year earlier), or another from', { optional: true })
  compare?: string;

  @Decimal('Count how often and how long', { optional: true })
  above?: number;

  @Decimal('Likewise', { optional: true })
  below?: number;

  @Scalar('Likewise, for a value or label', ['string'], { optional: true })
  is?: string | number | boolean;

  @Flag('Look back until it last happened')
  last?: boolean;

  @Text('Only these, as 22-6', { optional: true })
  hours?: string;

  @TextList('Only these, as mon-fri', { optional: true })
  days?: string[];

  @Integer('Values per state; more are thinned', { default: 1000, min: 1 })
  limit!: number;
}

@Tool({
  name: 'history_query',
  title: 'Query history',
  description:
    'Logged values, raw or aggregated, with an exact summary: min, max, mean, and how often, how long and when last it was on or open.',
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
    if ('ranking' in result) return { 'iobroker/chart': [] };
    const series = 'series' in result ? result.series : [result];
    return { 'iobroker/chart': series.map((one) => (DRAWING in one ? one[DRAWING] : {})) };
  }
}
