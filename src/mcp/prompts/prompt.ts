import { applyDecorators, Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { Caller } from '../../access/caller.js';

export interface PromptArgument {
  name: string;
  description: string;
  required?: boolean;
}

export interface PromptDefinition {
  name: string;
  title: string;
  description: string;
  arguments: PromptArgument[];
  /** It is offered only to clients that have all of these. */
  tools: string[];
}

export interface PromptHandler {
  /** The arguments come as JSON strings, so that they stay data inside the text. */
  text(args: Record<string, string | undefined>): string;
  complete(caller: Caller, argument: string, typed: string): string[];
}

export const PromptMetadata = DiscoveryService.createDecorator<PromptDefinition>();

export function Prompt(definition: PromptDefinition): ClassDecorator {
  return applyDecorators(Injectable(), PromptMetadata(definition));
}
