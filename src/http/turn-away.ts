import type { NextFunction, Request, Response } from 'express';
import { Refusal } from '../auth/refusal.js';
import { sayFor } from '../i18n/request-language.js';
import type { Wording } from '../i18n/wording.js';
import { html } from '../pages/html.js';

export interface Reason {
  status: number;
  /** For a program. */
  json: object;
  /** For a person. */
  text: Wording;
  /** The console's address, where that would let them in. */
  console?: string;
}

/** For the checks before every route. A browser gets a page, which the error filter makes. */
export function turnAway(request: Request, response: Response, next: NextFunction, reason: Reason): void {
  if (!request.headers.accept?.includes('text/html')) return void response.status(reason.status).json(reason.json);
  const say = sayFor(request);
  const wayOut = reason.console ? html`<p><a href="${reason.console}">${say('login.toConsole')}</a></p>` : undefined;
  next(new Refusal(reason.status, 'forbidden', say(reason.text), {}, wayOut));
}
