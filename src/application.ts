import 'reflect-metadata';
import type { INestApplication } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import express, { type Express } from 'express';
import { AppModule } from './app.module.js';
import { serveOpenApi } from './health/open-api.js';
import { Drain } from './http/drain.js';
import { hostCheck } from './http/host-check.js';
import { networkCheck } from './http/network-check.js';
import { securityHeaders } from './http/security-headers.js';
import type { IoBrokerHost } from './iobroker/host.js';
import { ObjectsDb } from './iobroker/objects-db.js';
import { serveAssets } from './pages/assets.js';
import { SettingsError } from './settings/load-settings.js';
import type { Settings } from './settings/settings.js';

export interface Application {
  nest: INestApplication;
  handler: Express;
  /** Refuses new requests, lets those in flight finish, then closes streams and releases everything. */
  close: () => Promise<void>;
}

/** The whole server as a request handler. Listening is the entry point's business. */
export async function createApplication(host: IoBrokerHost, settings: Settings): Promise<Application> {
  const handler = express();
  handler.set('trust proxy', settings.trustedProxies);
  const drain = new Drain();
  handler.use(securityHeaders(), networkCheck(settings), hostCheck(settings), drain.admit);
  handler.use('/assets', serveAssets());
  const options = { logger: false as const, abortOnError: false, bodyParser: false };
  const nest = await NestFactory.create(AppModule.of(host, settings), new ExpressAdapter(handler), options);
  if ((await nest.get(ObjectsDb).get(settings.defaultUser))?.type !== 'user') {
    await nest.close();
    throw new SettingsError(`The setting "defaultUser" names ${settings.defaultUser}, but there is no such user.`);
  }
  serveOpenApi(nest);
  await nest.init();
  return { nest, handler, close: () => drain.finish().then(() => nest.close()) };
}
