import { Controller, Get, Header, Req } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { Request } from 'express';
import { offeredScopes } from '../../access/caller.js';
import { Settings } from '../../settings/settings.js';
import { Authentication } from '../authentication.js';
import { Urls } from '../urls.js';

/** Tells clients that web, at the same origin, is the endpoint's authorization server (RFC 9728). */
@ApiExcludeController()
@Authentication('none')
@Controller('.well-known/oauth-protected-resource/mcp')
export class WebResourceController {
  constructor(
    private readonly settings: Settings,
    private readonly urls: Urls,
  ) {}

  @Get()
  @Header('Access-Control-Allow-Origin', '*')
  describe(@Req() request: Request): object {
    return {
      resource: this.urls.endpoint(request),
      resource_name: 'ioBroker MCP',
      authorization_servers: [this.urls.origin(request)],
      scopes_supported: offeredScopes(this.settings),
      bearer_methods_supported: ['header'],
    };
  }
}
