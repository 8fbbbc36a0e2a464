import type { Request } from 'express';
import { html } from '../../../pages/html.js';
import { sayFor } from '../../../pages/page-context.js';
import type { Page } from '../../../pages/pages.js';

/** For errors that cannot be sent back to the client, because it is not known where that would be safe. */
export function errorPage(request: Request, error: string, detail?: string): Page {
  const say = sayFor(request);
  const explanations: Record<string, string> = {
    expired: say(
      'This sign-in has expired, is already finished, or was started in another browser.',
      'Diese Anmeldung ist abgelaufen, schon abgeschlossen oder wurde in einem anderen Browser begonnen.',
    ),
    invalid_client: say(
      'This server does not know the app. Remove the connection there and add it again.',
      'Dieser Server kennt die App nicht. Entferne dort die Verbindung und füge sie neu hinzu.',
    ),
    invalid_redirect_uri: say(
      'The app wants to return to an address that it has not registered.',
      'Die App will zu einer Adresse zurückkehren, die sie nicht registriert hat.',
    ),
  };
  const explanation =
    explanations[error] ?? say('The request could not be handled.', 'Die Anfrage konnte nicht bearbeitet werden.');
  const body = html`
    <p class="notice bad" role="alert">${explanation}</p>
    <p>${say('Go back to the app and connect again.', 'Gehe zurück zur App und verbinde dich erneut.')}</p>
    ${detail && html`<p class="muted" lang="en"><code>${error}: ${detail}</code></p>`}
  `;
  return { title: say('Sign-in failed', 'Anmeldung fehlgeschlagen'), body, status: 400 };
}
