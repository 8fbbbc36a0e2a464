import { createRequire } from 'node:module';
import { join } from 'node:path';
import { HOST_NAME } from './configuration.js';

/** The parts in use of the controller's database clients, which are loaded from its installation. */
export interface ObjectsClient {
  getObject(id: string): Promise<ioBroker.Object | null>;
  getObjectList(range: { startkey: string; endkey: string }): Promise<{ rows: { value: ioBroker.Object }[] }>;
  setObject(id: string, object: object): Promise<unknown>;
  delObject(id: string): Promise<void>;
  readFile(adapter: string, path: string): Promise<{ file: Buffer | string }>;
  writeFile(adapter: string, path: string, content: Buffer | string): Promise<void>;
  destroy(): Promise<void>;
}

export interface StatesClient {
  getState(id: string): Promise<ioBroker.State | null>;
  getStates(ids: string[]): Promise<(ioBroker.State | null)[]>;
  setState(id: string, state: ioBroker.SettableState): Promise<unknown>;
  delState(id: string): Promise<unknown>;
  subscribeUser(pattern: string): Promise<void>;
  subscribeMessage(address: string): Promise<void>;
  pushMessage(address: string, message: object): Promise<void>;
  pushLog(address: string, entry: object): Promise<unknown>;
  destroy(): Promise<void>;
}

const SILENT_LOGGER = Object.fromEntries(
  ['silly', 'debug', 'info', 'warn', 'error'].map((level) => [level, (): void => {}]),
);

export function connectClient<Client>(
  installation: string,
  database: 'objects' | 'states',
  settings: object,
): Promise<Client> {
  const load = createRequire(join(installation, 'package.json'));
  const library = load(`@iobroker/db-${database}-redis`) as { Client: new (settings: object) => Client };
  return new Promise((resolve) => {
    const connected = (): void => resolve(client);
    const client = new library.Client({ ...settings, hostname: HOST_NAME, logger: SILENT_LOGGER, connected });
  });
}
