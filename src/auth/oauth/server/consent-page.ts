import type { Scope } from '../../../access/caller.js';
import type { Say } from '../../../i18n/wording.js';
import { type Html, html } from '../../../pages/html.js';
import { notice } from '../../../pages/kit/parts.js';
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
  const marks = (scope: Scope, index: number): Html | string | false =>
    isNothingTicked
      ? html`aria-invalid="true" aria-describedby="tick-one" ${index === 0 && 'autofocus'}`
      : scope !== 'upkeep' && 'checked';
  const choices = scopes.map(
    (scope, index) =>
      html`<label class="choice">
        <input type="checkbox" name="scope" value="${scope}" ${marks(scope, index)} />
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
      ${csrfField}
      <fieldset>
        <legend>${say('consent.withinOwnRights')}</legend>
        ${isNothingTicked && html`<p class="problem" id="tick-one">${tickOne}</p>`}${choices}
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

/** For a second click, or Back, after the client has been sent its code. */
export function allowedPage(say: Say): Page {
  const body = html`${notice(say('consent.alreadyAllowed'), 'good')}
    <p>${say('consent.revokeInConsole')} <a href="/console/access">${say('login.toConsole')}</a></p>`;
  return { title: say('consent.allowed'), body };
}
