import { type MiddlewareConsumer, Module, type NestModule } from '@nestjs/common';
import { json, type RequestHandler } from 'express';
import { ChangesModule } from '../../changes/changes.module.js';
import { formBody } from '../../pages/form-body.js';
import { AccessTokens } from './server/access-tokens.js';
import { AuthorizeController } from './server/authorize.controller.js';
import { ClientDocuments } from './server/client-documents.js';
import { ConsentAnswers } from './server/consent-answers.js';
import { ConsentController } from './server/consent.controller.js';
import { DiscoveryController } from './server/discovery.controller.js';
import { PasswordGrant } from './server/password-grant.js';
import { ProviderStorage } from './server/provider-storage.js';
import { Providers } from './server/providers.js';
import { RateLimits } from './server/rate-limits.js';
import { RegistrationController } from './server/registration.controller.js';
import { Repeats } from './server/repeats.js';
import { TokenExchange } from './server/token-exchange.js';
import { TokenController } from './server/token.controller.js';

const OPEN_PATHS = [
  '.well-known/*document',
  ...['token', 'register', 'revoke'].flatMap((name) => [name, `oauth/${name}`]),
];

/** These routes use no cookies, so clients that run in a browser may call them from any site. */
const allowEveryOrigin: RequestHandler = (request, response, next) => {
  response.set({ 'Access-Control-Allow-Origin': '*', 'Cache-Control': 'no-store' });
  if (request.method !== 'OPTIONS') return next();
  response.set('Access-Control-Allow-Headers', 'authorization, content-type, mcp-protocol-version').sendStatus(204);
};

/** The authorization server. Import it only dynamically: oidc-provider costs memory and start time. */
@Module({
  imports: [ChangesModule],
  controllers: [AuthorizeController, ConsentController, DiscoveryController, RegistrationController, TokenController],
  providers: [
    AccessTokens,
    ClientDocuments,
    ConsentAnswers,
    PasswordGrant,
    Providers,
    ProviderStorage,
    RateLimits,
    Repeats,
    TokenExchange,
  ],
})
export class OAuthModule implements NestModule {
  configure(consumer: MiddlewareConsumer): void {
    consumer.apply(allowEveryOrigin).forRoutes(...OPEN_PATHS);
    consumer.apply(formBody).forRoutes(ConsentController, TokenController);
    consumer.apply(json({ limit: '32kb' })).forRoutes(RegistrationController, TokenController);
  }
}
