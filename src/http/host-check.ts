import { isIP } from 'node:net';
import type { Request, RequestHandler } from 'express';
import { LOCAL_NAME } from '../common/addresses.js';
import { quote } from '../common/text.js';
import { wording } from '../i18n/wording.js';
import type { Settings } from '../settings/settings.js';
import { type Reason, turnAway } from './turn-away.js';

const OPEN_TO_ORIGINS = /^\/\.well-known\/|^(?:\/oauth)?\/(?:token|register|revoke)\/?$/;

function hostnameOf(url: string): string {
  return URL.parse(url)?.hostname.replace(/\.$/, '') ?? '';
}

function forbidden(message: string): Pick<Reason, 'status' | 'json'> {
  return { status: 403, json: { jsonrpc: '2.0', error: { code: -32000, message }, id: null } };
}

function refusalOf(request: Request, settings: Settings, listed: Set<string>): Reason | undefined {
  const host = hostnameOf(`http://${request.host ?? ''}`);
  const isKnown = listed.has(host) || LOCAL_NAME.test(host) || isIP(host) !== 0;
  if (!settings.auth && !isKnown)
    return {
      ...forbidden(`The host name ${quote(host)} is not allowed. Add it to the setting allowedHosts.`),
      text: wording('login.unknownHost', { host }),
    };
  const { origin } = request.headers;
  // These carry no cookies and act on no ambient authority, so clients that run in a browser may use them.
  if (settings.oauth && OPEN_TO_ORIGINS.test(request.path)) return undefined;
  if (origin === undefined || [host, ...listed].includes(hostnameOf(origin))) return undefined;
  return {
    ...forbidden(`Requests from the origin ${quote(origin)} are not allowed.`),
    text: wording('login.foreignForm'),
    console: settings.webInstance ? '/mcp/console' : '/console',
  };
}

/** Keeps web pages that the owner happens to visit from using the server through the owner's browser. */
export function hostCheck(settings: Settings): RequestHandler {
  const listed = new Set([...settings.allowedHosts, hostnameOf(settings.publicUrl)].filter(Boolean));
  return (request, response, next) => {
    const reason = refusalOf(request, settings, listed);
    return reason ? turnAway(request, response, next, reason) : next();
  };
}
