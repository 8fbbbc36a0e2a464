import { setTimeout as pause } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { asFailure, Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { abbreviate } from '../common/text.js';
import type { LogLine } from '../iobroker/log-lines.js';
import { StatesDb } from '../iobroker/states-db.js';
import { Logs, presentLogLine } from '../system/logs.js';
import { instanceName, type Script, stateIdOf } from './script.js';

const POLL_MS = 300;
const ERRORS_SHOWN = 10;

export interface ScriptError {
  message: string;
  line?: number;
}

export interface ScriptStatus {
  /** Null where nothing tells. */
  started?: boolean | null;
  errors?: ScriptError[];
  note?: string;
}

/** The adapter logs each line of a stack trace by itself, and counts one line too many. */
function errorsIn(lines: LogLine[], { id, kind, source }: Script): ScriptError[] | undefined {
  const errors: ScriptError[] = [];
  for (const logged of lines.filter(({ level }) => level === 'error' || level === 'warn')) {
    const text = presentLogLine(logged).message.slice(id.length + 2);
    const [head = '', place = ''] = text.split(`${id}:`);
    const counted = Number.parseInt(place, 10) - 1;
    // TypeScript runs as other code than was written.
    const line = kind !== 'typescript' && counted >= 1 && counted <= source.split('\n').length ? counted : undefined;
    const last = errors.at(-1);
    if (/^\s+at /.test(text)) {
      if (last) last.line ??= line;
    } else if (last?.message.startsWith('compile failed')) {
      if (/^\w*Error: /.test(text)) last.message = abbreviate(text, 500);
    } else errors.push({ message: abbreviate(head.trim(), 500), line });
  }
  return errors.length > 0 ? errors.slice(-ERRORS_SHOWN) : undefined;
}

/** What the instances of the javascript adapter say of a script. Their states miss most errors, so it reads the log. */
@Injectable()
export class ScriptEngines {
  constructor(
    private readonly catalog: Catalog,
    private readonly states: StatesDb,
    private readonly logs: Logs,
  ) {}

  async forNewScript(): Promise<string> {
    const ids = this.catalog
      .below('system.adapter.javascript')
      .filter(({ type }) => type === 'instance')
      .map(({ id }) => id);
    const [engine = ids[0]] = await this.states.aliveAmong(ids);
    if (engine) return engine;
    throw new Failure(
      'unavailable',
      'There is no instance of the javascript adapter, and nothing else runs automations.',
      'The owner can install the javascript adapter in ioBroker admin.',
    );
  }

  /** Why an enabled script cannot be running, if so. */
  async obstacleTo(script: Script): Promise<string | undefined> {
    if (!this.catalog.get(script.engine)) return `Its instance ${instanceName(script)} does not exist.`;
    const isAlive = await this.states.isAlive(script.engine);
    return isAlive ? undefined : `${instanceName(script)} is not running, so neither is the script.`;
  }

  /** What the log holds since the script last started. */
  async recentErrors(caller: Caller, script: Script): Promise<ScriptError[] | undefined> {
    const lines = await this.sinceStart(caller, script, 0).catch(asFailure);
    return lines instanceof Failure ? undefined : errorsIn(lines, script);
  }

  async afterSaving(caller: Caller, script: Script, savedAt: number): Promise<ScriptStatus> {
    const obstacle = await this.obstacleTo(script);
    if (!script.enabled) return obstacle ? {} : this.awaitStop(script);
    if (obstacle) return { started: false, note: `Saved. ${obstacle}` };
    let hasFailed = false;
    for (const deadline = Date.now() + LIMITS.scriptStartMs; Date.now() < deadline;) {
      await pause(POLL_MS);
      const lines = await this.sinceStart(caller, script, savedAt);
      const errors = errorsIn(lines, script);
      if (lines.some(({ message }) => /: registered \d+ subscription/.test(message))) return { started: true, errors };
      // One round later, the rest of the stack trace has arrived.
      if (hasFailed) return { started: false, errors, note: 'Saved, but it failed to start.' };
      hasFailed = lines.some(({ level }) => level === 'error');
    }
    const note = `Saved, but ${instanceName(script)} has not logged a complete start. It does so only at log level info.`;
    return { started: null, note };
  }

  private async awaitStop(script: Script): Promise<ScriptStatus> {
    for (const deadline = Date.now() + LIMITS.scriptStartMs; Date.now() < deadline; await pause(POLL_MS))
      if ((await this.valueOf(stateIdOf(script, 'scriptEnabled'))) !== true) return {};
    return { note: `Saved, but ${instanceName(script)} has not confirmed stopping it.` };
  }

  private async sinceStart(caller: Caller, script: Script, from: number): Promise<LogLine[]> {
    const prefix = `${script.id}: `;
    const lines = (await this.logs.recent(caller)).lines.filter(
      ({ ts, source, message }) => ts >= from && source === instanceName(script) && message.startsWith(prefix),
    );
    const start = lines.findLastIndex(({ message }) =>
      /^(?:start JavaScript|Compiling TypeScript)/i.test(message.slice(prefix.length)),
    );
    return lines.slice(start + 1);
  }

  private async valueOf(id: string): Promise<ioBroker.StateValue | undefined> {
    return (await this.states.getMany([id])).get(id)?.val;
  }
}
