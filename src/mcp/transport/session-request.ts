import {
  type JSONRPCMessage,
  JSONRPCMessageSchema,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import type { Request } from 'express';
import { LIMITS } from '../../common/limits.js';
import { quote } from '../../common/text.js';

export type Problem = [status: number, message: string, code?: number];

const ANSWER_TYPES: Partial<Record<string, string[]>> = {
  POST: ['application/json', 'text/event-stream'],
  GET: ['text/event-stream'],
};

export function acceptProblem({ method, headers }: Request): Problem | undefined {
  const types = ANSWER_TYPES[method] ?? [];
  const accept = headers.accept?.toLowerCase() ?? '';
  if (types.every((type) => accept.includes(type))) return undefined;
  return [406, `The Accept header must name ${types.join(' and ')}.`];
}

export function revisionProblem(request: Request): Problem | undefined {
  const revision = request.header('mcp-protocol-version');
  if (revision === undefined || SUPPORTED_PROTOCOL_VERSIONS.includes(revision)) return undefined;
  return [
    400,
    `A session cannot use the protocol version ${quote(revision)}. Use one of ${SUPPORTED_PROTOCOL_VERSIONS.join(', ')}.`,
  ];
}

/** Revisions before 2025-06-18 allow a batch. */
export function messagesIn({ method, body }: Request): { messages: JSONRPCMessage[]; problem?: Problem } {
  const sent = method === 'POST' ? [body as unknown].flat() : [];
  if (sent.length > LIMITS.batchMessages)
    return { messages: [], problem: [400, `A batch can hold ${LIMITS.batchMessages} messages.`, -32600] };
  const messages = sent.flatMap((message) => JSONRPCMessageSchema.safeParse(message).data ?? []);
  if (messages.length === sent.length) return { messages };
  return { messages: [], problem: [400, 'The request is not a JSON-RPC message.', -32600] };
}
