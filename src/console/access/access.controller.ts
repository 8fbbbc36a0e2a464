import { Get, Param, Post, Res } from '@nestjs/common';
import type { Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { CurrentCaller } from '../../auth/authentication.js';
import { OAuthClients } from '../../auth/oauth/records/oauth-clients.js';
import { OAuthGrants } from '../../auth/oauth/records/oauth-grants.js';
import { ApiTokens } from '../../auth/tokens/api-tokens.js';
import { asFailure } from '../../common/failure.js';
import type { Key, Say } from '../../i18n/wording.js';
import type { Outcome } from '../../pages/kit/outcome.js';
import { ConsoleViews } from '../console-view.js';
import { ConsoleSection } from '../owner-only.js';
import { bareUser } from '../people.js';
import { ACCESS, readClient, readToken } from './access-forms.js';
import { AccessPage } from './access-page.js';

type Kind = 'token' | 'client' | 'grant';

function shownOnce(say: Say, name: string, secrets: [label: string, value: string][]): Outcome {
  return { tone: 'good', text: say('access.shownOnce', { name }), at: 'secret', details: { secrets } };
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
  async show(@Res() response: Response): Promise<void> {
    return this.page.show(await this.views.of(response));
  }

  @Post('tokens')
  addToken(@Res() response: Response, @CurrentCaller() caller: Caller): Promise<void> {
    return this.views.answer(response, { route: ACCESS, at: 'new-token' }, async (form, say) => {
      const { name, token } = await this.tokens.add(readToken(form, say), caller.user);
      return shownOnce(say, name, [[say('common.token'), token]]);
    });
  }

  @Post('tokens/:id')
  switchToken(@Res() response: Response, @Param('id') id: string): Promise<void> {
    return this.views.answer(response, { route: ACCESS, at: 'tokens' }, async (form, say) => {
      const { name, enabled } = await this.tokens.change(id, { enabled: form.enabled === 'true' });
      return { tone: 'good', text: say(enabled ? 'access.tokenEnabled' : 'access.tokenDisabled', { name }) };
    });
  }

  @Get('tokens/:id/delete')
  async askAboutToken(@Res() response: Response, @Param('id') id: string): Promise<void> {
    const token = (await this.tokens.list()).find((candidate) => candidate.id === id);
    return this.ask(response, 'token', 'common.delete', token);
  }

  @Post('tokens/:id/delete')
  removeToken(@Res() response: Response, @Param('id') id: string): Promise<void> {
    return this.remove(response, 'token', () => this.tokens.remove(id));
  }

  @Post('clients')
  addClient(@Res() response: Response): Promise<void> {
    return this.views.answer(response, { route: ACCESS, at: 'new-client' }, async (form, say) => {
      const { name, id, secret = '' } = await this.clients.add(readClient(form, say));
      return shownOnce(say, name, [
        [say('access.clientId'), id],
        [say('access.clientSecret'), secret],
      ]);
    });
  }

  @Get('clients/:id/delete')
  async askAboutClient(@Res() response: Response, @Param('id') id: string): Promise<void> {
    return this.ask(response, 'client', 'common.delete', await this.clients.find(id));
  }

  @Post('clients/:id/delete')
  removeClient(@Res() response: Response, @Param('id') id: string): Promise<void> {
    return this.remove(response, 'client', () => this.clients.remove(id));
  }

  @Get('grants/:id/delete')
  async askAboutGrant(@Res() response: Response, @Param('id') id: string): Promise<void> {
    const grant = (await this.grants.list()).find((candidate) => candidate.id === id);
    return this.ask(response, 'grant', 'access.revoke', grant && { name: grant.clientName, user: grant.user });
  }

  @Post('grants/:id/delete')
  revokeGrant(@Res() response: Response, @Param('id') id: string): Promise<void> {
    return this.remove(response, 'grant', () => this.grants.revoke(id));
  }

  private async ask(
    response: Response,
    kind: Kind,
    label: Key,
    thing?: { name: string; user?: string },
  ): Promise<void> {
    const view = await this.views.of(response);
    const { say } = view;
    view.askToDelete(
      '/access',
      thing && {
        question: say(`access.${kind}.question`, { name: thing.name, user: bareUser(thing.user ?? '') }),
        consequence: say(`access.${kind}.consequence`),
        label: say(label),
      },
    );
  }

  /** What has gone already is as the form wants it. */
  private remove(response: Response, kind: Kind, work: () => Promise<void>): Promise<void> {
    return this.views.answer(response, { route: ACCESS, at: `${kind}s` }, async (_, say) => {
      await work().catch((error: unknown) => {
        if (asFailure(error).code !== 'not_found') throw error;
      });
      return { tone: 'good', text: say(`access.${kind}.gone`) };
    });
  }
}
