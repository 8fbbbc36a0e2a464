import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { Failure } from '../../common/failure.js';
import { quote } from '../../common/text.js';
import { Settings } from '../../settings/settings.js';
import { discover } from '../discover.js';
import { type ObjectSchema, schemaOf } from './input-schema.js';
import { annotationsOf, settingFor, type ToolDefinition, type ToolHandler, ToolMetadata } from './tool.js';

export interface ListedTool {
  name: string;
  title: string;
  description: string;
  inputSchema: ObjectSchema;
  annotations: Record<string, boolean>;
}

export interface RegisteredTool {
  definition: ToolDefinition;
  handler: ToolHandler<object>;
  listed: ListedTool;
}

/** The tools, with their schemas built once for all clients. */
@Injectable()
export class ToolRegistry implements OnModuleInit {
  private readonly tools = new Map<string, RegisteredTool>();

  constructor(
    private readonly discovery: DiscoveryService,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    for (const { definition, handler } of discover<ToolDefinition, ToolHandler<object>>(this.discovery, ToolMetadata)) {
      const { name, title, description, input } = definition;
      const listed = {
        name,
        title,
        description,
        inputSchema: schemaOf(input),
        annotations: annotationsOf(definition, this.settings),
      };
      this.tools.set(name, { definition, handler, listed });
    }
  }

  list(): ListedTool[] {
    return [...this.tools.values()].filter((tool) => !this.obstacleTo(tool)).map(({ listed }) => listed);
  }

  get(name: string): RegisteredTool {
    const tool = this.tools.get(name);
    if (!tool) throw new Failure('not_found', `There is no tool ${quote(name)}.`, 'Use one from tools/list.');
    const obstacle = this.obstacleTo(tool);
    if (obstacle)
      throw new Failure(
        'forbidden',
        `${name} is not available: ${obstacle}.`,
        'Only the owner can change that. Do not retry.',
      );
    return tool;
  }

  private obstacleTo({ definition }: RegisteredTool): string | undefined {
    const setting = settingFor(definition);
    return setting && !this.settings[setting] ? `the setting ${setting} is off` : undefined;
  }
}
