import { Injectable } from '@nestjs/common';
import { Log } from '../../iobroker/log.js';
import type { LogEntry } from '../change.js';
import type { Impact } from '../effect.js';
import type { EventStep, Step } from '../step.js';
import { type Kind, type Reversal, short } from './kind.js';

/** A line in ioBroker's log. Its step, an event, also stands for a message and for the run of a scene or rule. */
@Injectable()
export class LogKind implements Kind<LogEntry, EventStep> {
  readonly changes = ['log' as const];
  readonly steps = ['event' as const];

  constructor(private readonly log: Log) {}

  subjectOf(): string {
    return 'log';
  }

  impactsOf(): Impact[] {
    return [{ effects: [{ kind: 'log' }] }];
  }

  async capture(changes: LogEntry[]): Promise<Step[][]> {
    const irreversible = 'A log line cannot be taken back.';
    return changes.map(({ message }) => [{ kind: 'event', id: 'log', before: null, after: message, irreversible }]);
  }

  async apply({ level, message }: LogEntry): Promise<void> {
    this.log.write(level, message);
  }

  async reverse(steps: EventStep[]): Promise<Reversal[]> {
    return steps.map(() => ({}));
  }

  describe({ after }: EventStep): [unknown, unknown] {
    return [undefined, short(after)];
  }
}
