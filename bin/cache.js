import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, symlink, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, relative, resolve } from 'node:path';

const cacheFolder = resolve(
  process.env.IOBROKER_MCP_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'iobroker-mcp'),
);
const store = join(cacheFolder, 'store');
const KEEP_MARKER = '.keep';

/**
 * @param {number} pid
 * @returns {boolean}
 */
export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return /** @type {NodeJS.ErrnoException} */ (error).code === 'EPERM';
  }
}

/**
 * @param {string} folder
 * @returns {Promise<void>}
 */
export function removeFolder(folder) {
  return rm(folder, { recursive: true, force: true, maxRetries: 5 });
}

/**
 * Makes a folder that belongs to this process, and clears away those that dead processes left.
 * @returns {Promise<string>}
 */
export async function temporaryFolder() {
  await mkdir(store, { recursive: true });
  const abandoned = (await readdir(store)).filter((name) => {
    const owner = /^pid(\d+)-/.exec(name)?.[1];
    return owner && !isRunning(Number(owner)) && !existsSync(join(store, name, KEEP_MARKER));
  });
  await Promise.all(abandoned.map((name) => removeFolder(join(store, name))));
  return mkdtemp(join(store, `pid${process.pid}-`));
}

/**
 * Fills a cache entry once. It is published by a symbolic link, which appears atomically, so nobody sees half of
 * it. A rename would not do: a conda environment cannot be moved.
 * @param {string} name
 * @param {(folder: string) => Promise<void>} fill
 * @returns {Promise<string>}
 */
export async function cachedFolder(name, fill) {
  const entry = join(cacheFolder, name);
  if (existsSync(entry)) return entry;
  const folder = await temporaryFolder();
  try {
    await fill(folder);
    await writeFile(join(folder, KEEP_MARKER), '');
    await symlink(relative(cacheFolder, folder), entry);
  } catch (error) {
    await removeFolder(folder);
    const anotherRunWasFaster = existsSync(entry);
    if (!anotherRunWasFaster) throw error;
  }
  return entry;
}
