import { type DynamicModule, Module } from '@nestjs/common';
import { HealthModule } from './health/health.module.js';
import type { IoBrokerHost } from './iobroker/host.js';
import { IoBrokerModule } from './iobroker/iobroker.module.js';
import { McpModule } from './mcp/mcp.module.js';
import { PromptsModule } from './prompts/prompts.module.js';
import { ResourcesModule } from './resources/resources.module.js';
import type { Settings } from './settings/settings.js';
import { SettingsModule } from './settings/settings.module.js';
import { ToolsModule } from './tools/tools.module.js';

@Module({})
export class AppModule {
  static of(host: IoBrokerHost, settings: Settings): DynamicModule {
    return {
      module: AppModule,
      imports: [
        SettingsModule.of(settings),
        IoBrokerModule.of(host),
        McpModule,
        ToolsModule,
        ResourcesModule,
        PromptsModule,
        HealthModule,
      ],
    };
  }
}
