import { once } from 'node:events';
import { createServer, IncomingMessage, type Server, type ServerOptions, ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { isIPv6 } from 'node:net';
import type { Express } from 'express';
import { messageOf } from '../common/failure.js';
import { SettingsError } from '../settings/load-settings.js';
import type { Settings } from '../settings/settings.js';
import type { Certificates } from './certificates.js';

// Longer than a proxy keeps an idle connection, so that it never reuses one that is just being closed.
const KEEP_ALIVE_MS = 95_000;

export function ownUrl({ secure, bind, port }: Settings): string {
  return `${secure ? 'https' : 'http'}://${isIPv6(bind) ? `[${bind}]` : bind}:${port}`;
}

function listenProblem(error: unknown, { port, bind }: Settings): string {
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'EADDRINUSE') return `Port ${port} on ${bind} is taken by another program. Change the setting "port".`;
  if (code === 'EADDRNOTAVAIL') return `The setting "bind" is ${bind}, which is not an address of this machine.`;
  return `Cannot listen on port ${port} of ${bind}: ${messageOf(error)}. Check the settings "port" and "bind".`;
}

/** Express changes the prototype of each request and response, which makes all later access to them slow. These have it already. */
function messageClassesFor(app: Express): ServerOptions {
  class Request extends IncomingMessage {}
  class Response<Incoming extends IncomingMessage> extends ServerResponse<Incoming> {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];
  return { IncomingMessage: Request, ServerResponse: Response };
}

export async function listen(handler: Express, settings: Settings, certificates?: Certificates): Promise<Server> {
  const options = { ...messageClassesFor(handler), ...certificates };
  const server = certificates ? createSecureServer(options, handler) : createServer(options, handler);
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  try {
    await once(server.listen(settings.port, settings.bind), 'listening');
  } catch (error) {
    throw new SettingsError(listenProblem(error, settings));
  }
  return server;
}
