import type { RequestHandler } from 'express';
import ipaddr from 'ipaddr.js';
import { isLocalAddress } from '../common/addresses.js';
import { wording } from '../i18n/wording.js';
import type { Settings } from '../settings/settings.js';
import { turnAway } from './turn-away.js';

export function networkCheck({ lanOnly, auth }: Settings): RequestHandler {
  const reason = auth ? 'the setting lanOnly is on' : 'sign-in is off';

  return (request, response, next) => {
    if ((auth && !lanOnly) || isLocalAddress(request.ip ?? '')) return next();
    const error_description = `This server answers only its local network, because ${reason}.`;
    const json = { error: 'network_authentication_required', error_description };
    turnAway(request, response, next, { status: 511, json, text: wording('login.localNetworkOnly') });
  };
}

export function exposureWarning({ auth, bind, port, defaultUser }: Settings): string | undefined {
  if (auth || ipaddr.process(bind).range() === 'loopback') return undefined;
  return `Sign-in is off and the server listens on ${bind}, port ${port}: every device in the local network can act as ${defaultUser}. Turn on "auth", or set "bind" to 127.0.0.1.`;
}
