import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import type { Instance } from '../../src/demo/scratch/instance.js';
import { ScratchIoBroker } from '../../src/demo/scratch/scratch-iobroker.js';
import { enterPassword, launchBrowser, photograph } from '../support/browser.js';
import { Assistant } from '../support/clients.js';
import { stateObject } from '../support/home.js';
import { Registry } from '../support/stand-ins/registry.js';
import { approver, endOf, jobOf } from '../support/upkeep.js';

const MIGRATES_AND_CRASHES = `if (adapter.config.greeting === 'hello')
  return adapter.extendForeignObject('system.adapter.' + adapter.namespace, { native: { greeting: 'migrated' } });
  throw new Error('The new database cannot be opened')`;
const NEWS = {
  '2.0.0': { en: 'A new database', de: 'Eine neue Datenbank' },
  '1.2.0': { en: 'Faster' },
  '1.1.0': { en: 'Fewer errors' },
  '1.0.0': { en: 'First release' },
};
const MESSAGES = [
  {
    condition: { operand: 'and', rules: ['oldVersion<2.0.0', 'newVersion>=2.0.0'] },
    title: { en: 'Export your data' },
    text: { en: 'It is converted.' },
    level: 'warn',
  },
  {
    condition: { operand: 'and', rules: ['oldVersion<1.0.0'] },
    title: { en: 'Long ago' },
    text: { en: '' },
    level: 'warn',
  },
];

const registry = new Registry();
const { questions, elicit } = approver();
let iobroker: ScratchIoBroker;
let mcp: Instance;
let ai: Assistant;

const connect = async () => (ai = await Assistant.connect(`${mcp.url}/mcp`, { elicit }));
const manage = (action: string, more: object = {}) =>
  jobOf(ai, 'manage_adapter', { adapter: 'gadget', action, ...more });
const running = async () => (await iobroker.db.getState('gadget.0.runs'))?.val;
const packageFile = () => join(iobroker.folder, 'node_modules/iobroker.gadget/package.json');
const onDisk = () => JSON.parse(readFileSync(packageFile(), 'utf8')).version;

async function offer(version: string, more: object = {}) {
  const stored: any = await iobroker.db.getObject('system.repositories');
  const plain = (name: string) => ({ name, version: '99.0.0' });
  stored.native.repositories.stable.json = {
    gadget: { name: 'gadget', version, news: NEWS, messages: MESSAGES, ...more },
    ...Object.fromEntries(['mcp', 'js-controller', 'admin', 'unpublished'].map((name) => [name, plain(name)])),
  };
  await iobroker.db.setObject(stored._id, stored);
}

beforeAll(async () => {
  await registry.open([
    ...['1.0.0', '1.1.0', '1.2.0'].map((version) => ({ name: 'gadget', version })),
    { name: 'gadget', version: '2.0.0', onReady: MIGRATES_AND_CRASHES },
  ]);
  iobroker = await ScratchIoBroker.create({
    adapterSpec: registry.currentBuild(),
    objects: [stateObject('alias.0.gadget', { type: 'string', alias: { id: 'gadget.0.runs' } })],
  });
  registry.serve(iobroker.folder);
  await iobroker.start();
  await offer('1.0.0');
  mcp = await iobroker.addInstance('mcp', { allowUpkeep: true, guarding: false });
  await connect();
}, 600_000);

afterAll(async () => {
  await ai.close();
  await iobroker.destroy();
  registry.close();
});

