import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { controllerEnvironment } from '../../src/demo/scratch/configuration.js';
import { readIoPackage, writeInstanceObjects } from '../../src/demo/scratch/instance-objects.js';
import { freePort } from '../../src/demo/scratch/ports.js';
import { ScratchIoBroker } from '../../src/demo/scratch/scratch-iobroker.js';
import { Assistant, ERAS } from '../support/clients.js';
import { copyWorkingTree } from '../support/working-tree.js';

const adminVersion = JSON.parse(readFileSync('config/admin/packages.json', 'utf8')).dependencies['iobroker.admin'];

function commandsBelow(heading: string) {
  const section = readFileSync('docs/installing.md', 'utf8').split(`## ${heading}\n`)[1]!;
  return /```sh\n([^`]+)```/.exec(section)![1]!;
}

it.each(['From a git URL', 'From a tarball'])(
  '%s, the commands of the docs end without an error',
  { timeout: 1_200_000 },
  async (heading) => {
    // These commands build, and a build in the checkout would take dist/ away from the tests that run beside this one.
    const checkout = await copyWorkingTree();
    const iobroker = await ScratchIoBroker.create({ adapterSpec: `iobroker.admin@${adminVersion}` });
    onTestFinished(() => iobroker.destroy());
    const { db, folder } = iobroker;
    await iobroker.start();
    await writeInstanceObjects(db, readIoPackage(folder, 'admin'), 0, { common: {}, native: {} });
    // A running controller would start the new instance on its default port.
    await iobroker.stop();

    const port = await freePort();
    const script = `set -e
    exec 2>&1
    iobroker() { node "${join(folder, 'node_modules/iobroker.js-controller/iobroker.js')}" "$@"; }
    ${commandsBelow(heading)}
    iobroker set mcp.0 --port ${port}
    "${join(folder, 'node_modules/.bin/iobroker-mcp')}" --help`;
    const { stdout } = await promisify(execFile)('bash', ['-c', script], {
      cwd: checkout,
      env: controllerEnvironment(),
    }).catch((error) => expect.unreachable(`Ended with ${error.code}: ${error.stdout.slice(-3000)}`));
    expect(
      stdout.split('\n').filter((line) => !line.startsWith('npm notice') && /cannot|could not|error/i.test(line)),
    ).toEqual([]);
    expect(stdout).toContain('demo');

    await iobroker.start();
    await iobroker.waitFor('mcp.0', async () => (await db.getState('mcp.0.info.connection'))?.val === true);
    const url = `http://127.0.0.1:${port}`;
    for (const era of ERAS) {
      const ai = await Assistant.connect(`${url}/mcp`, { era });
      expect((await ai.data('list_instances')).instances).toContainEqual(
        expect.objectContaining({ id: 'mcp.0', version: '2.0.0', alive: true }),
      );
      await ai.close();
    }
    expect((await fetch(`${url}/api/docs/swagger-ui-bundle.js`, { method: 'HEAD' })).status).toBe(200);
    expect(String(await db.readFile('mcp.admin', 'custom/settings.js'))).toContain('ProtectionList');
  },
);
