import { type Scope, SCOPES } from '../../access/caller.js';
import type { NewClient } from '../../auth/oauth/records/oauth.dto.js';
import { checkRedirectUris } from '../../auth/oauth/records/redirect-uris.js';
import type { NewToken } from '../../auth/tokens/token.dto.js';
import { attempt, Failure } from '../../common/failure.js';
import { type JsonRecord, textOf, textsOf } from '../../common/json.js';
import { LIMITS } from '../../common/limits.js';
import { abbreviate } from '../../common/text.js';
import { parseTime } from '../../common/time.js';
import type { Say } from '../../i18n/wording.js';
import { type Html, html } from '../../pages/html.js';
import type { Fields } from '../../pages/kit/fields.js';
import { refuseIfAny } from '../../pages/kit/outcome.js';
import { onlyOnce } from '../../pages/kit/submissions.js';
import { nameProblem } from '../home/edit.js';
import { bareUser } from '../people.js';

export const ACCESS = '/console/access';
const LONGEST_NAME = 100;

const nameField = (fields: Fields, say: Say): Html =>
  fields.input({ name: 'name', label: say('common.name'), attributes: html`required maxlength="${LONGEST_NAME}"` });

function expiryProblem(typed: string, say: Say): string | false {
  if (!typed) return false;
  const time = attempt(() => parseTime(typed));
  if (time instanceof Failure) return say('access.noDate');
  return (time.end ?? time.at) <= Date.now() && say('access.datePassed');
}

export function tokenFields(fields: Fields, say: Say, users: string[], usual: string, scopes: readonly Scope[]): Html {
  return html`${onlyOnce()}${nameField(fields, say)}
    ${fields.select(
      { name: 'user', label: say('access.user'), value: usual },
      users.map((id) => [id, bareUser(id)]),
    )}
    ${fields.input({ name: 'expiresAt', label: say('access.expiresOptional'), attributes: html`type="date"` })}
    ${fields.checkboxes(
      { name: 'scopes', label: say('access.may') },
      scopes.map((scope) => [scope, say(`access.scope.${scope}`)]),
      ['read', 'control'],
    )} <button class="primary">${say('access.createToken')}</button>`;
}

export function readToken(form: JsonRecord, say: Say): NewToken {
  const [name, expiresAt] = [textOf(form.name).trim(), textOf(form.expiresAt).trim()];
  const scopes = SCOPES.filter((scope) => textsOf([form.scopes].flat()).includes(scope));
  refuseIfAny(say('form.refused'), {
    name: nameProblem(name, say, LONGEST_NAME),
    expiresAt: expiryProblem(expiresAt, say),
    scopes: scopes.length === 0 && say('access.tickOne'),
  });
  return { name, user: textOf(form.user), scopes, expiresAt };
}

export function clientFields(fields: Fields, say: Say): Html {
  return html`${onlyOnce()}${nameField(fields, say)}
    ${fields.input({ name: 'redirectUris', label: say('access.redirectUris'), attributes: html`required` })}
    <button class="primary">${say('access.registerClient')}</button>`;
}

export function readClient(form: JsonRecord, say: Say): NewClient {
  const [name, redirectUris] = [textOf(form.name).trim(), textOf(form.redirectUris).split(/\s+/).filter(Boolean)];
  const isRefused = (uris: string[]): boolean => attempt(() => checkRedirectUris(uris)) instanceof Failure;
  const wrong = redirectUris.find((uri) => isRefused([uri]));
  refuseIfAny(say('form.refused'), {
    name: nameProblem(name, say, LONGEST_NAME),
    redirectUris: wrong
      ? say('access.wrongRedirect', { uri: abbreviate(wrong, 100) })
      : isRefused(redirectUris) && say('access.redirectCount', { most: LIMITS.oauthRedirectUris }),
  });
  return { name, redirectUris };
}
