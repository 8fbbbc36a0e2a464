import { LIMITS } from '../common/limits.js';
import { localTime } from '../common/time.js';
import { type Wording, wording } from '../i18n/wording.js';
import { type Moments, notSet } from './moments.js';

export interface When {
  delay_seconds?: number;
  at?: string;
}

export interface Due {
  at: number;
  /** The same for a repeated call, so that an approval finds it again. */
  wording: Wording;
}

/** Undefined for now. */
export async function dueOf(
  { delay_seconds: delay, at: text }: When,
  moments: Moments,
  takesDay: boolean = false,
): Promise<Due | undefined> {
  const typed = text?.trim();
  if (delay && typed) throw notSet('Both delay_seconds and at are given.', 'Give one of them.');
  if (!delay && !typed) return undefined;
  const at = typed ? await moments.next(typed, takesDay) : Date.now() + delay! * 1000;

  if (at > Date.now() + LIMITS.timerAheadMs)
    throw notSet(`${localTime(at)} is more than a year away.`, 'Use save_automation with a schedule.');
  const span = typed ? /^(?:(?:now\s*)?\+\s*|in\s+)(.+)/i.exec(typed)?.[1] : `${delay} s`;
  return {
    at,
    wording: span ? wording('timer.in', { span }) : wording('timer.at', { time: localTime(at) }),
  };
}
