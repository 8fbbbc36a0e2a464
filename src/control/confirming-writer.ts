import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { storedIdOf } from '../catalog/entry.js';
import type { StateChange } from '../changes/change.js';
import { Home } from '../devices/home.js';
import type { Write } from '../devices/slots/slot.js';
import { StatusReader } from '../devices/status/status-reader.js';
import type { Confirmation } from '../journal/action-record.js';
import { Journal } from '../journal/journal.js';
import { type StateCommand, StatePlanner } from '../states/state-planner.js';
import { StateWriter, type WrittenState } from '../states/state-writer.js';
import { Acknowledgements, answerTo } from './acknowledgements.js';
import { expectationsOf } from './expectation.js';
import { type Outcome, outcomeOf, type OutcomeSummary, summarizeOutcomes } from './outcomes.js';

export interface ReportedState extends WrittenState {
  status?: Outcome;
  reported?: ioBroker.StateValue;
}

export interface Verdict {
  status: Confirmation;
  reported?: ioBroker.StateValue;
}

/** Writes states and, where asked, reports like `control_device` whether their devices confirmed. */
@Injectable()
export class ConfirmingWriter {
  constructor(
    private readonly planner: StatePlanner,
    private readonly writer: StateWriter,
    private readonly home: Home,
    private readonly statuses: StatusReader,
    private readonly acknowledgements: Acknowledgements,
    private readonly journal: Journal,
  ) {}

  async setOne(caller: Caller, command: StateCommand, confirm: boolean): Promise<ReportedState> {
    const changes = [this.planner.plan(caller, command)];
    const [written] = await (confirm ? this.writeConfirmed(caller, changes) : this.writer.write(caller, changes));
    return written!;
  }

  async setMany(
    caller: Caller,
    commands: StateCommand[],
    confirm: boolean,
  ): Promise<{ results: ReportedState[] } & Partial<OutcomeSummary>> {
    const changes = this.planner.planAll(caller, commands);
    if (!confirm) return { results: await this.writer.write(caller, changes) };
    const results = await this.writeConfirmed(caller, changes);
    return { ...summarizeOutcomes(results), results };
  }

  /** Runs `send` and says for each expected value whether its device came to report it. */
  async verdictsOn(caller: Caller, writes: Write[], send: () => Promise<unknown>): Promise<Verdict[]> {
    const view = await this.home.wholeViewFor(caller);
    const owners = writes.map(({ entry }) => view.owning(entry.id));
    const [statuses, isCutOff] = await Promise.all([
      this.statuses.read(
        caller,
        [...new Set(owners)].filter((owner) => owner !== undefined),
      ),
      this.statuses.cutOff(writes.map(({ entry }) => entry)),
    ]);
    const byDevice = new Map(statuses.map((status) => [status.device, status]));
    const awaited = writes.map((write, index) => {
      const status = owners[index] && byDevice.get(owners[index]);
      const expectations = expectationsOf(write, status?.device.type === 'variable' ? undefined : status);
      // An option for the next command is not the device's to confirm, so its adapter's word must do.
      return { write, status, expectations: expectations.length > 0 ? expectations : expectationsOf(write, undefined) };
    });
    const answers = await this.acknowledgements.collect(
      caller,
      awaited.flatMap(({ expectations }) => expectations),
      () => send().then(() => []),
    );
    const verdicts = awaited.map(({ write, status, expectations }) => {
      const { confirmed, reported } = answerTo(expectations, answers);
      return { status: outcomeOf(confirmed, status?.isOffline === true || isCutOff(write.entry)), reported };
    });
    await this.journal.confirm(
      caller.action!,
      new Map(verdicts.map(({ status }, index) => [storedIdOf(writes[index]!.entry), status])),
    );
    return verdicts;
  }

  private async writeConfirmed(caller: Caller, changes: StateChange[]): Promise<(WrittenState & Verdict)[]> {
    let written: WrittenState[] = [];
    const verdicts = await this.verdictsOn(
      caller,
      changes,
      async () => (written = await this.writer.write(caller, changes)),
    );
    return written.map((state, index) => ({ ...state, ...verdicts[index]! }));
  }
}
