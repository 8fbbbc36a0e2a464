import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createInstance } from 'i18next';
import { mapValues } from '../common/json.js';
import type english from './en.json';

/** The name of a catalog in this folder, such as `de`. */
export type Language = string;
export type Key = keyof typeof english;
/** A text for people, by language. Approvals and jobs are stored in this form, so a later language may be missing. */
export type Wording = { readonly en: string } & Readonly<Partial<Record<Language, string>>>;
type Values = Record<string, string | number | Wording | undefined>;
export type Say = (text: Key | Wording, values?: Values) => string;

/** English comes first, because it stands in for every other. */
export const CATALOG_LANGUAGES: readonly Language[] = [
  ...new Set([
    'en',
    ...readdirSync(new URL('.', import.meta.url)).flatMap((file) => /^([a-z-]+)\.json$/.exec(file)?.[1] ?? []),
  ]),
];

const load = createRequire(import.meta.url);
const catalogs = createInstance();
void catalogs.init({
  resources: Object.fromEntries(
    CATALOG_LANGUAGES.map((language) => [language, { translation: load(`./${language}.json`) }]),
  ),
  fallbackLng: 'en',
  lowerCaseLng: true,
  initAsync: false,
  keySeparator: false,
  nsSeparator: false,
  // The `html` tag escapes, and elsewhere a text is no markup.
  interpolation: { escapeValue: false },
});

/** Any language without a catalog gets English. */
export function catalogFor(language: string): Language {
  return CATALOG_LANGUAGES.includes(language) ? language : 'en';
}

export function sayIn(language: string): Say {
  const lng = catalogFor(language);
  const worded = (text: Wording): string => text[lng] ?? text.en;
  const inLanguage = (value: Values[string]): unknown => (typeof value === 'object' ? worded(value) : value);
  return (text, values = {}) =>
    typeof text === 'string' ? catalogs.t(text, { lng, replace: mapValues(values, inLanguage) }) : worded(text);
}

export function inEachLanguage(word: (say: Say, language: Language) => string): Wording {
  return Object.fromEntries(
    CATALOG_LANGUAGES.map((language) => [language, word(sayIn(language), language)]),
  ) as Wording;
}

/** Worded only when it is read: recognition notes a reason for every state, and hardly any is ever shown. */
class Phrase {
  constructor(
    readonly key: Key,
    readonly values?: Values,
  ) {}

  toJSON(): Wording {
    return inEachLanguage((say) => say(this.key, this.values));
  }
}

for (const language of CATALOG_LANGUAGES)
  Object.defineProperty(Phrase.prototype, language, {
    get(this: Phrase): string {
      return sayIn(language)(this.key, this.values);
    },
  });

export function wording(key: Key, values?: Values): Wording {
  return new Phrase(key, values) as unknown as Wording;
}

/** For a key that is put together from a name. Undefined where the catalogs have none. */
export function wordingIfAny(key: string): Wording | undefined {
  return catalogs.exists(key, { lng: 'en' }) ? wording(key as Key) : undefined;
}