describe('manage_adapter', () => {
  it.each([
    [{ adapter: 'https://github.com/someone/ioBroker.gadget' }, 'not_found'],
    [{ adapter: 'gadget --host other' }, 'not_found'],
    [{ adapter: 'gadget@1.0.0' }, 'not_found'],
    [{ adapter: '--debug' }, 'not_found'],
    [{ adapter: 'web' }, 'not_found'],
    [{ version: '1.0.0 --force' }, 'not_found'],
    [{ version: 'latest' }, 'not_found'],
    [{ version: '1.1.0' }, 'not_found'],
    [{ host: 'elsewhere' }, 'not_found'],
    [{ action: 'update' }, 'not_found'],
    [{ adapter: 'MCP', action: 'update' }, 'protected'],
    [{ adapter: 'mcp.0', action: 'remove_instance' }, 'protected'],
    [{ adapter: 'ioBroker.js-controller', action: 'update' }, 'protected'],
    [{ adapter: 'admin', action: 'remove' }, 'protected'],
    [{ adapter: 'admin.0', action: 'remove_instance' }, 'protected'],
  ])('refuses %o as %s, and tells the host nothing', async (args, code) => {
    expect(await ai.failure('manage_adapter', { adapter: 'gadget', action: 'install', ...args })).toMatchObject({
      code,
    });
    expect(iobroker.logText()).not.toMatch(/iobroker (add|upgrade|del) /);
  });

  it('waits for a person although guarding is off', async () => {
    const alone = await Assistant.connect(`${mcp.url}/mcp`);
    onTestFinished(() => alone.close());
    expect(await alone.failure('manage_adapter', { adapter: 'gadget', action: 'install' })).toMatchObject({
      code: 'approval_required',
      error: expect.stringContaining('Install gadget 1.0.0 on demo'),
    });
    expect((await ai.data('list_jobs')).jobs).toEqual([]);
  });

  it('installs an adapter with a first instance', async () => {
    expect(await manage('install', { adapter: ' ioBroker.Gadget' })).toMatchObject({
      status: 'done',
      installed: '1.0.0',
      instances: [{ id: 'gadget.0', status: 'running' }],
    });
    expect(await running()).toBe('1.0.0');
    const { instances } = await ai.data('list_instances');
    expect(instances).toContainEqual(
      expect.objectContaining({ id: 'gadget.0', memory_mb: expect.any(Number), cpu_percent: expect.any(Number) }),
    );
  });

  it('fails for a package that the registry does not have', async () => {
    expect(await manage('install', { adapter: 'unpublished' })).toMatchObject({ status: 'failed', installed: null });
  });

  it('previews notes, a major version, warnings, dependencies and uses', async () => {
    await offer('2.0.0', {
      dependencies: [{ 'js-controller': '>=99.0.0' }],
      globalDependencies: ['admin'],
      node: '>=99',
    });
    const update = { adapter: 'gadget', action: 'update' };
    expect(await ai.data('manage_adapter', { ...update, dry_run: true })).toMatchObject({
      from: '1.0.0',
      to: '2.0.0',
      majorVersion: true,
      releaseNotes: [{ version: '2.0.0' }, { version: '1.2.0' }, { version: '1.1.0', text: 'Fewer errors' }],
      warnings: [{ level: 'warn', title: 'Export your data' }],
      unmetDependencies: [/js-controller >=99/, /admin/, /Node.js >=99/].map((text) => expect.stringMatching(text)),
      usedBy: [{ instance: 'gadget.0', aliases: ['alias.0.gadget'] }],
      needsApproval: [expect.stringMatching(/major version.*Export your data/)],
    });
    expect(await ai.failure('manage_adapter', update)).toMatchObject({ code: 'conflict' });
  });

  it('fails an update that a dependency refuses while the command exits 0, and runs one job at a time', async () => {
    await offer('1.1.0');
    const job = manage('update');
    await expect.poll(() => iobroker.logText()).toContain('iobroker backup');
    await offer('1.1.0', { dependencies: [{ 'js-controller': '>=99.0.0' }] });
    expect(await ai.failure('create_backup')).toMatchObject({ code: 'conflict', job_id: expect.any(String) });
    expect(await job).toMatchObject({
      status: 'failed',
      installed: '1.0.0',
      error: expect.stringMatching(/still at 1\.0\.0.*code 0.*dependencies/),
    });
    expect((await ai.data('list_actions', { outcome: 'failed' })).actions[0]).toMatchObject({ tool: 'manage_adapter' });
  });

  it('backs up, updates, and waits for the instance', async () => {
    await offer('1.1.0');
    const job = await manage('update');
    expect(job).toMatchObject({ status: 'done', installed: '1.1.0', instances: [{ status: 'running' }] });
    expect(existsSync(join(iobroker.folder, 'backups', job.backup.name))).toBe(true);
    expect([onDisk(), await running()]).toEqual(['1.1.0', '1.1.0']);
    expect(questions.at(-1)).toContain('Update gadget from 1.0.0 to 1.1.0');
    expect((await ai.failure('manage_adapter', { adapter: 'gadget', action: 'update' })).error).toContain('up to date');
  });

  it('rolls back an update that crashes, with the settings that it had migrated', async () => {
    await offer('2.0.0');
    const { data } = await ai.call('manage_adapter', { adapter: 'gadget', action: 'update' });
    expect(data).toMatchObject({ status: 'running', hint: expect.stringContaining(data.job_id) });
    const job = await endOf(ai, data.job_id);
    expect(job).toMatchObject({ status: 'rolled_back', installed: '1.1.0', instances: [{ status: 'running' }] });
    expect(JSON.stringify(job.instancesAtFailure)).toContain('The new database cannot be opened');
    expect([onDisk(), await running()]).toEqual(['1.1.0', '1.1.0']);
    expect((await iobroker.db.getObject('system.adapter.gadget.0'))!.native.greeting).toBe('hello');
  });

  it('calls a job unknown after a kill, and starts none while the host still works on it', async () => {
    await offer('1.2.0');
    const download = Promise.withResolvers<void>();
    registry.gate = download.promise;
    const cutShort = ai.call('manage_adapter', { adapter: 'gadget', action: 'update' }).catch(() => {});
    await iobroker.waitFor('the download', () => registry.downloads.includes('iobroker.gadget@1.2.0'));
    await mcp.kill();
    await ai.close();
    await cutShort;
    await mcp.start();
    await connect();
    const [job] = (await ai.data('list_jobs')).jobs;
    expect(job).toMatchObject({ status: 'unknown', to: '1.2.0' });
    expect((await ai.data('list_actions')).actions[0]).toMatchObject({ tool: 'manage_adapter', outcome: 'unknown' });
    expect((await ai.failure('create_backup')).error).toContain('may still be working');

    download.resolve();
    await iobroker.waitFor('the update', async () => (await running()) === '1.2.0');
    expect((await endOf(ai, job.job_id)).status).toBe('unknown');
  });

  it('goes back on request to the version before, even one that the repository has dropped', async () => {
    await offer('1.2.0', { news: {} });
    expect(await manage('rollback')).toMatchObject({ status: 'done', from: '1.2.0', installed: '1.1.0' });
    expect(await running()).toBe('1.1.0');
  });

  it('adds and removes an instance, and removes the adapter', async () => {
    expect(await manage('add_instance')).toMatchObject({ status: 'done', instances: [{ id: 'gadget.1' }] });
    expect(await ai.failure('manage_adapter', { adapter: 'gadget', action: 'remove_instance' })).toMatchObject({
      code: 'ambiguous',
    });
    expect(await ai.failure('manage_adapter', { adapter: 'gadget.1', action: 'remove' })).toMatchObject({
      code: 'invalid_argument',
    });
    expect(await manage('remove_instance', { adapter: 'gadget.1' })).toMatchObject({
      status: 'done',
      removed: ['gadget.1'],
    });
    expect(await iobroker.db.getObject('system.adapter.gadget.0')).not.toBeNull();
    expect(await manage('remove')).toMatchObject({ status: 'done', backup: { validated: true } });
    expect(await iobroker.db.getObjects('system.adapter.gadget')).toEqual([]);
    expect(existsSync(packageFile())).toBe(false);
  });
});

it('shows the jobs and backups on the console, in German on a phone', async () => {
  await iobroker.addUser('owner', 'Secret123', ['administrator']);
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ locale: 'de-DE', viewport: { width: 360, height: 740 } });
  await page.goto(`${mcp.url}/console/upkeep`);
  await enterPassword(page, 'owner', 'Secret123');
  await page.getByText('gadget auf demo von 1.1.0 auf 2.0.0 aktualisieren').waitFor();
  const text = await page.locator('main').innerText();
  for (const word of ['zurückgenommen', 'unbekannt', 'fehlgeschlagen', 'erledigt', 'Auf diesem Host'])
    expect(text).toContain(word);
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBeLessThanOrEqual(360);
  await photograph(page, 'upkeep');
});
