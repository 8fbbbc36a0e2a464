import {
  CallToolRequestSchema,
  CompleteRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  type JSONRPCRequest,
  ReadResourceRequestSchema,
  SubscribeRequestSchema,
  UnsubscribeRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { McpClient } from '../mcp-client.js';
import type { McpService } from '../mcp-service.js';
import type { Subscriptions } from '../resources/subscriptions.js';
import type { CallContext } from '../tools/tool-pipeline.js';
import { rpcFailure } from './rpc-error.js';

const RESOURCE_NOT_FOUND = -32002;
const failed = rpcFailure({});

interface SessionCall extends CallContext {
  service: McpService;
  client: McpClient;
  subscriptions: () => Subscriptions;
}

interface Schema<Params> {
  safeParse(request: unknown): {
    data?: { params: Params };
    error?: { issues: { path: PropertyKey[]; message: string }[] };
  };
}

function paramsOf<Params>(request: JSONRPCRequest, schema: Schema<Params>): Params {
  const { data, error } = schema.safeParse(request);
  if (data) return data.params;
  const problems = error?.issues.slice(0, 5).map(({ path, message }) => `${path.join('.')}: ${message}`);
  throw Object.assign(new Error(problems?.join('; ')), { code: ErrorCode.InvalidParams });
}

/** Every method that the SDK's server does not answer by itself. One function serves all sessions. */
export async function answer(request: JSONRPCRequest, call: SessionCall): Promise<Record<string, unknown>> {
  const { service, client } = call;
  switch (request.method) {
    case 'tools/list':
      return service.listTools(client).catch(failed);
    case 'tools/call':
      return service.callTool(client, paramsOf(request, CallToolRequestSchema), call);
    case 'prompts/list':
      return service.listPrompts(client).catch(failed);
    case 'prompts/get':
      return service.getPrompt(client, paramsOf(request, GetPromptRequestSchema)).catch(failed);
    case 'completion/complete':
      return service.complete(client, paramsOf(request, CompleteRequestSchema)).catch(failed);
    case 'resources/list':
      return service.listResources(client.caller).catch(failed);
    case 'resources/templates/list':
      return service.listResourceTemplates();
    case 'resources/read': {
      const { uri } = paramsOf(request, ReadResourceRequestSchema);
      return service.readResource(client.caller, uri).catch(rpcFailure({ uri }, RESOURCE_NOT_FOUND));
    }
    case 'resources/subscribe': {
      const { uri } = paramsOf(request, SubscribeRequestSchema);
      await call.subscriptions().add(client.caller, uri).catch(rpcFailure({ uri }, RESOURCE_NOT_FOUND));
      return {};
    }
    case 'resources/unsubscribe':
      call.subscriptions().remove(paramsOf(request, UnsubscribeRequestSchema).uri);
      return {};
    default:
      throw Object.assign(new Error('Method not found'), { code: ErrorCode.MethodNotFound });
  }
}
