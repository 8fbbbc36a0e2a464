import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.js';
import { StatesModule } from '../states/states.module.js';
import { ObjectSearch } from './object-search.js';
import { Search } from './search.js';
import { Suggestions } from './suggestions.js';

@Module({
  imports: [StatesModule, DevicesModule],
  providers: [ObjectSearch, Search, Suggestions],
  exports: [ObjectSearch, Suggestions],
})
export class SearchModule {}
