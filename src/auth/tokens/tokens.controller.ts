import { Body, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller } from '../../access/caller.js';
import { AdminApi } from '../admin-api.js';
import { CurrentCaller } from '../authentication.js';
import { ApiTokens } from './api-tokens.js';
import { IssuedToken, NewToken, TokenChange, TokenInfo } from './token.dto.js';

@AdminApi('tokens')
export class TokensController {
  constructor(private readonly tokens: ApiTokens) {}

  @Get()
  @ApiOkResponse({ type: [TokenInfo], description: 'Every API token, without its secret' })
  getMCPTokens(): Promise<TokenInfo[]> {
    return this.tokens.list();
  }

  @Post()
  @ApiCreatedResponse({ type: IssuedToken, description: 'The new token' })
  addMCPToken(@CurrentCaller() caller: Caller, @Body() token: NewToken): Promise<IssuedToken> {
    return this.tokens.add(token, caller.user);
  }

  @Patch(':id')
  @ApiOkResponse({ type: TokenInfo, description: 'The token after the change' })
  setMCPToken(@Param('id') id: string, @Body() change: TokenChange): Promise<TokenInfo> {
    return this.tokens.change(id, change);
  }

  @Delete(':id')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Removed' })
  removeMCPToken(@Param('id') id: string): Promise<void> {
    return this.tokens.remove(id);
  }
}
