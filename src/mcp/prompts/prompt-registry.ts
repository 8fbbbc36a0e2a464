import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { Failure } from '../../common/failure.js';
import { quote } from '../../common/text.js';
import { discover } from '../discover.js';
import type { McpClient } from '../mcp-client.js';
import { ToolRegistry } from '../tools/tool-registry.js';
import { type PromptDefinition, type PromptHandler, PromptMetadata } from './prompt.js';

interface RegisteredPrompt {
  definition: PromptDefinition;
  handler: PromptHandler;
}

export type ListedPrompt = Omit<PromptDefinition, 'tools'>;

export interface PromptResult {
  [field: string]: unknown;
  description: string;
  messages: { role: 'user'; content: { type: 'text'; text: string } }[];
}

@Injectable()
export class PromptRegistry implements OnModuleInit {
  private prompts: RegisteredPrompt[] = [];

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly tools: ToolRegistry,
  ) {}

  onModuleInit(): void {
    this.prompts = discover<PromptDefinition, PromptHandler>(this.discovery, PromptMetadata);
  }

  list(client: McpClient): ListedPrompt[] {
    return this.offeredTo(client).map(({ definition: { tools: _needed, ...listed } }) => listed);
  }

  get(client: McpClient, name: string, given: Record<string, string> = {}): PromptResult {
    const { definition, handler } = this.find(client, name);
    const args = definition.arguments.map(({ name: key, required }) => {
      const value = given[key]?.trim();
      if (!value && required)
        throw new Failure('invalid_argument', `The prompt ${name} needs the argument ${key}.`, 'Give it.');
      return [key, value ? quote(value) : undefined] as const;
    });
    const text = `${handler.text(Object.fromEntries(args))} Answer in the language that I speak with you.`;
    return { description: definition.description, messages: [{ role: 'user', content: { type: 'text', text } }] };
  }

  complete(client: McpClient, name: string, argument: string, typed: string): string[] {
    return this.find(client, name).handler.complete(client.caller, argument, typed);
  }

  private offeredTo(client: McpClient): RegisteredPrompt[] {
    const tools = new Set(this.tools.list(client).map(({ name }) => name));
    return this.prompts.filter(({ definition }) => definition.tools.every((name) => tools.has(name)));
  }

  private find(client: McpClient, name: string): RegisteredPrompt {
    const prompt = this.offeredTo(client).find(({ definition }) => definition.name === name);
    if (!prompt) throw new Failure('not_found', `There is no prompt ${quote(name)}.`, 'Use one from prompts/list.');
    return prompt;
  }
}
