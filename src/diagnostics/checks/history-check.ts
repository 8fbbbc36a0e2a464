import { Injectable } from '@nestjs/common';
import { Access } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import type { Gaps } from '../../common/gaps.js';
import { isLogged, loggingOf } from '../../devices/logged.js';
import { Loggers } from '../../history/loggers.js';
import { isWandering } from '../../history/logging-settings.js';
import { StateValues } from '../../states/state-values.js';
import type { Call, Finding } from './finding.js';

const WINDOW_MINUTES = 10;
const FLOOD = 200;
// What floods has just been written, so only those are asked about.
const RECENT_MS = 30_000;
const MOST_ASKED = 50;

/** States that fill the history, and states that should reach it and do not. */
@Injectable()
export class HistoryCheck {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly loggers: Loggers,
    private readonly values: StateValues,
  ) {}

  async run(caller: Caller, gaps: Gaps): Promise<Finding[]> {
    const listable = this.access.listable(caller);
    const logged = await this.catalog.filter((entry) => isLogged(entry) && entry.type === 'state' && listable(entry));
    const states = await this.values.readKnown(caller, logged);
    const age = ({ id }: Entry): number => Date.now() - (states.get(id)?.ts ?? 0);
    const findings = (await this.loggers.running()).map(async (instance) => {
      const own = logged.filter((entry) => loggingOf(entry).has(instance));
      const recent = own.filter((entry) => age(entry) < RECENT_MS).sort((a, b) => age(a) - age(b));
      if (recent.length > MOST_ASKED)
        gaps.add('History', `Only ${MOST_ASKED} of ${recent.length} busy states of ${instance} were counted.`);
      const found = await gaps.tolerate(`History of ${instance}`, async () => [
        ...(await this.stalled(instance, own)),
        ...(await this.floods(instance, recent.slice(0, MOST_ASKED))),
      ]);
      return found ?? [];
    });
    return (await Promise.all(findings)).flat();
  }

  private async floods(instance: string, states: Entry[]): Promise<Finding[]> {
    const since = Date.now() - WINDOW_MINUTES * 60_000;
    const counts = await Promise.all(states.map(({ id }) => this.loggers.count(instance, id, since, 2 * FLOOD)));
    return states
      .filter((_, index) => counts[index]! >= FLOOD)
      .map((state) => {
        const thinning: Call[] =
          isWandering(state) || !loggingOf(state).get(instance)!.changesOnly
            ? [['set_logging', { ids: [state.id], enabled: true, instance, reset: true }]]
            : [];
        return {
          severity: 'warning',
          kind: 'history_flood',
          subject: state.id,
          message: `${instance} has stored ${FLOOD} or more of its values in the last ${WINDOW_MINUTES} minutes.`,
          advice: 'Log it less often, or find what keeps changing it.',
          calls: [...thinning, ['explain_state', { id: state.id }]],
        };
      });
  }

  /** A state that continues another's series is dropped when that other's object changes. */
  private async stalled(instance: string, states: Entry[]): Promise<Finding[]> {
    const continuing = states.filter((state) => loggingOf(state).get(instance)!.aliasId);
    const active = continuing.length > 0 ? await this.loggers.activeIn(instance) : new Set<string>();
    return continuing
      .filter(({ id }) => !active.has(id))
      .map(({ id }) => ({
        severity: 'warning',
        kind: 'logging_stalled',
        subject: id,
        message: `It is set to be logged, but ${instance} has stopped logging it.`,
        advice: 'A restart makes the instance read its settings anew.',
        calls: [
          ['control_instance', { id: instance, action: 'restart' }],
          ['get_logs', { adapter: instance }],
        ],
      }));
  }
}
