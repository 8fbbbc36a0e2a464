import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import type { Entry } from '../catalog/entry.js';
import { attempt, Failure, type FailureFields } from '../common/failure.js';
import { offsetOf, type PageInfo, pageInfo, type PageRequest, takeFitting } from '../common/paging.js';
import { abbreviate } from '../common/text.js';
import { presentState, type StateView } from './present-state.js';
import { StateValues } from './state-values.js';

// More than a page can hold, so that one round trip always fills it.
const STATES_FETCHED = 700;
const IDS_WITH_SUGGESTIONS = 5;
const MAX_PATTERNS = 100;

export interface StatesRequest extends PageRequest {
  ids: string[];
  valueOffset?: number;
}

type FailedState = { id: string } & FailureFields;
type Wanted = Entry | { id: string; failure: Failure };

export interface StatesPage extends PageInfo {
  states: (StateView | FailedState)[];
  unmatched?: string[];
}

@Injectable()
export class StateReader {
  constructor(
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
  ) {}

  /** One bad id does not hide its neighbours, but a call in which nothing could be read fails. */
  async page(caller: Caller, request: StatesRequest): Promise<StatesPage> {
    const { wanted, unmatched } = this.expand(caller, request.ids);
    const start = offsetOf(request.cursor);
    const window = wanted.slice(start, start + Math.min(request.limit ?? STATES_FETCHED, STATES_FETCHED));
    const readings = await this.values.read(
      caller,
      window.filter((item): item is Entry => !('failure' in item)),
    );
    const failures: Failure[] = [];
    const states = takeFitting(window, (item) => {
      const reading = 'failure' in item ? item.failure : readings.get(item.id);
      if (!(reading instanceof Failure)) return presentState(item as Entry, reading, request.valueOffset);
      failures.push(reading);
      return { id: item.id, ...reading.fields() };
    });
    if (failures[0] && failures.length === wanted.length) throw failures[0].with({ data: { states } });
    return { states, ...pageInfo(wanted.length, start + states.length), ...(unmatched.length > 0 && { unmatched }) };
  }

  private expand(caller: Caller, ids: string[]): { wanted: Wanted[]; unmatched: string[] } {
    if (ids.filter((id) => id.includes('*')).length > MAX_PATTERNS) {
      throw new Failure('too_large', `A call takes at most ${MAX_PATTERNS} patterns.`, 'Use fewer, wider patterns.');
    }
    const wanted = new Map<string, Wanted>();
    const unmatched: string[] = [];
    let misses = 0;
    for (const id of new Set(ids)) {
      if (id.includes('*')) {
        const matches = this.readGate.statesMatching(caller, id);
        if (matches.length === 0) unmatched.push(id);
        for (const entry of matches) wanted.set(entry.id, entry);
        continue;
      }
      const found = attempt(() => this.readGate.state(caller, id, misses < IDS_WITH_SUGGESTIONS));
      if (found instanceof Failure) misses++;
      const item = found instanceof Failure ? { id: abbreviate(id, 300), failure: found } : found;
      wanted.set(item.id, item);
    }
    return { wanted: [...wanted.values()], unmatched };
  }
}
