import { LIMITS } from '../common/limits.js';
import { HOUR_MS, localTime, parseDuration } from '../common/time.js';
import { momentIn, spanIn } from '../i18n/formats.js';
import { inEachLanguage, type Wording } from '../i18n/wording.js';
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
  const span = typed && /^(?:(?:now\s*)?\+\s*|in\s+)(.+)/i.exec(typed)?.[1];
  const ms = span ? parseDuration(span) : typed ? undefined : delay! * 1000;
  // Months differ in length, and so stay as they were typed.
  const isExact = ms !== undefined && Math.abs(Date.now() + ms - at) < 2 * HOUR_MS;
  return {
    at,
    wording: inEachLanguage((say) =>
      isExact || span
        ? say('timer.in', { span: isExact ? spanIn(say, ms) : span })
        : say('timer.at', { time: momentIn(say, at) }),
    ),
  };
}
