import { type DynamicModule, Module } from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { AuthModule } from './auth/auth.module.js';
import { OAuthRecordsModule } from './auth/oauth/oauth-records.module.js';
import { WebAuthModule } from './auth/web/web-auth.module.js';
import { ConsoleModule } from './console/console.module.js';
import { HealthModule } from './health/health.module.js';
import { ErrorFilter } from './http/error.filter.js';
import type { IoBrokerHost } from './iobroker/host.js';
import { IoBrokerModule } from './iobroker/iobroker.module.js';
import { JournalModule } from './journal/journal.module.js';
import { McpModule } from './mcp/mcp.module.js';
import { PagesModule } from './pages/pages.module.js';
import { PromptsModule } from './prompts/prompts.module.js';
import { ResourcesModule } from './resources/resources.module.js';
import type { Settings } from './settings/settings.js';
import { SettingsModule } from './settings/settings.module.js';
import { StoreModule } from './store/store.module.js';
import { ToolsModule } from './tools/tools.module.js';

async function loadOAuth(): Promise<DynamicModule> {
  return { module: (await import('./auth/oauth/oauth.module.js')).OAuthModule };
}

@Module({})
export class AppModule {
  static of(host: IoBrokerHost, settings: Settings): DynamicModule {
    return {
      module: AppModule,
      providers: [{ provide: APP_FILTER, useClass: ErrorFilter }],
      imports: [
        SettingsModule.of(settings),
        IoBrokerModule.of(host),
        StoreModule,
        JournalModule,
        PagesModule,
        AuthModule,
        OAuthRecordsModule,
        // Inside web, web is the authorization server.
        ...(settings.auth && settings.oauth && !settings.webInstance ? [loadOAuth()] : []),
        ...(settings.ssoIssuer
          ? [import('./auth/sso/sso.module.js').then(({ SsoModule }) => ({ module: SsoModule }))]
          : []),
        WebAuthModule.of(settings),
        McpModule,
        ToolsModule,
        ResourcesModule,
        PromptsModule,
        HealthModule,
        ConsoleModule,
      ],
    };
  }
}
