// Loaded into each server's process. On a signal it writes its resident size, and its heap after a collection.
import { renameSync, writeFileSync } from 'node:fs';

const file = new URL(import.meta.url).searchParams.get('file');

process.on('SIGUSR2', () => {
  const rss = process.memoryUsage.rss();
  globalThis.gc();
  writeFileSync(`${file}.part`, JSON.stringify({ rss, heap: process.memoryUsage().heapUsed }));
  renameSync(`${file}.part`, file);
});
