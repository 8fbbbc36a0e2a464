import { Injectable } from '@nestjs/common';
import type { Request } from 'express';
import { type Caller, type Scope, SCOPES } from '../../access/caller.js';
import { Refusal } from '../../auth/refusal.js';
import { Urls } from '../../auth/urls.js';
import { asFailure, Failure } from '../../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../../common/json.js';
import { ActionRunner } from '../tools/action-runner.js';
import { ToolRegistry } from '../tools/tool-registry.js';

const READING_METHOD = /^(?:resources\/(?:read|subscribe|list)|subscriptions\/listen|completion\/complete)$/;

/** Refuses with 403 and a challenge, which lets a client ask the person for the scope that it lacks. */
@Injectable()
export class ScopeCheck {
  constructor(
    private readonly tools: ToolRegistry,
    private readonly actions: ActionRunner,
    private readonly urls: Urls,
  ) {}

  async check(caller: Caller, request: Request): Promise<void> {
    const { scopes } = caller;
    const messages =
      request.method === 'GET'
        ? [{ method: 'subscriptions/listen' }]
        : [request.body as unknown].flat().filter(isRecord);
    const refused = messages.find(
      (message) =>
        this.scopesFor(message).length > 0 && !this.scopesFor(message).some((scope) => scopes.includes(scope)),
    );
    if (!refused) return;
    const [lacking] = this.scopesFor(refused);
    if (lacking !== 'read') await this.record(caller, refused, `It needs the scope ${lacking}.`);
    const error_description = `This needs the scope ${lacking}.`;
    const scope = SCOPES.filter((name) => name === lacking || scopes.includes(name)).join(' ');
    const challenge = this.urls.challenge(request, { error: 'insufficient_scope', scope, error_description });
    throw new Refusal(403, 'insufficient_scope', error_description, { 'WWW-Authenticate': challenge });
  }

  private scopesFor({ method, params }: JsonRecord): Scope[] {
    if (method === 'tools/call' && isRecord(params)) return this.tools.scopesFor(textOf(params.name));
    return READING_METHOD.test(textOf(method)) ? ['read'] : [];
  }

  private async record(caller: Caller, { params }: JsonRecord, reason: string): Promise<void> {
    const { name, arguments: args } = params as JsonRecord;
    const refuse = (): Promise<never> => Promise.reject(new Failure('forbidden', reason, ''));
    await this.actions.run(caller, textOf(name), isRecord(args) ? args : {}, false, refuse).catch(asFailure);
  }
}
