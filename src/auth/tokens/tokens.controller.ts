import { Body, Delete, Get, HttpCode, Param, Patch, Post } from '@nestjs/common';
import { ApiBody, ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import type { Caller, Scope } from '../../access/caller.js';
import { Settings } from '../../settings/settings.js';
import { AdminApi } from '../admin-api.js';
import { CurrentCaller } from '../authentication.js';
import { Refusal } from '../refusal.js';
import { ApiTokens } from './api-tokens.js';
import { IssuedToken, NewToken, TokenChange, TokenInfo } from './token.dto.js';

@AdminApi('tokens')
export class TokensController {
  constructor(
    private readonly tokens: ApiTokens,
    private readonly settings: Settings,
  ) {}

  @Get()
  @ApiOkResponse({ type: [TokenInfo], description: 'Every API token, without its secret' })
  getMCPTokens(): Promise<TokenInfo[]> {
    return this.tokens.list();
  }

  @Post()
  @ApiBody({
    type: NewToken,
    examples: { 'To read': { value: { name: 'Cursor', scopes: ['read'], expiresAt: '+90d' } } },
  })
  @ApiCreatedResponse({ type: IssuedToken, description: 'The new token' })
  addMCPToken(@CurrentCaller() caller: Caller, @Body() token: NewToken): Promise<IssuedToken> {
    this.checkGrantable(caller, token.scopes);
    return this.tokens.add(token, caller.user);
  }

  @Patch(':id')
  @ApiBody({ type: TokenChange, examples: { Disable: { value: { enabled: false } } } })
  @ApiOkResponse({ type: TokenInfo, description: 'The token after the change' })
  setMCPToken(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
    @Body() change: TokenChange,
  ): Promise<TokenInfo> {
    this.checkGrantable(caller, change.scopes);
    return this.tokens.change(id, change);
  }

  @Delete(':id')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Removed' })
  removeMCPToken(@Param('id') id: string): Promise<void> {
    return this.tokens.remove(id);
  }

  /** Or a token from before upkeep could give itself that scope. */
  private checkGrantable(caller: Caller, scopes: readonly Scope[] = []): void {
    if (!scopes.includes('upkeep') || (this.settings.allowUpkeep && caller.scopes.includes('upkeep'))) return;
    throw new Refusal(
      403,
      'forbidden',
      'The scope upkeep takes the setting allowUpkeep, and a password or a token that has it.',
    );
  }
}
