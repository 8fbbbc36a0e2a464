import { isLocalHostname } from '../../common/addresses.js';
import type { Say } from '../../pages/page-context.js';
import type { Settings } from '../../settings/settings.js';
import type { Tone } from '../console-view.js';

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
  const checks: [applies: unknown, Tone, en: string, de: string][] = [
    [
      !enabled,
      'bad',
      'The endpoint is switched off. Switch it on under Activity.',
      'Der Endpunkt ist ausgeschaltet. Unter Aktivität einschalten.',
    ],
    [
      proxy && !proxy.isTrusted,
      'bad',
      `This page came through a proxy at ${proxy?.address} that is not trusted. Add it to the trusted proxies, or every visitor counts as that address.`,
      `Diese Seite kam über einen Proxy (${proxy?.address}), dem nicht vertraut wird. Unter „Vertrauenswürdige Proxys“ eintragen, sonst gilt jeder Besucher als diese Adresse.`,
    ],
    [
      proxy?.isTrusted && publicUrl && requestHost !== host,
      'bad',
      `The public URL is ${publicUrl}, but the proxy serves ${requestHost}. Clients refuse a sign-in for another address.`,
      `Die öffentliche URL ist ${publicUrl}, der Proxy bedient aber ${requestHost}. Clients lehnen eine Anmeldung für eine andere Adresse ab.`,
    ],
    [
      proxy && !publicUrl,
      'warn',
      'There is a proxy but no public URL. Set it to the address that clients use.',
      'Es gibt einen Proxy, aber keine öffentliche URL. Bitte die Adresse eintragen, die Clients verwenden.',
    ],
    [
      webInstance && auth && !oauth,
      'bad',
      'OAuth is off in the web instance, so clients get its login page instead of a sign-in. Allow third-party clients there.',
      'In der web-Instanz ist OAuth aus, Clients erhalten also nur deren Anmeldeseite. Dort Drittanbieter-Clients erlauben.',
    ],
    [
      !webInstance && auth && !oauth,
      'warn',
      'OAuth is off. Clients need a token; Claude on the web and ChatGPT cannot use one.',
      'OAuth ist aus. Clients brauchen ein Token; Claude im Web und ChatGPT können keines verwenden.',
    ],
    [
      !auth,
      isPublic ? 'bad' : 'warn',
      'Sign-in is off. Anyone on the local network can use the server, and public addresses are refused. That suits ioBroker Remote.',
      'Die Anmeldung ist aus. Jeder im lokalen Netz kann den Server nutzen, öffentliche Adressen werden abgewiesen. Für ioBroker Remote ist das richtig.',
    ],
    [
      auth && lanOnly,
      'warn',
      'Only the local network is served, so Claude on the web and ChatGPT are refused.',
      'Nur das lokale Netz wird bedient, Claude im Web und ChatGPT werden also abgewiesen.',
    ],
    [
      protocol !== 'https:',
      isPublic ? 'bad' : 'warn',
      'There is no HTTPS. Claude on the web and ChatGPT need it, and a public address; clients on your own network do not.',
      'HTTPS fehlt. Claude im Web und ChatGPT brauchen es, dazu eine öffentliche Adresse; Clients im eigenen Netz nicht.',
    ],
    [
      protocol === 'https:' && !isPublic,
      'warn',
      `${hostname} is a local address, which Claude on the web and ChatGPT cannot reach.`,
      `${hostname} ist eine lokale Adresse, die Claude im Web und ChatGPT nicht erreichen.`,
    ],
    [
      protocol === 'https:' && isPublic && port,
      'warn',
      `Claude on the web is reported to work only with port 443, not ${port}.`,
      `Claude im Web funktioniert Berichten zufolge nur mit Port 443, nicht mit ${port}.`,
    ],
    [
      /^(?:127\.|::1$)/.test(bind) && !publicUrl,
      'warn',
      `The server listens on ${bind}, so only this machine can reach it.`,
      `Der Server lauscht auf ${bind} und ist daher nur von diesem Rechner erreichbar.`,
    ],
    [
      readOnly,
      'warn',
      'All changes are stopped. Assistants can only read.',
      'Alle Änderungen sind gestoppt. Assistenten können nur lesen.',
    ],
  ];
  const findings = checks.filter(([applies]) => applies).map(([, tone, en, de]) => ({ tone, text: say(en, de) }));
  return findings.length > 0
    ? findings
    : [
        {
          tone: 'good',
          text: say(
            'Nothing in the settings would stop a client.',
            'Nichts in den Einstellungen hält einen Client auf.',
          ),
        },
      ];
}
