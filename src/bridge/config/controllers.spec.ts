import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { ConfigFile } from './config-file.js';
import { readUrl } from './controller.js';
import { Controllers } from './controllers.js';

const PIN = Array(32).fill('AB').join(':');
const OFFICE = { id: 'a', name: 'Büro', url: 'https://office.example/mcp', token: 'office-secret' };

function stored(content: object | string | Buffer = { controllers: [OFFICE], activeControllerId: 'a' }) {
  const path = join(mkdtempSync(join(tmpdir(), 'bridge-')), 'controllers.json');
  onTestFinished(() => rmSync(dirname(path), { recursive: true }));
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content));
  const open = () => new Controllers(new ConfigFile(path));
  return { path, open, controllers: open(), json: () => JSON.parse(readFileSync(path, 'utf8')) };
}

it.each([
  [' HTTPS://Home.Example:443/ ', 'https://home.example/mcp'],
  ['http://[::1]:8093/MCP/', 'http://[::1]:8093/mcp'],
  ['https://home.example/iob?toolsets=home#top', 'https://home.example/iob/mcp?toolsets=home'],
])('reads the address %s', (typed, url) => expect(readUrl(typed)).toBe(url));

it.each(['home.example:8093', 'ftp://home.example', 'https://me:secret@home.example'])('refuses %s', (typed) => {
  expect(() => readUrl(typed)).toThrow(/^The address/);
});

it("keeps another program's fields, and closes the file to other users", async () => {
  const theirs = { theme: 'dark', controllers: [{ ...OFFICE, color: 'red' }], activeControllerId: 'a' };
  const { controllers, json, path } = stored(`\uFEFF${JSON.stringify(theirs)}`);
  const { id } = await controllers.add({ name: ' Barn ', url: 'http://barn.example', token: 'Bearer abc\n' });
  const barn = { id, name: 'Barn', url: 'http://barn.example/mcp', token: 'abc' };
  expect(json()).toEqual({ ...theirs, version: 1, controllers: [...theirs.controllers, barn] });
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(controllers.named('BU\u0308RO ').id).toBe('a');
});

it.each([
  ['{"controllers": [{"token": office-secret}]}', 'not valid JSON'],
  ['{"controllers": [],\n}', 'not valid JSON in line 2'],
  ['[]', 'no list'],
  [{ version: 2, controllers: [] }, 'newer version'],
  [{ controllers: [OFFICE, OFFICE] }, 'Controller 2: Its "id" is used twice'],
  [{ controllers: [{ ...OFFICE, pin: 'yes' }] }, '"pin" is broken'],
  [Buffer.from(JSON.stringify({ controllers: [OFFICE] }), 'latin1'), 'UTF-8'],
])('reports damaged file %#, and leaves it alone', async (content, reason) => {
  const { controllers, path } = stored(content);
  const before = readFileSync(path);
  const { message } = await controllers.add({ name: 'Barn', url: 'http://barn.example' }).catch((error) => error);
  expect(message).toContain(reason);
  expect(message).not.toContain('office-');
  expect(readFileSync(path)).toEqual(before);
  expect(readdirSync(dirname(path))).toEqual(['controllers.json']);
});

it.each(['Büro\0', '\u001b[32mBüro\u001b[0m', '\u00a0Büro\n'])('finds the stored name %j', (name) => {
  expect(stored({ controllers: [{ ...OFFICE, name }] }).controllers.named('büro').id).toBe('a');
});

it('loses nothing when two bridges write, and lets each keep its selection', async () => {
  const { controllers, open } = stored();
  const other = open();
  expect(controllers.selected()?.id).toBe('a');
  const adding = [0, 1, 2, 3, 4, 5].map((n) => (n % 2 ? controllers : other).add({ name: `B${n}`, url: OFFICE.url }));
  await Promise.all(adding);
  await other.select(other.named('b3').id);
  expect(controllers.all()).toHaveLength(7);
  expect([controllers, other, open()].map((one) => one.selected()?.name)).toEqual(['Büro', 'B3', 'B3']);
  await other.remove('a');
  expect(controllers.selected()).toBeUndefined();
});

it('carries neither token nor pin to another origin', async () => {
  const { controllers, json } = stored();
  const moved = { name: 'Büro', url: 'https://other.example/mcp' };
  await expect(controllers.pin('a', 'https://other.example', PIN)).rejects.toThrow('not for this address');
  await controllers.pin('a', 'https://office.example', PIN);
  await controllers.edit('a', { name: 'Büro', url: 'https://office.example/iob' });
  expect(controllers.byId('a')).toMatchObject({ token: OFFICE.token, fingerprint: PIN });
  const editedByHand = stored({ controllers: [{ ...json().controllers[0], ...moved }] });
  expect(editedByHand.controllers.byId('a').fingerprint).toBeUndefined();
  await expect(controllers.add({ ...moved, name: 'BÜRO' })).rejects.toThrow('has that name');
  await expect(controllers.edit('a', moved)).rejects.toThrow('old address');
  await controllers.edit('a', { ...moved, token: 'new' });
  expect(json().controllers).toEqual([{ id: 'a', ...moved, token: 'new' }]);
});
