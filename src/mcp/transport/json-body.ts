import { json, type NextFunction, type Request, type Response } from 'express';
import { LIMITS } from '../../common/limits.js';
import { sendRpcError } from './rpc-error.js';

const parse = json({ limit: LIMITS.requestBytes });

export function jsonBody(request: Request, response: Response, next: NextFunction): void {
  parse(request, response, (error?: { status?: number; message: string }) => {
    if (!error) return next();
    if (error.status === 413)
      return sendRpcError(response, 413, `The request is larger than ${LIMITS.requestBytes / 1024 ** 2} MB.`);
    sendRpcError(response, error.status ?? 400, `The request is not valid JSON: ${error.message}`, -32700);
  });
}
