import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { runStep } from './run.js';

export const packageRoot = fileURLToPath(new URL('..', import.meta.url));

/**
 * @param {string} lockFile
 * @returns {Record<string, { version?: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  const path = join(packageRoot, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')).packages : {};
}

/**
 * Compares versions, not file times: both git and npm touch the lock file without changing what it asks for.
 * @returns {boolean}
 */
function dependenciesAreCurrent() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

/**
 * @param {string} path
 * @returns {number}
 */
function modifiedAt(path) {
  return statSync(join(packageRoot, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

/** @returns {boolean} */
function buildIsCurrent() {
  const sources = ['src', 'src-admin'].flatMap((folder) =>
    readdirSync(join(packageRoot, folder), { recursive: true, encoding: 'utf8' })
      .filter((path) => !path.endsWith('.spec.ts'))
      .map((path) => join(folder, path)),
  );
  // The last file that a build writes.
  const builtAt = modifiedAt('dist/chart.html');
  return [...sources, 'src', 'tsconfig.json', 'tsconfig.build.json', 'nest-cli.json', 'package-lock.json'].every(
    (path) => modifiedAt(path) <= builtAt,
  );
}

/**
 * Installs and builds what a checkout lacks. An installed package has no `src` and needs neither.
 * @param {{ builds?: boolean }} [options]
 * @returns {Promise<void>}
 */
export async function prepareCheckout({ builds = true } = {}) {
  if (!existsSync(join(packageRoot, 'src'))) return;
  if (!dependenciesAreCurrent()) {
    const options = ['--include=dev', '--ignore-scripts', '--loglevel=error'];
    await runStep('Installing dependencies', 'npm', ['ci', ...options], packageRoot);
  }
  if (builds && !buildIsCurrent()) await runStep('Building', 'npm', ['run', '--silent', 'build'], packageRoot);
}
