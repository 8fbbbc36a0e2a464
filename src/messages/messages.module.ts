import { Module } from '@nestjs/common';
import { ChangesModule } from '../changes/changes.module.js';
import { DevicesModule } from '../devices/devices.module.js';
import { Channels } from './channels.js';
import { Messages } from './messages.js';

@Module({
  imports: [ChangesModule, DevicesModule],
  providers: [Channels, Messages],
  exports: [Messages],
})
export class MessagesModule {}
