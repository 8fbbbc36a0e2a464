import { Module } from '@nestjs/common';
import { CatalogModule } from '../catalog/catalog.module.js';
import { Access } from './access.js';
import { ReadGate } from './read-gate.js';

@Module({ imports: [CatalogModule], providers: [Access, ReadGate], exports: [Access, ReadGate, CatalogModule] })
export class AccessModule {}
