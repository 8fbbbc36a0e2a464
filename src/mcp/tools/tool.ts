import { applyDecorators, Injectable, type Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { Caller, Scope } from '../../access/caller.js';
import type { Settings, Toolset } from '../../settings/settings.js';

/** What a tool can do to the installation. It decides which setting must be on, and how a timeout is worded. */
export type Effect = 'read' | 'log' | 'control' | 'configure';

export interface ToolDefinition {
  name: string;
  title: string;
  description: string;
  input: Type<object>;
  toolset: Toolset;
  effect: Effect;
  /** Defaults: a tool that controls or configures is destructive; every tool is idempotent and stays in the home. */
  hints?: { destructive?: boolean; idempotent?: boolean; openWorld?: boolean };
  /** For a tool that bounds its result by a limit of its own. */
  boundsOwnResult?: true;
}

export interface ToolHandler<Input = never> {
  run(caller: Caller, input: Input, signal: AbortSignal): object | Promise<object>;
}

export class NoInput {}

export const ToolMetadata = DiscoveryService.createDecorator<ToolDefinition>();

export function Tool(definition: ToolDefinition): ClassDecorator {
  return applyDecorators(Injectable(), ToolMetadata(definition));
}

const ENABLING_SETTING = { control: 'allowSetState', configure: 'allowObjectChange' } as const;

export function settingFor({ effect }: ToolDefinition): 'allowSetState' | 'allowObjectChange' | undefined {
  return effect === 'control' || effect === 'configure' ? ENABLING_SETTING[effect] : undefined;
}

export function scopeFor({ effect }: ToolDefinition): Scope {
  return effect === 'log' ? 'control' : effect;
}

export function annotationsOf({ effect, hints }: ToolDefinition, settings: Settings): Record<string, boolean> {
  return {
    readOnlyHint: effect === 'read',
    destructiveHint:
      hints?.destructive ?? (effect === 'control' ? settings.setStateDestructive : effect === 'configure'),
    idempotentHint: hints?.idempotent ?? true,
    openWorldHint: hints?.openWorld ?? false,
  };
}
