import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import type { Entry } from '../catalog/entry.js';
import { Home } from '../devices/home.js';
import { isRule } from '../references/rule-references.js';
import { Automations } from '../rules/automations.js';
import { Outlines } from '../rules/outlines.js';
import { RuleMemories } from '../rules/rule-memories.js';

const SLACK_MS = 3000;

/** What starts a script or scene, and what started a rule at one moment. */
@Injectable()
export class ScriptTriggers {
  constructor(
    private readonly home: Home,
    private readonly automations: Automations,
    private readonly outlines: Outlines,
    private readonly memories: RuleMemories,
  ) {}

  async of(caller: Caller, holders: Entry[]): Promise<Map<string, string[]>> {
    const view = holders.length > 0 ? await this.home.viewFor(caller) : undefined;
    return new Map(
      holders.map((holder) => [holder.id, this.outlines.of(caller, view!, holder).triggers.map(({ when }) => when)]),
    );
  }

  /** A rule has it on record. Of another script, it is any one of its triggers. */
  async behind(caller: Caller, entry: Entry, moment: number): Promise<string | undefined> {
    const memory = isRule(entry)
      ? await this.memories.shownTo(caller, await this.automations.load(caller, entry.id))
      : undefined;
    const run = memory?.records.findLast(({ deeds }) =>
      deeds.some(({ at, writes }) => writes && at <= moment && at > moment - SLACK_MS),
    );
    if (run) return run.device && !run.trigger.startsWith(run.device) ? `${run.device}: ${run.trigger}` : run.trigger;
    return (await this.of(caller, [entry])).get(entry.id)!.join(' | ') || undefined;
  }
}
