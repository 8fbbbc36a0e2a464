import 'reflect-metadata';
import { Adapter, type AdapterOptions, getAbsoluteInstanceDataDir } from '@iobroker/adapter-core';
import { IoBrokerHost } from './iobroker/host.js';
import { Log } from './iobroker/log.js';
import { loadSettings, SettingsError } from './settings/load-settings.js';
import { startStandalone } from './standalone.js';

/** The controller calls this in compact mode, where several adapters share one process. */
export default function startAdapter(options: Partial<AdapterOptions> = {}): ioBroker.Adapter {
  let running: Promise<(() => Promise<void>) | undefined> | undefined;
  // The server checks values itself before it writes, without the controller's extra read for each one.
  const adapter = new Adapter({ ...options, name: 'mcp', strictObjectChecks: false });
  const setConnected = (val: boolean): Promise<unknown> => adapter.setState('info.connection', { val, ack: true });

  async function start(): Promise<(() => Promise<void>) | undefined> {
    const host = new IoBrokerHost(adapter, adapter.namespace, getAbsoluteInstanceDataDir(adapter));
    adapter.on('stateChange', (id, state) => host.stateChanges.next({ id, state: state ?? null }));
    adapter.on('objectChange', (id, object) => host.objectChanges.next({ id, object: object ?? null }));
    try {
      await setConnected(false);
      const stop = await startStandalone(host, loadSettings(adapter.config));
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
