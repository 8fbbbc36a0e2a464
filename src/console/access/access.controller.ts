import { Body, Get, Param, Post, Res, type Type } from '@nestjs/common';
import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import type { Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { OAuthClients } from '../../auth/oauth/records/oauth-clients.js';
import { OAuthGrants } from '../../auth/oauth/records/oauth-grants.js';
import { NewClient } from '../../auth/oauth/records/oauth.dto.js';
import { ApiTokens } from '../../auth/tokens/api-tokens.js';
import { NewToken } from '../../auth/tokens/token.dto.js';
import { asFailure, Failure } from '../../common/failure.js';
import type { JsonRecord } from '../../common/json.js';
import { type Html, html } from '../../pages/html.js';
import { type ConsoleView, ConsoleViews, notice } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { AccessPage } from './access-page.js';

function read<T extends object>(type: Type<T>, form: JsonRecord): T {
  const input = plainToInstance(type, form);
  const [problem] = validateSync(input, { whitelist: true }).flatMap(({ constraints = {} }) =>
    Object.values(constraints),
  );
  if (problem) throw new Failure('invalid_argument', `${problem}.`, '');
  return input;
}

function shownOnce(view: ConsoleView, name: string, values: [label: string, value: string][]): Html {
  const warning = view.say('access.shownOnce', { name });
  return html`<section class="card" id="secret">
    ${notice(warning, 'good')}${values.map(
      ([label, value]) =>
        html`<h2>${label}</h2>
          ${view.copyable(value)}`,
    )}
  </section>`;
}

@ConsoleSection('/access')
export class AccessController {
  constructor(
    private readonly views: ConsoleViews,
    private readonly page: AccessPage,
    private readonly tokens: ApiTokens,
    private readonly clients: OAuthClients,
    private readonly grants: OAuthGrants,
  ) {}

  @Get()
  show(@Res() response: Response): Promise<void> {
    return this.page.show(this.views.of(response));
  }

  @Post('tokens')
  addToken(@Res() response: Response, @CurrentCaller() caller: Caller, @Body() form: JsonRecord): Promise<void> {
    return this.act(response, async (view) => {
      // With every box unticked a browser sends no scopes at all, which must not mean the default ones.
      const { name, token } = await this.tokens.add(read(NewToken, { scopes: [], ...form }), caller.user);
      return shownOnce(view, name, [['Token', token]]);
    });
  }

  @Post('tokens/:id')
  switchToken(@Res() response: Response, @Param('id') id: string, @Body() form: JsonRecord): Promise<void> {
    return this.act(response, async () => {
      await this.tokens.change(id, { enabled: form.enabled === 'true' });
    });
  }

  @Post('tokens/:id/delete')
  removeToken(@Res() response: Response, @Param('id') id: string): Promise<void> {
    return this.act(response, () => this.tokens.remove(id));
  }

  @Post('clients')
  addClient(@Res() response: Response, @Body() form: JsonRecord): Promise<void> {
    return this.act(response, async (view) => {
      const { name, id, secret = '' } = await this.clients.add(read(NewClient, form));
      return shownOnce(view, name, [
        ['Client ID', id],
        [view.say('access.clientSecret'), secret],
      ]);
    });
  }

  @Post('clients/:id/delete')
  removeClient(@Res() response: Response, @Param('id') id: string): Promise<void> {
    return this.act(response, () => this.clients.remove(id));
  }

  @Post('grants/:id/delete')
  revokeGrant(@Res() response: Response, @Param('id') id: string): Promise<void> {
    return this.act(response, () => this.grants.revoke(id));
  }

  /** A secret is shown in the answer to the form itself, so that it is in no URL. */
  private async act(response: Response, work: (view: ConsoleView) => Promise<Html | void>): Promise<void> {
    const view = this.views.of(response);
    const result = await work(view).catch(asFailure);
    if (result instanceof Failure) return this.page.show(view, notice(result.message, 'bad'), 400);
    return result ? this.page.show(view, result) : view.goTo('/console/access');
  }
}
