import { plainToInstance } from 'class-transformer';
import { validateSync } from 'class-validator';
import { isLocalHostname } from '../common/addresses.js';
import type { JsonRecord } from '../common/json.js';
import { quote } from '../common/text.js';
import { Settings } from './settings.js';

/** A reason not to start that the owner can mend on the settings page. Its message is the whole report. */
export class SettingsError extends Error {}

const SECRET_SETTINGS = new Set(['ssoClientSecret', 'redisUrl']);

function isBlank(value: unknown): boolean {
  return value === null || value === undefined || (typeof value === 'string' && value.trim() === '');
}

function conflictsIn(settings: Settings): string[] {
  const conflicts: string[] = [];
  const { protocol, hostname = '', pathname = '/' } = URL.parse(settings.publicUrl) ?? {};
  if (protocol === 'http:' && !isLocalHostname(hostname)) {
    conflicts.push(
      `The setting "publicUrl" is plain http for the remote host ${hostname}: passwords and tokens would travel in clear, and clients refuse it. Use https.`,
    );
  }
  if (pathname !== '/')
    conflicts.push(
      `The setting "publicUrl" has the path ${pathname}, but OAuth discovery works only at a host's root.`,
    );
  if (/[?#@]/.test(settings.publicUrl))
    conflicts.push('The setting "publicUrl" must not hold a user name, a query or a fragment.');
  if (settings.ssoIssuer && !settings.ssoClientId) conflicts.push('The setting "ssoIssuer" needs "ssoClientId".');
  if (settings.secure && !settings.webInstance && !(settings.certPublic && settings.certPrivate)) {
    conflicts.push('The setting "secure" needs "certPublic" and "certPrivate".');
  }
  return conflicts;
}

export function loadSettings(native: object): Settings {
  const given: JsonRecord = Object.fromEntries(Object.entries(native).filter(([, value]) => !isBlank(value)));
  const settings = plainToInstance(Settings, given);
  const invalid = validateSync(settings, { whitelist: true }).map(
    ({ property, constraints = {} }) =>
      `The setting "${property}" ${Object.values(constraints)[0]}, but is ${SECRET_SETTINGS.has(property) ? 'not' : quote(given[property])}.`,
  );
  const problems = invalid.length > 0 ? invalid : conflictsIn(settings);
  if (problems.length > 0) throw new SettingsError(problems.join(' '));
  return settings;
}

/** Inside web, its port, TLS and sign-in apply, whatever our instance still holds from a life of its own. */
export function loadHostedSettings(native: object, webNative: object): Settings {
  const own = native as JsonRecord;
  const { port, bind, secure, auth, oauth, publicUrl, defaultUser } = webNative as JsonRecord;
  return loadSettings({
    ...own,
    port,
    bind: isBlank(bind) ? '0.0.0.0' : bind,
    secure: Boolean(secure),
    auth: Boolean(auth),
    oauth: Boolean(auth && oauth),
    ssoIssuer: '',
    publicUrl: isBlank(publicUrl) ? own.publicUrl : publicUrl,
    defaultUser: isBlank(own.defaultUser) ? defaultUser : own.defaultUser,
  });
}
