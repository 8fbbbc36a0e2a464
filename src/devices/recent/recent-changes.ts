import { Injectable } from '@nestjs/common';
import { filter, firstValueFrom, fromEvent, merge, takeUntil, timer } from 'rxjs';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, nameOf } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { attempt, Failure } from '../../common/failure.js';
import { memoized } from '../../common/memoized.js';
import { offsetOf, type PageInfo, pageInfo, takeFitting } from '../../common/paging.js';
import { localTime, parseTime } from '../../common/time.js';
import { labelOf } from '../../states/present-state.js';
import { StateValues } from '../../states/state-values.js';
import type { HomeView } from '../home-view.js';
import { Home } from '../home.js';
import type { Device } from '../model/device.js';
import { statesIn } from '../slots/slot.js';
import type { RecordedChange } from './change-buffer.js';
import { CHANGE_KINDS, type ChangeKind, kindOf } from './change-kinds.js';
import { ChangeRecorder, isMeasurement } from './change-recorder.js';

/** By how much two replicas may differ in when they learn of a change, clocks included. */
const REPLICA_SKEW_MS = 1000;
const PAGE_SIZE = 100;

export interface ChangesRequest {
  since?: string;
  /** In place of `since`: the first and the last millisecond. */
  between?: [number, number];
  ids?: string[];
  room?: string;
  wait_seconds?: number;
  cursor?: string;
}

export interface ChangeView {
  id: string;
  name: string;
  room?: string;
  kind: ChangeKind;
  value: ioBroker.StateValue;
  previous?: ioBroker.StateValue;
  label?: string;
  unit?: string;
  time: string;
  ts: number;
  ack: boolean;
  confirmed?: true;
  unreliable?: true;
  from?: string;
  user?: string;
  c?: string;
}

export interface Changes extends PageInfo {
  changes: ChangeView[];
  reachesBack: string;
  /** Pass it as `since` to get only what happens after this answer. */
  nextSince: string;
  /** States that changed more often in the period than is kept for one state. */
  thinned?: string[];
}

/** For a stored state, the entry under which the caller asked for it, if they did and may read it. */
type Interest = (storedId: string) => Entry | undefined;

@Injectable()
export class RecentChanges {
  constructor(
    private readonly recorder: ChangeRecorder,
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly policy: Policy,
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
    private readonly home: Home,
  ) {}

  /** Newest first. Without `ids` events lead, and only the latest of each sensor's measurements is listed. */
  async list(caller: Caller, request: ChangesRequest, signal?: AbortSignal): Promise<Changes> {
    const { events, measurements, startedAt } = this.recorder;
    const [afterSeq, fromTs, seenFrom = 0] = this.periodOf(request);
    const view = await this.home.viewFor(caller);
    const interest = this.interestOf(caller, view, request);
    const matches = (change: RecordedChange): boolean =>
      change.seq > afterSeq &&
      change.seenAt >= seenFrom &&
      change.ts >= fromTs &&
      change.ts <= (request.between?.[1] ?? Infinity) &&
      interest(change.id) !== undefined;
    const collect = (): RecordedChange[] => {
      const measured = [...measurements.all()].filter(
        (change) => request.ids?.length || measurements.latest(change.id) === change,
      );
      return [...events.all(), ...measured].filter(matches).sort((a, b) => b.seq - a.seq);
    };

    let found = collect();
    if (found.length === 0 && request.wait_seconds) {
      const over = merge(timer(request.wait_seconds * 1000), ...(signal ? [fromEvent(signal, 'abort')] : []));
      await firstValueFrom(this.recorder.recorded.pipe(filter(matches), takeUntil(over)), { defaultValue: undefined });
      found = collect();
    }
    if (!request.ids?.length && !request.between) found = this.eventsFirst(view, found);
    const start = offsetOf(request.cursor);
    const now = this.interestOf(caller, view, request);
    const changes = takeFitting(found.slice(start, start + PAGE_SIZE), (change) =>
      this.present(view, now(change.id), change),
    ).flat();
    const reachesBack = Math.max(
      events.reachesBack,
      found.some(({ id }) => isMeasurement(interest(id)!)) ? measurements.reachesBack : 0,
    );
    const isThinned = (id: string): boolean =>
      Math.max(events.lostUntil(id), request.ids?.length ? measurements.lostUntil(id) : 0) > fromTs;
    const thinned =
      afterSeq > 0 || seenFrom > startedAt
        ? []
        : [...new Set(found.map(({ id }) => id))].filter(isThinned).map((id) => interest(id)!.id);
    return {
      changes,
      ...pageInfo(found.length, start + changes.length),
      reachesBack: localTime(reachesBack),
      nextSince: `@${startedAt}.${this.recorder.seq}.${Date.now()}`,
      thinned: thinned.length > 0 ? thinned.slice(0, 20) : undefined,
    };
  }

