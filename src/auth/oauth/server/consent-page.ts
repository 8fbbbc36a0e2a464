import type { Scope } from '../../../access/caller.js';
import { type Html, html } from '../../../pages/html.js';
import type { Say } from '../../../pages/page-context.js';
import type { Page } from '../../../pages/pages.js';
import { isLoopbackUri } from '../records/redirect-uris.js';

interface Question {
  clientName: string;
  /** The host that serves the client's metadata document. */
  publisher?: string;
  isAddedByAdministrator: boolean;
  user: string;
  redirectUri: string;
  scopes: Scope[];
  path: string;
  csrfField: Html;
  /** The person pressed Allow with no scope ticked. */
  isNothingTicked: boolean;
}

function wordingOf(scope: Scope, say: Say): [title: string, detail: string] {
  const wordings: Record<Scope, [string, string]> = {
    read: say(
      ['Read', 'See devices, values, history, files and logs.'],
      ['Lesen', 'Geräte, Werte, Verläufe, Dateien und Protokolle sehen.'],
    ),
    control: say(
      ['Control', 'Switch devices, including heating and locks.'],
      ['Steuern', 'Geräte schalten, auch Heizung und Schlösser.'],
    ),
    configure: say(
      ['Configure', 'Create, change and delete objects, files and automations.'],
      ['Einrichten', 'Objekte, Dateien und Automationen anlegen, ändern und löschen.'],
    ),
  };
  return wordings[scope];
}

function destinationOf(redirectUri: string, say: Say): Html {
  const { protocol, host } = new URL(redirectUri);
  const isWeb = /^https?:$/.test(protocol);
  const onThisDevice = (!isWeb || isLoopbackUri(redirectUri)) && say('an app on this device', 'App auf diesem Gerät');
  return html`<strong>${isWeb ? host : `${protocol}//${host}`}</strong>
    ${onThisDevice && html`<small class="muted">${onThisDevice}</small>`}`;
}

export function consentPage(question: Question, say: Say): Page {
  const { clientName, publisher, user, redirectUri, scopes, path, csrfField, isNothingTicked } = question;
  const choices = scopes.map((scope) => {
    const [title, detail] = wordingOf(scope, say);
    return html`<label class="choice">
      <input type="checkbox" name="scope" value="${scope}" ${!isNothingTicked && 'checked'} />
      <span>${title}<small>${detail}</small></span>
    </label>`;
  });
  const caution = say(
    'The app chose this name itself. Allow it only if you started this.',
    'Diesen Namen hat die App selbst gewählt. Erlaube den Zugriff nur, wenn du sie gerade selbst verbindest.',
  );
  const tickOne = say('Tick at least one, or deny.', 'Wähle mindestens eines aus oder lehne ab.');
  const body = html`
    ${!question.isAddedByAdministrator && html`<p class="muted">${caution}</p>`}
    <dl class="facts">
      ${
        publisher &&
        html`<dt>${say('Published by', 'Herausgeber')}</dt>
          <dd><strong>${publisher}</strong></dd>`
      }
      <dt>${say('Returns to', 'Zurück zu')}</dt>
      <dd>${destinationOf(redirectUri, say)}</dd>
      <dt>${say('Signed in as', 'Benutzer')}</dt>
      <dd>
        <strong>${user.replace(/^system\.user\./, '')}</strong>
        <form method="post" action="/logout">
          ${csrfField}
          <input type="hidden" name="next" value="${path}" />
          <button class="link">${say('Switch user', 'Benutzer wechseln')}</button>
        </form>
      </dd>
    </dl>
    <form method="post" action="${path}">
      ${csrfField} ${isNothingTicked && html`<p class="notice bad" role="alert">${tickOne}</p>`}
      <fieldset>
        <legend>${say('Within your own rights, it may', 'Sie darf mit deinen Rechten')}</legend>
        ${choices}
      </fieldset>
      <div class="actions">
        <button name="decision" value="allow" class="primary">${say('Allow', 'Erlauben')}</button>
        <button name="decision" value="deny">${say('Deny', 'Ablehnen')}</button>
      </div>
    </form>
  `;
  const title = say(`Connect “${clientName}” to your home?`, `„${clientName}“ mit deinem Zuhause verbinden?`);
  return { title, body, status: isNothingTicked ? 400 : 200, leavesSite: true };
}
