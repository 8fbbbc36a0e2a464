import { Body, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller, Scope } from '../../access/caller.js';
import { AdminApi } from '../admin-api.js';
import { CurrentCaller } from '../authentication.js';
import { Refusal } from '../refusal.js';
import { ApiTokens } from './api-tokens.js';
import { IssuedToken, NewToken, TokenChange, TokenInfo } from './token.dto.js';

/** Or a token from before upkeep could give itself that scope. */
function checkHeld(caller: Caller, scopes: readonly Scope[] = []): void {
  const lacking = scopes.find((scope) => !caller.scopes.includes(scope));
  if (lacking)
    throw new Refusal(403, 'forbidden', `Only a password, or a token with the scope ${lacking}, can grant it.`);
}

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
    checkHeld(caller, token.scopes);
    return this.tokens.add(token, caller.user);
  }

  @Patch(':id')
  @ApiOkResponse({ type: TokenInfo, description: 'The token after the change' })
  setMCPToken(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() change: TokenChange,
  ): Promise<TokenInfo> {
    checkHeld(caller, change.scopes);
    return this.tokens.change(id, change);
  }

  @Delete(':id')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Removed' })
  removeMCPToken(@Param('id') id: string): Promise<void> {
    return this.tokens.remove(id);
  }
}
