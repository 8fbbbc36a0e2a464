import { expect, it } from 'vitest';
import { sayIn } from '../../i18n/wording.js';
import { Settings } from '../../settings/settings.js';
import { checkSetup, type Circumstances } from './setup-check.js';

const SOUND = { auth: true, oauth: true, publicUrl: 'https://home.example' };
const SEEN = {
  origin: 'https://home.example',
  requestHost: 'home.example',
  proxy: { address: '127.0.0.1', isTrusted: true },
  enabled: true,
  readOnly: false,
};

it.each<[object, Partial<Circumstances>, RegExp]>([
  [{}, {}, /Nothing/],
  [{}, { origin: 'http://home.example' }, /no HTTPS/],
  [{}, { requestHost: 'other.example' }, /public URL is https:\/\/home.example, but the proxy serves other.example/],
  [{}, { proxy: { address: '172.18.0.2', isTrusted: false } }, /172.18.0.2 that is not trusted/],
  [{ webInstance: 'web.0', oauth: false }, {}, /OAuth is off in the web instance/],
  [{ auth: false }, {}, /Sign-in is off/],
  [{}, { enabled: false }, /switched off/],
])('names the one obstacle in %j %j', (settings, seen, text) => {
  const findings = checkSetup(Object.assign(new Settings(), SOUND, settings), { ...SEEN, ...seen }, sayIn('en'));
  expect(findings).toMatchObject([{ text: expect.stringMatching(text) }]);
});
