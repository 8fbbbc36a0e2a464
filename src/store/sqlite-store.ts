import type { DatabaseSync, SQLInputValue, StatementSync } from 'node:sqlite';
import { LRUCache } from 'lru-cache';
import { openDatabase } from './sqlite-file.js';
import {
  type Collection,
  endOf,
  type KeyRange,
  Store,
  type StoredDocument,
  storeUnavailable,
  type WindowCount,
} from './store.js';

const SWEEP_MS = 60_000;
const COUNTERS_KEPT = 50_000;
const LIVE = 'collection = ? AND (expires_at IS NULL OR expires_at > ?)';
const PING = { name: 'ping' };
const ALL_LIVE = `collection <> '${PING.name}' AND (expires_at IS NULL OR expires_at > ?)`;

interface Row {
  key: string;
  value: string;
}

export class SqliteStore extends Store {
  private readonly database: DatabaseSync;
  private readonly statements = new Map<string, StatementSync>();
  private readonly counters = new LRUCache<string, WindowCount>({ max: COUNTERS_KEPT });
  private readonly sweeper: NodeJS.Timeout;

  constructor(path: string) {
    super();
    this.database = openDatabase(path);
    this.sweeper = setInterval(() => void this.sweep().catch(() => {}), SWEEP_MS).unref();
  }

  async get<T>({ name }: Collection<T>, key: string): Promise<T | undefined> {
    const [row] = this.query(`SELECT value FROM documents WHERE ${LIVE} AND key = ?`, name, Date.now(), key);
    return row && (JSON.parse(row.value) as T);
  }

  async put<T>({ name }: Collection<T>, key: string, value: T, expiresAt?: number): Promise<void> {
    const expiry = expiresAt === undefined ? null : Math.ceil(expiresAt);
    this.query('INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)', name, key, JSON.stringify(value), expiry);
  }

  async update<T>({ name }: Collection<T>, key: string, change: (present: T) => T | undefined): Promise<T | undefined> {
    for (;;) {
      const [row] = this.query(`SELECT value FROM documents WHERE ${LIVE} AND key = ?`, name, Date.now(), key);
      const next = row && change(JSON.parse(row.value) as T);
      if (!row || next === undefined) return undefined;
      const swap = 'UPDATE documents SET value = ? WHERE collection = ? AND key = ? AND value = ? RETURNING key';
      if (this.query(swap, JSON.stringify(next), name, key, row.value).length > 0) return next;
    }
  }

  async take<T>({ name }: Collection<T>, key: string): Promise<T | undefined> {
    const [row] = this.query(`DELETE FROM documents WHERE ${LIVE} AND key = ? RETURNING value`, name, Date.now(), key);
    return row && (JSON.parse(row.value) as T);
  }

  async list<T>({ name }: Collection<T>, { before, descending, limit = -1 }: KeyRange = {}): Promise<[string, T][]> {
    const end = endOf({ before });
    const select = `SELECT key, value FROM documents WHERE ${LIVE} AND key < ? ORDER BY key ${descending ? 'DESC' : 'ASC'} LIMIT ?`;
    return this.query(select, name, Date.now(), end, limit).map(({ key, value }) => [key, JSON.parse(value) as T]);
  }

  async count(counter: string, by: number, windowMs: number): Promise<WindowCount> {
    const present = this.counters.get(counter);
    const running = present && present.resetsAt > Date.now() ? present : { count: 0, resetsAt: Date.now() + windowMs };
    const counted = { ...running, count: Math.max(0, running.count + by) };
    if (counted.count > 0) this.counters.set(counter, counted);
    else this.counters.delete(counter);

    return counted;
  }

  /** No other process uses this file, so there is nobody to keep out. */
  async lock(): Promise<boolean> {
    return true;
  }

  async dump(): Promise<StoredDocument[]> {
    const select = `SELECT collection, key, value AS json, expires_at AS expiresAt FROM documents WHERE ${ALL_LIVE}`;
    return this.query<StoredDocument>(select, Date.now()).map((row) => ({
      ...row,
      expiresAt: row.expiresAt ?? undefined,
    }));
  }

  async fill(documents: StoredDocument[]): Promise<boolean> {
    this.query('BEGIN IMMEDIATE');
    try {
      if (this.query(`SELECT key FROM documents WHERE ${ALL_LIVE} LIMIT 1`, Date.now()).length > 0) return false;
      for (const { collection, key, json, expiresAt = null } of documents)
        this.query('INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?)', collection, key, json, expiresAt);
      this.query('COMMIT');
      return true;
    } finally {
      if (this.database.isTransaction) this.query('ROLLBACK');
    }
  }

  async ping(): Promise<void> {
    await this.put(PING, 'ping', Date.now(), Date.now() + SWEEP_MS);
  }

  async close(): Promise<void> {
    clearInterval(this.sweeper);
    this.database.close();
  }

  private async sweep(): Promise<void> {
    for (const [counter, { resetsAt }] of this.counters) if (resetsAt <= Date.now()) this.counters.delete(counter);
    this.query('DELETE FROM documents WHERE expires_at <= ?', Date.now());
  }

  private query<Result = Row>(sql: string, ...parameters: SQLInputValue[]): Result[] {
    try {
      const statement = this.statements.get(sql) ?? this.database.prepare(sql);
      this.statements.set(sql, statement);
      return statement.all(...parameters) as unknown as Result[];
    } catch (error) {
      throw storeUnavailable(error);
    }
  }
}
