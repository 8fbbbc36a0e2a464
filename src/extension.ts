import 'reflect-metadata';
import { controllerDir, getAbsoluteInstanceDataDir } from '@iobroker/adapter-core';
import type { Express } from 'express';
import { type Application, createApplication } from './application.js';
import { exposureWarning } from './http/network-check.js';
import { mountInWeb } from './http/web-mount.js';
import { IoBrokerHost } from './iobroker/host.js';
import { HostedInstance } from './iobroker/hosted-instance.js';
import { Log } from './iobroker/log.js';
import { hostedNative, loadSettings, SettingsError } from './settings/load-settings.js';

/** The server inside the web adapter, which loads this file, constructs the class and calls its methods. */
export default class WebExtension {
  private readonly host: IoBrokerHost;
  private readonly instance: HostedInstance;
  private readonly running: Promise<Application | undefined>;
  private readonly unmount: () => void;

  constructor(_server: unknown, _settings: unknown, web: ioBroker.Adapter, own: ioBroker.InstanceObject, app: Express) {
    const namespace = own._id.replace('system.adapter.', '');
    this.host = new IoBrokerHost(web, namespace, getAbsoluteInstanceDataDir(namespace), controllerDir);
    this.instance = new HostedInstance(this.host, own);
    // Requests wait here for the start, so that web's own start does not.
    this.unmount = mountInWeb(app, async () => (await this.running)?.handler);
    this.running = this.start(own.native, web.config);
  }

  stateChange(id: string, state?: ioBroker.State | null): void {
    this.host.stateChanges.next({ id, state: state ?? null });
  }

  objectChange(id: string, object?: ioBroker.Object | null): void {
    this.host.objectChanges.next({ id, object: object ?? null });
  }

  welcomePage(): object {
    const link = 'mcp/console';
    return { link, localLink: link, name: 'MCP', img: 'mcp/assets/icon.svg', color: '#164477', order: 10, pro: false };
  }

  async unload(): Promise<void> {
    const application = await this.running;
    await Promise.all([this.instance.reportStopped(), application?.close()]).finally(this.unmount);
  }

  private async start(native: object, webNative: object): Promise<Application | undefined> {
    const log = new Log(this.host);
    try {
      await this.instance.prepare();
      const settings = loadSettings(hostedNative(native, webNative));
      const application = await createApplication(this.host, settings);
      const warning = exposureWarning(settings);
      if (warning) log.write('warn', warning);
      log.write('info', `Serving MCP at /mcp on port ${settings.port}`);
      this.instance.reportServing();
      return application;
    } catch (error) {
      if (error instanceof SettingsError) log.write('error', `Not serving. ${error.message}`);
      else log.fault('Could not start', error);
      return undefined;
    }
  }
}
