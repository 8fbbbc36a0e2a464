import { Body, Controller, Get, Param, Post, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { errors, type InteractionResults } from 'oidc-provider';
import type { Scope } from '../../../access/caller.js';
import { type JsonRecord, textOf } from '../../../common/json.js';
import { sayFor } from '../../../i18n/request-language.js';
import { Pages } from '../../../pages/pages.js';
import { Authentication } from '../../authentication.js';
import { Logins } from '../../login/logins.js';
import { consentPath } from '../consent-paths.js';
import { OAuthClients } from '../records/oauth-clients.js';
import { OAuthGrants } from '../records/oauth-grants.js';
import { ConsentAnswers } from './consent-answers.js';
import { allowedPage, consentPage } from './consent-page.js';
import { errorPage } from './error-page.js';
import { knownScopes } from './parameters.js';
import { Providers } from './providers.js';

/** A client's request that waits for the person's answer. */
interface Pending {
  clientId: string;
  clientName: string;
  redirectUri: string;
  scopes: Scope[];
  /** From an Allow that has not reached the client. */
  earlierGrant?: string;
}

@ApiExcludeController()
@Authentication('login')
@Controller('oauth/consent/:uid')
export class ConsentController {
  constructor(
    private readonly providers: Providers,
    private readonly answers: ConsentAnswers,
    private readonly clients: OAuthClients,
    private readonly grants: OAuthGrants,
    private readonly logins: Logins,
    private readonly pages: Pages,
  ) {}

  @Get()
  async show(@Req() request: Request, @Res() response: Response, @Param('uid') uid: string): Promise<void> {
    const [pending, binding] = [await this.pending(request, response), await this.logins.of(request)];
    if (!pending || !binding) {
      const isAllowed = await this.answers.wasJustAllowed(response, uid);
      return this.pages.send(
        request,
        response,
        isAllowed ? allowedPage(sayFor(request)) : errorPage(request, 'expired'),
      );
    }
    await this.clients.keep(pending.clientId);
    const question = {
      ...pending,
      user: binding.user,
      publisher: URL.parse(pending.clientId)?.host,
      isAddedByAdministrator: (await this.clients.find(pending.clientId))?.source === 'administrator',
      path: consentPath(uid),
      csrfField: this.logins.csrfField(request, response),
      isNothingTicked: request.query.ticked === 'none',
    };
    this.pages.send(request, response, consentPage(question, sayFor(request)));
  }

  @Post()
  async decide(
    @Req() request: Request,
    @Res() response: Response,
    @Param('uid') uid: string,
    @Body() form: JsonRecord,
  ): Promise<void> {
    if (form.decision !== 'allow') return this.decline(response, uid, 'The person declined.');
    const ticked = knownScopes(form.scope);
    const offered = (await this.pending(request, response))?.scopes ?? ticked;
    const scopes = ticked.filter((scope) => offered.includes(scope));
    const binding = await this.logins.of(request);
    if (scopes.length === 0 || !binding)
      return response.redirect(303, `${consentPath(encodeURIComponent(uid))}?ticked=none`);
    await this.answer(response, uid, scopes.join(' '), async ({ clientId, clientName }) => {
      await this.clients.keep(clientId);
      const resource = this.providers.resource(request);
      const grant = await this.grants.add({ ...binding, clientId, clientName, scopes, resource });
      return { login: { accountId: binding.user }, consent: { grantId: grant.id } };
    });
  }

  /** From the login page, for someone who cannot sign in. */
  @Post('cancel')
  @Authentication('none')
  async cancel(@Req() request: Request, @Res() response: Response, @Param('uid') uid: string): Promise<void> {
    this.logins.checkForm(request);
    await this.decline(response, uid, 'The person did not sign in, or their account has no access.');
  }

  private decline(response: Response, uid: string, reason: string): Promise<void> {
    return this.answer(response, uid, '', async () => ({ error: 'access_denied', error_description: reason }));
  }

  /** Until an answer has gone to the client, a later one takes its place. */
  private answer(
    response: Response,
    uid: string,
    choice: string,
    resultFor: (pending: Pending) => Promise<InteractionResults>,
  ): Promise<void> {
    const request = response.req;
    return this.answers.give(response, uid, choice, async () => {
      const pending = await this.pending(request, response);
      if (!pending) return false;
      if (pending.earlierGrant) await this.grants.end(pending.earlierGrant);
      const provider = await this.providers.of(request);
      await provider.interactionResult(request, response, await resultFor(pending), { mergeWithLastSubmission: false });
      return true;
    });
  }

  private async pending(request: Request, response: Response): Promise<Pending | undefined> {
    const provider = await this.providers.of(request);
    try {
      const { uid, params, result } = await provider.interactionDetails(request, response);
      const client = await provider.Client.find(textOf(params.client_id));
      if (!client || uid !== request.params.uid) return undefined;
      const { clientId, clientName = clientId } = client;
      const redirectUri = textOf(params.redirect_uri);
      const earlierGrant = result?.consent?.grantId;
      return { clientId, clientName, redirectUri, scopes: knownScopes(params.scope), earlierGrant };
    } catch (error) {
      if (error instanceof errors.OIDCProviderError) return undefined;
      throw error;
    }
  }
}
