import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { PACKAGE } from '../common/package-info.js';
import { INSTRUCTIONS } from './instructions.js';
import { type ListedTemplate, type ResourceContents, ResourceRegistry } from './resources/resource-registry.js';
import { Subscriptions } from './resources/subscriptions.js';
import { type ToolCall, ToolPipeline, type ToolResult } from './tools/tool-pipeline.js';
import { type ListedTool, ToolRegistry } from './tools/tool-registry.js';

export const SERVER_INFO = { name: PACKAGE.name, title: 'ioBroker', version: PACKAGE.version };

export const SERVER_OPTIONS = {
  instructions: INSTRUCTIONS,
  capabilities: { tools: {}, resources: { subscribe: true }, prompts: {}, logging: {} },
};

/** What the server answers, in terms that belong to neither SDK. Each era's binding only forwards to it. */
@Injectable()
export class McpService {
  constructor(
    private readonly tools: ToolRegistry,
    private readonly pipeline: ToolPipeline,
    private readonly resources: ResourceRegistry,
  ) {}

  listTools(): { tools: ListedTool[] } {
    return { tools: this.tools.list() };
  }

  callTool(caller: Caller, call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    return this.pipeline.call(caller, call, signal);
  }

  listResourceTemplates(): { resourceTemplates: ListedTemplate[] } {
    return { resourceTemplates: this.resources.templates() };
  }

  async readResource(caller: Caller, uri: string): Promise<{ contents: ResourceContents[] }> {
    return { contents: [await this.resources.read(caller, uri)] };
  }

  newSubscriptions(): Subscriptions {
    return new Subscriptions(this.resources);
  }
}
