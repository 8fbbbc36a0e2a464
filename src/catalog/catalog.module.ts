import { Module } from '@nestjs/common';
import { Catalog } from './catalog.js';
import { Enums } from './enums.js';
import { Search } from './search.js';

@Module({ providers: [Catalog, Enums, Search], exports: [Catalog, Enums, Search] })
export class CatalogModule {}
