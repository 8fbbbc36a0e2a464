import { Failure } from '../common/failure.js';
import type { JsonRecord } from '../common/json.js';
import { present } from './config/controller.js';
import type { Switchboard } from './switchboard.js';

export interface Surroundings {
  board: Switchboard;
  setupUrl: () => Promise<string>;
}

interface OwnTool {
  title: string;
  description: string;
  required?: Record<string, string>;
  optional?: Record<string, string>;
  effect: 'read' | 'change' | 'destroy';
  run: (surroundings: Surroundings, args: { name: string; url: string; token?: string }) => Promise<object> | object;
}

const NAME = { name: "The controller's name, in any letter case" };

const TOOLS: Record<string, OwnTool> = {
  list_controllers: {
    title: 'List controllers',
    description: 'The controllers (buildings) that this bridge knows, and which one is selected.',
    effect: 'read',
    run({ board: { controllers } }) {
      const selected = controllers.selected()?.id;
      return { controllers: controllers.all().map((one) => ({ ...present(one), selected: one.id === selected })) };
    },
  },
  select_controller: {
    title: 'Select a controller',
    description:
      'Sends all further calls to this controller, and replaces the tools, resources and prompts with its own.',
    required: NAME,
    effect: 'change',
    async run({ board }, { name }) {
      await board.change(() => board.controllers.select(board.controllers.named(name).id));
      return board.status();
    },
  },
  add_controller: {
    title: 'Add a controller',
    description:
      'Stores a new controller. Only the first is selected at once. open_setup keeps the token out of the chat.',
    required: { name: 'A name for the building', url: 'Such as https://home.example; /mcp is appended where missing' },
    optional: { token: 'Its API token, unless it needs no sign-in' },
    effect: 'change',
    async run({ board }, fields) {
      const added = await board.change(() => board.controllers.add(fields));
      return { ...present(added), selected: board.controllers.selected()?.id === added.id };
    },
  },
  remove_controller: {
    title: 'Remove a controller',
    description: 'Forgets a controller and its token. No other is selected in its place.',
    required: NAME,
    effect: 'destroy',
    run: ({ board }, { name }) =>
      board.change(async () => {
        const controller = board.controllers.named(name);
        await board.controllers.remove(controller.id);
        return { removed: present(controller).name };
      }),
  },
  connection_status: {
    title: 'Check the connection',
    description: 'Which controller is selected, whether it answers or why not, and its instructions.',
    effect: 'read',
    run: ({ board }) => board.status(),
  },
  open_setup: {
    title: 'Open the setup page',
    description: 'Starts a local page where the person adds, tests and edits controllers, and accepts certificates.',
    effect: 'change',
    run: async ({ setupUrl }) => ({
      url: await setupUrl(),
      hint: 'Give this link to the person. Do not open it yourself.',
    }),
  },
};

export const OWN_TOOLS = Object.entries(TOOLS).map(([name, { title, description, required, optional, effect }]) => ({
  name,
  title,
  description,
  inputSchema: {
    type: 'object',
    properties: Object.fromEntries(
      Object.entries({ ...required, ...optional }).map(([key, text]) => [key, { type: 'string', description: text }]),
    ),
    required: Object.keys(required ?? {}),
  },
  annotations: { readOnlyHint: effect === 'read', destructiveHint: effect === 'destroy' },
}));

const PREFIX = 'controller_';
// Names that already have the prefix get another, so that no two tools ever share a name.
const COLLIDING = new RegExp(`^(?:${PREFIX})*(?:${Object.keys(TOOLS).join('|')})$`);

export function nameForClient(name: string): string {
  return COLLIDING.test(name) ? PREFIX + name : name;
}

/** Undefined for the bridge's own tools. */
export function nameForController(name: string): string | undefined {
  if (Object.hasOwn(TOOLS, name)) return undefined;
  return COLLIDING.test(name) ? name.slice(PREFIX.length) : name;
}

export async function runOwnTool(surroundings: Surroundings, name: string, args: JsonRecord): Promise<object> {
  const { required = {}, optional, effect, run } = TOOLS[name]!;
  const known = Object.keys({ ...required, ...optional });
  const given = Object.entries(args).filter(([, value]) => value !== null);
  const fits =
    Object.keys(required).every((key) => typeof args[key] === 'string') &&
    given.every(([key, value]) => known.includes(key) && typeof value === 'string');
  if (effect !== 'read' && !fits) {
    const message = `${name} takes ${known.length > 0 ? `${known.join(', ')} as text, and nothing else` : 'no arguments'}.`;
    throw new Failure('invalid_argument', message, 'Everything else is set by the person, through open_setup.');
  }
  return run(surroundings, Object.fromEntries(given) as Parameters<OwnTool['run']>[1]);
}
