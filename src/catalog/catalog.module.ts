import { Module } from '@nestjs/common';
import { Catalog } from './catalog.js';
import { CatchUp } from './catch-up.js';
import { Enums } from './enums.js';
import { NearIds } from './near-ids.js';

@Module({ providers: [Catalog, CatchUp, Enums, NearIds], exports: [Catalog, Enums, NearIds] })
export class CatalogModule {}
