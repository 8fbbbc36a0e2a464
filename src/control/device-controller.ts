import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Failure, type FailureFields } from '../../common/failure.js';
import { takeFitting } from '../../common/paging.js';
import { WriteGate } from '../../installation/gate/write-gate.js';
import type { DeviceCard } from '../home-view.js';
import { Acknowledgements, type Answer, type Expectation } from './acknowledgements.js';
import { type DevicePlan, DevicePlanner, type DeviceRequest, type DeviceWrite } from './device-planner.js';
import { type Outcome, outcomeOf, tally, type Tally } from './outcomes.js';

interface WriteReport {
  id: string;
  value: ioBroker.StateValue;
  previous: ioBroker.StateValue;
  reported?: ioBroker.StateValue;
}

interface DeviceReport extends DeviceCard, Partial<FailureFields> {
  status: Outcome;
  writes?: WriteReport[];
}

export interface ControlResult extends Tally {
  devices: DeviceReport[];
  /** Set where not all devices fit the result; the confirmed ones are left out first. */
  total?: number;
}

const writesOf = ({ writes }: DevicePlan): DeviceWrite[] => (writes instanceof Failure ? [] : writes);

function reportOn(plan: DevicePlan, failure: Failure | undefined, answers?: Map<Expectation, Answer>): DeviceReport {
  if (failure) return { ...plan.card, status: 'failed', ...failure.fields() };
  const writes = writesOf(plan).map((write) => ({
    id: write.entry.id,
    value: write.value,
    previous: plan.status.storedIn(write.entry),
    reported: answers?.get(write)?.reported,
  }));
  if (!answers) return { ...plan.card, status: 'planned', writes };
  return {
    ...plan.card,
    status: outcomeOf(
      writesOf(plan).every((write) => answers.get(write)?.confirmed),
      plan.status.isOffline,
    ),
    writes,
  };
}

function resultOf(reports: DeviceReport[]): ControlResult {
  const troubleFirst = reports.toSorted((a, b) => Number(a.status === 'confirmed') - Number(b.status === 'confirmed'));
  const devices = takeFitting(troubleFirst, (report) => report);
  return { ...tally(reports), devices, total: devices.length < reports.length ? reports.length : undefined };
}

@Injectable()
export class DeviceController {
  constructor(
    private readonly planner: DevicePlanner,
    private readonly gate: WriteGate,
    private readonly acknowledgements: Acknowledgements,
  ) {}

  async control(caller: Caller, request: DeviceRequest): Promise<ControlResult> {
    const plans = await this.planner.plan(caller, request);
    let failures = plans.map(({ writes }) => (writes instanceof Failure ? writes : undefined));
    const preview = caller.action?.dryRun
      ? { ...resultOf(plans.map((plan, index) => reportOn(plan, failures[index]))) }
      : undefined;

    const answers = await this.acknowledgements.collect(caller, plans.flatMap(writesOf), async () => {
      const { failures: sent } = await this.gate.commitEach(caller, plans.map(writesOf), preview);
      failures = failures.map((failure, index) => failure ?? sent[index]);
      return plans.flatMap((plan, index) => (failures[index] ? writesOf(plan) : []));
    });
    const result = resultOf(plans.map((plan, index) => reportOn(plan, failures[index], answers)));
    if (failures.every(Boolean)) throw failures[0]!.with({ data: result });
    return result;
  }
}
