import { DateTime } from 'luxon';
import { Failure } from '../common/failure.js';
import { LIMITS } from '../common/limits.js';
import { quote } from '../common/text.js';
import { localTime, parseTime } from '../common/time.js';
import { type Wording, wording } from '../i18n/wording.js';

export interface When {
  delay_seconds?: number;
  at?: string;
}

export interface Due {
  at: number;
  /** The same for a repeated call, so that an approval finds it again. */
  wording: Wording;
}

const CLOCK_TIME = /^\d{1,2}(?::\d\d){0,2}\s*(?:uhr|[ap]m)?$/i;

function invalid(message: string, hint: string): Failure {
  return new Failure('invalid_argument', `${message} Nothing was set.`, hint);
}

/** A time of day that has passed means tomorrow's. */
function momentOf(typed: string): number {
  const { at, end } = parseTime(typed);
  if (end !== undefined) throw invalid(`${quote(typed)} names no time of day.`, 'Add one, as in "tomorrow 7:30".');
  return at <= Date.now() && CLOCK_TIME.test(typed) ? parseTime(typed, DateTime.now().plus({ days: 1 })).at : at;
}

/** Undefined for now. */
export function dueOf({ delay_seconds: delay, at: text }: When): Due | undefined {
  const typed = text?.trim();
  if (delay && typed) throw invalid('Both delay_seconds and at are given.', 'Give one of them.');
  if (!delay && !typed) return undefined;
  const at = typed ? momentOf(typed) : Date.now() + delay! * 1000;
  if (at <= Date.now()) throw invalid(`${localTime(at)} has passed.`, 'Give a time in the future.');
  if (at > Date.now() + LIMITS.timerAheadMs)
    throw invalid(`${localTime(at)} is more than a year away.`, 'Use save_automation with a schedule.');
  const span = typed ? /^(?:(?:now\s*)?\+\s*|in\s+)(.+)/i.exec(typed)?.[1] : `${delay} s`;
  return {
    at,
    wording: span ? wording('timer.in', { span }) : wording('timer.at', { time: localTime(at) }),
  };
}
