import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from './sqlite-file.js';

function scratchFile() {
  const folder = mkdtempSync(join(tmpdir(), 'store-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, 'store.sqlite');
}

it.each([
  [
    'a newer version',
    (path: string) => openDatabase(path),
    'PRAGMA user_version = 99',
    /format 99, from a newer version/,
  ],
  ['another program', (path: string) => new DatabaseSync(path), 'CREATE TABLE notes (text)', /another program/],
])('refuses the file of %s, and leaves it as it is', (_owner, create, statement, message) => {
  const path = scratchFile();
  const database = create(path);
  database.exec(statement);
  database.close();
  const before = readFileSync(path);
  expect(() => openDatabase(path)).toThrow(message);
  expect(readFileSync(path)).toEqual(before);
});
