import { GetStatesTool } from './get-states.tool.js';
import { SetStateTool } from './set-state.tool.js';
import { SetStatesTool } from './set-states.tool.js';

export const STATES_TOOLS = [GetStatesTool, SetStateTool, SetStatesTool];
