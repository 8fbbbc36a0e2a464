import { readFile } from 'node:fs/promises';
import { createSecureContext } from 'node:tls';
import { messageOf } from '../common/failure.js';
import { isRecord, textOf } from '../common/json.js';
import { quote } from '../common/text.js';
import type { ObjectsDb } from '../iobroker/objects-db.js';
import { SettingsError } from '../settings/load-settings.js';
import type { Settings } from '../settings/settings.js';

export interface Certificates {
  key: string;
  cert: string;
}

/** Each setting names a certificate of ioBroker's, which may itself hold a path, or is a path. */
export async function loadCertificates(settings: Settings, objects: ObjectsDb): Promise<Certificates> {
  const stored: unknown = (await objects.get('system.certificates'))?.native?.certificates;
  const load = async (setting: 'certPublic' | 'certPrivate' | 'certChained'): Promise<string> => {
    const name = settings[setting];
    const value = (isRecord(stored) && textOf(stored[name])) || name;
    if (!value || value.includes('-----BEGIN')) return value;
    return readFile(value, 'utf8').catch(() => {
      throw new SettingsError(
        `The setting "${setting}" is ${quote(name)}, which is neither an ioBroker certificate nor a readable file.`,
      );
    });
  };
  const certificates = {
    key: await load('certPrivate'),
    cert: `${await load('certPublic')}\n${await load('certChained')}`,
  };
  try {
    createSecureContext(certificates);
  } catch (error) {
    throw new SettingsError(
      `The settings "certPublic" and "certPrivate" are not a certificate and its key: ${messageOf(error)}`,
    );
  }
  return certificates;
}
