import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.js';
import { StatesModule } from '../states/states.module.js';
import { Acknowledgements } from './acknowledgements.js';
import { ConfirmingWriter } from './confirming-writer.js';
import { DeviceController } from './device-controller.js';
import { DevicePlanner } from './device-planner.js';
import { DeviceReporter } from './device-reporter.js';

const SERVICES = [ConfirmingWriter, DeviceController, DevicePlanner];

@Module({
  imports: [StatesModule, DevicesModule],
  providers: [...SERVICES, Acknowledgements, DeviceReporter],
  exports: [...SERVICES, DevicesModule],
})
export class ControlModule {}
