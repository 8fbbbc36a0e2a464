import { setImmediate as yieldToOthers } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { DateTime } from 'luxon';
import { maskText } from '../access/secrets.js';
import { asFailure, Failure } from '../common/failure.js';
import { isRecord, type JsonRecord } from '../common/json.js';
import { LIMITS } from '../common/limits.js';
import type { Range } from '../common/range.js';
import { quote } from '../common/text.js';
import { DAY_MS } from '../common/time.js';
import { Messenger } from '../iobroker/messenger.js';
import type { Source } from './history-sources.js';
import type { Sample } from './sample.js';

const FIRST_DAYS = 8;
const FIRST_DAYS_BACK = 2;
const GROWTH = 8;
const SAMPLES_AIMED_AT = 5000;
const SAMPLES_AT_ONCE = 10_000;
const AT_ONCE_FROM_MS = 20 * DAY_MS;
const SAMPLES_ASKED_FOR = 50_000;
// The adapters count a few samples around the window and then drop them, so a cut answer can be slightly short.
const BORDER_SAMPLES = 10;
const EARLIER_SAMPLES = 100;
const MARKER_QUALITY = 0x40;
const SAMPLES_PER_TURN = 500;
// The adapters take a time of 0 for none.
const EARLIEST = Date.UTC(1970, 0, 3);
const ASK_FOR_LESS = 'Ask for a shorter range or fewer states, and combine the answers.';

/** What one call may still read, over all its states. */
export class Allowance {
  private samples: number = LIMITS.historySamples;
  private readonly deadline = Date.now() + LIMITS.historyReadMs;

  constructor(private readonly signal: AbortSignal) {}

  spend(samples: number): void {
    this.samples -= samples;
    if (this.samples < 0) {
      throw new Failure('too_large', `One call reads at most ${LIMITS.historySamples} logged values.`, ASK_FOR_LESS);
    }
    if (this.signal.aborted)
      throw new Failure('timeout', 'The call was cancelled.', 'Ask again if it is still needed.');
    if (Date.now() > this.deadline) {
      throw new Failure('timeout', `The history could not be read in ${LIMITS.historyReadMs / 1000} s.`, ASK_FOR_LESS);
    }
  }
}

/** For one state among several. The next would wait just as long, so that ends the call. */
export async function orFailure<Result>(reading: Promise<Result>): Promise<Result | Failure> {
  const result = await reading.catch(asFailure);
  if (result instanceof Failure && result.code === 'timeout') throw result;
  return result;
}

const dayOf = (ms: number): DateTime => DateTime.fromMillis(Math.max(ms, EARLIEST)).startOf('day');

function revealed({ reveal }: Source, samples: Sample[]): Sample[] {
  for (const sample of samples) if (sample.val !== null) sample.val = reveal(sample.val);
  return samples;
}

async function* inTurns(source: Source, samples: Sample[]): AsyncGenerator<Sample[]> {
  for (let start = 0; start < samples.length; start += SAMPLES_PER_TURN) {
    await yieldToOthers();
    yield revealed(source, samples.slice(start, start + SAMPLES_PER_TURN));
  }
}

function toSample({ val = null, ts, q }: JsonRecord): Sample {
  if (val === null) return { val, ts: Number(ts), ...(q === MARKER_QUALITY && { isMarker: true }) };
  return { val: typeof val === 'object' ? JSON.stringify(val) : (val as ioBroker.StateValue), ts: Number(ts) };
}

/** A starting instance writes a null and then the present value, both with the same time. */
function samplesIn(rows: unknown[], from: number, to: number): Sample[] {
  return rows
    .filter(isRecord)
    .map(toSample)
    .filter(({ ts }) => ts >= from && ts < to)
    .sort((one, other) => one.ts - other.ts || Number(other.val === null) - Number(one.val === null))
    .filter(({ val, ts }, index, all) => ts !== all[index - 1]?.ts || val !== all[index - 1]?.val);
}

/**
 * Reads stored values and nothing else, as the adapters' own aggregates differ from each other and invent points.
 *
 * The history adapter keeps a file for each local day and counts its values from the day's end, before it looks at
 * their times. A cut is therefore only visible in a window that ends with a day, and all windows but the last do.
 */
