import { isRecord } from './json.js';

export const LANGUAGES = ['en', 'de', 'ru', 'pt', 'nl', 'fr', 'it', 'es', 'pl', 'uk', 'zh-cn'] as const;

/** Reduces text to what people mean by it: "Küchen-Licht", "kuechen licht" and "KUCHEN_LICHT" fold alike. */
export function fold(text: string): string {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replaceAll('ß', 'ss')
    .replace(/([aou])e+/g, '$1')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

export function wordsOf(text: string): string[] {
  return [...new Set(fold(text).split(' '))].filter(Boolean);
}

/** Every spelling of a name that ioBroker stores as a string or as one string a language. */
export function translationsOf(name: unknown): string[] {
  const spellings = isRecord(name) ? Object.values(name) : [name];
  const texts = spellings.filter((text) => typeof text === 'string' || typeof text === 'number').map(String);
  return [...new Set(texts)].filter((text) => text.trim() !== '');
}

export function translate(name: unknown, language: string): string {
  const preferred = isRecord(name) ? [name[language], name.en, name] : [name];
  return preferred.flatMap(translationsOf)[0] ?? '';
}

/** Undoes percent-encoding and leaves all else alone, so that a bare "%" beside an umlaut does no harm. */
export function percentDecode(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (run) => Buffer.from(run.replaceAll('%', ''), 'hex').toString());
}

export function abbreviate(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;
}

/** A caller's value as it appears inside a message. */
export function quote(value: unknown): string {
  return abbreviate(JSON.stringify(value ?? null), 200);
}

/** Escapes line breaks and terminal codes, so that text cannot pose as a further log entry. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]/gu, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
