import { linkSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const packageRoot = fileURLToPath(new URL('../../..', import.meta.url));

export function readJson(...path: string[]): unknown {
  return JSON.parse(readFileSync(join(...path), 'utf8'));
}

export function writeJson(path: string, content: unknown): void {
  writeFileSync(path, JSON.stringify(content));
}

/**
 * ioBroker finds its data and its adapters from the real path of its code, so each one needs a tree of its own.
 * Hard links make that tree in a fraction of a second.
 */
export function linkPackages(source: string, target: string): void {
  mkdirSync(target, { recursive: true });
  for (const entry of readdirSync(source, { withFileTypes: true })) {
    const from = join(source, entry.name);
    const to = join(target, entry.name);
    if (entry.isDirectory()) linkPackages(from, to);
    else if (entry.isSymbolicLink()) symlinkSync(readlinkSync(from), to);
    // npm rewrites this one file in place, which would reach the cache through a link.
    else if (entry.name !== '.package-lock.json') linkSync(from, to);
  }
}

/** Packages that are not ioBroker's own do not look for it. Under one real path, Node compiles them once for all. */
export function linkDependencies(source: string, target: string): void {
  mkdirSync(target, { recursive: true });
  for (const name of readdirSync(source)) {
    if (/^@?iobroker|^\.bin$/.test(name)) linkPackages(join(source, name), join(target, name));
    else if (!name.startsWith('.')) symlinkSync(join(source, name), join(target, name));
  }
}
