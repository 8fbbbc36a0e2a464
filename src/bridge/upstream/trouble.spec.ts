import { expect, it } from 'vitest';
import { sayIn } from '../../i18n/wording.js';
import { refused, unreachable, untrusted } from './trouble.js';

const CODE = /\b[A-Z_]{6,}\b/;

it.each([
  ['ECONNREFUSED', 'nothing accepts connections at home.example:8093', 'Starte ioBroker'],
  ['ENOTFOUND', 'the name home.example was not found', 'Prüfe die Schreibweise'],
  ['EAI_AGAIN', 'the name home.example was not found', 'Prüfe die Schreibweise'],
  ['EHOSTUNREACH', 'no route to home.example', 'VPN'],
  ['ENETUNREACH', 'no route to home.example', 'VPN'],
  ['ETIMEDOUT', 'within 10 seconds', 'eingeschaltet'],
  ['EPERM', 'forbids the connection', 'Firewall'],
  ['ECONNRESET', 'closed the connection', 'prüfe den Port'],
  ['ERR_SSL_WRONG_VERSION_NUMBER', 'does not speak HTTPS', 'mit http://'],
  ['ERR_SSL_TLSV1_UNRECOGNIZED_NAME', 'no encrypted connection', 'Prüfe den Hostnamen'],
  ['EUNHEARDOF', 'cannot be reached at home.example:8093', 'Prüfe'],
])('puts %s into words, with what to do', (code, cause, remedy) => {
  const trouble = unreachable(new URL('https://home.example:8093/mcp'), code);
  const german = trouble.worded(sayIn('de'));
  expect(trouble.message).toContain(cause);
  expect(german).toContain(remedy);
  expect(`${trouble.message} ${trouble.hint} ${german}`).not.toMatch(CODE);
});

it.each([
  ['DEPTH_ZERO_SELF_SIGNED_CERT', 'self-signed'],
  ['CERT_HAS_EXPIRED', 'has expired'],
  ['ERR_TLS_CERT_ALTNAME_INVALID', 'another name'],
  [undefined, 'not the pinned one'],
])('says what is wrong with a certificate: %s', (fault, cause) => {
  const { message, hint } = untrusted('AB', fault);
  expect(message).toContain(cause);
  expect(hint).toMatch(/Compare its fingerprint.*open_setup/);
});

it("keeps the controller's own words for the model", () => {
  const trouble = refused(401, JSON.stringify({ error_description: 'Send $& a token.' }));
  expect(trouble.message).toBe('The controller answered 401: Send $& a token.');
  expect(trouble.worded(sayIn('de'))).not.toMatch(/Send|open_setup/);
});
