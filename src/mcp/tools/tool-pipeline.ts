import { Injectable } from '@nestjs/common';
import { asFailure } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import { boundJson } from '../bound-json.js';
import { CallGuard } from '../call-guard.js';
import type { McpClient } from '../mcp-client.js';
import { readInput } from './read-input.js';
import { ToolRegistry } from './tool-registry.js';

export interface ToolCall {
  name: string;
  arguments?: JsonRecord;
}

export interface ToolResult {
  [field: string]: unknown;
  content: { type: 'text'; text: string }[];
  isError?: true;
}

/** The one way in which a tool runs, in both protocol eras: authorize, validate, run, bound, present. */
@Injectable()
export class ToolPipeline {
  constructor(
    private readonly registry: ToolRegistry,
    private readonly guard: CallGuard,
  ) {}

  async call(client: McpClient, { name, arguments: args = {} }: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    try {
      const tool = await this.guard.run(name, () => this.registry.get(client, name));
      const { effect, boundsOwnResult } = tool.definition;
      const work = async (): Promise<JsonRecord> => {
        const { input, ignored } = readInput(tool, args);
        const data = await tool.handler.run(client.caller, input, signal);
        return { ok: true, data, ignoredArguments: ignored.length > 0 ? ignored : undefined };
      };
      const envelope = await this.guard.run(name, work, effect !== 'read');
      return { content: [{ type: 'text', text: boundsOwnResult ? JSON.stringify(envelope) : boundJson(envelope) }] };
    } catch (error) {
      return {
        content: [{ type: 'text', text: boundJson({ ok: false, ...asFailure(error).fields() }) }],
        isError: true,
      };
    }
  }
}
