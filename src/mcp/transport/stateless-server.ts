import { Server } from '@modelcontextprotocol/server';
import type { Caller } from '../../access/caller.js';
import { type McpService, SERVER_INFO, SERVER_OPTIONS } from '../mcp-service.js';
import { rpcFailure } from './rpc-error.js';

/** One request of revision 2026-07-28, bound to the service through `@modelcontextprotocol/server`. */
export function statelessServer(service: McpService, caller: Caller): Server {
  const server = new Server(SERVER_INFO, SERVER_OPTIONS);
  server.setRequestHandler('tools/list', () => service.listTools() as never);
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => service.callTool(caller, params, mcpReq.signal));
  server.setRequestHandler('prompts/list', () => ({ prompts: [] }));
  server.setRequestHandler('resources/list', () => ({ resources: [] }));
  server.setRequestHandler('resources/templates/list', () => service.listResourceTemplates());
  server.setRequestHandler('resources/read', ({ params: { uri } }) =>
    service.readResource(caller, uri).catch(rpcFailure({ uri })),
  );
  return server;
}
