import { SCENE_ID, SCRIPT_ID } from './home/automation.js';
import { HISTORY_DAYS, historyOf, LOGGED_IDS, writeHistory, type History } from './home/history.js';
import { buildHome } from './home/home.js';
import { Inbox, type Received } from './inbox.js';
import { withExports, type ExportedObject } from './object-export.js';
import { packageRoot, readJson } from './scratch/files.js';
import { ScratchIoBroker, type ScratchOptions } from './scratch/scratch-iobroker.js';
import { Simulator } from './simulator.js';

interface DemoHomeOptions extends ScratchOptions {
  /** Lets sensors wander and the meter count. On by default. */
  drift?: boolean;
  /** Loaded beside the home and simulated, as `--objects` does. `objects` and `states` are stored as they are. */
  extraObjects?: readonly ExportedObject[];
  /** How far the history reaches back. By default 14 months. */
  historyDays?: number;
  onMessage?: (message: Received) => void;
}

export interface DemoHome {
  iobroker: ScratchIoBroker;
  /** The samples that the history adapter was given, by state. */
  history: History;
  /** What the home has sent through its ntfy adapter. */
  inbox: Inbox;
  /** Ends every process and deletes the home. */
  stop: () => Promise<void>;
}

const SYSTEM_CONFIG = {
  language: 'de',
  country: 'Germany',
  city: 'Kassel',
  latitude: 51.31,
  longitude: 9.49,
  currency: '€',
  defaultHistory: 'history.0',
} as const;

/** These adapters call themselves alive before they have loaded their work. */
async function waitUntilWorking(iobroker: ScratchIoBroker, adapters: readonly string[]): Promise<void> {
  const logged = (text: string): boolean => iobroker.logText().includes(text);
  const signs = {
    history: (): boolean => LOGGED_IDS.every((id) => logged(`enabled logging of ${id}`)),
    scenes: async (): Promise<boolean> => Boolean(await iobroker.db.getState(SCENE_ID)),
    ntfy: async (): Promise<boolean> => (await iobroker.db.getState('ntfy.0.info.connection'))?.val === true,
    javascript: (): boolean => logged(`${SCRIPT_ID}: registered`),
  };
  for (const [adapter, isWorking] of Object.entries(signs)) {
    if (adapters.includes(adapter)) await iobroker.waitFor(`the ${adapter} adapter`, isWorking);
  }
}

/** Starts a fresh demo home with its history and its simulator, and no instance of this adapter yet. */
export async function startDemoHome(options: DemoHomeOptions = {}): Promise<DemoHome> {
  const { drift = true, extraObjects = [], adapters = ['history', 'scenes', 'javascript', 'ntfy'] } = options;
  const home = withExports(buildHome(), extraObjects);
  if (home.skipped.length > 0) {
    options.onProgress?.(
      `Leaving out ${home.skipped.length} imported object(s) with reserved or taken ids, such as ${home.skipped[0]}`,
    );
  }
  const inbox = new Inbox(options.onMessage);
  await inbox.open();
  const iobroker = await ScratchIoBroker.create({
    repository: readJson(packageRoot, 'config/demo/repository.json') as Record<string, unknown>,
    ...options,
    adapters,
    natives: { ntfy: { serverURL: inbox.url, defaultTopic: 'familie' }, ...options.natives },
    objects: [...home.objects, ...(options.objects ?? [])],
    states: { ...home.states, ...options.states },
    systemConfig: { ...SYSTEM_CONFIG, ...options.systemConfig },
  });
  const simulator = new Simulator(iobroker.db, home);
  const stop = (): Promise<void> => {
    simulator.stop();
    inbox.close();
    return iobroker.destroy();
  };
  try {
    const history = historyOf((id) => Number(home.states[id]?.val), options.historyDays ?? HISTORY_DAYS);
    writeHistory(iobroker.dataFolder, history);
    await iobroker.start();
    await waitUntilWorking(iobroker, adapters);
    if (drift) simulator.startDrift();
    return { iobroker, history, inbox, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
