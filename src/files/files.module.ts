import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { FileReader } from './file-reader.js';
import { FileWriter } from './file-writer.js';

const SERVICES = [FileReader, FileWriter];

@Module({ imports: [ChangesModule], providers: SERVICES, exports: SERVICES })
export class FilesModule {}
