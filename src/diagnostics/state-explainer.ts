import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf, storedIdOf } from '../catalog/entry.js';
import { Failure } from '../common/failure.js';
import { Gaps } from '../common/gaps.js';
import { instanceOf } from '../common/ids.js';
import { LIMITS } from '../common/limits.js';
import { takeFitting } from '../common/paging.js';
import { abbreviate } from '../common/text.js';
import { localTime } from '../common/time.js';
import { type ChangeView, RecentChanges } from '../devices/recent/recent-changes.js';
import { ActionLog, type ActionView } from '../journal/action-log.js';
import { Settings } from '../settings/settings.js';
import { presentState } from '../states/present-state.js';
import { StateValues } from '../states/state-values.js';
import { excerptOf, type LogExcerpt, LogReader } from '../system/log-reader.js';
import { SceneRuns } from './scene-runs.js';
import { ScriptTriggers } from './script-triggers.js';
import { type PossibleWriter, StateWriters, type Wiring } from './state-writers.js';

const VALUE_CHARACTERS = 500;
const CHARACTERS_PER_LIST = 8000;
const CLAIMS = 'from, user and script are what the writer claimed; ioBroker does not verify them.';

type Write = Pick<ChangeView, 'id' | 'ts' | 'ack' | 'from' | 'user' | 'c'>;

interface Named {
  id: string;
  name: string;
}

interface WriteView extends Omit<Write, 'ts'> {
  time: string;
  script?: Named & { trigger?: string };
  /** A scene's writes do not name it: these set the state and ran at that moment. */
  likelyScenes?: Named[];
}

export interface Explanation extends Named {
  value: ioBroker.StateValue;
  unit?: string;
  label?: string;
  quality?: string;
  lastChanged?: string;
  aliasOf?: { read?: string; write?: string };
  aliases: Wiring['aliases'];
  lastWrite?: WriteView;
  /** The write behind the present value, where a confirmation or a repeated report came after it. */
  cause?: WriteView;
  possibleWriters: PossibleWriter[];
  earlierChanges: ChangeView[];
  changesAround: ChangeView[];
  logAround: LogExcerpt[];
  /** What assistants did to it through this server lately. Unlike the writer fields, this is on record. */
  actions: Pick<ActionView, 'id' | 'time' | 'user' | 'client' | 'tool' | 'outcome'>[];
  note: string;
  notSearched?: string[];
}

function bounded<T>(items: T[], what: string, gaps: Gaps): T[] {
  const shown = takeFitting(items, (item) => item, CHARACTERS_PER_LIST);
  if (shown.length < items.length) gaps.add(what, `Only ${shown.length} of ${items.length} are listed.`);
  return shown;
}

function nearest<T extends { ts: number }>(items: T[], moment: number): T[] {
  const byDistance = items.toSorted((a, b) => Math.abs(a.ts - moment) - Math.abs(b.ts - moment));
  return byDistance.slice(0, LIMITS.explainedEvents).sort((a, b) => a.ts - b.ts);
}

/** A device answers a command with a write of its own, which hides who gave the command. */
function causeOf(last: Write, changedAt: number, own: ChangeView[]): Write {
  if (!last.ack) return last;
  const command = own.find(({ ack, ts }) => !ack && ts <= changedAt && ts >= changedAt - LIMITS.explainBeforeMs);
  const change = own.find(({ id, ts }) => id === last.id && ts === changedAt);
  if (!command || change === command) return command ?? change ?? last;
  const wasAnswered = own.some(({ ack, ts }) => ack && ts > command.ts && ts < changedAt);
  const isSpent = wasAnswered || (command.confirmed && command.id === last.id);
  // The change itself may not have reached the recorder yet.
  return isSpent ? (change ?? last) : command;
}

