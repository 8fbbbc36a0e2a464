import { setTimeout as pause } from 'node:timers/promises';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, LATEST_PROTOCOL_VERSION, SUPPORTED_PROTOCOL_VERSIONS } from '@modelcontextprotocol/sdk/types.js';
import { Failure } from '../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { PACKAGE } from '../common/package-info.js';
import { present } from './config/controller.js';
import type { Controllers } from './config/controllers.js';
import { LocalClient } from './local-client.js';
import { nameForClient, nameForController, OWN_TOOLS, runOwnTool } from './own-tools.js';
import { signed } from './signature.js';
import { Switchboard } from './switchboard.js';
import type { Link } from './upstream/link.js';
import type { Answer, Call } from './upstream/session.js';

const SHORTEST_GREETING_MS = 150;
const INSTRUCTIONS =
  "This bridge passes on the tools of one smart home controller at a time. Call connection_status for the selected controller's instructions.";
// Declared once and for all controllers, including those that are selected later.
const CAPABILITIES = {
  tools: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  prompts: { listChanged: true },
  completions: {},
  logging: {},
};
/** For each method, the capability that it needs and the answer for a controller that lacks it. */
const OPTIONAL = new Map<string, [string, JsonRecord]>([
  ['tools/list', ['tools', { tools: [] }]],
  ['resources/list', ['resources', { resources: [] }]],
  ['resources/templates/list', ['resources', { resourceTemplates: [] }]],
  ['prompts/list', ['prompts', { prompts: [] }]],
  ['completion/complete', ['completions', { completion: { values: [] } }]],
  ['logging/setLevel', ['logging', {}]],
]);

function toolAnswer(envelope: { ok: boolean; data?: object }): Answer {
  return { result: { content: [{ type: 'text', text: JSON.stringify(envelope) }], isError: !envelope.ok } };
}

function failed({ method }: Call, error: unknown): Answer {
  const failure =
    error instanceof Failure
      ? error
      : new Failure('internal', 'The bridge failed.', 'Read the state before you retry.');
  if (method === 'tools/call') return toolAnswer({ ok: false, ...failure.fields() });
  const { message, hint, code } = failure;
  return { error: { code: ErrorCode.InternalError, message: `${message} ${hint}`, data: { code } } };
}

/** Takes the name from the link that served the call, because another controller may be selected by now. */
async function passOn(link: Link, call: Call, signal: AbortSignal): Promise<Answer> {
  const answer = await link.request(call, signal).catch((error) => failed(call, error));
  return signed(answer, present(link.controller).name);
}

async function passOnOptional(link: Link, call: Call, signal: AbortSignal): Promise<Answer> {
  const [capability, nothing] = OPTIONAL.get(call.method)!;
  const ask = async (): Promise<Answer> => {
    if (!(await link.session()).offers(capability)) return { result: nothing };
    // Node 20 may collect a timeout signal that only `AbortSignal.any` refers to.
    const expiry = new AbortController();
    setTimeout(() => expiry.abort(), LIMITS.controllerConnectMs).unref();
    return link.request(call, AbortSignal.any([signal, expiry.signal]));
  };
  const { name } = present(link.controller);
  const answer = await ask().catch((error: unknown) => ({ lost: failed(call, error) }));
  const isMissing = 'lost' in answer || (answer.error && answer.error.code !== ErrorCode.MethodNotFound);
  if (isMissing && call.method.endsWith('/list')) void link.awaitList(call.method);
  if (!('lost' in answer)) return signed(answer, name);
  // Many clients give a server up when a list fails. A later page must fail, or the list would pass for complete.
  return call.params?.cursor === undefined ? { result: nothing } : signed(answer.lost, name);
}

/** The local MCP server. It routes whole messages, so that fields it does not know arrive too. */
export class Bridge {
  private readonly client: LocalClient;
  private readonly board: Switchboard;
  private readonly running = new Map<unknown, AbortController>();
  /** What is left of the time for a start. `performance.now()` counts from the start of the process. */
  private readonly greetingMs = Math.max(SHORTEST_GREETING_MS, LIMITS.bridgeStartMs - performance.now());
  private setup?: Promise<string>;
  private hasGreeted = false;

