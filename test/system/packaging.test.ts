import { execFile } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { ScratchIoBroker } from '../../src/demo/scratch/scratch-iobroker.js';
import { Assistant, ERAS } from '../support/clients.js';

let copy: string;

async function run(cwd: string, command: string, ...args: string[]) {
  return (await promisify(execFile)(command, args, { cwd })).stdout;
}

// Packing builds, and a build in the checkout would take dist/ away from the tests that run beside this one.
beforeAll(async () => {
  copy = await mkdtemp(join(tmpdir(), 'iobroker-mcp-'));
  const files = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(copy, file));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false'];
  await run(copy, 'git', 'init', '--quiet');
  await run(copy, 'git', 'add', '--all');
  await run(copy, 'git', ...author, 'commit', '--quiet', '--message', 'Copy the working tree');
});

afterAll(() => rm(copy, { recursive: true }));

async function tarball() {
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  return join(copy, (await run(copy, 'npm', 'pack', '--silent')).trim().split('\n').at(-1)!);
}

it.each([
  ['the tarball', tarball],
  ['a git URL', async () => `git+${pathToFileURL(copy).href}`],
])('installs from %s into an ioBroker, and serves /mcp', async (_, spec) => {
  const iobroker = await ScratchIoBroker.create({ adapterSpec: await spec() });
  onTestFinished(() => iobroker.destroy());
  await iobroker.start();
  const { url } = await iobroker.addInstance('mcp');
  for (const era of ERAS) {
    const ai = await Assistant.connect(`${url}/mcp`, { era });
    expect((await ai.data('list_instances')).instances).toMatchObject([{ id: 'mcp.0', version: '2.0.0', alive: true }]);
    await ai.close();
  }
  expect((await fetch(`${url}/api/docs/swagger-ui-bundle.js`, { method: 'HEAD' })).status).toBe(200);
  expect(await run(iobroker.folder, 'node_modules/.bin/iobroker-mcp', '--help')).toContain('demo');
});
