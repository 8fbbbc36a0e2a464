import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { WriteGate } from '../changes/write-gate.js';
import { oneLine } from '../common/text.js';
import { Log, type LogLevel } from '../iobroker/log.js';

@Injectable()
export class LogWriter {
  constructor(
    private readonly writeGate: WriteGate,
    private readonly log: Log,
  ) {}

  async write(
    caller: Caller,
    message: string,
    level: LogLevel,
  ): Promise<{ message: string; level: string; note?: string }> {
    const isKept = await this.log.keeps(level);
    await this.writeGate.commit(caller, [{ kind: 'log', level, message }]);
    const note = isKept ? undefined : `This instance's log level drops ${level} lines, so it will not show.`;
    return { message: oneLine(message), level, note };
  }
}
