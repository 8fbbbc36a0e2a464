import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { type Caller, type Scope, SCOPES } from '../../access/caller.js';
import { Refusal } from '../../auth/refusal.js';
import { Urls } from '../../auth/urls.js';
import { isRecord, textOf } from '../../common/json.js';
import { ToolRegistry } from '../tools/tool-registry.js';

const READING_METHOD = /^(?:resources\/(?:read|subscribe|list)|subscriptions\/listen|completion\/complete)$/;

/** Refuses with 403 and a challenge, which lets a client ask the person for the scope that it lacks. */
@Injectable()
export class ScopeCheck {
  constructor(
    private readonly tools: ToolRegistry,
    private readonly urls: Urls,
  ) {}

  check({ scopes }: Caller, request: Request): void {
    const needed =
      request.method === 'GET'
        ? ['read' as const]
        : [request.body as unknown].flat().map((message) => this.scopeFor(message));
    const lacking = needed.find((scope) => scope && !scopes.includes(scope));
    if (!lacking) return;
    const error_description = `This needs the scope ${lacking}.`;
    const scope = SCOPES.filter((name) => name === lacking || scopes.includes(name)).join(' ');
    const challenge = this.urls.challenge(request, { error: 'insufficient_scope', scope, error_description });
    throw new Refusal(403, 'insufficient_scope', error_description, { 'WWW-Authenticate': challenge });
  }

  private scopeFor(message: unknown): Scope | undefined {
    if (!isRecord(message)) return undefined;
    if (message.method === 'tools/call' && isRecord(message.params))
      return this.tools.scopeOf(textOf(message.params.name));
    return READING_METHOD.test(textOf(message.method)) ? 'read' : undefined;
  }
}
