import { chmodSync, closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { messageOf } from '../common/failure.js';
import { SettingsError } from '../settings/load-settings.js';

const APPLICATION_ID = 0x69_6f_6d_63;
const BUSY_MS = 2000;

/** Entry n takes a file from format version n to n + 1. Released entries never change. */
const MIGRATIONS = [
  `CREATE TABLE documents (
     collection TEXT NOT NULL,
     key TEXT NOT NULL,
     value TEXT NOT NULL,
     expires_at INTEGER,
     PRIMARY KEY (collection, key)
   ) STRICT;
   CREATE INDEX documents_by_expiry ON documents (expires_at) WHERE expires_at IS NOT NULL;`,
];

function pragma(database: DatabaseSync, name: string): unknown {
  return Object.values(database.prepare(`PRAGMA ${name}`).get() ?? {})[0];
}

function checkOurs(database: DatabaseSync): void {
  const verdict = pragma(database, 'quick_check(1)');
  if (verdict !== 'ok') throw new Error(`it is damaged (${String(verdict)})`);
  if (pragma(database, 'schema_version') !== 0 && pragma(database, 'application_id') !== APPLICATION_ID)
    throw new Error('it belongs to another program');
  const version = Number(pragma(database, 'user_version'));
  if (version > MIGRATIONS.length)
    throw new Error(`it has format ${version}, from a newer version; this one reads up to ${MIGRATIONS.length}`);
}

function migrate(database: DatabaseSync): void {
  database.exec('BEGIN IMMEDIATE');
  for (const migration of MIGRATIONS.slice(Number(pragma(database, 'user_version')))) database.exec(migration);
  database.exec(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${MIGRATIONS.length}; COMMIT`);
}

/** Writes nothing to a file until it has proved to be ours, whole and not from a newer version. */
export function openDatabase(path: string): DatabaseSync {
  let database: DatabaseSync | undefined;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    closeSync(openSync(path, 'a', 0o600));
    database = new DatabaseSync(path, { timeout: BUSY_MS });
    checkOurs(database);
    // A restored backup comes with other modes. SQLite gives its side files the mode of this one.
    chmodSync(path, 0o600);
    // A commit then survives a killed process without waiting for an SD card each time.
    database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL');
    migrate(database);
    return database;
  } catch (error) {
    database?.close();
    throw new SettingsError(
      `Cannot use ${path}: ${messageOf(error)}. It was left as it is; restore it from a backup, or move it away to start empty.`,
    );
  }
}
