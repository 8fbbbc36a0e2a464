import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import { Gaps } from '../../common/gaps.js';
import { LIMITS } from '../../common/limits.js';
import { takeFitting } from '../../common/paging.js';
import { localTime } from '../../common/time.js';
import { idsIn } from '../../references/ids-in-text.js';
import { LogReader } from '../../system/log-reader.js';
import { DeviceCheck } from './device-check.js';
import { type Finding, type FindingView, present, SEVERITIES } from './finding.js';
import { HistoryCheck } from './history-check.js';
import { HostCheck } from './host-check.js';
import { LinkCheck } from './link-check.js';
import { logFindings, logFloods } from './log-errors.js';
import { RuleCheck } from './rule-check.js';
import { RuntimeCheck } from './runtime-check.js';

export interface SystemReport {
  counts: Record<string, number>;
  findings: FindingView[];
  /** By kind, how many findings are counted but not listed. */
  omitted?: Record<string, number>;
  logSince?: string;
  notSearched?: string[];
}

@Injectable()
export class SystemCheck {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly hosts: HostCheck,
    private readonly devices: DeviceCheck,
    private readonly history: HistoryCheck,
    private readonly runtime: RuntimeCheck,
    private readonly links: LinkCheck,
    private readonly rules: RuleCheck,
    private readonly log: LogReader,
  ) {}

  async run(caller: Caller, offers: (tool: string) => boolean): Promise<SystemReport> {
    const gaps = new Gaps();
    const [lines, ...parts] = await Promise.all([
      this.log.lines(caller, gaps),
      gaps.tolerate('Hosts', () => this.runtime.hosts(caller, gaps)),
      gaps.tolerate('Instances', () => this.runtime.instances(caller, gaps)),
      gaps.tolerate('Aliases, scenes and enums', () => this.links.run(caller)),
      gaps.tolerate('Rules', () => this.rules.run(caller, gaps)),
      gaps.tolerate('Updates', () => this.runtime.updates(caller)),
      gaps.tolerate('Notifications', () => this.hosts.notifications(caller, gaps)),
      gaps.tolerate('Backups', () => this.hosts.backup(caller)),
      gaps.tolerate('Devices', () => this.devices.run(caller)),
      gaps.tolerate('History', () => this.history.run(caller, gaps)),
    ]);
    const rank = ({ severity }: Finding): number => SEVERITIES.indexOf(severity);
    const statesIn = (text: string): string[] =>
      [...new Set(idsIn(this.catalog, text))].filter((id) => this.readGate.find(caller, id)?.type === 'state');
    const all = [...parts.flatMap((part) => part ?? []), ...logFindings(lines), ...logFloods(lines, statesIn)].sort(
      (a, b) => rank(a) - rank(b),
    );
    const kinds = [...Map.groupBy(all, ({ kind }) => kind).values()];
    const leading = kinds.flatMap((group) => group.slice(0, LIMITS.findingsPerKind)).sort((a, b) => rank(a) - rank(b));
    const findings = takeFitting(leading, (finding) => present(finding, offers));
    const listed = new Set(leading.slice(0, findings.length));
    const omitted: Record<string, number> = {};
    for (const finding of all) if (!listed.has(finding)) omitted[finding.kind] = (omitted[finding.kind] ?? 0) + 1;
    return {
      counts: Object.fromEntries(
        SEVERITIES.map((name) => [name, all.filter(({ severity }) => severity === name).length]),
      ),
      findings,
      omitted: findings.length < all.length ? omitted : undefined,
      logSince: lines[0] && localTime(lines[0].ts),
      notSearched: gaps.list(),
    };
  }
}
