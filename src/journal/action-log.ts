import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller, Origin } from '../access/caller.js';
import { Policy } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { jsonLength } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import { badCursor, PAGE_CHARACTERS } from '../common/paging.js';
import { fold } from '../common/text.js';
import { TimeSlicer } from '../common/time-slicer.js';
import { localTime, parseTime } from '../common/time.js';
import type { ActionRecord, ChangeSummary } from './action-record.js';
import { Journal } from './journal.js';

// One call looks this far for matches, and hands back a cursor if it has not filled its page by then.
const RECORDS_SEARCHED = 20_000;

export interface ActionFilter {
  since?: string;
  /** Part of a name, target, tool, user or client. */
  query?: string;
  outcome?: string;
  limit: number;
  cursor?: string;
}

/** The console searches in its own words, and in all of an action's changes. */
export interface OwnerFilter extends Pick<ActionFilter, 'since' | 'outcome'> {
  search?: { fits(view: ActionView): boolean };
}

export const isCursor = (text: string): boolean => /^[\da-z]{16}$/.test(text);

export type ActionView = Omit<ActionRecord, 'at' | 'bytes' | 'furtherBytes' | 'origin'> &
  Partial<Pick<Origin, 'program' | 'address'>> & { time: string; ts: number };

export interface ActionPage {
  actions: ActionView[];
  nextCursor?: string;
}

function present({ at, bytes: _bytes, furtherBytes: _further, origin, ...rest }: ActionRecord): ActionView {
  const outcome = rest.outcome === 'waiting' && Date.now() > at + LIMITS.approvalMs ? 'expired' : rest.outcome;
  return {
    ...rest,
    outcome,
    program: origin?.program || undefined,
    address: origin?.address,
    time: localTime(at),
    ts: at,
  };
}

function textIn({ tool, user, client, program, target, name, changes }: ActionView): string {
  return fold(
    [tool, user, client, program, target, name, ...changes.flatMap((change) => [change.target, change.name])].join(' '),
  );
}

function criteriaOf({ since, outcome, search }: OwnerFilter): [from: number, fits: (view: ActionView) => boolean] {
  return [
    since ? parseTime(since).at : 0,
    (view): boolean => (!outcome || view.outcome === outcome) && (search?.fits(view) ?? true),
  ];
}

/** The journal as one caller may read it: their own actions, or everyone's for an administrator. */
@Injectable()
export class ActionLog {
  constructor(
    private readonly journal: Journal,
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly policy: Policy,
  ) {}

  list(caller: Caller, { query = '', limit, cursor, ...filter }: ActionFilter): Promise<ActionPage> {
    const wanted = fold(query);
    const search = { fits: (view: ActionView): boolean => !wanted || textIn(view).includes(wanted) };
    const bounds = { limit, cursor, mostCharacters: PAGE_CHARACTERS };
    return this.search({ ...filter, search }, bounds, async (record) => this.viewOf(caller, record));
  }

  /** For the console, from which nothing is hidden. */
  listForOwner(filter: OwnerFilter, limit: number, cursor?: string): Promise<ActionPage> {
    return this.search(filter, { limit, cursor, mostCharacters: Infinity }, async (record) =>
      present(filter.search ? await this.journal.withAllChanges(record) : record),
    );
  }

  /** All that match, with all their changes, for an export. */
  async *allForOwner(filter: OwnerFilter): AsyncGenerator<ActionView> {
    const [from, fits] = criteriaOf(filter);
    const slicer = new TimeSlicer();
    for await (const record of this.journal.newestFirst()) {
      if (record.at < from) return;
      const view = present(await this.journal.withAllChanges(record));
      if (fits(view)) yield view;
      await slicer.yieldIfDue();
    }
  }

  private async search(
    filter: OwnerFilter,
    { limit, cursor, mostCharacters }: { limit: number; cursor?: string; mostCharacters: number },
    viewOf: (record: ActionRecord) => Promise<ActionView | undefined>,
  ): Promise<ActionPage> {
    if (cursor && !isCursor(cursor)) throw badCursor(cursor);
    const [from, fits] = criteriaOf(filter);
    const slicer = new TimeSlicer();
    const actions: ActionView[] = [];
    let [searched, characters, last] = [0, 0, cursor];
    for await (const record of this.journal.newestFirst(cursor || undefined)) {
      if (record.at < from) break;
      const view = await viewOf(record);
      const isMatch = view && fits(view);
      characters += isMatch ? jsonLength(view) : 0;
      const isFull = isMatch && (actions.length >= limit || (actions.length > 0 && characters > mostCharacters));
      if (isFull || ++searched > RECORDS_SEARCHED) return { actions, nextCursor: last };
      if (isMatch) actions.push(view);
      last = record.id;
      await slicer.yieldIfDue();
    }
    return { actions };
  }

  /** Undefined for another user's action, and for one that touches anything hidden. */
  viewOf(caller: Caller, record: ActionRecord): ActionView | undefined {
    const { changes } = record;
    if (record.user !== caller.user && !this.access.isAdministrator(caller)) return undefined;
    const isHidden = changes.some(({ target }) => this.policy.isHidden(target)) || this.policy.isHidden(record.target);
    if (isHidden || (this.policy.hidesAnything && this.policy.mentionsHidden(JSON.stringify(record)))) return undefined;
    return { ...present(record), changes: changes.map((change) => this.readable(caller, change)) };
  }

  private readable(caller: Caller, change: ChangeSummary): ChangeSummary {
    const entry = this.catalog.get(change.target);
    const mayRead =
      !entry || (change.kind === 'state' ? this.access.canReadState(caller, entry) : this.access.canSee(caller, entry));
    return mayRead ? change : { kind: change.kind, target: change.target };
  }
}
