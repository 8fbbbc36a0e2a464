import { Module } from '@nestjs/common';
import { InstallationModule } from '../installation/installation.module.js';
import { ChangeRecorder } from './changes/change-recorder.js';
import { RecentChanges } from './changes/recent-changes.js';
import { Acknowledgements } from './control/acknowledgements.js';
import { ConfirmingWriter } from './control/confirming-writer.js';
import { DeviceController } from './control/device-controller.js';
import { DevicePlanner } from './control/device-planner.js';
import { DeviceFinder } from './device-finder.js';
import { DeviceLister } from './device-lister.js';
import { GuardedDevices } from './guarded-devices.js';
import { Home } from './home.js';
import { HomeModel } from './model/home-model.js';
import { Organizer } from './organizer.js';
import { HomeOverview } from './overview.js';
import { StatusReader } from './status-reader.js';

const SERVICES = [
  ConfirmingWriter,
  DeviceController,
  DeviceFinder,
  DeviceLister,
  DevicePlanner,
  Home,
  HomeModel,
  HomeOverview,
  Organizer,
  RecentChanges,
  StatusReader,
];

@Module({
  imports: [InstallationModule],
  providers: [...SERVICES, Acknowledgements, ChangeRecorder, GuardedDevices],
  exports: SERVICES,
})
export class HomeModule {}
