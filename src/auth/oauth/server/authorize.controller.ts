import { Controller, Get, Param, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import { offeredScopes } from '../../../access/caller.js';
import { Settings } from '../../../settings/settings.js';
import { Authentication } from '../../authentication.js';
import { ConsentAnswers } from './consent-answers.js';
import { pickParameters, requestedScopes } from './parameters.js';
import { Providers } from './providers.js';
import { RateLimits } from './rate-limits.js';

const PARAMETERS = [
  'client_id',
  'response_type',
  'redirect_uri',
  'state',
  'code_challenge',
  'code_challenge_method',
  'resource',
];

/** Where the browser arrives before the consent page, and where it goes after it. */
@ApiExcludeController()
@Authentication('none')
@Controller()
export class AuthorizeController {
  constructor(
    private readonly settings: Settings,
    private readonly providers: Providers,
    private readonly answers: ConsentAnswers,
    private readonly limits: RateLimits,
  ) {}

  @Get(['oauth/authorize', 'authorize'])
  async authorize(@Req() request: Request, @Res() response: Response): Promise<void> {
    await this.limits.countPage(request);
    const query = pickParameters(request.query, PARAMETERS);
    query.set('scope', requestedScopes(request.query.scope, offeredScopes(this.settings)).join(' '));
    if (request.query.prompt === 'none') query.set('prompt', 'none');
    await this.providers.forward(request, response, `/oauth/authorize?${query.toString()}`);
  }

  @Get('oauth/authorize/:uid')
  async resume(@Req() request: Request, @Res() response: Response, @Param('uid') uid: string): Promise<void> {
    await this.limits.countPage(request);
    await this.answers.deliver(request, response, uid);
  }
}
