import { Module } from '@nestjs/common';
import { CatalogModule } from '../catalog/catalog.module.js';
import { Access } from './access.js';
import { Credentials } from './credentials.js';
import { Policy } from './policy.js';
import { ReadGate } from './read-gate.js';

@Module({
  imports: [CatalogModule],
  providers: [Access, Credentials, Policy, ReadGate],
  exports: [Access, Credentials, Policy, ReadGate, CatalogModule],
})
export class AccessModule {}
