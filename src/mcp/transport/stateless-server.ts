import {
  CLIENT_CAPABILITIES_META_KEY,
  createMcpHandler,
  inputRequired,
  type InputRequiredResult,
  type McpHttpHandler,
  Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { isRecord, type JsonRecord } from '../../common/json.js';
import type { McpClient } from '../mcp-client.js';
import { type McpService, SERVER_INFO, SERVER_OPTIONS } from '../mcp-service.js';
import { answerIn, type Person, type Question } from '../tools/approval-question.js';
import { progressFor } from '../tools/progress.js';
import { rpcFailure } from './rpc-error.js';

export { toNodeHandler } from '@modelcontextprotocol/node';

/** Promises no notifications, so that a client does not wait for a stream that cannot open. */
const WITHOUT_STREAMS = {
  ...SERVER_OPTIONS,
  capabilities: {
    ...SERVER_OPTIONS.capabilities,
    tools: { listChanged: false },
    resources: { subscribe: false, listChanged: false },
    prompts: { listChanged: false },
  },
};

class Asking extends Error {
  constructor(readonly question: Question) {
    super('The person must be asked');
  }
}

/** Here a question ends the call, and the client repeats the call with the answer. */
function personBehind({ envelope, inputResponses, requestState }: ServerContext['mcpReq']): Person {
  const capabilities: unknown = (envelope as JsonRecord | undefined)?.[CLIENT_CAPABILITIES_META_KEY];
  const elicitation = isRecord(capabilities) ? capabilities.elicitation : undefined;
  const hasForms = isRecord(elicitation) && ('form' in elicitation || !('url' in elicitation));
  return {
    async ask(question: Question): Promise<boolean | undefined> {
      if (!hasForms) return undefined;
      if (requestState() === question.ticket) return answerIn(inputResponses?.approval);
      throw new Asking(question);
    },
  };
}

function asQuestion(error: unknown): InputRequiredResult {
  if (!(error instanceof Asking)) throw error;
  const { message, requestedSchema, ticket } = error.question;
  return inputRequired({
    inputRequests: { approval: inputRequired.elicit({ message, requestedSchema }) },
    requestState: ticket,
  });
}

function statelessServer(service: McpService, client: McpClient, hasStreams: boolean): Server {
  const { caller } = client;
  const server = new Server(SERVER_INFO, hasStreams ? SERVER_OPTIONS : WITHOUT_STREAMS);
  server.setRequestHandler('tools/list', () => service.listTools(client).catch(rpcFailure({})) as never);
  server.setRequestHandler('tools/call', ({ params }, { mcpReq }) =>
    service
      .callTool(client, params, {
        signal: mcpReq.signal,
        person: personBehind(mcpReq),
        progress: progressFor(mcpReq._meta?.progressToken, mcpReq.notify),
      })
      .catch(asQuestion),
  );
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

/** One request of revision 2026-07-28, bound to the service through `@modelcontextprotocol/server`. */
export function statelessHandler(
  service: McpService,
  client: McpClient,
  { hasStreams }: { hasStreams: boolean },
): McpHttpHandler {
  return createMcpHandler(() => statelessServer(service, client, hasStreams), { legacy: 'reject' });
}
