import { Injectable } from '@nestjs/common';
import type { Entry } from '../../catalog/entry.js';
import type { Command } from './step.js';

/** What the device behind a command state reports. That state itself may hold only the last command. */
export interface DeviceReport {
  /** What the state would hold if it mirrored the device. */
  val?: ioBroker.StateValue;
  /** The commands that would take the write back. */
  back?: Command[];
  /** The device passes through the values in between on its way. */
  travels?: true;
}

type Reporter = (writes: { entry: Entry; value: ioBroker.StateValue }[]) => Promise<ReadonlyMap<string, DeviceReport>>;

/** The devices lie above this layer, and add what only they can know. */
@Injectable()
export class DeviceReports {
  private reporter: Reporter = () => Promise.resolve(new Map());

  learnFrom(reporter: Reporter): void {
    this.reporter = reporter;
  }

  /** By the id of the state that is written. */
  on(writes: Parameters<Reporter>[0]): ReturnType<Reporter> {
    return writes.length > 0 ? this.reporter(writes) : Promise.resolve(new Map());
  }
}
