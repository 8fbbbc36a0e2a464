import { isIP } from 'node:net';
import { Transform } from 'class-transformer';
import { ValidateBy } from 'class-validator';
import ipaddr from 'ipaddr.js';
import { isSafeUrl } from '../common/addresses.js';
import { isRecord, textOf } from '../common/json.js';
import { type EnergyMeterRow, EnergyMeters } from './energy-meters.js';
import { parseRedisUrl, REDIS_URL_FORMS } from './redis-url.js';
import { IdList, List, Must, Price, Switch, Text, Whole } from './setting-fields.js';

function hostnameIn(text: string): string {
  return URL.parse(text.includes('://') ? text : `http://${text}`)?.hostname.replace(/\.$/, '') ?? text;
}

export function userId(name: string): string {
  const bare = name.trim().replace(/^system\.user\./i, '');
  return `system.user.${bare.toLowerCase().replace(/[\s.]/g, '_')}`;
}

/** Reads "Anna = anna@example.org", "Anna <anna@example.org>", "Opa: +49 170 1234567", or an address alone. */
export function splitRecipient(text: string): { name: string; address: string } {
  const [, name, typed = text] = /^([^@]*?)\s*[=:<]\s*(.*?)>?$/.exec(text) ?? [];
  const address = typed.includes('@') ? typed : typed.replace(/[\s()/]|(?<=\d)-/g, '').replace(/^00/, '+');
  return { name: name || address, address };
}

export interface SsoMapping {
  claim: string;
  value: string;
  user: string;
}

function cleanMapping(row: unknown): SsoMapping {
  const [claim = '', value = '', user = ''] = ['claim', 'value', 'user'].map((key) =>
    isRecord(row) ? textOf(row[key]).trim() : '',
  );
  return { claim, value, user: user && userId(user) };
}

export const TOOLSETS = [
  'home',
  'history',
  'outlook',
  'states',
  'objects',
  'automation',
  'files',
  'system',
  'upkeep',
] as const;
export type Toolset = (typeof TOOLSETS)[number];

export function isToolset(name: string): name is Toolset {
  return (TOOLSETS as readonly string[]).includes(name);
}

/** The instance's `native`, cleaned and validated. A missing or empty setting has the default given here. */
export class Settings {
  @Whole(1, 65535)
  readonly port: number = 8093;

  @Text((text) => (text.toLowerCase() === 'localhost' ? '127.0.0.1' : text.replace(/^\[(.*)]$/, '$1')))
  @Must('be an IP address, such as 127.0.0.1 or 0.0.0.0', (text) => isIP(text) !== 0)
  readonly bind: string = '127.0.0.1';

  @Switch()
  readonly secure: boolean = false;

  @Text()
  readonly certPublic: string = '';

  @Text()
  readonly certPrivate: string = '';

  @Text()
  readonly certChained: string = '';

  @Text()
  @Must('be a web instance such as web.0, or *', (text) => /^(?:web\.\d+|\*|)$/.test(text))
  readonly webInstance: string = '';

  @Text((text) => (URL.parse(text)?.href ?? text).replace(/((?<!\/)\/mcp)?\/*$/i, ''))
  @Must(
    'be an address such as https://home.example',
    (text) => !text || /^https?:$/.test(URL.parse(text)?.protocol ?? ''),
  )
  readonly publicUrl: string = '';

  @List(hostnameIn)
  @Must('list host names, such as home.example', (text) => /^[\w.-]+$|^\[[\da-f:]+]$/.test(text))
  readonly allowedHosts: string[] = [];

  @List((text) => (text.toLowerCase() === 'localhost' ? 'loopback' : text))
  @Must(
    'list addresses or ranges, such as 127.0.0.1 or 172.18.0.0/16',
    (text) =>
      text === 'loopback' ||
      isIP(text) !== 0 ||
      (ipaddr.isValidCIDR(text) && isIP(text.split('/')[0]!) !== 0 && !text.endsWith('/0')),
  )
  readonly trustedProxies: string[] = [];

  @Switch()
  readonly lanOnly: boolean = false;

  @Text()
  @Must(`be ${REDIS_URL_FORMS}`, (text) => !text || parseRedisUrl(text) !== undefined)
  readonly redisUrl: string = '';

  @Switch()
  readonly auth: boolean = false;

  @Switch()
  readonly oauth: boolean = false;

  @Switch()
  readonly oauthDynamicRegistration: boolean = true;

  @Text((text) => text.replace(/\/\.well-known\/openid-configuration\/?$/, ''))
  @Must('be an https address', (text) => !text || isSafeUrl(text))
  readonly ssoIssuer: string = '';

  @Text()
  readonly ssoLabel: string = '';

  @Text()
  readonly ssoClientId: string = '';

  @Text()
  readonly ssoClientSecret: string = '';

  @Text()
  readonly ssoScope: string = 'openid profile email';

  @Transform(({ value }) =>
    Array.isArray(value) ? value.map(cleanMapping).filter((row) => row.value || row.user) : value,
  )
  @ValidateBy(
    {
      name: 'mappings',
      validator: {
        validate: (rows: unknown): boolean =>
          Array.isArray(rows) && rows.every((row: SsoMapping) => row.claim && row.value && row.user),
      },
    },
    { message: 'must be rows that each have a claim, a value and a user' },
  )
  readonly ssoMappings: SsoMapping[] = [];

  @Text(userId)
  readonly defaultUser: string = 'system.user.admin';

  @Switch()
  readonly allowSetState: boolean = true;

  @Switch()
  readonly setStateDestructive: boolean = true;

  @Switch()
  readonly allowObjectChange: boolean = false;

  @Switch()
  readonly allowScripts: boolean = false;

  @Switch()
  readonly allowUpkeep: boolean = false;

  @IdList()
  readonly hidden: string[] = [];

  @IdList()
  readonly readOnly: string[] = [];

  @Switch()
  readonly guarding: boolean = true;

  @IdList()
  readonly guarded: string[] = [];

  @Whole(1, 1_000_000)
  readonly maxWritesPerMinute: number = 300;

  @List()
  @Must(
    'list email addresses, phone numbers with their + or Telegram chat ids, such as Anna = anna@example.org',
    (text) => /^(?:[^\s@]+@[^\s@]+|\+\d{6,15}|-?[1-9]\d*)$/.test(splitRecipient(text).address),
  )
  readonly messageRecipients: string[] = [];

  @Text()
  readonly defaultMessenger: string = '';

  @Whole(0, 100_000)
  readonly maxMessagesPerHour: number = 60;

  /** A price for one kWh, or the id of a state that holds it. A report says so if it is neither. */
  @Price()
  readonly energyPrice: string = '';

  @Price()
  readonly feedInPrice: string = '';

  @EnergyMeters()
  readonly energyMeters: EnergyMeterRow[] = [];

  @Whole(1, 3650)
  readonly journalDays: number = 90;

  @Whole(1, 10_000)
  readonly journalMegabytes: number = 50;

  /** Empty for all. */
  @List((text) => text.toLowerCase())
  @Must(`list toolsets out of ${TOOLSETS.join(', ')}`, isToolset)
  readonly toolsets: Toolset[] = [];

  offers(toolset: Toolset): boolean {
    return this.toolsets.length === 0 || this.toolsets.includes(toolset);
  }
}

export type SettingName = Exclude<keyof Settings, 'offers'>;
