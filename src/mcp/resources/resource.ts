import { applyDecorators, Injectable } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';
import type { Observable } from 'rxjs';
import type { Caller } from '../../access/caller.js';

export interface ResourceDefinition {
  scheme: string;
  /** The name of what follows `://` in the URI template. */
  variable: string;
  name: string;
  title: string;
  description: string;
}

export interface ListedResource {
  uri: string;
  name: string;
  title: string;
  description: string;
}

export interface Watch {
  /** Emits whenever the resource may read differently for this caller. */
  changes: Observable<unknown>;
  /** Resolves once ioBroker delivers the changes that were subscribed to. */
  flowing?: () => Promise<void>;
}

/** `path` is what follows `://`, exactly as the client sent it. */
export interface ResourceHandler {
  read(caller: Caller, path: string): Promise<object>;
  watch(caller: Caller, path: string): Watch | Promise<Watch>;
  complete(caller: Caller, typed: string): string[] | Promise<string[]>;
  /** Where there are few enough to list. */
  list?(caller: Caller): ListedResource[];
  /** When the resource last changed, for a client that has been away. */
  changedAt(caller: Caller, path: string): Promise<number>;
}

export const ResourceMetadata = DiscoveryService.createDecorator<ResourceDefinition>();

export function Resource(definition: ResourceDefinition): ClassDecorator {
  return applyDecorators(Injectable(), ResourceMetadata(definition));
}