  private eventsFirst(view: HomeView, changes: RecordedChange[]): RecordedChange[] {
    const kinds = new Map<string, ChangeKind>();
    const byKind = Map.groupBy(changes, ({ id, ack }) =>
      memoized(kinds, `${ack} ${id}`, () => {
        const entry = this.catalog.get(id);
        return entry ? kindOf(entry, view.owning(id), ack) : 'status';
      }),
    );
    return CHANGE_KINDS.flatMap((kind) => byKind.get(kind) ?? []);
  }

  private periodOf({
    since,
    between,
    wait_seconds: wait,
  }: ChangesRequest): [afterSeq: number, from: number, seenFrom?: number] {
    if (between) return [0, between[0]];
    if (!since) return [wait ? this.recorder.seq : 0, 0];
    const [, startedAt, seq, givenAt] = /^@(\d+)\.(\d+)\.(\d+)$/.exec(since.trim()) ?? [];
    if (Number(startedAt) === this.recorder.startedAt) return [Number(seq), 0];
    // The mark is from before a restart, or from another replica, so only its time means anything here.
    if (givenAt) return [0, 0, Number(givenAt) - REPLICA_SKEW_MS];
    return [0, parseTime(since).at];
  }

  private interestOf(caller: Caller, view: HomeView, { ids = [], room }: ChangesRequest): Interest {
    const { holds } = view.areaOf({ room });
    const statesOf = (devices: Device[]): Entry[] => devices.flatMap(({ slots }) => statesIn(slots));
    const bySource = (entries: Entry[]): Map<string, Entry> =>
      new Map(entries.map((entry) => [entry.alias?.readId ?? entry.id, entry]));
    const named = bySource(ids.flatMap((id) => this.statesNamed(caller, view, id)));
    const inRoom = bySource(holds ? statesOf(view.select({ room })) : []);
    const known = new Map<string, Entry | undefined>();
    const decide: Interest = (id) => {
      const entry = ids.length > 0 ? named.get(id) : (inRoom.get(id) ?? this.catalog.get(id));
      const isInRoom = !holds || inRoom.has(id) || this.enums.nearest(id, 'rooms').some((group) => holds(group.id));
      return entry && isInRoom && !(attempt(() => this.values.sourceOf(caller, entry)) instanceof Failure)
        ? entry
        : undefined;
    };
    return (id) => (known.has(id) ? known : known.set(id, decide(id))).get(id);
  }

  /** A pattern, a state, anything below an object, or a device's name. */
  private statesNamed(caller: Caller, view: HomeView, typed: string): Entry[] {
    if (typed.includes('*')) return this.readGate.statesMatching(caller, typed);
    const entry = this.readGate.find(caller, typed);
    if (entry)
      return entry.type === 'state'
        ? [this.readGate.readableState(caller, typed)]
        : this.readGate.below(caller, entry.id, 'state');
    return /^[^. ]+\.\d+\./.test(typed)
      ? [this.readGate.readableState(caller, typed)]
      : statesIn(view.resolve(typed).slots);
  }

  private present(view: HomeView, entry: Entry | undefined, change: RecordedChange): ChangeView[] {
    const source = this.catalog.get(change.id);
    if (!entry || !source) return [];
    const seen = (val: ioBroker.StateValue | undefined): ioBroker.StateValue | undefined => {
      const state =
        val === undefined
          ? undefined
          : attempt(() => this.values.seenThrough(entry, source, { val } as ioBroker.State));
      return state instanceof Failure ? null : state?.val;
    };
    const device = view.owning(entry.id);
    const value = seen(change.val) ?? null;
    const { ts, ack, confirmed, from, user } = change;
    const c = change.c && this.policy.isHidden(change.c) ? undefined : change.c;
    const place = {
      name: device ? view.nameOf(device) : nameOf(entry, view.language),
      room: device && view.roomOf(device),
    };
    const reading = {
      value,
      previous: seen(change.previous),
      label: labelOf(entry, value),
      unit: entry.unit,
      unreliable: change.q ? (true as const) : undefined,
    };
    return [
      {
        id: entry.id,
        ...place,
        kind: kindOf(entry, device, ack),
        ...reading,
        time: localTime(ts),
        ts,
        ack,
        confirmed,
        from,
        user: ack ? undefined : user,
        c,
      },
    ];
  }
}
