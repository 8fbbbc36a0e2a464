import { Injectable } from '@nestjs/common';
import type { Observable } from 'rxjs';
import type { Caller } from '../access/caller.js';
import { LIMITS } from '../common/limits.js';
import { PACKAGE } from '../common/package-info.js';
import { CallGuard } from './call-guard.js';
import { INSTRUCTIONS } from './instructions.js';
import { type ListName, ListWatcher } from './list-watcher.js';
import type { McpClient } from './mcp-client.js';
import { type ListedPrompt, PromptRegistry, type PromptResult } from './prompts/prompt-registry.js';
import { type ListedTemplate, type ResourceContents, ResourceRegistry } from './resources/resource-registry.js';
import type { ListedResource } from './resources/resource.js';
import { Subscriptions } from './resources/subscriptions.js';
import { type CallContext, type ToolCall, ToolPipeline, type ToolResult } from './tools/tool-pipeline.js';
import { type ListedTool, ToolRegistry } from './tools/tool-registry.js';

export const SERVER_INFO = { name: PACKAGE.name, title: 'ioBroker', version: PACKAGE.version };

export const SERVER_OPTIONS = {
  instructions: INSTRUCTIONS,
  capabilities: {
    tools: { listChanged: true },
    resources: { subscribe: true, listChanged: true },
    prompts: { listChanged: true },
    completions: {},
    logging: {},
  },
};

// The most that the protocol allows.
const COMPLETIONS = 100;

interface CompletionRequest {
  ref: { type: 'ref/prompt'; name: string } | { type: 'ref/resource'; uri: string };
  argument: { name: string; value: string };
}

/** What the server answers, in terms that belong to neither SDK. Each era's binding only forwards to it. */
@Injectable()
export class McpService {
  constructor(
    private readonly tools: ToolRegistry,
    private readonly pipeline: ToolPipeline,
    private readonly resources: ResourceRegistry,
    private readonly prompts: PromptRegistry,
    private readonly lists: ListWatcher,
    private readonly guard: CallGuard,
  ) {}

  listTools(client: McpClient): Promise<{ tools: ListedTool[] }> {
    return this.guard.run('tools/list', () => ({ tools: this.tools.list(client) }));
  }

  callTool(client: McpClient, call: ToolCall, context: CallContext): Promise<ToolResult> {
    return this.pipeline.call(client, call, context);
  }

  listResources(caller: Caller): Promise<{ resources: ListedResource[] }> {
    return this.guard.run('resources/list', () => ({ resources: this.resources.list(caller) }));
  }

  listResourceTemplates(): { resourceTemplates: ListedTemplate[] } {
    return { resourceTemplates: this.resources.templates() };
  }

  async readResource(caller: Caller, uri: string): Promise<{ contents: ResourceContents[] }> {
    return { contents: [await this.resources.read(caller, uri)] };
  }

  listPrompts(client: McpClient): Promise<{ prompts: ListedPrompt[] }> {
    return this.guard.run('prompts/list', () => ({ prompts: this.prompts.list(client) }));
  }

  getPrompt(client: McpClient, request: { name: string; arguments?: Record<string, string> }): Promise<PromptResult> {
    return this.guard.run('prompts/get', () => this.prompts.get(client, request.name, request.arguments));
  }

  complete(
    client: McpClient,
    { ref, argument }: CompletionRequest,
  ): Promise<{ completion: { values: string[]; total: number; hasMore: boolean } }> {
    return this.guard.run('completion/complete', async () => {
      const typed = argument.value.slice(0, LIMITS.textArgumentCharacters);
      const all =
        ref.type === 'ref/prompt'
          ? this.prompts.complete(client, ref.name, argument.name, typed)
          : await this.resources.complete(client.caller, ref.uri, typed);
      return {
        completion: { values: all.slice(0, COMPLETIONS), total: all.length, hasMore: all.length > COMPLETIONS },
      };
    });
  }

  listChanges(client: McpClient): Observable<ListName> {
    return this.lists.changesFor(client);
  }

  newSubscriptions(): Subscriptions {
    return new Subscriptions(this.resources);
  }
}
