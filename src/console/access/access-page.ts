import { Injectable } from '@nestjs/common';
import { offeredScopes } from '../../access/caller.js';
import { OAuthClients } from '../../auth/oauth/records/oauth-clients.js';
import { OAuthGrants } from '../../auth/oauth/records/oauth-grants.js';
import { ApiTokens } from '../../auth/tokens/api-tokens.js';
import { Catalog } from '../../catalog/catalog.js';
import { Presence } from '../../mcp/transport/presence.js';
import { type Html, html } from '../../pages/html.js';
import { Settings } from '../../settings/settings.js';
import { badge, bareUser, card, type ConsoleView, table } from '../console-view.js';

const ROUTE = '/console/access';

const scopeBadges = (scopes: readonly string[]): Html => html`${scopes.map((scope) => html`${badge(scope)} `)}`;

function standing({ say }: ConsoleView, problem: string | null, isDisabled: boolean = false): Html {
  if (isDisabled) return badge(say('access.disabled'), 'warn');
  return problem
    ? html`<span title="${problem}">${badge(say('access.noLongerValid'), 'bad')}</span>`
    : badge(say('access.active'), 'good');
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

  async show(view: ConsoleView, message?: Html, status?: number): Promise<void> {
    const cards = [
      this.connected(view),
      await this.tokenCard(view),
      await this.grantCard(view),
      await this.clientCard(view),
    ];
    view.show('/access', html`${message}${cards}`, status);
  }

  private connected(view: ConsoleView): Html {
    const { say } = view;
    const rows = this.presence
      .recent()
      .map(({ client, program, user, address, lastSeen, open }) => [
        html`<strong>${client}</strong> <span class="muted">${program}</span>`,
        bareUser(user),
        address,
        open > 0 ? badge(say('access.connected'), 'good') : view.time(lastSeen),
      ]);
    const headings = ['Client', say('access.user'), say('common.address'), say('access.lastSeen')];
    return card(say('access.whoIsConnected'), table(headings, rows, say('access.nobodyLastHour')));
  }

  private async tokenCard(view: ConsoleView): Promise<Html> {
    const { say } = view;
    const rows = (await this.tokens.list()).map(
      ({ id, name, user, scopes, enabled, problem, lastUsedAt, expiresAt }) => [
        html`<strong>${name}</strong> ${standing(view, problem, !enabled)}`,
        bareUser(user),
        scopeBadges(scopes),
        view.time(lastUsedAt),
        view.time(expiresAt),
        html`${view.button(`${ROUTE}/tokens/${id}`, enabled ? say('access.disable') : say('access.enable'), { enabled: String(!enabled) })}
        ${view.button(`${ROUTE}/tokens/${id}/delete`, say('common.delete'), {}, 'small danger')}`,
      ],
    );
    const headings = [
      'Name',
      say('access.user'),
      say('access.scopes'),
      say('access.lastUsed'),
      say('access.expires'),
      '',
    ];
    const meanings = {
      read: say('access.read'),
      control: say('access.switch'),
      configure: say('access.changeObjectsFiles'),
      upkeep: say('access.upkeep'),
    };
    const users = this.catalog
      .below('system.user')
      .map(
        ({ id }) =>
          html`<option value="${id}" ${id === this.settings.defaultUser && 'selected'}>${bareUser(id)}</option>`,
      );
    const fields = html` <label>Name<input name="name" required maxlength="100" /></label>
      <label
        >${say('access.user')}<select name="user">
          ${users}
        </select></label
      >
      <label>${say('access.expiresOptional')}<input name="expiresAt" type="date" /></label>
      <fieldset>
        <legend>${say('access.may')}</legend>
        ${offeredScopes(this.settings).map((scope) => html`<label class="choice"><input type="checkbox" name="scopes" value="${scope}" ${['read', 'control'].includes(scope) && 'checked'} />${meanings[scope]}</label>`)}
      </fieldset>
      <button class="primary">${say('access.createToken')}</button>`;
    return card(
      say('access.apiTokens'),
      html`${table(headings, rows, say('access.noTokens'))}
        <details>
          <summary>${say('access.newToken')}</summary>
          ${view.form(`${ROUTE}/tokens`, fields, 'fields')}
        </details>`,
    );
  }

  private async grantCard(view: ConsoleView): Promise<Html> {
    const { say } = view;
    const rows = (await this.grants.list()).map(({ id, clientName, user, scopes, problem, lastUsedAt }) => [
      html`<strong>${clientName}</strong> ${standing(view, problem)}`,
      bareUser(user),
      scopeBadges(scopes),
      view.time(lastUsedAt),
      view.button(`${ROUTE}/grants/${id}/delete`, say('access.revoke'), {}, 'small danger'),
    ]);
    const headings = ['Client', say('access.user'), say('access.scopes'), say('access.lastUsed'), ''];
    const none = this.settings.webInstance ? say('access.grantsInWeb') : say('access.noGrants');
    return card(say('access.grants'), table(headings, rows, none));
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
      view.button(`${ROUTE}/clients/${encodeURIComponent(id)}/delete`, say('common.delete'), {}, 'small danger'),
    ]);
    const headings = ['Name', say('access.returnsTo'), say('access.registered'), ''];
    const fields = html` <label>Name<input name="name" required maxlength="100" /></label>
      <label>${say('access.redirectUris')}<input name="redirectUris" required /></label>
      <button class="primary">${say('access.registerClient')}</button>`;
    return card(
      say('access.oauthClients'),
      html`${table(headings, rows, say('access.noClients'))}
        <details>
          <summary>${say('access.newClient')}</summary>
          ${view.form(`${ROUTE}/clients`, fields, 'fields')}
        </details>`,
    );
  }
}
