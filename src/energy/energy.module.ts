import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.js';
import { HistoryModule } from '../history/history.module.js';
import { StatesModule } from '../states/states.module.js';
import { EnergyReports } from './energy-reports.js';
import { MeterFinder } from './meter-finder.js';
import { PeriodReports } from './period-report.js';
import { Prices } from './price.js';
import { UsageReader } from './usage-reader.js';

@Module({
  imports: [StatesModule, DevicesModule, HistoryModule],
  providers: [EnergyReports, MeterFinder, PeriodReports, Prices, UsageReader],
  exports: [EnergyReports],
})
export class EnergyModule {}
