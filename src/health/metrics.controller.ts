import { monitorEventLoopDelay } from 'node:perf_hooks';
import { getHeapStatistics } from 'node:v8';
import { Controller, Get, Header, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { ApiBasicAuth, ApiBearerAuth, ApiOkResponse, ApiProduces, ApiTags } from '@nestjs/swagger';
import { prometheusContentType } from 'prom-client';
import { Authentication } from '../auth/authentication.js';
import { Catalog } from '../catalog/catalog.js';
import { Metrics } from '../mcp/metrics.js';
import { Sessions } from '../mcp/transport/sessions.js';

const SAMPLE_MS = 50;

@ApiTags('health')
@ApiBearerAuth()
@ApiBasicAuth()
@Authentication('client')
@Controller('metrics')
export class MetricsController implements OnModuleInit, OnModuleDestroy {
  private readonly delays = monitorEventLoopDelay({ resolution: SAMPLE_MS });

  constructor(
    private readonly metrics: Metrics,
    sessions: Sessions,
    catalog: Catalog,
  ) {
    metrics.gauge('sessions', 'MCP sessions', () => sessions.count);
    metrics.gauge('indexed_objects', 'Objects in the index', () => catalog.size);
    metrics.gauge('event_loop_lag_seconds', 'The longest stall since the last scrape', () => this.takeLag());
    metrics.gauge('resident_memory_bytes', 'Memory of the whole process', () => process.memoryUsage.rss());
    metrics.gauge('heap_used_bytes', 'Heap in use', () => getHeapStatistics().used_heap_size);
    metrics.gauge('heap_limit_bytes', 'Heap at which the process ends', () => getHeapStatistics().heap_size_limit);
  }

  onModuleInit(): void {
    this.delays.enable();
  }

  onModuleDestroy(): void {
    this.delays.disable();
  }

  @Get()
  @Header('Content-Type', prometheusContentType)
  @ApiProduces('text/plain')
  @ApiOkResponse({ type: String, description: "Metrics in Prometheus's text format" })
  scrape(): Promise<string> {
    return this.metrics.registry.metrics();
  }

  /** Node measures the time between samples, which includes the pause between them. */
  private takeLag(): number {
    const ms = this.delays.max / 1e6 - SAMPLE_MS;
    this.delays.reset();
    return Math.max(0, ms) / 1000;
  }
}
