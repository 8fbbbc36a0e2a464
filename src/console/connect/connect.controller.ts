import { Get, Res } from '@nestjs/common';
import type { Response } from 'express';
import { Urls } from '../../auth/urls.js';
import { OwnInstance } from '../../iobroker/own-instance.js';
import { type Html, html } from '../../pages/html.js';
import { card, notice } from '../../pages/kit/parts.js';
import { Settings } from '../../settings/settings.js';
import { type ConsoleView, ConsoleViews } from '../console-view.js';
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
  async show(@Res() response: Response): Promise<void> {
    const view = await this.views.of(response);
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
            say('common.endpoint'),
            html`${view.copyable(url)}
              <p class="muted">
                ${say('connect.smallLocalModel')}
                <code>?toolsets=home</code>
              </p>`,
          )}
          ${card(say('connect.checkSettings'), html`${findings.map(({ text, tone }) => notice(text, tone))}`)}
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
      ['Claude', say('connect.webClaudeDesktop'), url],
      ['ChatGPT', say('connect.switchDeveloperModeSettings'), url],
      [
        'Claude Code',
        say('connect.runTerminal'),
        `claude mcp add --transport http iobroker ${url}${needsToken ? ' --header "Authorization: Bearer <token>"' : ''}`,
      ],
      ['Cursor', say('connect.putCursorMcpJson'), json({ mcpServers: { iobroker: { url, headers } } })],
      ['VS Code', say('connect.putVscodeMcpJson'), json({ servers: { iobroker: { type: 'http', url, headers } } })],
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
