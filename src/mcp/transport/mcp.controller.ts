import { All, Controller, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request, Response } from 'express';
import type { Caller } from '../../access/caller.js';
import { Authentication, CurrentCaller } from '../../auth/authentication.js';
import { Urls } from '../../auth/urls.js';
import { textsOf } from '../../common/json.js';
import { quote } from '../../common/text.js';
import { Pages } from '../../pages/pages.js';
import { isToolset, TOOLSETS } from '../../settings/settings.js';
import { usesSessions } from './era.js';
import { originOf, Presence, programIn } from './presence.js';
import { sendRpcError } from './rpc-error.js';
import { ScopeCheck } from './scope-check.js';
import { Sessions } from './sessions.js';
import { StatelessRequests } from './stateless-requests.js';

const METHODS = ['POST', 'GET', 'DELETE'];

@ApiExcludeController()
@Authentication('client')
@Controller('mcp')
export class McpController {
  constructor(
    private readonly scopes: ScopeCheck,
    private readonly urls: Urls,
    private readonly pages: Pages,
    private readonly presence: Presence,
    private readonly sessions: Sessions,
    private readonly stateless: StatelessRequests,
  ) {}

  @All()
  async serve(@CurrentCaller() caller: Caller, @Req() request: Request, @Res() response: Response): Promise<void> {
    if (!METHODS.includes(request.method))
      return sendRpcError(response.set('Allow', METHODS.join(', ')), 405, 'Method not allowed.');
    this.presence.note(caller, request, response);
    await this.scopes.check(caller, request);
    const wanted = textsOf([request.query.toolsets].flat())
      .flatMap((list) => list.toLowerCase().split(/[\s,]+/))
      .filter(Boolean);
    const unknown = wanted.find((name) => !isToolset(name));
    if (unknown)
      return sendRpcError(response, 400, `There is no toolset ${quote(unknown)}. Choose from ${TOOLSETS.join(', ')}.`);
    const client = {
      caller: { ...caller, origin: originOf(caller, programIn(request), request) },
      pagesUrl: this.urls.origin(request) + this.pages.path(''),
      toolsets: wanted.length > 0 ? TOOLSETS.filter((name) => wanted.includes(name)) : undefined,
    };
    const era = (await usesSessions(request)) ? this.sessions : this.stateless;
    await era.handle(client, request, response);
  }
}
