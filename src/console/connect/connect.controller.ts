import { Get, Res } from '@nestjs/common';
import type { Response } from 'express';
import { Urls } from '../../auth/urls.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { type Html, html } from '../../pages/html.js';
import { Settings } from '../../settings/settings.js';
import { card, type ConsoleView, ConsoleViews, notice } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { checkSetup } from './setup-check.js';

@ConsoleSection('')
export class ConnectController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly settings: Settings,
    private readonly instance: OwnInstance,
    private readonly urls: Urls,
  ) {}

  @Get()
  show(@Res() response: Response): void {
    const view = this.views.of(response);
    const { say, request } = view;
    const url = this.urls.endpoint(request);
    const proxy = request.header('x-forwarded-for')
      ? { address: request.socket.remoteAddress ?? '', isTrusted: request.ips.length > 0 }
      : undefined;
    const findings = checkSetup(
      this.settings,
      { origin: this.urls.origin(request), requestHost: request.host, proxy, ...this.instance.switches.value },
      say,
    );
    view.show(
      '',
      html`
        <div class="columns">
          ${card(
            say('Endpoint', 'Endpunkt'),
            html`${view.copyable(url)}
              <p class="muted">
                ${say('For a small local model, append', 'Für ein kleines lokales Modell anhängen:')}
                <code>?toolsets=home</code>
              </p>`,
          )}
          ${card(say('Check of the settings', 'Prüfung der Einstellungen'), html`${findings.map(({ text, tone }) => notice(text, tone))}`)}
        </div>
        <div class="columns">${this.recipes(view, url)}</div>
      `,
    );
  }

  private recipes(view: ConsoleView, url: string): Html[] {
    const { say } = view;
    const needsToken = this.settings.auth && !this.settings.oauth;
    const headers = needsToken ? { Authorization: 'Bearer <token>' } : undefined;
    const json = (value: object): string => JSON.stringify(value, null, 2);
    const recipes = [
      [
        'Claude',
        say(
          'On the web and in Claude Desktop: add a custom connector in the connector settings, with this URL.',
          'Im Web und in Claude Desktop: in den Konnektor-Einstellungen einen eigenen Konnektor mit dieser URL hinzufügen.',
        ),
        url,
      ],
      [
        'ChatGPT',
        say(
          'Switch on developer mode in the settings, then create a connection with this URL.',
          'In den Einstellungen den Entwicklermodus einschalten, dann eine Verbindung mit dieser URL anlegen.',
        ),
        url,
      ],
      [
        'Claude Code',
        say('Run this in a terminal.', 'Im Terminal ausführen.'),
        `claude mcp add --transport http iobroker ${url}${needsToken ? ' --header "Authorization: Bearer <token>"' : ''}`,
      ],
      [
        'Cursor',
        say('Put this in ~/.cursor/mcp.json.', 'In ~/.cursor/mcp.json eintragen.'),
        json({ mcpServers: { iobroker: { url, headers } } }),
      ],
      [
        'VS Code',
        say('Put this in .vscode/mcp.json.', 'In .vscode/mcp.json eintragen.'),
        json({ servers: { iobroker: { type: 'http', url, headers } } }),
      ],
    ] as const;
    return recipes.map(([client, step, text]) =>
      card(
        client,
        html`<p class="muted">${step}</p>
          ${view.copyable(text)}`,
      ),
    );
  }
}
