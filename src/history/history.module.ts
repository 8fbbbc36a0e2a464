import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.js';
import { ObjectsModule } from '../objects/objects.module.js';
import { StatesModule } from '../states/states.module.js';
import { HistorySources } from './history-sources.js';
import { HistorySubjects } from './history-subjects.js';
import { History } from './history.js';
import { Loggers } from './loggers.js';
import { LoggingWriter } from './logging-writer.js';
import { Rankings } from './ranking.js';
import { SampleReader } from './sample-reader.js';
import { SeriesNames } from './series-names.js';
import { SeriesReader } from './series-reader.js';

@Module({
  imports: [StatesModule, DevicesModule, ObjectsModule],
  providers: [
    History,
    HistorySources,
    HistorySubjects,
    Loggers,
    LoggingWriter,
    Rankings,
    SampleReader,
    SeriesNames,
    SeriesReader,
  ],
  exports: [History, HistorySources, Loggers, LoggingWriter, SampleReader, SeriesNames],
})
export class HistoryModule {}
