import { isIP } from 'node:net';
import type { Request, RequestHandler } from 'express';
import { quote } from '../common/text.js';
import type { Settings } from '../settings/settings.js';

// Names that no stranger's DNS server can answer for, so a web page cannot rebind them to this server.
const LOCAL_NAME = /^[^.]+$|(?:^|\.)(?:localhost|local|lan|home|internal|localdomain|home\.arpa|fritz\.box)$/;

function hostnameOf(url: string): string {
  return URL.parse(url)?.hostname.replace(/\.$/, '') ?? '';
}

function refusalOf(request: Request, settings: Settings, listed: Set<string>): string | undefined {
  const host = hostnameOf(`http://${request.headers.host ?? ''}`);
  const isKnown = listed.has(host) || LOCAL_NAME.test(host) || isIP(host) !== 0;
  if (!settings.auth && !isKnown)
    return `The host name ${quote(host)} is not allowed. Add it to the setting allowedHosts.`;
  const { origin } = request.headers;
  if (origin === undefined || [host, ...listed].includes(hostnameOf(origin))) return undefined;
  return `Requests from the origin ${quote(origin)} are not allowed.`;
}

/** Keeps web pages that the owner happens to visit from using the server through the owner's browser. */
export function hostCheck(settings: Settings): RequestHandler {
  const listed = new Set([...settings.allowedHosts, hostnameOf(settings.publicUrl)].filter(Boolean));
  return (request, response, next) => {
    const message = refusalOf(request, settings, listed);
    if (!message) return next();
    response.status(403).json({ jsonrpc: '2.0', error: { code: -32000, message }, id: null });
  };
}
