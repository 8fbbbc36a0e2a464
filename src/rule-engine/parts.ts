import { fold } from '../common/text.js';
import { createCalendar } from './calendar.js';
import { createCommands } from './commands.js';
import { createConditions } from './conditions.js';
import { createCourier } from './courier.js';
import { createEngine } from './engine.js';
import { supersede } from './lanes.js';
import { emptyMemory } from './memory.js';
import { createPresses } from './presses.js';
import { createRuns } from './runs.js';
import { createSwitchOffs } from './switch-offs.js';
import { createTriggers } from './triggers.js';
import { createValues, idsRead } from './values.js';
import type { Parts } from './world.js';

export const PARTS = {
  fold,
  idsRead,
  emptyMemory,

  supersede,
  createSwitchOffs,
  createValues,
  createCalendar,
  createConditions,
  createPresses,
  createTriggers,
  createCommands,
  createRuns,
  createEngine,
  createCourier,
} satisfies Parts;
