import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';
import { removeFolder, temporaryFolder } from '../../bin/cache.js';
import { freePort } from '../../src/demo/scratch/ports.js';

/** A database server of its own on loopback, with the settings for the adapter that logs into it. */
export interface DatabaseServer {
  native: Record<string, unknown>;
  stop: () => Promise<void>;
}

const accepts = (port: number) =>
  new Promise<boolean>((resolve) => {
    const socket = createConnection(port, '127.0.0.1');
    socket.on('connect', () => resolve(Boolean(socket.destroy()))).on('error', () => resolve(false));
  });

async function serve(server: ChildProcess, folder: string, port: number, native: object): Promise<DatabaseServer> {
  await once(server, 'spawn');
  const ended = once(server, 'exit');
  await vi.waitUntil(() => accepts(port), { timeout: 60_000 });
  const stop = async () => {
    server.kill('SIGKILL');
    await ended;
    await removeFolder(folder);
  };
  return { native: { host: '127.0.0.1', port, ...native }, stop };
}

export async function startInfluxDb(): Promise<DatabaseServer> {
  const [folder, port] = [await temporaryFolder(), await freePort()];
  const configuration = `
    reporting-enabled = false
    reporting-disabled = true
    bind-address = "127.0.0.1:${await freePort()}"
    [meta]
    dir = "${folder}/meta"
    [data]
    dir = "${folder}/data"
    wal-dir = "${folder}/wal"
    [monitor]
    store-enabled = false
    [http]
    bind-address = "127.0.0.1:${port}"`;
  writeFileSync(join(folder, 'influxdb.conf'), configuration);
  const server = spawn('influxd', ['-config', join(folder, 'influxdb.conf')], { stdio: 'ignore' });
  return serve(server, folder, port, { dbversion: '1.x', protocol: 'http', retention: 0 });
}

export async function startMariaDb(): Promise<DatabaseServer> {
  const [folder, port] = [await temporaryFolder(), await freePort()];
  mkdirSync(join(folder, 'data'));
  const options = [
    '--no-defaults',
    `--user=${userInfo().username}`,
    `--datadir=${folder}/data`,
    `--socket=${folder}/socket`,
    '--bind-address=127.0.0.1',
    `--port=${port}`,
    '--skip-grant-tables',
    '--character-set-server=utf8mb4',
    '--innodb-flush-log-at-trx-commit=0',
  ];
  return serve(spawn('mariadbd', options, { stdio: 'ignore' }), folder, port, {
    dbtype: 'mysql',
    user: 'test',
    retention: 0,
  });
}
