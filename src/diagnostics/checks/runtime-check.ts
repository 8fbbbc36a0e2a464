import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import type { Gaps } from '../../common/gaps.js';
import { textOf } from '../../common/json.js';
import { ObjectsDb } from '../../iobroker/objects-db.js';
import { StateValues } from '../../states/state-values.js';
import { kindOf } from '../../system/instance-kind.js';
import { type InstanceView, Inventory } from '../../system/inventory.js';
import { Repository } from '../../system/repository.js';
import type { Call, Finding } from './finding.js';

const DISK_PERCENT = { warning: 10, error: 5 };
const MEMORY_MB = { warning: 200, error: 100 };

function severityOf(amount: number, below: { warning: number; error: number }): Finding['severity'] | undefined {
  return (['error', 'warning'] as const).find((severity) => amount < below[severity]);
}

/** Hosts, instances and their versions. */
@Injectable()
export class RuntimeCheck {
  constructor(
    private readonly readGate: ReadGate,
    private readonly inventory: Inventory,
    private readonly repository: Repository,
    private readonly values: StateValues,
    private readonly objects: ObjectsDb,
  ) {}

  async instances(caller: Caller, gaps: Gaps): Promise<Finding[]> {
    const instances = await this.inventory.instances(caller);
    if (instances.some(({ alive }) => alive === null))
      gaps.add('Instances', 'You may not see whether all of them run.');
    return (await Promise.all(instances.map((instance) => this.instance(caller, instance)))).flat();
  }

  async hosts(caller: Caller, gaps: Gaps): Promise<Finding[]> {
    const findings: Finding[] = [];
    for (const { id: subject } of await this.inventory.hosts(caller)) {
      const ids = ['alive', 'diskFree', 'diskSize', 'memAvailable', 'freemem'].map(
        (key) => `system.host.${subject}.${key}`,
      );
      const states = await this.values.readIds(caller, ids);
      const [alive, diskFree, diskSize, available, free] = ids.map((id) => states.get(id)?.val ?? undefined);
      const add = (
        severity: Finding['severity'] | undefined,
        kind: string,
        message: string,
        advice: string,
        ...calls: Call[]
      ): void => {
        if (severity) findings.push({ severity, kind, subject, message, advice, calls });
      };
      if (alive !== true) {
        if (states.size === 0) gaps.add('Hosts', `No state of ${subject} could be read.`);
        else
          add('error', 'host_down', 'It is not running.', 'Check the machine, and run "iobroker status" on it.', [
            'list_hosts',
          ]);
        continue;
      }
      const [disk, memory] = [(100 * Number(diskFree)) / Number(diskSize), Number(available ?? free)];
      if (Number.isNaN(disk + memory)) gaps.add('Hosts', `Free disk space or memory of ${subject} is not known.`);
      add(
        severityOf(disk, DISK_PERCENT),
        'low_disk',
        `${diskFree} of ${diskSize} MB are free.`,
        'Delete old backups, logs or history data.',
        ['list_backups'],
        ['system_info'],
      );
      add(
        severityOf(memory, MEMORY_MB),
        'low_memory',
        `${memory} MB of memory are available.`,
        'Stop instances that are not needed.',
        ['list_instances'],
      );
    }
    return findings;
  }

  async updates(caller: Caller): Promise<Finding[]> {
    const { default: semver } = await import('semver');
    const offers = await this.repository.offers(caller);
    const hosts = await this.inventory.hosts(caller);
    const instances = hosts.length > 1 ? await this.inventory.instances(caller) : [];
    const installed = [
      ...hosts.map(({ id, js_controller: version }) => ({
        name: 'js-controller',
        subject: `js-controller on ${id}`,
        version,
      })),
      ...this.inventory.adapters(caller).map(({ name, version }) => ({ name, subject: name, version })),
    ];
    return installed.flatMap(({ name, subject, version }): Finding[] => {
      const offered = textOf(offers.get(name)?.version);
      const message = `${offered} is available; ${version} is installed.`;
      const advice = 'Read the release notes before updating. The owner can do both in ioBroker admin.';
      const host = instances.find((one) => one.id.startsWith(`${name}.`) && one.version !== offered)?.host;
      const preview: Call = ['manage_adapter', { adapter: name, host, action: 'update', dry_run: true }];
      const calls: Call[] = [
        ...(['js-controller', 'mcp'].includes(name) ? [] : [preview]),
        ['search_adapter_repository', { query: name }],
      ];
      const isNewer = semver.valid(offered) && semver.valid(version) && semver.gt(offered, version);
      return isNewer ? [{ severity: 'info', kind: 'update', subject, message, advice, calls }] : [];
    });
  }

  private async instance(caller: Caller, { id, enabled, alive, connected, mode }: InstanceView): Promise<Finding[]> {
    const finding = (severity: Finding['severity'], kind: string, message: string, advice: string): Finding[] => [
      { severity, kind: `instance_${kind}`, subject: id, message, advice, calls: [['get_logs', { adapter: id }]] },
    ];
    if (mode === 'none') return [];
    if (!enabled)
      return finding('info', 'disabled', 'It is switched off.', 'If it is needed, start it with control_instance.');
    if (alive === false) {
      const object = await this.objects.get(`system.adapter.${id}`);
      if (!object || kindOf(object) !== 'daemon') return [];

      return finding(
        'error',
        'stopped',
        'It is enabled but not running.',
        'Read why in its log, then start it with control_instance.',
      );
    }
    // Servers keep the list of their clients in this state, and having none is no fault.
    if (connected !== false || this.readGate.find(caller, `${id}.info.connection`)?.valueType !== 'boolean') return [];

    return finding(
      'warning',
      'disconnected',
      'It is not connected to its device or service.',
      'Read its log, and check the device, its address and the login.',
    );
  }
}
