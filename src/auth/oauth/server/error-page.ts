import type { Request } from 'express';
import { sayFor } from '../../../i18n/request-language.js';
import { html } from '../../../pages/html.js';
import type { Page } from '../../../pages/pages.js';

/** For errors that cannot be sent back to the client, because it is not known where that would be safe. */
export function errorPage(request: Request, error: string, detail?: string): Page {
  const say = sayFor(request);
  const explanations: Record<string, string> = {
    expired: say('consent.expired'),
    invalid_client: say('consent.unknownApp'),
    invalid_redirect_uri: say('consent.unknownRedirect'),
  };
  const explanation = explanations[error] ?? say('consent.badRequest');
  const body = html`
    <p class="notice bad" role="alert">${explanation}</p>
    <p>${say('consent.goBackAppConnect')}</p>
    ${detail && html`<p class="muted" lang="en"><code>${error}: ${detail}</code></p>`}
  `;
  return { title: say('consent.signInFailed'), body, status: 400 };
}
