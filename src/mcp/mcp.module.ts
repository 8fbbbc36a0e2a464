import { type MiddlewareConsumer, Module, type NestModule } from '@nestjs/common';
import { DiscoveryModule } from '@nestjs/core';
import { CatalogModule } from '../catalog/catalog.module.js';
import { ChangesModule } from '../changes/changes.module.js';
import { DevicesModule } from '../devices/devices.module.js';
import { CallGuard } from './call-guard.js';
import { ListWatcher } from './list-watcher.js';
import { McpService } from './mcp-service.js';
import { Metrics } from './metrics.js';
import { PromptRegistry } from './prompts/prompt-registry.js';
import { ResourceRegistry } from './resources/resource-registry.js';
import { ActionRunner } from './tools/action-runner.js';
import { ToolPipeline } from './tools/tool-pipeline.js';
import { ToolRegistry } from './tools/tool-registry.js';
import { EndpointSwitch } from './transport/endpoint-switch.js';
import { jsonBody } from './transport/json-body.js';
import { McpController } from './transport/mcp.controller.js';
import { Presence } from './transport/presence.js';
import { RemoteRelay } from './transport/remote-relay.js';
import { ScopeCheck } from './transport/scope-check.js';
import { Sessions } from './transport/sessions.js';
import { StatelessRequests } from './transport/stateless-requests.js';

@Module({
  imports: [DiscoveryModule, CatalogModule, ChangesModule, DevicesModule],
  controllers: [McpController],
  providers: [
    ActionRunner,
    CallGuard,
    ListWatcher,
    McpService,
    Metrics,
    Presence,
    PromptRegistry,
    RemoteRelay,
    ResourceRegistry,
    ScopeCheck,
    Sessions,
    StatelessRequests,
    ToolPipeline,
    ToolRegistry,
  ],
  exports: [Metrics, Presence, Sessions],
})
export class McpModule implements NestModule {
  configure(consumer: MiddlewareConsumer): void {
    consumer.apply(EndpointSwitch, jsonBody).forRoutes(McpController);
  }
}
