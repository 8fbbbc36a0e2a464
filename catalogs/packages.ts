import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cachedFolder } from '../bin/cache.js';

/** Installs the pinned adapters once, and returns what loads their files. */
export async function installPackages(): Promise<NodeJS.Require> {
  const manifest = readFileSync(new URL('../config/catalogs/packages.json', import.meta.url), 'utf8');
  const key = createHash('sha256').update(manifest).digest('hex').slice(0, 12);
  const installed = await cachedFolder(`catalogs-${key}`, async (folder) => {
    console.error('Installing the adapters and their catalogs (first run only) …');
    writeFileSync(join(folder, 'package.json'), manifest);
    const options = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];
    await promisify(execFile)('npm', ['install', ...options], { cwd: folder });
  });
  return createRequire(join(installed, 'package.json'));
}
