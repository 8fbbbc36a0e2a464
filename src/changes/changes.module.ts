import { Module } from '@nestjs/common';
import { AccessModule } from '../access/access.module.js';
import { Suggestions } from '../access/suggestions.js';
import { FileReader } from '../files/file-reader.js';
import { FileWriter } from '../files/file-writer.js';
import { ActionLog } from '../journal/action-log.js';
import { EnumLister } from '../objects/enum-lister.js';
import { ObjectPlanner } from '../objects/object-planner.js';
import { ObjectReader } from '../objects/object-reader.js';
import { ObjectSearch } from '../objects/object-search.js';
import { ObjectWriter } from '../objects/object-writer.js';
import { StatePlanner } from '../states/state-planner.js';
import { StateReader } from '../states/state-reader.js';
import { StateValues } from '../states/state-values.js';
import { StateWriter } from '../states/state-writer.js';
import { Inventory } from '../system/inventory.js';
import { LogWriter } from '../system/log-writer.js';
import { Logs } from '../system/logs.js';
import { Repository } from '../system/repository.js';
import { ChangeApplier } from './change-applier.js';
import { Guard } from './guard.js';
import { Reach } from './reach.js';
import { DeviceReports } from './undo/device-reports.js';
import { FileImages } from './undo/file-images.js';
import { Reversal } from './undo/reversal.js';
import { StepCapture } from './undo/step-capture.js';
import { Undoer } from './undo/undoer.js';
import { WriteGate } from './write-gate.js';
import { WriteRules } from './write-rules.js';

const SERVICES = [
  ActionLog,
  DeviceReports,
  EnumLister,
  FileReader,
  FileWriter,
  Guard,
  Inventory,
  LogWriter,
  Logs,
  ObjectPlanner,
  ObjectReader,
  ObjectSearch,
  ObjectWriter,
  Reach,
  Repository,
  StatePlanner,
  StateReader,
  StateValues,
  StateWriter,
  Suggestions,
  Undoer,
  WriteGate,
];

@Module({
  imports: [AccessModule],
  providers: [...SERVICES, ChangeApplier, FileImages, Reversal, StepCapture, WriteRules],
  exports: [...SERVICES, AccessModule],
})
export class InstallationModule {}
