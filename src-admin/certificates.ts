import { type JsonRecord, textOf } from '../src/common/json.js';
import type { SettingName, Settings } from '../src/settings/settings.js';

const KINDS = [
  ['certPublic', /-----BEGIN (?:\w+ )?CERTIFICATE/],
  ['certPrivate', /-----BEGIN (?!ENCRYPTED)(?:\w+ )?PRIVATE KEY/],
  ['certChained', /-----BEGIN/],
] as const;

function bytesOf(pem: string, label: string): string {
  const body = new RegExp(`${label}-----([^-]*)-----END`).exec(pem)?.[1] ?? '';
  try {
    return atob(body);
  } catch {
    return '';
  }
}

/**
 * An RSA key, the only kind of this length, starts with its modulus after a header of at most 40 bytes, and its
 * certificate holds the same modulus. The browser's own cryptography is not on offer where admin runs on plain http.
 */
function isForeignKey(key: string, certificate: string): boolean {
  const bytes = bytesOf(key, 'PRIVATE KEY');
  return bytes.length > 500 && !bytesOf(certificate, 'CERTIFICATE').includes(bytes.slice(48, 96));
}

/** The settings that name no usable certificate. What is in a file, only the server can see. */
export function* certificateFaults(settings: Settings, stored: JsonRecord): Generator<[SettingName, cause: string]> {
  const contentOf = (name: string): string => textOf(stored[name]) || name;
  for (const [setting, kind] of KINDS) {
    const content = contentOf(settings[setting]);
    const isUsable = content.includes('-----BEGIN') ? kind.test(content) : /^$|[/\\.]/.test(content);
    if (!isUsable) yield [setting, 'badCertificate'];
  }
  const [key, certificate] = [contentOf(settings.certPrivate), contentOf(settings.certPublic)];
  if (certificate.includes('-----BEGIN') && isForeignKey(key, certificate)) yield ['certPrivate', 'foreignKey'];
}
