import { Module } from '@nestjs/common';
import { ObjectsModule } from '../objects/objects.module.js';
import { StatesModule } from '../states/states.module.js';
import { Stations } from '../weather/stations.js';
import { AddOns } from './add-ons.js';
import { DeviceFinder } from './device-finder.js';
import { DeviceLister } from './device-lister.js';
import { GuardedDevices } from './guarded-devices.js';
import { Home } from './home.js';
import { HomeModel } from './model/home-model.js';
import { StateNames } from './names/state-names.js';
import { Assignments } from './organizing/assignments.js';
import { Organizer } from './organizing/organizer.js';
import { OutsideAir } from './outside-air.js';
import { HomeOverview } from './overview.js';
import { ChangeRecorder } from './recent/change-recorder.js';
import { RecentChanges } from './recent/recent-changes.js';
import { StatusCache } from './status/status-cache.js';
import { StatusReader } from './status/status-reader.js';

const SERVICES = [
  DeviceFinder,
  DeviceLister,
  Home,
  HomeModel,
  HomeOverview,
  Organizer,
  RecentChanges,
  StateNames,
  Stations,
  StatusReader,
];

@Module({
  imports: [StatesModule, ObjectsModule],
  providers: [...SERVICES, AddOns, Assignments, ChangeRecorder, GuardedDevices, OutsideAir, StatusCache],
  exports: SERVICES,
})
export class DevicesModule {}
