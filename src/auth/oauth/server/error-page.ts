import type { Request } from 'express';
import { sayFor } from '../../../i18n/request-language.js';
import { html } from '../../../pages/html.js';
import { notice } from '../../../pages/kit/parts.js';
import type { Page } from '../../../pages/pages.js';

/** For errors that cannot be sent back to the client, because it is not known where that would be safe. */
export function errorPage(request: Request, error: string, detail?: string): Page {
  const say = sayFor(request);
  const explanations: Record<string, string> = {
    expired: say('consent.expired'),
    invalid_client: say('consent.unknownApp'),
    invalid_redirect_uri: say('consent.unknownRedirect'),
  };
  const body = html`
    ${notice(explanations[error] ?? say('consent.badRequest'), 'bad')}
    <p>${say('consent.goBackAppConnect')}</p>
    ${
      detail &&
      html`<details>
        <summary>${say('consent.forDevelopers')}</summary>
        <p class="muted" lang="en"><code>${error}: ${detail}</code></p>
      </details>`
    }
    <p><a href="/console">${say('login.toConsole')}</a></p>
  `;
  return { title: say('consent.signInFailed'), body, status: 400 };
}
