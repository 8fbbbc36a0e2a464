import { Injectable, type NestMiddleware } from '@nestjs/common';
import type { NextFunction, Request, Response } from 'express';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { sendRpcError } from './rpc-error.js';

/** While `control.enabled` is false, the endpoint does not exist and no stream stays open. */
@Injectable()
export class EndpointSwitch implements NestMiddleware {
  private readonly open = new Set<Response>();

  constructor(private readonly instance: OwnInstance) {
    instance.switches.subscribe(({ enabled }) => {
      if (!enabled) for (const response of this.open) response.destroy();
    });
  }

  use(_request: Request, response: Response, next: NextFunction): void {
    if (!this.instance.switches.value.enabled)
      return sendRpcError(response, 404, `MCP is switched off: ${this.instance.thrown('enabled')[0]} is false.`);
    this.open.add(response);
    response.once('close', () => this.open.delete(response));
    next();
  }
}
