import 'reflect-metadata';
import {
  Adapter,
  type AdapterOptions,
  controllerDir,
  EXIT_CODES,
  getAbsoluteInstanceDataDir,
} from '@iobroker/adapter-core';
import { keepHeapSmall } from './heap-size.js';
import { IoBrokerHost } from './iobroker/host.js';
import { Log } from './iobroker/log.js';
import { loadSettings, readSettings, SettingsError } from './settings/load-settings.js';

/** The controller calls this in compact mode, where several adapters share one process. */
export default function startAdapter(options: Partial<AdapterOptions> = {}): ioBroker.Adapter {
  let running: Promise<(() => Promise<void>) | undefined> | undefined;
  // The server checks values itself before it writes, without the controller's extra read for each one.
  const adapter = new Adapter({ ...options, name: 'mcp', strictObjectChecks: false });
  const setConnected = (val: boolean): Promise<unknown> => adapter.setState('info.connection', { val, ack: true });

  /** The controller does not restart an extension's process. web loads `extension.js` in its place. */
  function leaveToWeb(webInstance: string): void {
    adapter.log.info(`Served by ${webInstance === '*' ? 'every web instance' : webInstance}, so this process ends.`);
    adapter.terminate('It runs as an extension of web', EXIT_CODES.ADAPTER_REQUESTED_TERMINATION);
  }

  async function start(): Promise<(() => Promise<void>) | undefined> {
    const host = new IoBrokerHost(adapter, adapter.namespace, getAbsoluteInstanceDataDir(adapter), controllerDir);
    adapter.on('stateChange', (id, state) => host.stateChanges.next({ id, state: state ?? null }));
    adapter.on('objectChange', (id, object) => host.objectChanges.next({ id, object: object ?? null }));
    try {
      await setConnected(false);
      const { webInstance } = readSettings(adapter.config).settings;
      if (webInstance) {
        leaveToWeb(webInstance);
        return undefined;
      }
      const settings = loadSettings(adapter.config);
      const { startStandalone } = await import('./standalone.js');
      const stop = await startStandalone(host, settings, import.meta.main ? keepHeapSmall : undefined);
      await setConnected(true);
      return stop;
    } catch (error) {
      // Staying up, but disconnected, keeps the controller from restarting it into the same error again and again.
      if (error instanceof SettingsError) new Log(host).write('error', `Not serving. ${error.message}`);
      else {
        new Log(host).fault('Could not start', error);
        adapter.restart();
      }
      return undefined;
    }
  }

  async function stop(): Promise<void> {
    const stopServing = await running;
    await stopServing?.();
    await setConnected(false);
  }

  adapter.on('ready', () => void (running = start()));
  adapter.on('unload', (done) => void stop().then(done, done));
  return adapter;
}

if (import.meta.main) startAdapter();
