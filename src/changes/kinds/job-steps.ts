import { Injectable } from '@nestjs/common';
import type { CommandResult } from '../../iobroker/command-line.js';
import { DatabaseWriter } from '../../iobroker/database-writer.js';
import { HostCommands } from '../../iobroker/host-commands.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import type { JobRecord } from '../../journal/job-record.js';

/** The writes of a job that has passed the gate. */
@Injectable()
export class JobSteps {
  constructor(
    private readonly commands: HostCommands,
    private readonly objects: ObjectsDb,
    private readonly writer: DatabaseWriter,
  ) {}

  command(host: string, words: string[], signal: AbortSignal): Promise<CommandResult> {
    return this.commands.run(host, words, signal);
  }

  press({ user }: JobRecord, id: string): Promise<void> {
    return this.writer.setState(id, { val: true, ack: false }, user);
  }

  /** Only the settings, so that all else stays as the host or the owner has left it. */
  async putSettingsBack({ user }: JobRecord, { _id: id, native }: ioBroker.Object): Promise<void> {
    const present = await this.objects.get(id);
    if (present) await this.writer.putObject({ ...present, native } as ioBroker.Object, user);
  }
}
