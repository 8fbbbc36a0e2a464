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
import { annotationsOf, grantsOf, type ToolDefinition, type ToolHandler, ToolMetadata } from './tool.js';

/** A user with none of these group rights could never use a tool of that scope. */
const PERMISSIONS: Partial<Record<Scope, Permission[]>> = {
  control: ['state.write'],
  configure: ['object.write', 'object.create', 'object.delete', 'file.write', 'file.delete'],
};

export interface ListedTool {
  name: string;
  title: string;
  description: string;
  inputSchema: ObjectSchema;
  annotations: Record<string, boolean>;
  _meta?: { ui: { resourceUri: string } };
}

export interface RegisteredTool {
  definition: ToolDefinition;
  handler: ToolHandler<object>;
  listed: ListedTool;
}

/** Every changing tool takes `dry_run`. The write gate honours it, so no tool has to. */
function inputSchemaOf({ input, effect }: ToolDefinition): ObjectSchema {
  const schema = schemaOf(input);
  return effect === 'read'
    ? schema
    : { ...schema, properties: { ...schema.properties, dry_run: { type: 'boolean', description: 'Only preview' } } };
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
      const { name, title, description, app } = definition;
      const listed = {
        name,
        title,
        description,
        inputSchema: inputSchemaOf(definition),
        annotations: annotationsOf(definition, this.settings),
        ...(app && { _meta: { ui: { resourceUri: app } } }),
      };
      this.tools.set(name, { definition, handler, listed });
    }
  }

  list(client: McpClient): ListedTool[] {
    return [...this.tools.values()].filter((tool) => !this.obstacleTo(client, tool)).map(({ listed }) => listed);
  }

  has(name: string): boolean {
    return this.tools.has(name);
  }

  offers(client: McpClient, name: string): boolean {
    return !this.obstacleTo(client, this.named(name));
  }

  definitionOf(name: string): ToolDefinition {
    return this.named(name).definition;
  }

  get(client: McpClient, name: string): RegisteredTool {
    const tool = this.named(name);
    const obstacle = this.obstacleTo(client, tool);
    if (obstacle)
      throw new Failure(
        'forbidden',
        `${name} is not available: ${obstacle}.`,
        'Only the owner can change that. Do not retry.',
      );
    return tool;
  }

  /** Any one of these unlocks the tool. Empty for a tool that no scope would. */
  scopesFor(name: string): Scope[] {
    const definition = this.tools.get(name)?.definition;
    return (definition ? grantsOf(definition) : [])
      .filter(([, setting]) => !setting || this.settings[setting])
      .map(([scope]) => scope);
  }

  private named(name: string): RegisteredTool {
    const tool = this.tools.get(name);
    if (!tool) throw new Failure('not_found', `There is no tool ${quote(name)}.`, 'Use one from tools/list.');
    return tool;
  }

  private obstacleTo({ caller, toolsets }: McpClient, { definition }: RegisteredTool): string | undefined {
    const { name, toolset } = definition;
    const scopes = this.scopesFor(name);
    if (scopes.length === 0) return `the setting ${grantsOf(definition)[0]?.[1]} is off`;
    if (!this.settings.offers(toolset)) return `the setting toolsets leaves out "${toolset}"`;
    if (toolsets && !toolsets.includes(toolset)) return `the URL's toolsets leave out "${toolset}"`;
    if (!scopes.some((scope) => caller.scopes.includes(scope))) return `it needs the scope ${scopes[0]}`;
    if (toolset === 'upkeep' && !this.access.isAdministrator(caller)) return 'it is for administrators';
    const mayEver = scopes.some(
      (scope) => PERMISSIONS[scope]?.some((permission) => this.access.has(caller, permission)) ?? true,
    );
    return mayEver ? undefined : `the groups of ${caller.user} have no right to make such changes`;
  }
}
