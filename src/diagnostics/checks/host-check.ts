import { Injectable } from '@nestjs/common';
import { Access, forbidden } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { maskText } from '../../access/secrets.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Gaps } from '../../common/gaps.js';
import { isRecord, type JsonRecord, textOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { abbreviate, translate } from '../../common/text.js';
import { localTime } from '../../common/time.js';
import { Messenger } from '../../iobroker/messenger.js';
import { Backups } from '../../system/backups.js';
import { Inventory } from '../../system/inventory.js';
import { Logs } from '../../system/logs.js';
import type { Finding } from './finding.js';

const SEVERITIES: Record<string, Finding['severity']> = { alert: 'error', notify: 'warning' };
const MESSAGE_CHARACTERS = 300;

function partsOf(parent: unknown, key: string): [string, JsonRecord][] {
  const parts = isRecord(parent) ? parent[key] : undefined;
  return Object.entries(isRecord(parts) ? parts : {}).filter((pair): pair is [string, JsonRecord] => isRecord(pair[1]));
}

/** What the hosts have to tell, and whether there is a backup. */
@Injectable()
export class HostCheck {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly policy: Policy,
    private readonly inventory: Inventory,
    private readonly logs: Logs,
    private readonly messenger: Messenger,
    private readonly backups: Backups,
  ) {}

  async notifications(caller: Caller, gaps: Gaps): Promise<Finding[]> {
    // Most of them are lines of the log.
    this.logs.requireReadable(caller);
    const hosts = (await this.inventory.hosts(caller)).filter(({ alive }) => alive);
    const answers = hosts.map(({ id }) =>
      gaps.tolerate(`Notifications of ${id}`, () =>
        this.messenger.askHost(`system.host.${id}`, 'getNotifications', {}),
      ),
    );
    return (await Promise.all(answers))
      .flatMap((answer) => partsOf(answer, 'result'))
      .flatMap(([, scope]) => partsOf(scope, 'categories'))
      .flatMap(([, category]) =>
        partsOf(category, 'instances').flatMap(([source, { messages }]) =>
          this.notification(category, source, messages),
        ),
      );
  }

  async backup(caller: Caller): Promise<Finding[]> {
    if (!this.access.isAdministrator(caller)) throw forbidden(caller, 'see the backups');
    const [newest] = await this.backups.list();
    if (newest && newest.at > Date.now() - LIMITS.backupAgeMs) return [];
    return [
      {
        severity: 'warning',
        kind: newest ? 'backup_old' : 'backup_missing',
        subject: this.messenger.hostName,
        message: newest
          ? `The last backup is from ${localTime(newest.at)}.`
          : 'No backup of ioBroker was found on this host, or in the history of backitup.',
        advice: 'Make one now. The backitup adapter makes them by a schedule, and can store them elsewhere.',
        calls: [['create_backup'], ['search_adapter_repository', { query: 'backitup' }]],
      },
    ];
  }

  private notification({ name, severity }: JsonRecord, source: string, messages: unknown): Finding[] {
    const subject = source.replace(/^system\.(?:adapter\.)?/, '');
    const all = [messages].flat().filter(isRecord);
    const [last] = all.toSorted((a, b) => Number(b.ts) - Number(a.ts));
    if (!last || this.policy.isHidden(subject) || this.policy.mentionsHidden(textOf(last.message))) return [];
    const text = abbreviate(maskText(textOf(last.message)), MESSAGE_CHARACTERS);
    return [
      {
        severity: SEVERITIES[textOf(severity)] ?? 'info',
        kind: 'notification',
        subject,
        message: `${translate(name, this.catalog.language)} (${all.length}, the last at ${localTime(Number(last.ts))}): ${text}`,
        advice: 'It stays until the owner acknowledges it in ioBroker admin, under Hosts.',
        calls: [['get_logs', { adapter: subject }]],
      },
    ];
  }
}
