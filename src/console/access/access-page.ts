import { Injectable } from '@nestjs/common';
import { offeredScopes, type Scope } from '../../access/caller.js';
import { OAuthClients } from '../../auth/oauth/records/oauth-clients.js';
import { OAuthGrants } from '../../auth/oauth/records/oauth-grants.js';
import { ApiTokens } from '../../auth/tokens/api-tokens.js';
import type { TokenInfo } from '../../auth/tokens/token.dto.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Say } from '../../i18n/wording.js';
import { Presence } from '../../mcp/transport/presence.js';
import { type Html, html } from '../../pages/html.js';
import type { Fields } from '../../pages/kit/fields.js';
import { askFirst, badge, card, notice, table } from '../../pages/kit/parts.js';
import { Settings } from '../../settings/settings.js';
import type { ConsoleView } from '../console-view.js';
import { bareUser, clientInWords } from '../people.js';
import { ACCESS, clientFields, tokenFields } from './access-forms.js';

const scopesInWords = (scopes: readonly Scope[], say: Say): string =>
  scopes.map((scope) => say(`access.scope.${scope}`)).join(', ');

const hasExpired = ({ expiresAt }: TokenInfo): boolean => expiresAt !== null && Date.parse(expiresAt) <= Date.now();

function standingOf(token: TokenInfo, say: Say): Html {
  if (hasExpired(token)) return badge(say('access.expired'), 'bad');
  if (!token.enabled) return badge(say('access.disabled'), 'warn');
  if (!token.problem) return badge(say('access.active'), 'good');
  return html`${badge(say('access.noLongerValid'), 'bad')}
    <div class="muted">${say('access.userChanged')}</div>`;
}

/** It stays open after a refusal. */
function foldedForm(
  view: ConsoleView,
  at: string,
  title: string,
  route: string,
  content: (fields: Fields) => Html,
): Html {
  const fields = view.result.fieldsAt(at);
  const form = view.form(route, content(fields), 'fields');
  return html`<details ${fields.typed && 'open'}>
    <summary>${title}</summary>
    ${view.outcome(at)}${form}
  </details>`;
}

function newSecrets(view: ConsoleView): Html | undefined {
  const secrets = view.result.of('secret')?.details?.secrets as [label: string, value: string][] | undefined;
  const shown = secrets?.map(
    ([label, value]) =>
      html`<h2>${label}</h2>
        ${view.copyable(value)}`,
  );
  return shown && html`<section class="card" id="secret">${view.outcome('secret')}${shown}</section>`;
}

@Injectable()
export class AccessPage {
  constructor(
    private readonly settings: Settings,
    private readonly catalog: Catalog,
    private readonly tokens: ApiTokens,
    private readonly clients: OAuthClients,
    private readonly grants: OAuthGrants,
    private readonly presence: Presence,
  ) {}

  async show(view: ConsoleView): Promise<void> {
    const cards = [
      newSecrets(view),
      this.connected(view),
      await this.tokenCard(view),
      await this.grantCard(view),
      await this.clientCard(view),
    ];
    view.show('/access', html`${cards}`);
  }

  private connected(view: ConsoleView): Html {
    const { say } = view;
    const rows = this.presence
      .recent()
      .map(({ client, program, user, address, firstSeen, lastSeen, open }) => [
        html`<strong>${clientInWords({ client, program }, say)}</strong>`,
        bareUser(user),
        address,
        view.time(firstSeen),
        open > 0 ? badge(say('access.connected'), 'good') : view.time(lastSeen),
      ]);
    const headings = (
      ['access.client', 'access.user', 'common.address', 'activity.since', 'access.lastSeen'] as const
    ).map((key) => say(key));
    return card(say('access.whoIsConnected'), table(headings, rows, say('access.nobodyLastHour')));
  }

  private async tokenCard(view: ConsoleView): Promise<Html> {
    const { say } = view;
    const { auth, defaultUser } = this.settings;
    const rows = (await this.tokens.list()).map((token) => {
      const { id, name, user, scopes, enabled, lastUsedAt, expiresAt } = token;
      const label = say(enabled ? 'access.disable' : 'access.enable');
      return [
        html`<strong>${name}</strong> ${standingOf(token, say)}`,
        bareUser(user),
        scopesInWords(scopes, say),
        view.time(lastUsedAt),
        view.time(expiresAt),
        html`${!hasExpired(token) && view.button(`${ACCESS}/tokens/${id}`, label, { enabled: String(!enabled) })}
        ${askFirst(view.path(`${ACCESS}/tokens/${id}/delete`), say('common.delete'))}`,
      ];
    });
    const headings = (['common.name', 'access.user', 'access.may', 'access.lastUsed', 'access.expires'] as const).map(
      (key) => say(key),
    );
    const users = this.catalog
      .below('system.user')
      .flatMap(({ id, type, extra }) => (type === 'user' && extra.enabled !== false ? id : []));
    return card(
      say('access.apiTokens'),
      html`${view.outcome('tokens')}${!auth && notice(say('access.signInOff', { user: bareUser(defaultUser) }), 'warn')}
      ${table([...headings, ''], rows, say('access.noTokens'))}
      ${foldedForm(view, 'new-token', say('access.newToken'), `${ACCESS}/tokens`, (fields) =>
        tokenFields(fields, say, users, defaultUser, offeredScopes(this.settings)),
      )}`,
    );
  }

  private async grantCard(view: ConsoleView): Promise<Html> {
    const { say } = view;
    const rows = (await this.grants.list()).map(({ id, clientName, user, scopes, problem, lastUsedAt }) => [
      html`<strong>${clientName}</strong>
        ${problem ? badge(say('access.noLongerValid'), 'bad') : badge(say('access.active'), 'good')}`,
      bareUser(user),
      scopesInWords(scopes, say),
      view.time(lastUsedAt),
      askFirst(view.path(`${ACCESS}/grants/${id}/delete`), say('access.revoke')),
    ]);
    const headings = [say('access.client'), say('access.user'), say('access.may'), say('access.lastUsed'), ''];
    const none = this.settings.webInstance ? say('access.grantsInWeb') : say('access.noGrants');
    return card(say('access.grants'), html`${view.outcome('grants')}${table(headings, rows, none)}`);
  }

  private async clientCard(view: ConsoleView): Promise<Html | false> {
    if (this.settings.webInstance) return false;
    const { say } = view;
    const sources = {
      administrator: say('access.byHand'),
      'self-registered': say('access.byItself'),
      '1.1.7': '1.1.7',
    };
    const rows = (await this.clients.list()).map(({ id, name, redirectUris, source }) => [
      html`<strong>${name}</strong><br /><code class="muted">${id}</code>`,
      html`${redirectUris.map((uri) => html`<code>${uri}</code><br />`)}`,
      sources[source],
      askFirst(view.path(`${ACCESS}/clients/${encodeURIComponent(id)}/delete`), say('common.delete')),
    ]);
    const headings = [say('common.name'), say('access.returnsTo'), say('access.registered'), ''];
    return card(
      say('access.oauthClients'),
      html`${view.outcome('clients')}${!this.settings.oauth && notice(say('access.oauthOff'), 'plain')}
      ${table(headings, rows, say('access.noClients'))}
      ${foldedForm(view, 'new-client', say('access.newClient'), `${ACCESS}/clients`, (fields) => clientFields(fields, say))}`,
    );
  }
}
