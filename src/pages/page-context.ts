import type { Request } from 'express';

export type PageLanguage = 'en' | 'de';

/** Picks between the English and the German wording, which stand side by side where they are used. */
export type Say = <T>(en: T, de: T) => T;

export function languageOf(request: Request): PageLanguage {
  return request.acceptsLanguages('en', 'de') === 'de' ? 'de' : 'en';
}

export function sayFor(request: Request): Say {
  const isGerman = languageOf(request) === 'de';
  return (en, de) => (isGerman ? de : en);
}
