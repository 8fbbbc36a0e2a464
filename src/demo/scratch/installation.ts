import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cachedFolder } from '../../../bin/cache.js';
import { configure, CONTROLLER_FOLDER, controllerEnvironment, DATA_FOLDER } from './configuration.js';
import { linkDependencies, linkPackages, packageRoot, readJson, writeJson } from './files.js';

type ExtraAdapters = 'admin' | 'backitup' | 'databases' | 'device-adapters' | 'messengers';

export interface InstallOptions {
  /** Has npm install this package, such as a version of iobroker.mcp, in place of the current build. */
  adapterSpec?: string;
  /** Also installs the adapters of that folder of `config`, which the demo does without. */
  extraAdapters?: ExtraAdapters;
  onProgress?: (step: string) => void;
  signal?: AbortSignal;
}

interface Manifest {
  files: string[];
  dependencies: Record<string, string>;
  overrides?: Record<string, unknown>;
}

const execute = promisify(execFile);

function cacheKey(...inputs: unknown[]): string {
  return createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 12);
}

async function npmInstall(folder: string, args: string[], signal?: AbortSignal): Promise<void> {
  const options = ['--prefix', folder, '--no-audit', '--no-fund', '--loglevel=error'];
  await execute('npm', ['install', ...options, ...args], { cwd: folder, env: controllerEnvironment(), signal });
}

/** The controller with its adapters, and the databases as `iobroker setup` leaves them. */
export function cachedIoBroker({ onProgress, signal }: InstallOptions = {}): Promise<string> {
  const manifest = readJson(packageRoot, 'config/demo/packages.json');
  return cachedFolder(`iobroker-${cacheKey(manifest)}`, async (folder) => {
    onProgress?.('Installing ioBroker (first start only)');
    writeJson(join(folder, 'package.json'), manifest);
    await npmInstall(folder, ['--ignore-scripts'], signal);
    onProgress?.('Setting up its databases (first start only)');
    // Left to its default ports, the setup would write into a real ioBroker on this machine.
    await configure(folder);
    await execute(process.execPath, [join(CONTROLLER_FOLDER, 'iobroker.js'), 'setup'], {
      cwd: folder,
      env: controllerEnvironment(),
      signal,
    });
    writeJson(join(folder, 'package.json'), manifest);
  });
}

function cachedDependencies({ onProgress, signal }: InstallOptions): Promise<string> {
  const { dependencies, overrides } = readJson(packageRoot, 'package.json') as Manifest;
  const lockFile = join(packageRoot, 'package-lock.json');
  // npm packs no lock file, so only a checkout has one.
  const lock = existsSync(lockFile) ? readJson(lockFile) : {};
  return cachedFolder(`dependencies-${cacheKey(dependencies, overrides, lock)}`, async (folder) => {
    onProgress?.("Installing the adapter's dependencies");
    writeJson(join(folder, 'package.json'), { dependencies, overrides });
    writeJson(join(folder, 'package-lock.json'), lock);
    await npmInstall(folder, ['--ignore-scripts'], signal);
  });
}

export function cachedAdapters(name: ExtraAdapters | 'repochecker', { signal }: InstallOptions = {}): Promise<string> {
  const manifest = readJson(packageRoot, 'config', name, 'packages.json');
  return cachedFolder(`${name}-${cacheKey(manifest)}`, async (folder) => {
    writeJson(join(folder, 'package.json'), manifest);
    await npmInstall(folder, ['--ignore-scripts'], signal);
  });
}

/** Fills the cache. Call it before starting several scratch ioBrokers at once, or each installs for itself. */
export function fillCache(options: InstallOptions = {}): Promise<[ioBroker: string, dependencies: string]> {
  return Promise.all([cachedIoBroker(options), cachedDependencies(options)]);
}

function copyCurrentBuild(target: string): void {
  const { files } = readJson(packageRoot, 'package.json') as Manifest;
  for (const name of readdirSync(packageRoot).filter((entry) => [...files, 'package.json'].includes(entry))) {
    cpSync(join(packageRoot, name), join(target, name), { recursive: true });
  }
}

/** Each gets its dependencies below itself, where they do not meet the controller's versions of the same. */
function linkAdapters(installation: string, folder: string): void {
  const { dependencies } = readJson(installation, 'package.json') as Manifest;
  const packages = join(installation, 'node_modules');
  for (const name of Object.keys(dependencies)) {
    const adapterFolder = join(folder, 'node_modules', name);
    linkPackages(join(packages, name), adapterFolder);
    linkDependencies(packages, join(adapterFolder, 'node_modules'));
  }
}

/** Lays out a whole ioBroker with this adapter in an empty folder. */
export async function install(folder: string, options: InstallOptions): Promise<void> {
  const [ioBroker, dependencies] = await fillCache(options);
  // npm would write through a symbolic link, into the cache.
  (options.adapterSpec ? linkPackages : linkDependencies)(join(ioBroker, 'node_modules'), join(folder, 'node_modules'));
  for (const name of ['package.json', 'package-lock.json', DATA_FOLDER]) {
    cpSync(join(ioBroker, name), join(folder, name), { recursive: true });
  }
  if (options.extraAdapters) linkAdapters(await cachedAdapters(options.extraAdapters, options), folder);
  if (options.adapterSpec) {
    options.onProgress?.(`Installing ${options.adapterSpec}`);
    await npmInstall(folder, ['--omit=dev', options.adapterSpec], options.signal);
  } else {
    const adapterFolder = join(folder, 'node_modules/iobroker.mcp');
    linkDependencies(join(dependencies, 'node_modules'), join(adapterFolder, 'node_modules'));
    copyCurrentBuild(adapterFolder);
  }
}
