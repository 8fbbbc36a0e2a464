import { Body, Controller, Get, Post, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { errors, type InteractionResults } from 'oidc-provider';
import type { Scope } from '../../../access/caller.js';
import { type JsonRecord, textOf } from '../../../common/json.js';
import { sayFor } from '../../../i18n/request-language.js';
import { Pages } from '../../../pages/pages.js';
import { Authentication } from '../../authentication.js';
import { Logins } from '../../login/logins.js';
import type { UserBinding } from '../../users.js';
import { OAuthClients } from '../records/oauth-clients.js';
import { OAuthGrants } from '../records/oauth-grants.js';
import { consentPage } from './consent-page.js';
import { errorPage } from './error-page.js';
import { knownScopes } from './parameters.js';
import { consentPath } from './provider-configuration.js';
import { Providers } from './providers.js';

/** A client's request that waits for the signed-in person's answer. */
interface Pending {
  uid: string;
  binding: UserBinding;
  clientId: string;
  clientName: string;
  redirectUri: string;
  scopes: Scope[];
}

@ApiExcludeController()
@Authentication('login')
@Controller('oauth/consent/:uid')
export class ConsentController {
  constructor(
    private readonly providers: Providers,
    private readonly clients: OAuthClients,
    private readonly grants: OAuthGrants,
    private readonly logins: Logins,
    private readonly pages: Pages,
  ) {}

  @Get()
  async show(@Req() request: Request, @Res() response: Response): Promise<void> {
    const pending = await this.pending(request, response);
    if (!pending) return this.pages.send(request, response, errorPage(request, 'expired'));
    await this.clients.keep(pending.clientId);
    await this.ask(request, response, pending, false);
  }

  @Post()
  async decide(@Req() request: Request, @Res() response: Response, @Body() form: JsonRecord): Promise<void> {
    const pending = await this.pending(request, response);
    if (!pending) return this.pages.send(request, response, errorPage(request, 'expired'));
    if (form.decision !== 'allow')
      return this.finish(request, response, { error: 'access_denied', error_description: 'The person declined.' });
    const { binding, clientId, clientName } = pending;
    const scopes = knownScopes(form.scope).filter((scope) => pending.scopes.includes(scope));
    if (scopes.length === 0) return this.ask(request, response, pending, true);
    await this.clients.keep(clientId);
    const resource = this.providers.resource(request);
    const grant = await this.grants.add({ ...binding, clientId, clientName, scopes, resource });
    await this.finish(request, response, { login: { accountId: binding.user }, consent: { grantId: grant.id } });
  }

  private async finish(request: Request, response: Response, result: InteractionResults): Promise<void> {
    const provider = await this.providers.of(request);
    await provider.interactionFinished(request, response, result, { mergeWithLastSubmission: false });
  }

  private async pending(request: Request, response: Response): Promise<Pending | undefined> {
    const provider = await this.providers.of(request);
    try {
      const { uid, params } = await provider.interactionDetails(request, response);
      const client = await provider.Client.find(textOf(params.client_id));
      const binding = await this.logins.of(request);
      if (!client || !binding || uid !== request.params.uid) return undefined;
      const { clientId, clientName = clientId } = client;
      const redirectUri = textOf(params.redirect_uri);
      return { uid, binding, clientId, clientName, redirectUri, scopes: knownScopes(params.scope) };
    } catch (error) {
      if (error instanceof errors.OIDCProviderError) return undefined;
      throw error;
    }
  }

  private async ask(request: Request, response: Response, pending: Pending, isNothingTicked: boolean): Promise<void> {
    const question = {
      ...pending,
      user: pending.binding.user,
      publisher: URL.parse(pending.clientId)?.host,
      isAddedByAdministrator: (await this.clients.find(pending.clientId))?.source === 'administrator',
      path: consentPath(pending.uid),
      csrfField: this.logins.csrfField(request, response),
      isNothingTicked,
    };
    this.pages.send(request, response, consentPage(question, sayFor(request)));
  }
}
