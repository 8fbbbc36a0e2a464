import { applyDecorators, Injectable, type Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { Caller, Scope } from '../../access/caller.js';
import type { CallChannel } from '../../common/call-channel.js';
import type { JsonRecord } from '../../common/json.js';
import type { IdUse } from '../../devices/names/state-names.js';
import type { Settings, Toolset } from '../../settings/settings.js';
import type { AppUri } from '../resources/apps.js';

/** What a tool can do to the installation. `either` controls or configures, depending on the call. */
export type Effect = 'read' | 'log' | 'control' | 'configure' | 'either' | 'upkeep';

export interface ToolDefinition {
  name: string;
  title: string;
  description: string;
  input: Type<object>;
  toolset: Toolset;
  effect: Effect;
  /** Defaults: a tool that controls or configures is destructive; every tool is idempotent and stays in the home. */
  hints?: { destructive?: boolean; idempotent?: boolean; openWorld?: boolean };
  /** The arguments that take ids, as paths such as `states.id`, and what for. A name is accepted in each. */
  ids?: Record<string, IdUse>;
  /** For a tool that bounds its result by a limit of its own. */
  boundsOwnResult?: true;
  /** The MCP App that shows the result, in clients that have Apps. */
  app?: AppUri;
}

export interface ToolHandler<Input = never> {
  run(caller: Caller, input: Input, signal: AbortSignal, channel: CallChannel): object | Promise<object>;
  /** What the app needs beyond the text of a result of `run`. It travels in `_meta`, which no model reads. */
  metaOf?(result: object): JsonRecord | undefined;
}

export class NoInput {}

export const ToolMetadata = DiscoveryService.createDecorator<ToolDefinition>();

export function Tool(definition: ToolDefinition): ClassDecorator {
  return applyDecorators(Injectable(), ToolMetadata(definition));
}

type Grant = [Scope, setting?: 'allowSetState' | 'allowObjectChange' | 'allowUpkeep'];

/** A tool is offered if one of its effect's pairs holds: the caller has the scope, and the setting is on. */
const GRANTS: Record<Effect, Grant[]> = {
  read: [['read']],
  log: [['control']],
  control: [['control', 'allowSetState']],
  configure: [['configure', 'allowObjectChange']],
  either: [
    ['control', 'allowSetState'],
    ['configure', 'allowObjectChange'],
  ],
  upkeep: [['upkeep', 'allowUpkeep']],
};

/** Even what only reads takes the grant of upkeep, if it belongs there. */
export function grantsOf({ toolset, effect }: ToolDefinition): Grant[] {
  return GRANTS[toolset === 'upkeep' ? toolset : effect];
}

export function annotationsOf({ effect, hints }: ToolDefinition, settings: Settings): Record<string, boolean> {
  return {
    readOnlyHint: effect === 'read',
    destructiveHint:
      hints?.destructive ??
      (effect === 'control' ? settings.setStateDestructive : ['configure', 'either', 'upkeep'].includes(effect)),
    idempotentHint: hints?.idempotent ?? true,
    openWorldHint: hints?.openWorld ?? false,
  };
}
