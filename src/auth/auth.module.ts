import { Global, type MiddlewareConsumer, Module, type NestModule } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { json } from 'express';
import { AccessModule } from '../access/access.module.js';
import { formBody } from '../pages/form-body.js';
import { AuthGuard } from './auth.guard.js';
import { LoginController } from './login/login.controller.js';
import { Logins } from './login/logins.js';
import { OpenResponses } from './open-responses.js';
import { PasswordThrottle } from './passwords/password-throttle.js';
import { Passwords } from './passwords/passwords.js';
import { BasicStrategy, BearerStrategy } from './strategies.js';
import { TokenVerifiers } from './token-verifiers.js';
import { ApiTokens } from './tokens/api-tokens.js';
import { TokensController } from './tokens/tokens.controller.js';
import { Urls } from './urls.js';
import { Users } from './users.js';

const SERVICES = [ApiTokens, Logins, Passwords, TokenVerifiers, Urls, Users];

/** Credentials in, Caller out. */
@Global()
@Module({
  imports: [AccessModule],
  controllers: [LoginController, TokensController],
  providers: [
    ...SERVICES,
    BasicStrategy,
    BearerStrategy,
    OpenResponses,
    PasswordThrottle,
    { provide: APP_GUARD, useClass: AuthGuard },
  ],
  exports: SERVICES,
})
export class AuthModule implements NestModule {
  configure(consumer: MiddlewareConsumer): void {
    consumer.apply(json({ limit: '16kb' })).forRoutes('api');
    consumer.apply(formBody).forRoutes(LoginController);
  }
}
