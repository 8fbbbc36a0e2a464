import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { isLocalHostname } from '../common/addresses.js';
import type { JsonRecord } from '../common/json.js';
import { quote } from '../common/text.js';
import { type SettingName, Settings } from './settings.js';

/** A reason not to start that the owner can mend on the settings page. Its message is the whole report. */
export class SettingsError extends Error {}

/** The settings page runs this file too. It shows a fault beside `setting`, and words it by `cause`. */
export interface Fault {
  setting: SettingName;
  cause: 'invalid' | 'plainHttp' | 'notAnOrigin' | 'noClientId' | 'noCertificate';
  message: string;
}

const SECRET_SETTINGS = new Set(['ssoClientSecret', 'redisUrl']);

export function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (typeof value === 'string' && value.trim() === '');
}

function* conflictsIn(settings: Settings): Generator<Fault> {
  const { protocol, hostname = '', pathname = '/' } = URL.parse(settings.publicUrl) ?? {};
  if (protocol === 'http:' && !isLocalHostname(hostname)) {
    const message = `The setting "publicUrl" is plain http for the remote host ${hostname}: passwords and tokens would travel in clear, and clients refuse it. Use https.`;
    yield { setting: 'publicUrl', cause: 'plainHttp', message };
  }
  if (pathname !== '/') {
    const message = `The setting "publicUrl" has the path ${pathname}, but OAuth discovery works only at a host's root.`;
    yield { setting: 'publicUrl', cause: 'notAnOrigin', message };
  }
  if (/[?#@]/.test(settings.publicUrl)) {
    const message = 'The setting "publicUrl" must not hold a user name, a query or a fragment.';
    yield { setting: 'publicUrl', cause: 'notAnOrigin', message };
  }
  if (settings.ssoIssuer && !settings.ssoClientId)
    yield { setting: 'ssoClientId', cause: 'noClientId', message: 'The setting "ssoIssuer" needs "ssoClientId".' };
  if (settings.secure && !settings.webInstance && !(settings.certPublic && settings.certPrivate)) {
    const message = 'The setting "secure" needs "certPublic" and "certPrivate".';
    yield { setting: settings.certPublic ? 'certPrivate' : 'certPublic', cause: 'noCertificate', message };
  }
}

/** A setting that is invalid by itself has its default in the result, and so causes no further fault. */
export function readSettings(native: object): { settings: Settings; faults: Fault[] } {
  const given: JsonRecord = Object.fromEntries(Object.entries(native).filter(([, value]) => !isBlank(value)));
  const settings = plainToInstance(Settings, given);
  const invalid = validateSync(settings, { whitelist: true }).map(({ property, constraints = {} }): Fault => ({
    setting: property as SettingName,
    cause: 'invalid',
    message: `The setting "${property}" ${Object.values(constraints)[0]}, but is ${SECRET_SETTINGS.has(property) ? 'not' : quote(given[property])}.`,
  }));
  for (const { setting } of invalid) Object.assign(settings, { [setting]: new Settings()[setting] });
  return { settings, faults: [...invalid, ...conflictsIn(settings)] };
}

export function loadSettings(native: object): Settings {
  const { settings, faults } = readSettings(native);
  if (faults.length > 0) throw new SettingsError(faults.map(({ message }) => message).join(' '));
  return settings;
}

/** Inside web, its port, TLS and sign-in apply, whatever our instance still holds from a life of its own. */
export function hostedNative(native: object, webNative: object): JsonRecord {
  const own = Object.fromEntries(Object.entries(native).filter(([name]) => !/^(?:sso|cert)/.test(name))) as JsonRecord;
  const { port, bind, secure, auth, oauth, publicUrl, defaultUser } = webNative as JsonRecord;
  return {
    ...own,
    port,
    bind: isBlank(bind) ? '0.0.0.0' : bind,
    secure: Boolean(secure),
    auth: Boolean(auth),
    oauth: Boolean(auth && oauth),
    publicUrl: isBlank(publicUrl) ? own.publicUrl : publicUrl,
    defaultUser: isBlank(own.defaultUser) ? defaultUser : own.defaultUser,
  };
}
