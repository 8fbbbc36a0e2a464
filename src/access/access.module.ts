import { Module } from '@nestjs/common';
import { CatalogModule } from '../catalog/catalog.module.js';
import { References } from '../references/references.js';
import { Access } from './access.js';
import { Credentials } from './credentials.js';
import { IdleEntries } from './idle-entries.js';
import { Policy } from './policy.js';
import { ReadGate } from './read-gate.js';

const SERVICES = [Access, Credentials, Policy, ReadGate, References];

@Module({
  imports: [CatalogModule],
  providers: [...SERVICES, IdleEntries],
  exports: [...SERVICES, CatalogModule],
})
export class AccessModule {}
