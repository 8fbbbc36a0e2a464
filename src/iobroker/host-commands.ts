import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { filter, firstValueFrom, fromEvent, map, scan, takeUntil, timer } from 'rxjs';
import { Failure } from '../common/failure.js';
import { isRecord, type JsonRecord, textOf } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { quote } from '../common/text.js';
import { type CommandResult, isCommandWord } from './command-line.js';
import { IoBrokerHost } from './host.js';

const OUTPUT_CHARACTERS = 4000;

/** Runs ioBroker's command line on a host, unchecked. The import rules let only the kinds of change use it. */
@Injectable()
export class HostCommands {
  constructor(private readonly host: IoBrokerHost) {}

  async run(host: string, words: string[], signal: AbortSignal): Promise<CommandResult> {
    const odd = words.find((word) => !isCommandWord(word));
    if (odd !== undefined) throw new Error(`${quote(odd)} cannot be a word of a command.`);
    const { adapter } = this.host;
    const id = randomUUID();
    const ended = fromEvent(adapter, 'message', (heard?: ioBroker.Message) => heard).pipe(
      filter((heard) => isRecord(heard?.message) && heard.message.id === id),
      map((heard) => ({ command: heard!.command, data: (heard!.message as JsonRecord).data })),
      scan<{ command: string; data: unknown }, Partial<CommandResult>>(
        ({ output = '' }, { command, data }) =>
          command === 'cmdExit'
            ? { output, exitCode: typeof data === 'number' ? data : null }
            : { output: `${output}\n${textOf(data)}`.slice(-OUTPUT_CHARACTERS) },
        {},
      ),
      filter((result): result is CommandResult => result.exitCode !== undefined),
      takeUntil(timer(LIMITS.hostCommandMs)),
      takeUntil(fromEvent(signal, 'abort')),
    );
    const result = firstValueFrom(ended, { defaultValue: undefined });
    // The host never answers the callback, but an instance that passes one starts to receive messages.
    adapter.sendToHost(`system.host.${host}`, 'cmdExec', { id, data: words.join(' ') }, () => {});
    const outcome = await result;
    if (outcome) return outcome;
    throw new Failure(
      'outcome_unknown',
      `${host} has not reported the end of "iobroker ${words.join(' ')}" in ${LIMITS.hostCommandMs / 60_000} minutes.`,
      'See get_logs and list_instances for what happened before you repeat it.',
    );
  }
}