  constructor(transport: Transport, controllers: Controllers) {
    this.client = new LocalClient(transport);
    this.board = new Switchboard(controllers, this.client);
    transport.onmessage = (message): void => void this.receive(message);
  }

  close(): Promise<void> {
    return this.board.close();
  }

  private async receive(message: JsonRecord): Promise<void> {
    const { id, method, params } = message;
    if (typeof method !== 'string') return this.client.answered(message);
    const call = { method, params: isRecord(params) ? params : undefined };
    if (id === undefined) return this.notice(call);
    const cancellation = new AbortController();
    this.running.set(id, cancellation);
    const answer = await this.answer(call, cancellation.signal).catch((error) => failed(call, error));
    this.running.delete(id);
    if (!cancellation.signal.aborted) this.client.send({ id, ...answer });
  }

  private async notice(call: Call): Promise<void> {
    const { method, params } = call;
    if (method === 'notifications/initialized') this.client.initialized();
    else if (method === 'notifications/cancelled') this.running.get(params?.requestId)?.abort(params?.reason);
    else if (this.hasGreeted) await (await this.board.current().catch(() => undefined))?.tell(call);
  }

  private async answer(call: Call, signal: AbortSignal): Promise<Answer> {
    const { method, params = {} } = call;
    if (method === 'ping') return { result: {} };
    if (method === 'initialize') return { result: await this.greet(params) };
    if (!this.hasGreeted) return { error: { code: ErrorCode.MethodNotFound, message: 'Send initialize first.' } };
    if (method === 'tools/list') return this.listTools(call, signal);
    if (method !== 'tools/call') return this.forward(call, signal);
    const name = nameForController(textOf(params.name));
    if (name !== undefined) return this.forward({ method, params: { ...params, name } }, signal);
    const surroundings = { board: this.board, setupUrl: (): Promise<string> => this.setupUrl() };
    const args = isRecord(params.arguments) ? params.arguments : {};
    return toolAnswer({ ok: true, data: await runOwnTool(surroundings, textOf(params.name), args) });
  }

  private async greet(hello: JsonRecord): Promise<JsonRecord> {
    const protocolVersion =
      SUPPORTED_PROTOCOL_VERSIONS.find((version) => version === hello.protocolVersion) ?? LATEST_PROTOCOL_VERSION;
    this.board.hello = { ...hello, protocolVersion };
    this.hasGreeted = true;
    const greeting = this.board.current().then((link) => link.greeting);
    const known = await Promise.race([greeting.catch(() => undefined), pause(this.greetingMs, undefined)]);
    return {
      protocolVersion,
      capabilities: { ...(known?.capabilities as object), ...CAPABILITIES },
      serverInfo: { name: 'iobroker-mcp-bridge', version: PACKAGE.version },
      instructions: known ? known.instructions : INSTRUCTIONS,
    };
  }

  private async forward(call: Call, signal: AbortSignal): Promise<Answer> {
    const [, nothing] = OPTIONAL.get(call.method) ?? [];
    if (!nothing) return passOn(await this.board.current(), call, signal);
    return this.board.current().then(
      (link) => passOnOptional(link, call, signal),
      (error) => (call.params?.cursor === undefined ? { result: nothing } : failed(call, error)),
    );
  }

  private async listTools(call: Call, signal: AbortSignal): Promise<Answer> {
    const { result, error } = await this.forward(call, signal);
    const isFirstPage = call.params?.cursor === undefined;
    if (error && !isFirstPage) return { error };
    const theirs = (Array.isArray(result?.tools) ? result.tools : [])
      .filter(isRecord)
      .map((tool) => ({ ...tool, name: nameForClient(textOf(tool.name)) }));
    return { result: { ...result, tools: isFirstPage ? [...OWN_TOOLS, ...theirs] : theirs } };
  }

  private setupUrl(): Promise<string> {
    this.setup ??= import('./setup/server.js').then(({ startSetup }) => startSetup(this.board));
    this.setup.catch(() => (this.setup = undefined));
    return this.setup;
  }
}
