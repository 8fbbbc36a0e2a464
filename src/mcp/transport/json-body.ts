import { json, type NextFunction, type Request, type Response } from 'express';
import { nestsDeeperThan } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { sendRpcError } from './rpc-error.js';

const parse = json({ limit: LIMITS.requestBytes });

export function jsonBody(request: Request, response: Response, next: NextFunction): void {
  parse(request, response, (error?: { status?: number; message: string }) => {
    if (nestsDeeperThan(request.body, LIMITS.requestDepth))
      return sendRpcError(response, 400, `The request nests deeper than ${LIMITS.requestDepth} levels.`, -32600);
    if (!error) return next();
    if (error.status === 413)
      return sendRpcError(response, 413, `The request is larger than ${LIMITS.requestBytes / 1024 ** 2} MB.`);
    sendRpcError(response, error.status ?? 400, `The request is not valid JSON: ${error.message}`, -32700);
  });
}
