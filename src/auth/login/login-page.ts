import type { Say } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import { Fields } from '../../pages/kit/fields.js';
import { hiddenFields, notice } from '../../pages/kit/parts.js';
import type { Page } from '../../pages/pages.js';

/** Why a sign-in led back to the login page, and the status of that page. */
export const PROBLEMS = {
  wrongPassword: 403,
  throttled: 429,
  staleForm: 403,
  noAccess: 403,
  ssoFailed: 400,
  ssoUnreachable: 502,
  busy: 429,
} as const;
export type Problem = keyof typeof PROBLEMS;

interface View {
  next: string;
  paths: { login: string; sso: string; cancel?: string };
  csrfField: Html;
  /** The name of the single sign-on provider, if there is one. */
  provider?: string;
  problem?: Problem;
  /** The name that was typed, or the provider's account that was refused. */
  refusedName: string;
  minutesToWait: number;
  isClickDropped: boolean;
  signedInAs?: string;
}

function passwordForm(view: View, problem: string | undefined, say: Say): Html {
  const { next, paths, csrfField, refusedName, isClickDropped } = view;
  const typed = { username: view.problem === 'noAccess' ? '' : refusedName };
  const fields = new Fields('login', { tone: 'bad', text: '', typed, problems: problem ? { password: problem } : {} });
  const takesFocus = !view.problem && !isClickDropped;
  return html`<form method="post" action="${paths.login}">
    ${csrfField}${hiddenFields({ next, ...(isClickDropped && { dropped: '1' }) })}
    ${fields.input({
      name: 'username',
      label: say('login.iobrokerUser'),
      attributes: html`autocomplete="username" autocapitalize="none" required ${takesFocus && 'autofocus'}`,
    })}
    ${fields.input({
      name: 'password',
      label: say('login.password'),
      attributes: html`type="password" autocomplete="current-password" required`,
    })}
    <div class="actions"><button class="primary">${say('login.signIn')}</button></div>
  </form>`;
}

export function loginPage(view: View, say: Say): Page {
  const { next, paths, csrfField, provider, problem, refusedName, minutesToWait, signedInAs } = view;
  const isOfPassword = problem === 'wrongPassword' || problem === 'throttled';
  const text = problem && say(`login.${problem}`, { minutes: minutesToWait, account: refusedName || '?' });
  const toProvider = problem === 'noAccess' ? 'login.otherAccount' : 'login.continueWithProvider';
  const body = html`
    ${view.isClickDropped && html`<p class="notice warn" role="alert">${say('login.clickDropped')}</p>`}
    ${text && !isOfPassword && notice(text, 'bad')}
    ${
      signedInAs &&
      notice(html`${say('login.signedInAs', { user: signedInAs })} <a href="${next}">${say('login.goOn')}</a>`, 'plain')
    }
    ${
      provider &&
      html`<div class="actions"><a class="button" href="${paths.sso}">${say(toProvider, { provider })}</a></div>
        <p class="divider">${say('login.or')}</p>`
    }
    ${passwordForm(view, isOfPassword ? text : undefined, say)}
    ${
      paths.cancel &&
      html`<p class="divider">${say('login.or')}</p>
        <form method="post" action="${paths.cancel}" class="actions">
          ${csrfField}<button>${say('login.backToApp')}</button>
        </form>`
    }
  `;
  return { title: say('login.signIn'), body, status: problem && PROBLEMS[problem], leavesSite: true };
}
