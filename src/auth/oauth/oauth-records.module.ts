import { Global, Module } from '@nestjs/common';
import { CatalogModule } from '../../catalog/catalog.module.js';
import { ClientsController } from './records/clients.controller.js';
import { GrantsController } from './records/grants.controller.js';
import { LegacyClients } from './records/legacy-clients.js';
import { OAuthClients } from './records/oauth-clients.js';
import { OAuthGrants } from './records/oauth-grants.js';

/** Clients and grants, which administrators can manage also while `oauth` is off. */
@Global()
@Module({
  imports: [CatalogModule],
  controllers: [ClientsController, GrantsController],
  providers: [LegacyClients, OAuthClients, OAuthGrants],
  exports: [OAuthClients, OAuthGrants],
})
export class OAuthRecordsModule {}
