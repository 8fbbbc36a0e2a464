import { Delete, Get, HttpCode, Param } from '@nestjs/common';
import { ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { AdminApi } from '../../admin-api.js';
import { OAuthGrants } from './oauth-grants.js';
import { GrantInfo } from './oauth.dto.js';

@AdminApi('grants')
export class GrantsController {
  constructor(private readonly grants: OAuthGrants) {}

  @Get()
  @ApiOkResponse({ type: [GrantInfo], description: 'What each person has allowed each client' })
  getOAuthGrants(): Promise<GrantInfo[]> {
    return this.grants.list();
  }

  @Delete(':id')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Revoked, with its tokens and streams' })
  revokeOAuthGrant(@Param('id') id: string): Promise<void> {
    return this.grants.revoke(id);
  }
}
