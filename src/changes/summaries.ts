import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { nameOf } from '../catalog/entry.js';
import { abbreviate } from '../common/text.js';
import type { ChangeSummary } from '../journal/action-record.js';
import type { Readout } from './kinds/kind.js';
import { Kinds } from './kinds/kinds.js';
import { KnownDevices } from './known-devices.js';
import type { Step } from './step.js';

/** Steps as people see them, in the journal and in a dry run. */
@Injectable()
export class Summaries {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly policy: Policy,
    private readonly devices: KnownDevices,
    private readonly kinds: Kinds,
  ) {}

  of(step: Step, { offline }: Readout): ChangeSummary {
    const [before, after] = this.kinds.ofStep(step).describe(step);
    const status = step.kind === 'state' && offline.has(step.id) ? 'offline' : undefined;
    return { kind: step.kind, target: step.id, name: this.nameOf(step.id), before, after, status };
  }

  /** A state goes by its device. */
  nameOf(id: string): string | undefined {
    const entry = this.catalog.get(id);
    return entry && (this.devices.nameOf(entry) ?? abbreviate(nameOf(entry, this.catalog.language), 200));
  }

  preview(caller: Caller, steps: Step[], summaries: ChangeSummary[]): object[] {
    const changes = summaries.map((summary, index) => {
      const entry = summary.kind === 'state' ? this.catalog.get(summary.target) : undefined;
      const before = entry && !this.access.canReadState(caller, entry) ? undefined : summary.before;
      return { ...summary, before, irreversible: steps[index]?.irreversible };
    });
    return this.policy.scrub(changes.filter(({ target }) => !this.policy.isHidden(target)));
  }
}
