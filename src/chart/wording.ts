const ENGLISH = {
  raw: 'Logged values',
  avg: 'Average',
  min: 'Minimum',
  max: 'Maximum',
  minmax: 'Minimum and maximum',
  sum: 'Sum',
  count: 'Values logged',
  percentile: 'Percentile',
  quantile: 'Percentile',
  integral: 'Integral',
  consumption: 'Consumption',
  on_time: 'Time on',
  last: 'Last',
  switchedOn: 'Switched on',
  resets: 'Meter resets',
  coverage: 'Time with data',
  electricity: 'Electricity',
  gridImport: 'From the grid',
  production: 'Produced',
  feedIn: 'Fed in',
  selfUse: 'Self-use',
  cost: 'Cost',
  standby: 'Standby load',
  devices: 'Devices',
  unmetered: 'Everything else',
  notCovered: 'Some figures are missing or estimated. The assistant can say which.',
  notLogged: 'Not logged',
  comparedWith: 'compared with',
  change: 'Change',
  duration: 'Time',
  times: 'Times',
  per: 'per',
  on: 'On',
  off: 'Off',
  partial: 'part of the interval',
  noValue: 'no data',
  empty: 'Nothing was logged in this range.',
  thinned: 'The chart shows fewer values than were asked for. The figures are exact.',
  loading: 'Reading the history…',
  cancelled: 'The query was cancelled.',
  failed: 'The history could not be read.',
};

const GERMAN: typeof ENGLISH = {
  raw: 'Aufgezeichnete Werte',
  avg: 'Mittelwert',
  min: 'Minimum',
  max: 'Maximum',
  minmax: 'Minimum und Maximum',
  sum: 'Summe',
  count: 'Anzahl Werte',
  percentile: 'Perzentil',
  quantile: 'Perzentil',
  integral: 'Integral',
  consumption: 'Verbrauch',
  on_time: 'Einschaltdauer',
  last: 'Zuletzt',
  switchedOn: 'Eingeschaltet',
  resets: 'Zählerwechsel',
  coverage: 'Zeit mit Daten',
  electricity: 'Strom',
  gridImport: 'Netzbezug',
  production: 'Erzeugung',
  feedIn: 'Einspeisung',
  selfUse: 'Eigenverbrauch',
  cost: 'Kosten',
  standby: 'Grundlast',
  devices: 'Geräte',
  unmetered: 'Alles Übrige',
  notCovered: 'Manches fehlt oder ist geschätzt. Der Assistent kann sagen, was.',
  notLogged: 'Nicht aufgezeichnet',
  comparedWith: 'verglichen mit',
  change: 'Veränderung',
  duration: 'Dauer',
  times: 'Anzahl',
  per: 'pro',
  on: 'An',
  off: 'Aus',
  partial: 'Teil des Intervalls',
  noValue: 'keine Daten',
  empty: 'In diesem Zeitraum wurde nichts aufgezeichnet.',
  thinned: 'Das Diagramm zeigt weniger Werte als angefragt. Die Kennzahlen sind exakt.',
  loading: 'Verlauf wird gelesen …',
  cancelled: 'Die Abfrage wurde abgebrochen.',
  failed: 'Der Verlauf konnte nicht gelesen werden.',
};

const GERMAN_CONDITIONS: Record<string, string> = {
  above: 'über',
  below: 'unter',
  and: 'und',
  or: 'oder',
  not: 'nicht',
  on: 'an',
  open: 'offen',
  unlocked: 'entriegelt',
  motion: 'Bewegung',
};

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
export const DATE = { day: 'numeric', month: 'short' } as const;
export const CLOCK = { hour: 'numeric', minute: '2-digit' } as const;

/** Words and numbers in the client's locale, and times in the installation's zone. */
export class Wording {
  readonly language: 'de' | 'en';
  readonly words: typeof ENGLISH;
  private readonly locale: string;

  constructor(
    locale: string,
    readonly timeZone?: string,
  ) {
    this.language = /^de\b/i.test(locale) ? 'de' : 'en';
    this.words = this.language === 'de' ? GERMAN : ENGLISH;
    // Any other locale would put its month names among English words.
    this.locale = /^(de|en)(-[a-z]{2})?$/i.test(locale) ? locale : this.language;
  }

  number(value: number, unit?: string): string {
    const digits = Math.abs(value) < 1 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 2 };
    return value.toLocaleString(this.locale, digits) + (unit ? `\u00a0${unit}` : '');
  }

  money(amount: number, currency: string): string {
    return `${amount.toLocaleString(this.locale, { minimumFractionDigits: 2 })}\u00a0${currency}`;
  }

  /** The server's words for what it counted, such as "above 25". */
  condition(words: string): string {
    return this.language === 'de'
      ? words.replace(/\b[a-z]+\b/g, (word) =>
          Object.hasOwn(GERMAN_CONDITIONS, word) ? GERMAN_CONDITIONS[word]! : word,
        )
      : words;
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

  /** Whole days are named without the midnight that ends them. */
  period(from: number, to: number): string {
    const date = { ...DATE, year: 'numeric' } as const;
    return this.isMidnight(from) && this.isMidnight(to)
      ? this.formatter(date).formatRange(from, to - 1)
      : this.formatter({ ...date, ...CLOCK }).formatRange(from, to);
  }

  interval(interval: string): string {
    const amount = parseFloat(interval);
    const unit = INTERVAL_UNITS[interval.replace(/^[\d.]+/, '')];
    const text = amount.toLocaleString(this.locale, { style: 'unit', unit, unitDisplay: 'long' });
    return `${this.words.per} ${text.replace(/^1\s/, '')}`;
  }

  private formatter(parts: Intl.DateTimeFormatOptions): Intl.DateTimeFormat {
    return new Intl.DateTimeFormat(this.locale, { ...parts, timeZone: this.timeZone });
  }
}
