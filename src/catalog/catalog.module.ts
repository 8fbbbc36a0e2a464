import { Module } from '@nestjs/common';
import { Catalog } from './catalog.js';
import { CatchUp } from './catch-up.js';
import { Enums } from './enums.js';
import { Search } from './search.js';

@Module({ providers: [Catalog, CatchUp, Enums, Search], exports: [Catalog, Enums, Search] })
export class CatalogModule {}
