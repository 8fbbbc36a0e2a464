import { Injectable } from '@nestjs/common';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { FailureCode } from '../common/failure.js';

const LATENCY_SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60];

/** The registry is our own, because prom-client's global one would be shared by all that run in this process. */
@Injectable()
export class Metrics {
  readonly registry = new Registry();
  readonly subscriptions = this.gauge('subscriptions', 'Resources that clients are subscribed to');

  private readonly calls = new Counter({
    name: 'iobroker_mcp_tool_calls_total',
    help: 'Tool calls',
    labelNames: ['tool'],
    registers: [this.registry],
  });

  private readonly errors = new Counter({
    name: 'iobroker_mcp_tool_errors_total',
    help: 'Tool calls that failed',
    labelNames: ['tool', 'code'],
    registers: [this.registry],
  });

  private readonly latency = new Histogram({
    name: 'iobroker_mcp_tool_duration_seconds',
    help: 'How long tool calls took',
    labelNames: ['tool'],
    buckets: LATENCY_SECONDS,
    registers: [this.registry],
  });

  /** `tool` must not be a client's text: each value is a series that stays in memory. */
  countCall(tool: string, ms: number, code?: FailureCode): void {
    this.calls.inc({ tool });
    this.latency.observe({ tool }, ms / 1000);
    if (code) this.errors.inc({ tool, code });
  }

  /** With `read`, the value is taken at each scrape. */
  gauge(name: string, help: string, read?: () => number): Gauge {
    const gauge: Gauge = new Gauge({
      name: `iobroker_mcp_${name}`,
      help,
      registers: [this.registry],
      collect: (): void => read && gauge.set(read()),
    });
    return gauge;
  }
}
