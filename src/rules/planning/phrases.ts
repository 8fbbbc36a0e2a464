import { DateTime, Duration, Info } from 'luxon';
import { fold, quote } from '../../common/text.js';
import { DAY_MS, HOUR_MS } from '../../common/time.js';
import { catalogFor, inEachLanguage, type Language, type Say, sayIn, wordingIfAny } from '../../i18n/wording.js';
import type { Days, Source, TimeOfDay } from '../../rule-engine/program.js';
import { createValues, type Known } from '../../rule-engine/values.js';

const NAMES_SHOWN = 6;
const SPANS = [
  ['day', DAY_MS],
  ['hour', HOUR_MS],
  ['minute', 60_000],
  ['second', 1],
] as const;

/** The pieces of a rule in words, in the home's language. */
export class Phrases {
  readonly language: Language;
  readonly say: Say;

  constructor(language: string) {
    this.language = catalogFor(language);
    this.say = sayIn(this.language);
  }

  measure(name: string): string {
    return this.say(wordingIfAny(`measure.${name}`) ?? inEachLanguage(() => name));
  }

  value(value: Known, source: Pick<Source, 'unit' | 'words'> = {}): string {
    const shown = createValues(new Map(), this.language, { fold }).show({ name: '', inputs: [], ...source }, value);
    return typeof value === 'string' && !source.words ? quote(shown) : shown;
  }

  span(ms: number): string {
    const [unit, size] = SPANS.find(([, whole]) => ms >= whole && ms % whole === 0) ?? SPANS[3];
    const format = new Intl.NumberFormat(this.language, { style: 'unit', unit, unitDisplay: 'long' });
    return format.format(ms / Math.max(size, 1000));
  }

  list(items: string[], type: 'conjunction' | 'disjunction' = 'conjunction'): string {
    return new Intl.ListFormat(this.say('format.language'), { type }).format(items);
  }

  names(names: string[], type?: 'conjunction' | 'disjunction'): string {
    if (names.length <= NAMES_SHOWN) return this.list(names, type);
    const more = this.say('rule.more', { number: names.length - NAMES_SHOWN + 1 });
    return this.list([...names.slice(0, NAMES_SHOWN - 1), more], type);
  }

  time(time: TimeOfDay): string {
    if (typeof time === 'number') return Duration.fromMillis(time * 1000).toFormat(time % 60 ? 'hh:mm:ss' : 'hh:mm');
    const sun = this.say(`rule.${time.sun}`);
    if (time.offsetMs === 0) return sun;
    return this.say(time.offsetMs < 0 ? 'rule.spanBefore' : 'rule.spanAfter', {
      span: this.span(Math.abs(time.offsetMs)),
      sun,
    });
  }

  days({ weekdays, monthDays }: Days): string[] {
    const names = Info.weekdays('long', { locale: this.language });
    const fromMonday = weekdays?.map((day) => (day + 6) % 7).sort((a, b) => a - b);
    const ofMonth = monthDays?.map((day) => this.say(day < 0 ? 'rule.lastDay' : 'rule.nthDay', { day }));
    return [
      fromMonday &&
        fromMonday.length < 7 &&
        this.say('rule.onWeekdays', {
          days: this.list(
            fromMonday.map((day) => names[day]!),
            'disjunction',
          ),
        }),
      ofMonth && this.say('rule.onMonthDays', { days: this.list(ofMonth, 'disjunction') }),
    ].filter((text) => typeof text === 'string');
  }

  /** From MMDD or YYYYMMDD. */
  date(digits: number): string {
    const year = Math.floor(digits / 10_000);
    const date = DateTime.utc(year || 2000, Math.floor(digits / 100) % 100, digits % 100);
    return date.toLocaleString(
      { day: 'numeric', month: 'long', year: year ? 'numeric' : undefined },
      { locale: this.say('format.language') },
    );
  }
}
