import { join } from 'node:path';
import type { Configuration } from './configuration.js';
import { Database } from './database.js';
import { cachedIoBroker } from './installation.js';
import { readDatabase } from './seed.js';

/** Fills the Redis that `configuration` names from the seeded database files. */
export async function copyToRedis(dataFolder: string, configuration: Configuration): Promise<void> {
  const entriesOf = <Value>(file: string): [string, Value][] =>
    [...readDatabase<Value>(join(dataFolder, file))].filter(([id, value]) => value && id !== '**META**');
  const db = new Database();
  await db.connect(await cachedIoBroker(), configuration);
  try {
    for (const [id, object] of entriesOf<ioBroker.Object>('objects.jsonl')) await db.setObject(id, object);
    for (const [id, state] of entriesOf<ioBroker.State>('states.jsonl')) await db.setState(id, state);
  } finally {
    await db.disconnect();
  }
}
