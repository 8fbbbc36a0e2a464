import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import type { StateChange } from '../../installation/gate/change.js';
import { type StateCommand, StatePlanner } from '../../installation/states/state-planner.js';
import { StateWriter, type WrittenState } from '../../installation/states/state-writer.js';
import { Home } from '../home.js';
import { type Slot, slotEntries } from '../model/device.js';
import { StatusReader } from '../status-reader.js';
import { Acknowledgements, type Expectation } from './acknowledgements.js';
import { type Outcome, outcomeOf, tally, type Tally } from './outcomes.js';

export interface ReportedState extends WrittenState {
  status?: Outcome;
  reported?: ioBroker.StateValue;
}

export interface Verdict {
  status: Outcome;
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
  ): Promise<{ results: ReportedState[] } & Partial<Tally>> {
    const changes = this.planner.planAll(caller, commands);
    if (!confirm) return { results: await this.writer.write(caller, changes) };
    const results = await this.writeConfirmed(caller, changes);
    return { ...tally(results), results };
  }

  /** Runs `send` and says for each expected value whether its device came to report it. */
  async verdictsOn(caller: Caller, expected: Expectation[], send: () => Promise<unknown>): Promise<Verdict[]> {
    const view = await this.home.viewFor(caller);
    const owners = expected.map(({ entry }) => view.owning(entry.id));
    const expectations = expected.map(({ entry, value }, index): Expectation => {
      const slots = owners[index]?.slots ?? {};
      const slot = slotEntries(slots).find(([, state]) => state.id === entry.id)?.[0];
      return { entry, value, status: slots[`${slot}Actual` as Slot] };
    });
    const [statuses, isCutOff] = await Promise.all([
      this.statuses.read(
        caller,
        owners.filter((owner) => owner !== undefined),
      ),
      this.statuses.cutOff(expected.map(({ entry }) => entry)),
    ]);
    const offline = new Set(statuses.filter(({ isOffline }) => isOffline).map(({ device }) => device.id));
    const answers = await this.acknowledgements.collect(caller, expectations, () => send().then(() => []));
    return expectations.map((expectation, index) => {
      const { confirmed = false, reported } = answers.get(expectation) ?? {};
      return {
        status: outcomeOf(confirmed, offline.has(owners[index]?.id ?? '') || isCutOff(expectation.entry)),
        reported,
      };
    });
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
