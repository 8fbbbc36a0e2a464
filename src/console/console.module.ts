import { type MiddlewareConsumer, Module, type NestModule } from '@nestjs/common';
import { InstallationModule } from '../installation/installation.module.js';
import { formBody } from '../pages/form-body.js';
import { ApprovalController } from './approval.controller.js';

@Module({ imports: [InstallationModule], controllers: [ApprovalController] })
export class ConsoleModule implements NestModule {
  configure(consumer: MiddlewareConsumer): void {
    consumer.apply(formBody).forRoutes(ApprovalController);
  }
}
