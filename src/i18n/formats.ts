import { DateTime, Duration } from 'luxon';
import type { Say } from './wording.js';

/** In the installation's time zone, which is named in the hour that the clocks repeat. */
export function momentIn(say: Say, at: number | string): string {
  const moment = DateTime.fromJSDate(new Date(at)).setLocale(say('format.language'));
  return moment.toFormat(say('format.dateTime') + (moment.getPossibleOffsets().length > 1 ? ' ZZZZ' : ''));
}

/** With short units, which no preposition inflects. */
export function spanIn(say: Say, ms: number): string {
  const span = Duration.fromMillis(ms, { locale: say('format.language') });
  return span.shiftTo('days', 'hours', 'minutes', 'seconds').toHuman({ unitDisplay: 'short', showZeros: false });
}

export function numberIn(say: Say, value: number, maximumFractionDigits: number = 6): string {
  return value.toLocaleString(say('format.language'), { maximumFractionDigits, useGrouping: 'min2' });
}
