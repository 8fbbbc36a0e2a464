import type { Request } from 'express';
import { type Language, type Say, sayIn } from './wording.js';

export function languageOf(request: Request): Language {
  return request.acceptsLanguages('en', 'de') === 'de' ? 'de' : 'en';
}

export function sayFor(request: Request): Say {
  return sayIn(languageOf(request));
}
