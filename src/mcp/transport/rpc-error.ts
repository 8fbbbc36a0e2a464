import type { Response } from 'express';
import { asFailure, type FailureCode } from '../../common/failure.js';

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;
const OUR_FAULT = new Set<FailureCode>(['internal', 'timeout', 'unavailable']);

/** Both SDKs answer with the `code`, `message` and `data` of what a handler throws. */
export function rpcFailure(data: object, notFoundCode: number = INVALID_PARAMS): (error: unknown) => never {
  return (error) => {
    const { code, message, hint } = asFailure(error);
    const rpcCode = code === 'not_found' ? notFoundCode : OUR_FAULT.has(code) ? INTERNAL_ERROR : INVALID_PARAMS;
    throw Object.assign(new Error(`${message} ${hint}`), { code: rpcCode, data: { ...data, code } });
  };
}

export function sendRpcError(response: Response, status: number, message: string, code: number = -32000): void {
  response.status(status).json({ jsonrpc: '2.0', error: { code, message }, id: null });
}
