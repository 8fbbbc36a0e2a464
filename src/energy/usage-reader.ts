import { Injectable } from '@nestjs/common';
import { from as each, lastValueFrom, mergeMap, toArray } from 'rxjs';
import type { Caller } from '../access/caller.js';
import type { Entry } from '../catalog/entry.js';
import { asFailure, Failure } from '../common/failure.js';
import { DAY_MS } from '../common/time.js';
import { HistorySources } from '../history/history-sources.js';
import { type Allowance, SampleReader } from '../history/sample-reader.js';
import type { Gauge } from './gauges.js';
import { type Metered, obstacleTo } from './meter-finder.js';
import type { Slots } from './slots.js';
import { type Recorder, recorderFor, type Usage } from './usage.js';

const AT_ONCE = 2;
/** Below this, another state of the same meter may know more. */
const ENOUGH_COVERAGE = 0.9;

/** What is being read, and for whom. */
export interface Reading {
  caller: Caller;
  slots: Slots;
  allowance: Allowance;
}

export interface Measured extends Metered {
  gauge: Gauge;
  usage: Usage;
}

export interface Unread extends Metered {
  reason: string;
}

@Injectable()
export class UsageReader {
  constructor(
    private readonly sources: HistorySources,
    private readonly reader: SampleReader,
  ) {}

  /** Counters first: they are few values, while a power may use up what one call can read. */
  all(reading: Reading, metered: Metered[]): Promise<(Measured | Unread)[]> {
    const ordered = metered.toSorted((a, b) => Number(b.best.isCounter) - Number(a.best.isCounter));
    return lastValueFrom(
      each(ordered).pipe(
        mergeMap((one) => this.best(reading, one), AT_ONCE),
        toArray(),
      ),
    );
  }

  /** `beyondMs` reads on past the range, since a counter tells only with its next reading what was used. */
  async record(
    { caller, slots, allowance }: Reading,
    entry: Entry,
    recorder: Recorder,
    beyondMs: number = 0,
  ): Promise<Usage> {
    const source = await this.sources.find(caller, entry);
    const range = { from: slots.range.from, to: Math.min(Date.now(), slots.range.to + beyondMs) };
    for await (const samples of this.reader.read(source, range, allowance))
      for (const sample of samples) recorder.add(sample);
    return recorder.finish();
  }

  private async best(reading: Reading, metered: Metered): Promise<Measured | Unread> {
    let found: Measured | undefined;
    let reason = metered.gauges.length > 0 ? 'No values in this range' : (obstacleTo(metered.best) ?? 'Not logged');
    const tried = new Set<string>();
    for (const gauge of metered.gauges) {
      const { entry, isCounter } = gauge;
      const stored = entry.alias?.readId ?? entry.id;
      const isOtherDirection =
        metered.flow === 'production' && isCounter && gauge.isReturned !== found?.gauge.isReturned;
      if (tried.has(stored) || ((found?.usage.coverage ?? 0) >= ENOUGH_COVERAGE && !isOtherDirection)) continue;
      tried.add(stored);
      const recorder = recorderFor(reading.slots, { ...gauge, max: entry.max });
      const usage = await this.record(reading, entry, recorder, isCounter ? DAY_MS : 0).catch(asFailure);
      if (usage instanceof Failure) reason = usage.message.replace(/\.$/, '');
      else if (
        usage.coverage > (found?.usage.coverage ?? 0) * 1.01 ||
        (isOtherDirection && usage.total > (found?.usage.total ?? 0))
      )
        found = { ...metered, gauge, usage };
    }
    return found ?? { ...metered, reason };
  }
}
