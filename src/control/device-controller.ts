import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Change } from '../changes/change.js';
import { WriteGate } from '../changes/write-gate.js';
import { Failure, type FailureFields } from '../common/failure.js';
import { takeFitting } from '../common/paging.js';
import type { DeviceCard } from '../devices/home-view.js';
import { Journal } from '../journal/journal.js';
import { Acknowledgements, type Answer, answerTo } from './acknowledgements.js';
import { type DevicePlan, type DeviceWrite, type Plans, writesOf } from './device-planner.js';
import { expectationsOf } from './expectation.js';
import { type Outcome, outcomeOf, type OutcomeSummary, summarizeOutcomes } from './outcomes.js';
import type { Skipped } from './selection.js';
import { reportedIn } from './way-back.js';

const SKIPPED_SHOWN = 20;

interface WriteReport {
  id: string;
  value: ioBroker.StateValue;
  previous: ioBroker.StateValue;
  reported?: ioBroker.StateValue;
}

interface DeviceReport extends DeviceCard, Partial<FailureFields> {
  status: Outcome;
  writes?: WriteReport[];
  note?: string;
}

export interface ControlResult extends OutcomeSummary {
  devices: DeviceReport[];
  /** Set where not all devices fit the result; the confirmed ones are left out first. */
  total?: number;
  skipped?: Skipped[];
}

function reportOn(
  plan: DevicePlan,
  failure: Failure | undefined,
  answerFor?: (write: DeviceWrite) => Answer,
): DeviceReport {
  if (failure) return { ...plan.card, status: 'failed', ...failure.fields() };
  const writes = writesOf(plan).map((write) => ({
    id: write.entry.id,
    value: write.value,
    previous: reportedIn(plan.status, write) ?? plan.status.storedIn(write.entry),
    reported: answerFor?.(write).reported,
  }));
  const isConfirmed = answerFor && writesOf(plan).every((write) => answerFor(write).confirmed);
  const status = isConfirmed === undefined ? 'planned' : outcomeOf(isConfirmed, plan.status.isOffline);
  return { ...plan.card, status, writes, note: plan.note };
}

function resultOf(reports: DeviceReport[], skipped: Skipped[]): ControlResult {
  const troubleFirst = reports.toSorted((a, b) => Number(a.status === 'confirmed') - Number(b.status === 'confirmed'));
  const devices = takeFitting(troubleFirst, (report) => report);
  const { allConfirmed, summary } = summarizeOutcomes(reports);
  return {
    allConfirmed,
    summary: skipped.length > 0 ? `${summary}; ${skipped.length} skipped` : summary,
    devices,
    total: devices.length < reports.length ? reports.length : undefined,
    skipped: skipped.length > 0 ? skipped.slice(0, SKIPPED_SHOWN) : undefined,
  };
}

@Injectable()
export class DeviceController {
  constructor(
    private readonly writeGate: WriteGate,
    private readonly acknowledgements: Acknowledgements,
    private readonly journal: Journal,
  ) {}

  /** Makes the planned writes and waits for the devices. `alongside` is made in the same action. */
  async carryOut(caller: Caller, { plans, skipped }: Plans, alongside: Change[] = []): Promise<ControlResult> {
    let failures = plans.map(({ writes }) => (writes instanceof Failure ? writes : undefined));
    const preview = caller.action?.dryRun
      ? {
          ...resultOf(
            plans.map((plan, index) => reportOn(plan, failures[index])),
            skipped,
          ),
        }
      : undefined;
    const expected = new Map(
      plans.flatMap((plan) => writesOf(plan).map((write) => [write, expectationsOf(write, plan.status)] as const)),
    );
    let failedAlongside: Failure | undefined;

    const answers = await this.acknowledgements.collect(caller, [...expected.values()].flat(), async () => {
      const { failures: sent } = await this.writeGate.commitEach(caller, [...plans.map(writesOf), alongside], {
        findings: preview,
      });
      failures = failures.map((failure, index) => failure ?? sent[index]);
      failedAlongside = sent[plans.length];
      return plans.flatMap((plan, index) =>
        failures[index] ? writesOf(plan).flatMap((write) => expected.get(write)!) : [],
      );
    });
    const answerFor = (write: DeviceWrite): Answer => answerTo(expected.get(write)!, answers);
    const statuses = plans.flatMap((plan, index) =>
      (failures[index] ? [] : writesOf(plan)).map(
        (write) => [write.target.id, outcomeOf(answerFor(write).confirmed, plan.status.isOffline)] as const,
      ),
    );
    await this.journal.confirm(caller.action!, new Map(statuses));
    const result = resultOf(
      plans.map((plan, index) => reportOn(plan, failures[index], answerFor)),
      skipped,
    );
    const failure = failures.every(Boolean) ? failures[0] : failedAlongside;
    if (failure) throw failure.with({ data: result });
    return result;
  }
}
