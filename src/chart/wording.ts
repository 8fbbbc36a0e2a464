import type { Schedule } from '../history/schedule.js';
import type { Key } from '../i18n/wording.js';

type ChartKey = Extract<Key, `chart.${string}`>;
type Values = Record<string, string>;

/** By language, the catalogs' keys that start with "chart.". build.js fills it in. */
declare const CATALOGS: Record<string, Record<string, string> | undefined>;
const catalogs = CATALOGS;

const HOUR_MS = 3_600_000;
const INTERVAL_UNITS: Record<string, string> = {
  ms: 'millisecond',
  s: 'second',
  m: 'minute',
  h: 'hour',
  d: 'day',
  w: 'week',
  mo: 'month',
  y: 'year',
};
// 1 January 2024 was a Monday.
const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
export const DATE = { day: 'numeric', month: 'short' } as const;
export const CLOCK = { hour: 'numeric', minute: '2-digit' } as const;
const FULL_DATE = { ...DATE, year: 'numeric' } as const;

function localeOf(tag: string): Intl.Locale {
  try {
    return new Intl.Locale(tag.replaceAll('_', '-'));
  } catch {
    return new Intl.Locale('en');
  }
}

/** Words and numbers in the client's locale, and times in the installation's zone. */
export class Wording {
  readonly language: string;
  private readonly locale: string;

  constructor(
    tag: string,
    readonly timeZone?: string,
  ) {
    const locale = localeOf(tag);
    const regional = `${locale.language}-${locale.maximize().region}`.toLowerCase();
    const language = [regional, locale.language].find((name) => catalogs[name]);
    this.language = language ?? 'en';
    // A locale without a catalog would put its month names among English words.
    this.locale = language ? locale.baseName : 'en';
  }

  say(key: ChartKey, values: Values = {}): string {
    return this.sayIfAny(key)!.replace(/{{(\w+)}}/g, (_, name: string) => values[name] ?? '');
  }

  /** For a key that is put together from a result's words. */
  sayIfAny(key: string): string | undefined {
    return catalogs[this.language]?.[key] ?? catalogs.en![key];
  }

  number(value: number, unit?: string): string {
    const digits = Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 };
    return value.toLocaleString(this.locale, digits) + (unit ? `\u00a0${unit}` : '');
  }

  change(difference: number, unit?: string): string {
    return `${difference > 0 ? '+' : ''}${this.number(difference, unit)}`;
  }

  money(amount: number, currency: string): string {
    return `${amount.toLocaleString(this.locale, { minimumFractionDigits: 2 })}\u00a0${currency}`;
  }

  /** The server's words for what it counted, such as "above 25" or "not open". Anything else is the state's own. */
  condition(words: string, unit?: string): string {
    const [, above, joint, below] = /^(?:above (\S+))?(?: (and|or) )?(?:below (\S+))?$/.exec(words) ?? [];
    const limits = { above: this.number(Number(above), unit), below: this.number(Number(below), unit) };
    if (joint) return this.say(joint === 'and' ? 'chart.condition.between' : 'chart.condition.outside', limits);
    if (above ?? below) return this.say(above ? 'chart.condition.above' : 'chart.condition.below', limits);
    if (Number.isFinite(Number(words))) return this.number(Number(words), unit);
    return this.sayIfAny(`chart.state.${words.replace(' ', '_')}`) ?? words;
  }

  tick(value: number): string {
    return value.toLocaleString(this.locale, { maximumSignificantDigits: 10 });
  }

  time(ts: number, parts: Intl.DateTimeFormatOptions = { ...DATE, ...CLOCK }): string {
    return this.formatter(parts).format(ts);
  }

  isMidnight(ts: number): boolean {
    return new Date(ts).toLocaleTimeString('en-GB', { timeZone: this.timeZone }) === '00:00:00';
  }

  /** To the minute, unless it is short. */
  period(from: number, to: number): string {
    const step = to - from < HOUR_MS ? 1000 : 60_000;
    return this.span(from - (from % step), to - (to % step));
  }

  /** Exact enough to be told from the time around it. Whole days are named without the midnight that ends them. */
  span(from: number, to: number): string {
    if (to - from >= HOUR_MS && this.isMidnight(from) && this.isMidnight(to))
      return this.formatter(FULL_DATE).formatRange(from, to - 1000);
    const isClockChanging = (ts: number): boolean => this.offsetAt(ts - HOUR_MS) !== this.offsetAt(ts + HOUR_MS);
    const formatter = this.formatter({
      ...FULL_DATE,
      ...CLOCK,
      ...((from % 60_000 > 0 || to % 60_000 > 0) && { second: '2-digit' }),
      ...(to - from < 1000 && (from % 1000 > 0 || to % 1000 > 0) && { fractionalSecondDigits: 3 }),
    });
    if (![from, to].some(isClockChanging)) return formatter.formatRange(from, to);
    // The same hour comes twice in autumn.
    return [...new Set([from, to])].map((ts) => `${formatter.format(ts)} ${this.offsetAt(ts)}`).join(' – ');
  }

  interval(interval: string): string {
    const amount = parseFloat(interval);
    const unit = INTERVAL_UNITS[interval.replace(/^[\d.]+/, '')];
    return amount.toLocaleString(this.locale, { style: 'unit', unit, unitDisplay: 'long' }).replace(/^1\s/, '');
  }

  schedule({ hours = [], days = [] }: Schedule): string {
    const inUtc = (parts: Intl.DateTimeFormatOptions, ts: number): string =>
      new Date(ts).toLocaleString(this.locale, { ...parts, timeZone: 'UTC' });
    const weekdays = WEEKDAYS.flatMap((day, index) =>
      days.includes(day) ? [inUtc({ weekday: 'short' }, Date.UTC(2024, 0, 1 + index))] : [],
    );
    const clock = (text: string): string => inUtc(CLOCK, Date.parse(`2024-01-01T${text}Z`));
    const spans = hours.map((span) => span.split('-').map(clock).join('–'));
    return this.say('chart.only', { times: [...weekdays, ...spans].join(', ') });
  }

  private offsetAt(ts: number): string {
    const parts = this.formatter({ timeZoneName: 'shortOffset' }).formatToParts(ts);
    return parts.find(({ type }) => type === 'timeZoneName')!.value;
  }

  private formatter(parts: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
    return new Intl.DateTimeFormat(this.locale, { ...parts, timeZone: this.timeZone });
  }
}
