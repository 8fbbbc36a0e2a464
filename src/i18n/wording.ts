import { createRequire } from 'node:module';
import { createInstance } from 'i18next';
import { mapValues } from '../common/json.js';
import type english from './en.json';

export type Language = 'en' | 'de';
export type Key = keyof typeof english;
/** A text for people, in every language. Approvals are stored in this form. */
export type Wording = Readonly<Record<Language, string>>;
type Values = Record<string, string | number | Wording | undefined>;
export type Say = (text: Key | Wording, values?: Values) => string;

const load = createRequire(import.meta.url);
const catalogs = createInstance();
void catalogs.init({
  resources: { en: { translation: load('./en.json') }, de: { translation: load('./de.json') } },
  initAsync: false,
  keySeparator: false,
  nsSeparator: false,
  // The `html` tag escapes, and elsewhere a text is no markup.
  interpolation: { escapeValue: false },
});

/** Any language without a catalog gets English. */
export function sayIn(language: string): Say {
  const lng = language === 'de' ? 'de' : 'en';
  const inLanguage = (value: Values[string]): unknown => (typeof value === 'object' ? value[lng] : value);
  return (text, values = {}) =>
    typeof text === 'string' ? catalogs.t(text, { lng, replace: mapValues(values, inLanguage) }) : text[lng];
}

export function inEachLanguage(word: (say: Say, language: Language) => string): Wording {
  return { en: word(sayIn('en'), 'en'), de: word(sayIn('de'), 'de') };
}

/** Worded only when it is read: recognition notes a reason for every state, and hardly any is ever shown. */
class Phrase implements Wording {
  constructor(
    private readonly key: Key,
    private readonly values?: Values,
  ) {}

  get en(): string {
    return sayIn('en')(this.key, this.values);
  }

  get de(): string {
    return sayIn('de')(this.key, this.values);
  }

  toJSON(): Wording {
    return { en: this.en, de: this.de };
  }
}

export function wording(key: Key, values?: Values): Wording {
  return new Phrase(key, values);
}

/** For a key that is put together from a name. Undefined where the catalogs have none. */
export function wordingIfAny(key: string): Wording | undefined {
  return catalogs.exists(key, { lng: 'en' }) ? wording(key as Key) : undefined;
}
