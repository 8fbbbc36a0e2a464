import type { fold } from '../common/text.js';
import type { createCalendar } from './calendar.js';
import type { createCommands } from './commands.js';
import type { createConditions } from './conditions.js';
import type { createCourier } from './courier.js';
import type { createEngine } from './engine.js';
import type { supersede } from './lanes.js';
import type { emptyMemory } from './memory.js';
import type { createPresses } from './presses.js';
import type { SunEvent } from './program.js';
import type { createRuns } from './runs.js';
import type { createSwitchOffs } from './switch-offs.js';
import type { createTriggers } from './triggers.js';
import type { createValues, idsRead } from './values.js';

export type Reported = Pick<ioBroker.State, 'val' | 'ts'> & Partial<Pick<ioBroker.State, 'ack' | 'lc' | 'q'>>;

export interface SunCalc {
  getTimes(date: Date, latitude: number, longitude: number): Record<SunEvent, Date>;
  /** In radians, from the south. */
  getPosition(date: Date, latitude: number, longitude: number): { azimuth: number; altitude: number };
}

/** All that the engine knows of what is around it: the home as it is, or as it was. */
export interface World {
  now(): number;
  /** A state that is missing here is unknown, which is not the same as having no value. */
  states: Map<string, Reported>;
  sun?: SunCalc;
  /** In a replay, where a missing value is only missing from the log. */
  isPast?: true;
  warn(text: string): void;
}

/** The functions of the engine. Each is copied into a script by itself, so they reach each other only through this. */
export interface Parts {
  fold: typeof fold;
  idsRead: typeof idsRead;
  emptyMemory: typeof emptyMemory;

  supersede: typeof supersede;
  createSwitchOffs: typeof createSwitchOffs;
  createValues: typeof createValues;
  createCalendar: typeof createCalendar;
  createConditions: typeof createConditions;
  createTriggers: typeof createTriggers;
  createCommands: typeof createCommands;
  createRuns: typeof createRuns;
  createEngine: typeof createEngine;
  createCourier: typeof createCourier;
  /** Only in a rule that needs it. */
  createPresses?: typeof createPresses;
}
