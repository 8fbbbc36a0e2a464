import { type DynamicModule, Module } from '@nestjs/common';
import type { Settings } from '../../settings/settings.js';
import { WebCredentials } from './web-credentials.js';
import { WebResourceController } from './web-resource.controller.js';

/** Sign-in through the web adapter. Empty in a server of its own, and while web asks for no sign-in. */
@Module({})
export class WebAuthModule {
  static of({ webInstance, auth, oauth }: Settings): DynamicModule {
    if (!webInstance || !auth) return { module: WebAuthModule };
    return { module: WebAuthModule, providers: [WebCredentials], controllers: oauth ? [WebResourceController] : [] };
  }
}
