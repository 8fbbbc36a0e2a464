import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export interface Release {
  name: string;
  version: string;
  common?: Record<string, unknown>;
  /** Runs when the instance is ready, with `adapter` in scope. */
  onReady?: string;
}

function filesOf({ name, version, common, onReady = '' }: Release) {
  const ioPackage = {
    common: {
      name,
      version,
      titleLang: { en: name },
      platform: 'Javascript/Node.js',
      mode: 'daemon',
      enabled: true,
      ...common,
    },
    native: { greeting: 'hello' },
    instanceObjects: [
      { _id: 'runs', type: 'state', common: { name: 'runs', type: 'string', role: 'text' }, native: {} },
    ],
  };
  return {
    'package.json': JSON.stringify({ name: `iobroker.${name}`, version, main: 'main.js' }),
    'io-package.json': JSON.stringify(ioPackage),
    'main.js': `const adapter = new (require('@iobroker/adapter-core').Adapter)({ name: '${name}' });
      adapter.on('ready', async () => { ${onReady}; await adapter.setState('runs', '${version}', true); });`,
  };
}

/** An npm registry on loopback with small adapters, each of which tells in its state `runs` which version runs. */
export class Registry {
  /** A download waits for this. */
  gate: Promise<unknown> = Promise.resolve();
  readonly downloads: string[] = [];
  private readonly folder = mkdtempSync(join(tmpdir(), 'iobroker-mcp-'));
  private readonly tarballs = new Map<Release, Buffer>();
  private readonly server = createServer((request, response) => {
    const [, name, version] = request.url!.split('/');
    const own = [...this.tarballs].filter(([release]) => `iobroker.${release.name}` === name);
    if (own.length === 0) return void response.writeHead(404).end('{}');
    if (!version) return void response.setHeader('content-type', 'application/json').end(this.packument(name!, own));
    this.downloads.push(`${name}@${version.replace('.tgz', '')}`);
    void this.gate.then(() => response.end(own.find(([release]) => `${release.version}.tgz` === version)![1]));
  });

  get url() {
    return `http://127.0.0.1:${(this.server.address() as any).port}`;
  }

  async open(releases: Release[]) {
    for (const release of releases) {
      const tarball = this.pack(`${release.name}-${release.version}`, (folder) => {
        for (const [file, text] of Object.entries(filesOf(release))) writeFileSync(join(folder, file), text);
      });
      this.tarballs.set(release, readFileSync(tarball));
    }
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
  }

  /** This adapter as it is built now. `npm pack` would build it again, under the feet of the other tests. */
  currentBuild() {
    const { files } = JSON.parse(readFileSync('package.json', 'utf8'));
    return this.pack('mcp', (folder) => {
      for (const name of [...files, 'package.json'].filter(existsSync))
        cpSync(name, join(folder, name), { recursive: true });
    });
  }

  /** From now on, npm in that folder asks only this registry. */
  serve(folder: string) {
    writeFileSync(join(folder, '.npmrc'), `registry=${this.url}\naudit=false\nupdate-notifier=false\n`);
  }

  close() {
    this.server.close().closeAllConnections();
    rmSync(this.folder, { recursive: true });
  }

  private packument(name: string, own: [Release, Buffer][]) {
    const versions = own.map(([{ version }, tarball]) => {
      const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
      return [version, { name, version, dist: { tarball: `${this.url}/${name}/${version}.tgz`, integrity } }];
    });
    return JSON.stringify({
      name,
      'dist-tags': { latest: versions.at(-1)![0] },
      versions: Object.fromEntries(versions),
    });
  }

  private pack(name: string, fill: (folder: string) => void) {
    const folder = join(this.folder, name, 'package');
    mkdirSync(folder, { recursive: true });
    fill(folder);
    execFileSync('tar', ['-czf', `../${name}.tgz`, 'package'], { cwd: dirname(folder) });
    return join(this.folder, `${name}.tgz`);
  }
}
