import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loadSettings } from './load-settings.js';

it('has the same settings and defaults as the manifest', () => {
  const { native } = JSON.parse(readFileSync('io-package.json', 'utf8'));
  expect(loadSettings(native)).toEqual(loadSettings({}));
  expect(Object.keys(loadSettings({})).toSorted()).toEqual(Object.keys(native).toSorted());
});

it.each<[string, unknown, unknown]>([
  ['port', ' 8094 ', 8094],
  ['port', '', 8093],
  ['bind', '[::1]', '::1'],
  ['bind', 'Localhost', '127.0.0.1'],
  ['bind', '0.0.0.0', '0.0.0.0'],
  ['defaultUser', 'Admin', 'system.user.admin'],
  ['defaultUser', ' system.user.admin ', 'system.user.admin'],
  ['defaultUser', 'Anna Muster', 'system.user.anna_muster'],
  ['allowSetState', 'false', false],
  ['allowSetState', null, true],
  ['allowScripts', 1, true],
  ['publicUrl', 'https://home.example/mcp/', 'https://home.example'],
  ['publicUrl', 'https://mcp', 'https://mcp'],
  ['allowedHosts', 'A.example:8093, https://b.example/mcp', ['a.example', 'b.example']],
])('reads %s = %j', (key, typed, value) => expect(loadSettings({ [key]: typed })).toHaveProperty(key, value));

it.each<[string, unknown]>([
  ['port', 'eighty'],
  ['port', 0],
  ['port', 65_536],
  ['port', '80.5'],
  ['bind', 'everywhere'],
  ['allowObjectChange', 'maybe'],
  ['defaultUser', 7],
  ['publicUrl', 'home.example'],
  ['publicUrl', 'https://home.example?toolsets=home'],
  ['publicUrl', 'https://anna:secret@home.example'],
  ['allowedHosts', ['two words']],
  ['allowedHosts', '*'],
  ['secure', true],
  ['webInstance', 'web'],
])('refuses %s = %j in one line that names it', (key, value) =>
  expect(() => loadSettings({ [key]: value })).toThrow(new RegExp(`^The setting "${key}".*$`)),
);
