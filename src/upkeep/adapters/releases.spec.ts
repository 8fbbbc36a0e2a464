import { describe, expect, it } from 'vitest';
import { exactVersion, notesBetween, unmetDependencies, versionsOf, warningsFor } from './releases.js';

const around = {
  host: 'pi',
  controller: '7.2.3',
  node: '22.20.0',
  platform: 'linux',
  instances: [
    { adapter: 'admin', host: 'nas', version: '7.7.0' },
    { adapter: 'vis-2', host: 'pi', version: '2.9.0' },
  ],
};
const news = Object.fromEntries(
  ['1.9.0', '1.10.0', '2.0.0', '2.1.0-beta.1', 'x'].map((version) => [version, { en: version }]),
);

describe('releases', () => {
  it('are those up to the one on offer, without blocked ones', () => {
    expect(versionsOf({ version: '2.0.0', news, blockedVersions: ['~1.9.0'] })).toEqual(['2.0.0', '1.10.0']);
    expect([' V1.2.3', '1.2', '^1.2.3', '1.2.3 --force'].map(exactVersion)).toEqual([
      '1.2.3',
      undefined,
      undefined,
      undefined,
    ]);
  });

  it('have the same notes between them in either direction', () => {
    const notes = ['2.0.0', '1.10.0'].map((version) => ({ version, text: version }));
    expect(notesBetween({ news }, { from: '1.9.0', to: '2.0.0' }, 'de')).toEqual(notes);
    expect(notesBetween({ news }, { from: '2.0.0', to: '1.9.0' }, 'de')).toEqual(notes);
  });

  it.each([
    [['oldVersion<=9.2.0', 'newVersion>9.2.0'], 'and', true],
    [['oldVersion<9.2.0', 'newVersion>9.2.0'], 'and', false],
    [['oldVersion<9.2.0', 'newVersion==10.0.0'], 'or', true],
    [['newVersion!=10.0.0'], 'and', false],
    [['installed', 'vis-2>=2.0.0', '!vis'], 'and', true],
    [['not-installed', '!', '!vis-2', 'vis'], 'or', false],
    [['what ever?'], 'and', true],
  ])('warn for %j with %s: %s', (rules, operand, warns) => {
    const messages = [{ condition: { rules, operand }, title: 'Careful' }];
    expect(warningsFor({ messages }, { from: '9.2.0', to: '10.0.0' }, around)).toHaveLength(Number(warns));
  });

  it('need a dependency on the same host, and a global one on any', () => {
    expect(
      unmetDependencies(
        { dependencies: ['vis-2', { 'js-controller': '>=7' }], globalDependencies: { admin: '>=7' }, node: '>=20' },
        around,
      ),
    ).toEqual([]);
    expect(
      unmetDependencies({ dependencies: ['admin'], globalDependencies: [{ admin: '>=8' }], os: 'win32' }, around),
    ).toEqual([
      'admin is needed, and has no instance on pi',
      'admin >=8 is needed, and 7.7.0 is installed',
      'It runs only on win32',
    ]);
  });
});
