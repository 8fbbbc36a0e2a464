import { Server } from '@modelcontextprotocol/server';
import type { McpClient } from '../mcp-client.js';
import { type McpService, SERVER_INFO, SERVER_OPTIONS } from '../mcp-service.js';
import { rpcFailure } from './rpc-error.js';

/** One request of revision 2026-07-28, bound to the service through `@modelcontextprotocol/server`. */
export function statelessServer(service: McpService, client: McpClient): Server {
  const { caller } = client;
  const server = new Server(SERVER_INFO, SERVER_OPTIONS);
  server.setRequestHandler('tools/list', () => service.listTools(client).catch(rpcFailure({})) as never);
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) => service.callTool(client, params, mcpReq.signal));
  server.setRequestHandler('prompts/list', () => service.listPrompts(client).catch(rpcFailure({})));
  server.setRequestHandler('prompts/get', ({ params }) => service.getPrompt(client, params).catch(rpcFailure({})));
  server.setRequestHandler('completion/complete', ({ params }) =>
    service.complete(client, params).catch(rpcFailure({})),
  );
  server.setRequestHandler('resources/list', () => service.listResources(caller).catch(rpcFailure({})));
  server.setRequestHandler('resources/templates/list', () => service.listResourceTemplates());
  server.setRequestHandler('resources/read', ({ params: { uri } }) =>
    service.readResource(caller, uri).catch(rpcFailure({ uri })),
  );
  return server;
}
