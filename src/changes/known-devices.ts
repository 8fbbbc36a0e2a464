import { Injectable } from '@nestjs/common';
import type { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import type { Enums } from '../catalog/enums.js';
import type { Wording } from '../i18n/wording.js';
import type { Command } from './step.js';

/** What the home model knows of a state that belongs to a lock, a gate or an alarm system. */
export interface GuardedDevice {
  name: unknown;
  meaningOf(state: Entry, value: unknown): Wording | undefined;
  /** Whether this command is known to do nothing but lock it. */
  isLockedBy(state: Entry, value: unknown): boolean;
  /** How an edit of one of its states corrects what it is, or which way it turns, if it does. */
  recastBy(was: Entry, is: Entry): Wording | undefined;
}

/** By the id of each of their states. */
export type GuardedDeviceMap = ReadonlyMap<string, GuardedDevice>;

/** What the device behind a command state reports. That state itself may hold only the last command. */
export interface DeviceReport {
  /** What the state would hold if it mirrored the device. */
  val?: ioBroker.StateValue;
  /** The commands that would take the write back. */
  back?: Command[];
  /** The device passes through the values in between on its way. */
  travels?: true;
  isOffline?: boolean;
}

/** The devices lie above this layer. They set these when they start, and so add what only they can know. */
@Injectable()
export class KnownDevices {
  guarded!: () => Promise<GuardedDeviceMap>;
  /** Call it with a fork of the catalog before that is changed, and its result afterwards. */
  guardedAfterEdits!: (fork: Catalog, enums: Enums) => () => Promise<GuardedDeviceMap>;
  /** The other states in which a command to this one shows. */
  reportersOf!: (state: Entry) => Entry[];
  /** Of the device that a state belongs to, as its owner calls it. */
  nameOf!: (state: Entry, language?: string) => string | undefined;
  /** What a value in this state means to a resident. */
  valueInWords!: (state: Entry, value: string | number | boolean, language: string) => string;
  /** By the id of the state that is written. */
  reportsOn!: (writes: { entry: Entry; value: ioBroker.StateValue }[]) => Promise<ReadonlyMap<string, DeviceReport>>;
}