@Injectable()
export class StateExplainer {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
    private readonly changes: RecentChanges,
    private readonly writers: StateWriters,
    private readonly sceneRuns: SceneRuns,
    private readonly triggers: ScriptTriggers,
    private readonly log: LogReader,
    private readonly journal: ActionLog,
    private readonly settings: Settings,
  ) {}

  async explain(caller: Caller, typed: string): Promise<Explanation> {
    const entry = this.readGate.readableState(caller, typed);
    const state = (await this.values.read(caller, [entry])).get(entry.id);
    if (state instanceof Failure) throw state;
    const gaps = new Gaps();
    await gaps.tolerate('Other writers', () => this.access.require(caller, 'object.list', 'list objects'));
    const { targets, aliases, writers } = await this.writers.of(caller, entry, gaps);
    // The entry comes last, so that changes of an alias's target are told in the alias's terms.
    const ownIds = [...targets, entry].filter((one) => this.access.canReadState(caller, one)).map(({ id }) => id);
    const own = (await this.changes.list(caller, { ids: ownIds })).changes;

    const { actions } = await this.journal.list(caller, {
      query: storedIdOf(entry),
      since: '-7d',
      limit: 5,
    });
    const last = state && { id: entry.id, ...state };
    const changedAt = state?.lc ?? state?.ts ?? 0;
    const cause = last && causeOf(last, changedAt, own);
    const moment = cause === last && last?.ack ? changedAt : cause?.ts;
    const around = moment ? await this.around(caller, moment, ownIds, cause?.from, gaps) : undefined;
    const { value, unit, label, quality } = presentState(entry, state);
    const known = (id: string): string | undefined => this.readGate.find(caller, id)?.id;
    return {
      ...this.named(entry),
      value: typeof value === 'string' ? abbreviate(value, VALUE_CHARACTERS) : value,
      unit,
      label,
      quality,
      lastChanged: state && localTime(changedAt),
      aliasOf: entry.alias && { read: known(entry.alias.readId), write: known(entry.alias.writeId) },
      aliases: aliases.slice(0, LIMITS.detailsPerUsage),
      lastWrite: last && (await this.present(caller, last, writers)),
      cause:
        cause && (cause.ts !== last.ts || cause.ack !== last.ack)
          ? await this.present(caller, cause, writers)
          : undefined,
      possibleWriters: bounded(writers, 'Possible writers', gaps),
      earlierChanges: own.slice(0, LIMITS.detailsPerUsage),
      changesAround: around?.changes ?? [],
      logAround: around?.log ?? [],
      actions: actions.map(({ id, time, user, client, tool, outcome }) => ({ id, time, user, client, tool, outcome })),
      note: state ? CLAIMS : 'It holds no value: it was never written, or its value expired.',
      notSearched: gaps.list(),
    };
  }

  private async around(
    caller: Caller,
    moment: number,
    ownIds: string[],
    writer: string | undefined,
    gaps: Gaps,
  ): Promise<{ changes: ChangeView[]; log: LogExcerpt[] }> {
    const [from, to] = [moment - LIMITS.explainBeforeMs, moment + LIMITS.explainAfterMs];
    // Pages run newest first, so what follows the moment must not crowd out what led to it.
    const [before, after, lines] = await Promise.all([
      this.changes.list(caller, { between: [from, moment] }),
      this.changes.list(caller, { between: [moment + 1, to] }),
      this.log.lines(caller, gaps),
    ]);
    if (!this.settings.offers('home')) gaps.add('Changes', 'They are recorded only while the toolset home is on.');
    else if (Date.parse(before.reachesBack) > moment) gaps.add('Changes', `Known only since ${before.reachesBack}.`);
    if (lines[0] && lines[0].ts > moment) gaps.add('Log', `It reaches back only to ${localTime(lines[0].ts)}.`);

    const sources = [writer?.replace(/^system\.(?:adapter\.)?/, ''), ...ownIds.map(instanceOf)];
    const related = lines.filter(
      ({ ts, level, source, message }) =>
        ts >= from &&
        ts <= to &&
        (['error', 'warn'].includes(level) || sources.includes(source) || ownIds.some((id) => message.includes(id))),
    );
    const others = [...before.changes, ...after.changes].filter(({ id }) => !ownIds.includes(id));
    return { changes: nearest(others, moment), log: nearest(related, moment).map(excerptOf) };
  }

  private async present(caller: Caller, write: Write, writers: PossibleWriter[]): Promise<WriteView> {
    const { id, ts, ack, from, user, c } = write;
    const script = c ? this.readGate.find(caller, c) : undefined;
    const isByScene = from?.startsWith('system.adapter.scenes.');
    return {
      id,
      time: localTime(ts),
      ack,
      from,
      user,
      ...(script?.type === 'script'
        ? { script: { ...this.named(script), trigger: await this.triggers.behind(caller, script, ts) } }
        : { c }),
      likelyScenes: isByScene
        ? (await this.sceneRuns.at(caller, ts, writers)).map((scene) => this.named(scene))
        : undefined,
    };
  }

  private named(entry: Entry): Named {
    return { id: entry.id, name: nameOf(entry, this.catalog.language) };
  }
}
