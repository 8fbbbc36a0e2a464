import type { Scope } from '../../../access/caller.js';
import type { Say } from '../../../i18n/wording.js';
import { type Html, html } from '../../../pages/html.js';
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

function destinationOf(redirectUri: string, say: Say): Html {
  const { protocol, host } = new URL(redirectUri);
  const isWeb = /^https?:$/.test(protocol);
  const onThisDevice = (!isWeb || isLoopbackUri(redirectUri)) && say('consent.appOnThisDevice');
  return html`<strong>${isWeb ? host : `${protocol}//${host}`}</strong>
    ${onThisDevice && html`<small class="muted">${onThisDevice}</small>`}`;
}

export function consentPage(question: Question, say: Say): Page {
  const { clientName, publisher, user, redirectUri, scopes, path, csrfField, isNothingTicked } = question;
  const choices = scopes.map(
    (scope) =>
      html`<label class="choice">
        <input type="checkbox" name="scope" value="${scope}" ${!isNothingTicked && scope !== 'upkeep' && 'checked'} />
        <span>${say(`scope.${scope}`)}<small>${say(`scope.${scope}.detail`)}</small></span>
      </label>`,
  );
  const caution = say('consent.appChoseNameItself');
  const tickOne = say('consent.tickOne');
  const body = html`
    ${!question.isAddedByAdministrator && html`<p class="muted">${caution}</p>`}
    <dl class="facts">
      ${
        publisher &&
        html`<dt>${say('consent.publishedBy')}</dt>
          <dd><strong>${publisher}</strong></dd>`
      }
      <dt>${say('consent.returnsTo')}</dt>
      <dd>${destinationOf(redirectUri, say)}</dd>
      <dt>${say('consent.signedInAs')}</dt>
      <dd>
        <strong>${user.replace(/^system\.user\./, '')}</strong>
        <form method="post" action="/logout">
          ${csrfField}
          <input type="hidden" name="next" value="${path}" />
          <button class="link">${say('consent.switchUser')}</button>
        </form>
      </dd>
    </dl>
    <form method="post" action="${path}">
      ${csrfField} ${isNothingTicked && html`<p class="notice bad" role="alert">${tickOne}</p>`}
      <fieldset>
        <legend>${say('consent.withinOwnRights')}</legend>
        ${choices}
      </fieldset>
      <div class="actions">
        <button name="decision" value="allow" class="primary">${say('consent.allow')}</button>
        <button name="decision" value="deny">${say('consent.deny')}</button>
      </div>
    </form>
  `;
  const title = say('consent.title', { clientName });
  return { title, body, status: isNothingTicked ? 400 : 200, leavesSite: true };
}
