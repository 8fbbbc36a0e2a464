import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.js';
import { StatesModule } from '../states/states.module.js';
import { TimersModule } from '../timers/timers.module.js';
import { Calendars } from './calendars.js';
import { Outlook } from './outlook.js';
import { Tariffs } from './tariffs.js';
import { WeatherOutlook } from './weather-outlook.js';

@Module({
  imports: [StatesModule, DevicesModule, TimersModule],
  providers: [Calendars, Outlook, Tariffs, WeatherOutlook],
  exports: [Outlook],
})
export class OutlookModule {}
