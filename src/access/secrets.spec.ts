import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { restoreSecrets } from './restore-secrets.js';
import { isSecretName, MASK, maskObject, maskText } from './secrets.js';

it.each(['password', 'mqttPass', 'PWD', 'client_secret', 'apiKey', 'refreshToken', 'Kennwort', 'networkKey', 'pin'])(
  'takes %j for the name of a secret',
  (name) => expect(isSecretName(name)).toBe(true),
);

it.each(['username', 'bypass', 'keyboard', 'mapping', 'tokenUrl', 'tokenExpires', 'publicKey', 'author'])(
  'takes %j for a harmless name',
  (name) => expect(isSecretName(name)).toBe(false),
);

it.each([
  ['mqtt://anna:s3cret@broker:1883/x', `mqtt://anna:${MASK}@broker:1883/x`],
  ['/get?api_key=abc&city=Kassel', `/get?api_key=${MASK}&city=Kassel`],
  ['{"password":"abc","user":"anna"}', `{"password":"${MASK}","user":"anna"}`],
  ['{"password":"correct horse, battery","user":"anna"}', `{"password":"${MASK}","user":"anna"}`],
  ['{"password" : "a\\"b"}', `{"password" : "${MASK}"}`],
  ['{"password":"","user":"anna"}', '{"password":"","user":"anna"}'],
  ['Authorization: Bearer abc.def', `Authorization: Bearer ${MASK}`],
  ['http://host:8080/a@b', 'http://host:8080/a@b'],
])('shows the text %j as %j', (text, shown) => expect(maskText(text)).toBe(shown));

describe('an object', () => {
  const restore = (edited: unknown, stored: object) => restoreSecrets(edited, stored, maskObject(stored), 'obj');

  it('shows no secret at any depth, and gets each back after an edit beside it', () => {
    const path = fc.array(fc.constantFrom('rows', 'cloud', 'list'), { maxLength: 4 });
    fc.assert(
      fc.property(path, fc.uuid(), (keys, password) => {
        const nest = (leaf: object) => ({
          native: keys.reduce((inner, key) => ({ [key]: key === 'list' ? [inner] : inner }), leaf),
        });
        const stored = nest({ host: 'a', password });
        expect(maskObject(stored)).toEqual(nest({ host: 'a', password: MASK }));
        expect(restore(nest({ host: 'b', password: MASK }), stored)).toEqual(nest({ host: 'b', password }));
      }),
    );
  });

  it('keeps each secret with its row, however rows are moved or removed', () => {
    const rows = ['a', 'b', 'c', 'd'].map((user) => ({ user, port: 22, token: `of ${user}` }));
    fc.assert(
      fc.property(fc.shuffledSubarray(rows), (kept) => {
        const edited = { native: { rows: kept.map((row) => ({ ...row, token: MASK })) } };
        expect(restore(edited, { native: { rows } })).toEqual({ native: { rows: kept } });
      }),
    );
  });

  it('is refused where a mask could stand for either of two secrets', () => {
    expect(() => restore({ native: { token: [MASK] } }, { native: { token: ['a', 'b'] } })).toThrow(/not clear/);
  });
});
