import type { Request } from 'express';
import { CATALOG_LANGUAGES, type Language, type Say, sayIn } from './wording.js';

export function languageOf(request: Request): Language {
  return request.acceptsLanguages(...CATALOG_LANGUAGES) || 'en';
}

export function sayFor(request: Request): Say {
  return sayIn(languageOf(request));
}
