import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { maskText } from '../../access/secrets.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { asFailure, Failure } from '../../common/failure.js';
import type { Gaps } from '../../common/gaps.js';
import { LIMITS } from '../../common/limits.js';
import { localTime } from '../../common/time.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import { References } from '../../references/references.js';
import { deliveriesIn, isRule } from '../../references/rule-references.js';
import type { Group, Program } from '../../rule-engine/program.js';
import { ruleOf } from '../../rules/automation-request.js';
import { Automations } from '../../rules/automations.js';
import { RulePlanner } from '../../rules/planning/rule-planner.js';
import { RuleMemories } from '../../rules/rule-memories.js';
import type { Script } from '../../rules/script.js';
import type { Call, Finding } from './finding.js';

type Remedy = Pick<Finding, 'advice' | 'calls'>;

const listed = (names: string[]): string =>
  names.slice(0, LIMITS.detailsPerUsage).join(', ') + (names.length > LIMITS.detailsPerUsage ? ', …' : '');

/** Rules that no longer fit the home, or that fail. */
@Injectable()
export class RuleCheck {
  constructor(
    private readonly catalog: Catalog,
    private readonly references: References,
    private readonly home: Home,
    private readonly automations: Automations,
    private readonly planner: RulePlanner,
    private readonly memories: RuleMemories,
  ) {}

  async run(caller: Caller, gaps: Gaps): Promise<Finding[]> {
    const rules = this.automations.all(caller).filter((entry) => entry.extra.enabled && isRule(entry));
    if (rules.length > LIMITS.scriptsScanned)
      gaps.add('Rules', `Only the first ${LIMITS.scriptsScanned} of ${rules.length} were checked.`);
    const view = await this.home.viewFor(caller);
    const findings: Finding[] = [];
    for (const entry of rules.slice(0, LIMITS.scriptsScanned)) {
      const script = await this.automations.load(caller, entry.id);
      const stale = await this.staleness(caller, view, entry, script);
      findings.push(...stale, ...(await this.failures(caller, script)));
    }
    return findings;
  }

  private async staleness(caller: Caller, view: HomeView, entry: Entry, script: Script): Promise<Finding[]> {
    const subject = script.id;
    const reading: Call = ['list_automations', { id: subject }];
    const again: Remedy = {
      advice: 'Save it again, so that it is planned anew.',
      calls: [['save_automation', { id: subject }], reading],
    };
    const byHand = (advice: string): Remedy => ({ advice, calls: [reading] });
    const ids = [...new Set(this.references.in(entry).map(({ id }) => id))];
    const instances = deliveriesIn(script.program).map(({ instance }) => `system.adapter.${instance}`);
    const gone = [...new Set([...ids, ...instances])].filter((id) => !this.catalog.get(id));
    const fresh =
      script.stamp?.isEdited === false
        ? await this.planner.plan(caller, ruleOf({}, script)).catch(asFailure)
        : undefined;
    if (gone.length > 0) {
      const remedy =
        fresh && !(fresh instanceof Failure)
          ? again
          : byHand(`Use replace_device, or change that part with save_automation. ${fresh?.message ?? ''}`.trim());
      return [
        {
          severity: 'error',
          kind: 'rule_devices_gone',
          subject,
          message: `The rule uses what no longer exists: ${listed(gone)}.`,
          ...remedy,
        },
      ];
    }
    const changed = (message: string, remedy: Remedy): Finding[] => [
      { severity: 'warning', kind: 'rule_group_changed', subject, message, ...remedy },
    ];
    if (fresh instanceof Failure)
      return ['not_found', 'ambiguous'].includes(fresh.code) && this.seesAll(view, ids)
        ? changed(
            `The rule no longer fits the home. ${fresh.message}`,
            byHand('Change that part with save_automation.'),
          )
        : [];
    const changes = fresh ? this.changesIn(view, script, ids, fresh.program) : [];
    return changes.length > 0
      ? changed(`A group has changed since the rule was saved: ${listed(changes)}.`, again)
      : [];
  }

  private seesAll(view: HomeView, ids: string[]): boolean {
    return ids.every((id) => view.sees(id));
  }

  /** A rule in format 1 does not list its groups, so there only a device that it never names counts as new. */
  private changesIn(view: HomeView, { program }: Script, ids: string[], fresh: Program): string[] {
    const named = new Set(ids.map((id) => view.owning(id)?.id ?? id));
    const membersOf = ({ groups }: Program, part: string): Group['devices'] =>
      groups.find((group) => group.part === part)?.devices ?? [];
    const lacking = (some: Group['devices'], others: Group['devices']): Group['devices'] =>
      some.filter(({ id }) => !others.some((other) => other.id === id));
    const changes = fresh.groups.flatMap(({ part, devices }) => {
      const joined = program ? lacking(devices, membersOf(program, part)) : devices.filter(({ id }) => !named.has(id));
      const left = program && this.seesAll(view, ids) ? lacking(membersOf(program, part), devices) : [];
      return [...joined.map(({ name }) => `${name} has joined`), ...left.map(({ name }) => `${name} has left`)];
    });
    const roomsIn = ({ triggers }: Program): [string, string][] =>
      triggers.flatMap((trigger) =>
        'watches' in trigger
          ? trigger.watches.map(({ origin }): [string, string] => [origin.device, origin.room ?? ''])
          : [],
      );
    const rooms = new Map(program?.runsPer === 'room' ? roomsIn(program) : []);
    const moved = roomsIn(fresh).filter(([id, room]) => (rooms.get(id) ?? room) !== room);
    return [...new Set([...changes, ...moved.map(([id]) => `${id} is in another room`)])];
  }

  private async failures(caller: Caller, script: Script): Promise<Finding[]> {
    const records =
      (await this.memories.shownTo(caller, script))?.records.filter(({ at }) => at >= script.savedAt) ?? [];
    const last = records.findLast(({ deeds, outcome }) => deeds.length > 0 || outcome === 'too_often');
    const error =
      last?.outcome === 'too_often'
        ? 'It is triggered too often, as in a loop.'
        : last?.deeds.find((deed) => deed.error)?.error;
    if (!error) return [];
    const message = `The rule failed at ${localTime(last!.at)}: ${maskText(error)}`;
    return [
      {
        severity: 'error',
        kind: 'rule_failing',
        subject: script.id,
        message,
        advice: 'See its runs, remove the cause, and save it again.',
        calls: [['list_automations', { id: script.id }]],
      },
    ];
  }
}
