import { SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js';
import type { Request } from 'express';
import { isRecord } from '../../common/json.js';

const REVISION_KEY = 'io.modelcontextprotocol/protocolVersion';

function claimsNoLaterRevision(body: unknown, revision: string | undefined): boolean {
  if (!isRecord(body) || (revision !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(revision))) return false;
  return !(isRecord(body.params) && isRecord(body.params._meta) && REVISION_KEY in body.params._meta);
}

/** The stateless SDK decides every doubtful case, but a client of the session era need not load it. */
export async function usesSessions(request: Request): Promise<boolean> {
  const protocolVersionHeader = request.header('mcp-protocol-version');
  if (request.method !== 'POST' || claimsNoLaterRevision(request.body, protocolVersionHeader)) return true;
  const { classifyInboundRequest } = await import('@modelcontextprotocol/server');
  const route = classifyInboundRequest({
    httpMethod: request.method,
    protocolVersionHeader,
    mcpMethodHeader: request.header('mcp-method'),
    mcpNameHeader: request.header('mcp-name'),
    body: request.body as unknown,
  });
  return route.kind === 'legacy';
}
