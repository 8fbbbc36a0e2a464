import { Injectable } from '@nestjs/common';
import { SCOPES } from '../../access/caller.js';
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
  if (isDisabled) return badge(say('disabled', 'gesperrt'), 'warn');
  return problem
    ? html`<span title="${problem}">${badge(say('no longer valid', 'nicht mehr gültig'), 'bad')}</span>`
    : badge(say('active', 'aktiv'), 'good');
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
        open > 0 ? badge(say('connected', 'verbunden'), 'good') : view.time(lastSeen),
      ]);
    const headings = ['Client', say('User', 'Benutzer'), say('Address', 'Adresse'), say('Last seen', 'Zuletzt')];
    return card(
      say('Who is connected', 'Wer verbunden ist'),
      table(headings, rows, say('Nobody in the last hour.', 'Niemand in der letzten Stunde.')),
    );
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
        html`${view.button(`${ROUTE}/tokens/${id}`, enabled ? say('Disable', 'Sperren') : say('Enable', 'Entsperren'), { enabled: String(!enabled) })}
        ${view.button(`${ROUTE}/tokens/${id}/delete`, say('Delete', 'Löschen'), {}, 'small danger')}`,
      ],
    );
    const headings = [
      'Name',
      say('User', 'Benutzer'),
      say('Scopes', 'Umfang'),
      say('Last used', 'Zuletzt benutzt'),
      say('Expires', 'Läuft ab'),
      '',
    ];
    const meanings = {
      read: say('read', 'lesen'),
      control: say('switch', 'schalten'),
      configure: say('change objects and files', 'Objekte und Dateien ändern'),
    };
    const users = this.catalog
      .below('system.user')
      .map(
        ({ id }) =>
          html`<option value="${id}" ${id === this.settings.defaultUser && 'selected'}>${bareUser(id)}</option>`,
      );
    const fields = html` <label>Name<input name="name" required maxlength="100" /></label>
      <label
        >${say('User', 'Benutzer')}<select name="user">
          ${users}
        </select></label
      >
      <label>${say('Expires (optional)', 'Läuft ab (optional)')}<input name="expiresAt" type="date" /></label>
      <fieldset>
        <legend>${say('May', 'Darf')}</legend>
        ${SCOPES.map((scope) => html`<label class="choice"><input type="checkbox" name="scopes" value="${scope}" ${scope !== 'configure' && 'checked'} />${meanings[scope]}</label>`)}
      </fieldset>
      <button class="primary">${say('Create token', 'Token erstellen')}</button>`;
    return card(
      say('API tokens', 'API-Tokens'),
      html`${table(headings, rows, say('None yet. Give each client its own.', 'Noch keine. Jeder Client sollte sein eigenes haben.'))}
        <details>
          <summary>${say('New token', 'Neues Token')}</summary>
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
      view.button(`${ROUTE}/grants/${id}/delete`, say('Revoke', 'Widerrufen'), {}, 'small danger'),
    ]);
    const headings = [
      'Client',
      say('User', 'Benutzer'),
      say('Scopes', 'Umfang'),
      say('Last used', 'Zuletzt benutzt'),
      '',
    ];
    const none = this.settings.webInstance
      ? say('The web instance keeps these.', 'Diese verwaltet die web-Instanz.')
      : say('Nobody has signed in through OAuth.', 'Niemand hat sich über OAuth angemeldet.');
    return card(say('Grants', 'Erteilte Zugriffe'), table(headings, rows, none));
  }

  private async clientCard(view: ConsoleView): Promise<Html | false> {
    if (this.settings.webInstance) return false;
    const { say } = view;
    const sources = {
      administrator: say('by hand', 'von Hand'),
      'self-registered': say('by itself', 'selbst'),
      '1.1.7': '1.1.7',
    };
    const rows = (await this.clients.list()).map(({ id, name, redirectUris, source }) => [
      html`<strong>${name}</strong><br /><code class="muted">${id}</code>`,
      html`${redirectUris.map((uri) => html`<code>${uri}</code><br />`)}`,
      sources[source],
      view.button(`${ROUTE}/clients/${encodeURIComponent(id)}/delete`, say('Delete', 'Löschen'), {}, 'small danger'),
    ]);
    const headings = ['Name', say('Returns to', 'Rücksprung zu'), say('Registered', 'Registriert'), ''];
    const fields = html` <label>Name<input name="name" required maxlength="100" /></label>
      <label
        >${say('Redirect URIs, separated by spaces', 'Redirect-URIs, durch Leerzeichen getrennt')}<input
          name="redirectUris"
          required
      /></label>
      <button class="primary">${say('Register client', 'Client registrieren')}</button>`;
    return card(
      say('OAuth clients', 'OAuth-Clients'),
      html`${table(headings, rows, say('None yet. Most clients register themselves.', 'Noch keine. Die meisten Clients registrieren sich selbst.'))}
        <details>
          <summary>${say('New client', 'Neuer Client')}</summary>
          ${view.form(`${ROUTE}/clients`, fields, 'fields')}
        </details>`,
    );
  }
}
