import { Body, Delete, Get, HttpCode, Param, Post } from '@nestjs/common';
import { ApiCreatedResponse, ApiNoContentResponse, ApiOkResponse } from '@nestjs/swagger';
import { AdminApi } from '../../admin-api.js';
import { OAuthClients } from './oauth-clients.js';
import { ClientInfo, IssuedClient, NewClient } from './oauth.dto.js';

@AdminApi('clients')
export class ClientsController {
  constructor(private readonly clients: OAuthClients) {}

  @Get()
  @ApiOkResponse({ type: [ClientInfo], description: 'Every registered OAuth client, without its secret' })
  getOAuthClients(): Promise<ClientInfo[]> {
    return this.clients.list();
  }

  @Post()
  @ApiCreatedResponse({ type: IssuedClient, description: 'The new client' })
  addOAuthClient(@Body() client: NewClient): Promise<IssuedClient> {
    return this.clients.add(client);
  }

  @Delete(':id')
  @HttpCode(204)
  @ApiNoContentResponse({ description: 'Removed, with its grants' })
  removeOAuthClient(@Param('id') id: string): Promise<void> {
    return this.clients.remove(id);
  }
}
