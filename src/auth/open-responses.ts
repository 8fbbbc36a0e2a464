import type { ServerResponse } from 'node:http';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { isGone } from '../common/responses.js';
import type { Identity } from './identity.js';

const CHECK_MS = 750;

/** Ends the responses of credentials that no longer hold. Asking, rather than being told, also works across processes. */
@Injectable()
export class OpenResponses implements OnModuleDestroy {
  private readonly open = new Map<ServerResponse, Identity>();
  private readonly asking = new Set<ServerResponse>();
  private readonly timer = setInterval(() => this.checkAll(), CHECK_MS).unref();

  watch(response: ServerResponse, identity: Identity): void {
    if (isGone(response)) return;
    this.open.set(response, identity);
    response.once('close', () => this.open.delete(response));
  }

  onModuleDestroy(): void {
    clearInterval(this.timer);
  }

  private checkAll(): void {
    for (const [response, identity] of this.open) if (!this.asking.has(response)) void this.check(response, identity);
  }

  private async check(response: ServerResponse, identity: Identity): Promise<void> {
    this.asking.add(response);
    if (!(await identity.isStillValid().catch(() => false))) response.destroy();
    this.asking.delete(response);
  }
}
