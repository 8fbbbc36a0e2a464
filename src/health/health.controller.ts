import { Controller, Get } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  HealthCheck,
  type HealthCheckResult,
  HealthCheckService,
  type HealthIndicatorResult,
  HealthIndicatorService,
} from '@nestjs/terminus';
import { Authentication } from '../auth/authentication.js';
import { Catalog } from '../catalog/catalog.js';
import { messageOf } from '../common/failure.js';
import { StatesDb } from '../iobroker/states-db.js';
import { Store } from '../store/store.js';

const PROBE_MS = 2000;

@ApiTags('health')
@Authentication('none')
@Controller('health')
export class HealthController {
  constructor(
    private readonly health: HealthCheckService,
    private readonly indicators: HealthIndicatorService,
    private readonly catalog: Catalog,
    private readonly states: StatesDb,
    private readonly store: Store,
  ) {}

  @Get('live')
  @HealthCheck()
  live(): Promise<HealthCheckResult> {
    return this.health.check([]);
  }

  @Get('ready')
  @HealthCheck()
  ready(): Promise<HealthCheckResult> {
    return this.health.check([
      (): Promise<HealthIndicatorResult> => this.probe('database', this.states.ping(PROBE_MS)),
      (): Promise<HealthIndicatorResult> => this.probe('store', this.store.ping()),
      (): HealthIndicatorResult => this.index(),
    ]);
  }

  private async probe(name: string, ping: Promise<void>): Promise<HealthIndicatorResult> {
    const indicator = this.indicators.check(name);
    return ping.then(
      () => indicator.up(),
      (error: unknown) => indicator.down(messageOf(error)),
    );
  }

  private index(): HealthIndicatorResult {
    const indicator = this.indicators.check('index');
    return this.catalog.isLoaded ? indicator.up() : indicator.down('The objects are still loading.');
  }
}
