import { isLocalHostname } from '../../common/addresses.js';
import type { Say } from '../../i18n/wording.js';
import type { Tone } from '../../pages/kit/parts.js';
import type { Settings } from '../../settings/settings.js';

export interface Circumstances {
  /** The origin that the server publishes. */
  origin: string;
  /** The host that the browser's request named. */
  requestHost: string;
  /** The address of a proxy that forwarded the request, and whether its headers count. */
  proxy?: { address: string; isTrusted: boolean };
  enabled: boolean;
  readOnly: boolean;
}

export interface Finding {
  tone: Tone;
  text: string;
}

/** What would stop a client, judged from the settings and from the request that asks. */
export function checkSetup(
  settings: Settings,
  { origin, requestHost, proxy, enabled, readOnly }: Circumstances,
  say: Say,
): Finding[] {
  const { protocol, hostname, host, port } = new URL(origin);
  const { auth, oauth, webInstance, publicUrl, lanOnly, bind } = settings;
  const isPublic = !isLocalHostname(hostname);
  const checks: [applies: unknown, Tone, text: string][] = [
    [!enabled, 'bad', say('setup.endpointSwitchedOff')],
    [proxy && !proxy.isTrusted, 'bad', say('setup.pageCameThroughProxy', { address: proxy?.address })],
    [
      proxy?.isTrusted && publicUrl && requestHost !== host,
      'bad',
      say('setup.otherPublicUrl', { publicUrl, requestHost }),
    ],
    [proxy && !publicUrl, 'warn', say('setup.proxyButNoPublic')],
    [webInstance && auth && !oauth, 'bad', say('setup.oauthOffWebInstance')],
    [!webInstance && auth && !oauth, 'warn', say('setup.oauthIsOff')],
    [!auth, isPublic ? 'bad' : 'warn', say('setup.signInOff')],
    [auth && lanOnly, 'warn', say('setup.onlyLocalNetworkServed')],
    [protocol !== 'https:', isPublic ? 'bad' : 'warn', say('setup.noHttps')],
    [protocol === 'https:' && !isPublic, 'warn', say('setup.hostnameLocalAddress', { hostname })],
    [protocol === 'https:' && isPublic && port, 'warn', say('setup.notPort443', { port })],
    [/^(?:127\.|::1$)/.test(bind) && !publicUrl, 'warn', say('setup.serverListensBind', { bind })],
    [readOnly, 'warn', say('setup.allChangesStopped')],
  ];
  const findings = checks.filter(([applies]) => applies).map(([, tone, text]) => ({ tone, text }));
  return findings.length > 0
    ? findings
    : [
        {
          tone: 'good',
          text: say('setup.nothingSettingsWouldStop'),
        },
      ];
}
