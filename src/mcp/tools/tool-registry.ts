import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import { Access } from '../../access/access.js';
import type { Scope } from '../../access/caller.js';
import type { Permission } from '../../access/user-rights.js';
import { Failure } from '../../common/failure.js';
import { quote } from '../../common/text.js';
import { Settings } from '../../settings/settings.js';
import { discover } from '../discover.js';
import type { McpClient } from '../mcp-client.js';
import { type ObjectSchema, schemaOf } from './input-schema.js';
import {
  annotationsOf,
  type Effect,
  scopeFor,
  settingFor,
  type ToolDefinition,
  type ToolHandler,
  ToolMetadata,
} from './tool.js';

/** A user with none of these group rights could never use a tool of that effect. */
const PERMISSIONS: Partial<Record<Effect, Permission[]>> = {
  control: ['state.write'],
  configure: ['object.write', 'object.create', 'object.delete', 'file.write', 'file.delete'],
};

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
    private readonly access: Access,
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

  list(client: McpClient): ListedTool[] {
    return [...this.tools.values()].filter((tool) => !this.obstacleTo(client, tool)).map(({ listed }) => listed);
  }

  get(client: McpClient, name: string): RegisteredTool {
    const tool = this.tools.get(name);
    if (!tool) throw new Failure('not_found', `There is no tool ${quote(name)}.`, 'Use one from tools/list.');
    const obstacle = this.obstacleTo(client, tool);
    if (obstacle)
      throw new Failure(
        'forbidden',
        `${name} is not available: ${obstacle}.`,
        'Only the owner can change that. Do not retry.',
      );
    return tool;
  }

  /** Undefined for a tool that no scope would unlock. */
  scopeOf(name: string): Scope | undefined {
    const definition = this.tools.get(name)?.definition;
    const setting = definition && settingFor(definition);
    return definition && (!setting || this.settings[setting]) ? scopeFor(definition) : undefined;
  }

  private obstacleTo({ caller, toolsets }: McpClient, { definition }: RegisteredTool): string | undefined {
    const setting = settingFor(definition);
    const { toolset, effect } = definition;
    if (setting && !this.settings[setting]) return `the setting ${setting} is off`;
    if (!this.settings.offers(toolset)) return `the setting toolsets leaves out "${toolset}"`;
    if (toolsets && !toolsets.includes(toolset)) return `the URL's toolsets leave out "${toolset}"`;
    if (!caller.scopes.includes(scopeFor(definition))) return `it needs the scope ${scopeFor(definition)}`;
    const mayEver = PERMISSIONS[effect]?.some((permission) => this.access.has(caller, permission)) ?? true;
    return mayEver ? undefined : `the groups of ${caller.user} have no right to make such changes`;
  }
}
