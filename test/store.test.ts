import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { SqliteStore } from '../src/store/sqlite-store.js';
import { storeContract } from './support/store-contract.js';

const folder = mkdtempSync(join(tmpdir(), 'store-'));
afterAll(() => rmSync(folder, { recursive: true }));

storeContract(() => {
  const path = join(folder, `${randomUUID()}.sqlite`);
  return async () => new SqliteStore(path);
});

it('writes nothing when a fill fails half way', async () => {
  const store = new SqliteStore(join(folder, 'half.sqlite'));
  const good = { collection: 'things', key: 'a', json: '1' };
  await expect(store.fill([good, { ...good, key: 'b', expiresAt: 0.5 }])).rejects.toThrow(/store failed/);
  expect(await store.dump()).toEqual([]);
  await store.close();
});
