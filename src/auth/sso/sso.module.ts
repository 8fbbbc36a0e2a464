import { Module } from '@nestjs/common';
import { SsoProvider } from './provider.js';
import { SsoFlow } from './sso-flow.js';
import { SsoController } from './sso.controller.js';

@Module({ controllers: [SsoController], providers: [SsoFlow, SsoProvider] })
export class SsoModule {}
