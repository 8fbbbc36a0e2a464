import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import { CONFIGURATION, Locks } from '../../changes/locks.js';
import type { CallChannel } from '../../common/call-channel.js';
import { asFailure, Failure } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { parseBoolean } from '../../common/typed-input.js';
import { StateNames } from '../../devices/names/state-names.js';
import { ApprovalNeeded, Approvals } from '../../journal/approvals.js';
import { boundJson } from '../bound-json.js';
import { CallGuard } from '../call-guard.js';
import type { McpClient } from '../mcp-client.js';
import { Metrics } from '../metrics.js';
import { ActionRunner } from './action-runner.js';
import { type Person, questionOf } from './approval-question.js';
import { readInput } from './read-input.js';
import { resolveNames } from './resolve-names.js';
import { ToolRegistry } from './tool-registry.js';

export interface ToolCall {
  name: string;
  arguments?: JsonRecord;
}

export interface CallContext {
  signal: AbortSignal;
  person: Person;
  progress: CallChannel['report'];
}

export interface ToolResult {
  [field: string]: unknown;
  content: { type: 'text'; text: string }[];
  isError?: true;
}

/** The one way in which a tool runs, in both protocol eras: authorize, validate, run, ask, bound, present. */
@Injectable()
export class ToolPipeline {
  constructor(
    private readonly catalog: Catalog,
    private readonly registry: ToolRegistry,
    private readonly guard: CallGuard,
    private readonly actions: ActionRunner,
    private readonly approvals: Approvals,
    private readonly metrics: Metrics,
    private readonly names: StateNames,
    private readonly locks: Locks,
  ) {}

  async call(client: McpClient, call: ToolCall, { signal, person, progress }: CallContext): Promise<ToolResult> {
    const channel: CallChannel = {
      answerBy: Date.now() + LIMITS.jobWaitMs,
      report: progress,
      offers: (tool) => this.registry.offers(client, tool),
    };
    let outcome = await this.measured(call, () => this.attempt(client, call, signal, channel));
    if (outcome instanceof ApprovalNeeded) {
      const answer = await person.ask(questionOf(outcome.approval, this.catalog.language));
      // The person may have taken minutes, so the call is planned afresh.
      if (answer !== undefined) {
        await this.approvals.answer(outcome.approval.id, answer, client.caller.user).catch(asFailure);
        outcome = await this.measured(call, () => this.attempt(client, call, signal, channel));
      }
    }
    if (!(outcome instanceof Failure)) return outcome;
    const link = outcome instanceof ApprovalNeeded && {
      approvalUrl: `${client.pagesUrl}/approvals/${outcome.approval.id}`,
      question: questionOf(outcome.approval, this.catalog.language).message,
    };
    return { content: [{ type: 'text', text: boundJson({ ok: false, ...outcome.fields(), ...link }) }], isError: true };
  }

  private async measured<T>({ name }: ToolCall, attempt: () => Promise<T>): Promise<T | Failure> {
    const started = performance.now();
    const outcome = await attempt().catch(asFailure);
    const code = outcome instanceof Failure ? outcome.code : undefined;
    this.metrics.countCall(this.registry.has(name) ? name : 'unknown', performance.now() - started, code);
    return outcome;
  }

  private async attempt(
    client: McpClient,
    { name, arguments: args = {} }: ToolCall,
    signal: AbortSignal,
    channel: CallChannel,
  ): Promise<ToolResult> {
    const { effect, boundsOwnResult, ids } = this.registry.definitionOf(name);
    let ignored: string[] = [];
    let meta: JsonRecord | undefined;
    const run = async (caller: Caller): Promise<object> => {
      const tool = this.registry.get(client, name);
      const read = readInput(tool, args);
      ignored = read.ignored;
      const work = async (): Promise<object> => {
        // It may have waited for the objects to load or for its turn, and its client may be about to send it again.
        if (signal.aborted) throw new Failure('unavailable', 'The call was cancelled. Nothing was changed.', '');
        if (ids) await resolveNames(read.input, ids, this.names.resolverFor(caller));
        return tool.handler.run(caller, read.input, signal, channel);
      };
      // Models send calls side by side. Each edit must be planned from what the one before it stored.
      const data = await (effect === 'configure' ? this.locks.during(caller.action!, [CONFIGURATION], work) : work());
      meta = tool.handler.metaOf?.(data);
      return data;
    };
    const result: JsonRecord =
      effect === 'read'
        ? { data: await this.guard.run(name, () => run(client.caller)) }
        : await this.actions.run(client.caller, name, args, parseBoolean(args.dry_run) ?? false, run);
    const envelope = { ok: true, ...result, ignoredArguments: ignored.length > 0 ? ignored : undefined };
    const text = boundsOwnResult ? JSON.stringify(envelope) : boundJson(envelope);
    return { content: [{ type: 'text', text }], ...(meta && { _meta: meta }) };
  }
}