@Injectable()
export class SampleReader {
  constructor(private readonly messenger: Messenger) {}

  /** As the caller may see them, and in order of time: some samples before the range, all within it, and one that falls exactly on its end. */
  async *read(source: Source, range: Range, allowance: Allowance): AsyncGenerator<Sample[]> {
    const lastDay = dayOf(range.to);
    let day = dayOf(range.from);
    allowance.spend(0);
    const whole = range.to - range.from > AT_ONCE_FROM_MS ? await this.atOnce(source, range, allowance) : undefined;
    const isStartKnown = whole?.some(({ ts, val }) => ts < range.from && val !== null);
    const start = whole ? dayOf(range.from - FIRST_DAYS_BACK * DAY_MS) : day;
    if (!isStartKnown) yield await this.before(source, Math.min(start.toMillis(), range.to + 1), allowance);
    if (whole) return yield* inTurns(source, whole);

    for (let days = FIRST_DAYS; day <= lastDay;) {
      days = Math.max(1, Math.min(days, Math.round(lastDay.diff(day, 'days').days)));
      const next = day.plus({ days }).startOf('day');
      const [from, to] = [day.toMillis(), Math.min(next.toMillis(), range.to + 1)];
      const rows = await this.ask(source, from, to, days > 1 ? SAMPLES_ASKED_FOR : LIMITS.historySamples + 1);
      const isCut = days > 1 && rows.length >= SAMPLES_ASKED_FOR - BORDER_SAMPLES;
      allowance.spend(isCut ? 0 : rows.length);
      days = Math.floor(days * (isCut ? 1 / GROWTH : Math.min(GROWTH, SAMPLES_AIMED_AT / rows.length)));
      if (isCut) continue;
      yield* inTurns(source, samplesIn(rows, from, to));
      day = next;
    }
  }

  /** Each question costs the history adapter a look at all its folders. Undefined where the values are too many for one. */
  private async atOnce(source: Source, range: Range, allowance: Allowance): Promise<Sample[] | undefined> {
    const from = dayOf(range.from - FIRST_DAYS_BACK * DAY_MS).toMillis();
    const rows = await this.ask(source, from, dayOf(range.to).plus({ days: 1 }).toMillis(), SAMPLES_AT_ONCE);
    if (rows.length >= SAMPLES_AT_ONCE - BORDER_SAMPLES) return undefined;
    allowance.spend(rows.length);
    return samplesIn(rows, from, range.to + 1);
  }

  /** In growing windows, because influxdb scans all that it keeps for a question without a start. */
  private async before(source: Source, end: number, allowance: Allowance): Promise<Sample[]> {
    let samples: Sample[] = [];
    let to = end;
    for (let days = FIRST_DAYS_BACK; days <= LIMITS.historyLookBackDays && to > EARLIEST; days *= GROWTH) {
      const from = dayOf(end - days * DAY_MS).toMillis();
      samples = [...samplesIn(await this.ask(source, from, to, EARLIER_SAMPLES), from, to), ...samples];
      allowance.spend(0);
      if (samples.some(({ val }) => val !== null)) break;
      to = from;
    }
    return revealed(source, samples);
  }

  private async ask(source: Source, from: number, to: number, count: number): Promise<unknown[]> {
    const { instance, logged } = source;
    // history includes both ends of a window, and would open another day's file for a wider one. influxdb excludes them.
    const margin = instance.startsWith('history.') ? 0 : 1;
    const options = {
      start: from - margin,
      end: to - 1 + margin,
      aggregate: 'none',
      count,
      limit: count,
      returnNewestEntries: true,
      removeBorderValues: true,
      ignoreNull: false,
      q: true,
    };
    const hint = `Look at ${instance} with get_logs.`;
    const answer = await this.messenger
      .askInstance(instance, 'getHistory', { id: logged.id, options })
      .catch((error) => {
        if (asFailure(error).code !== 'timeout') throw error;
        throw new Failure('timeout', `${instance} did not answer in ${LIMITS.databaseCallMs / 1000} s.`, hint);
      });
    const { result, error } = isRecord(answer) ? answer : { result: undefined, error: answer };
    if (!error && Array.isArray(result)) return result as unknown[];
    throw new Failure('unavailable', `${instance} could not read its values: ${maskText(quote(error))}.`, hint);
  }
}
