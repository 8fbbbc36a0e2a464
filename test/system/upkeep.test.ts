import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { ScratchIoBroker } from '../../src/demo/scratch/scratch-iobroker.js';
import { type Assistant, ERAS } from '../support/clients.js';
import { stateObject, useHome } from '../support/home.js';
import { approver, iobrokerCommand, jobOf } from '../support/upkeep.js';

const WITNESS = '0_userdata.0.witness';
const NTFY = 'system.adapter.ntfy.0';

const home = useHome(
  { compact: false, adapters: ['ntfy'], extraAdapters: 'backitup', objects: [stateObject(WITNESS)] },
  { allowUpkeep: true, allowObjectChange: true },
);
const { questions, elicit } = approver();
let ai: Assistant;

const nativeOf = async (id: string) => (await home.db.getObject(id))!.native;
const configure = (id: string, settings: object) => jobOf(ai, 'configure_instance', { id, settings });

beforeAll(async () => {
  const ntfy = home.iobroker.instance('ntfy.0');
  await ntfy.stop();
  const stored = (await home.db.getObject(NTFY))!;
  await iobrokerCommand(home.iobroker, 'upload', 'ntfy');
  // The upload has brought back its dependency on admin.
  await home.db.setObject(NTFY, stored);
  await ntfy.start();
  ai = await home.connect({ elicit });
});

const archives: [name: string, witness: number][] = [];

describe('create_backup', () => {
  it('is asked for by check_system while there is none', async () => {
    const { findings } = await ai.data('check_system');
    expect(findings).toContainEqual(expect.objectContaining({ kind: 'backup_missing', nextStep: 'create_backup {}' }));
  });

  it('fails where no archive can be written, and then nothing is removed', async () => {
    const folder = join(home.iobroker.folder, 'backups');
    writeFileSync(folder, '');
    onTestFinished(() => rmSync(folder));
    expect(await ai.failure('create_backup')).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('No backup was made'),
    });
    expect(await jobOf(ai, 'manage_adapter', { adapter: 'ntfy.0', action: 'remove_instance' })).toMatchObject({
      status: 'failed',
    });
    expect(await home.db.getObject(NTFY)).not.toBeNull();
    questions.length = 0;
  });

  it.each(ERAS)('reports progress, and needs no approval (%s)', async (era) => {
    const { client }: any = await home.connect({ era });
    const heard: any[] = [];
    const options = { onprogress: (progress: unknown) => heard.push(progress) };
    const call = { name: 'create_backup', arguments: {} };
    const result = await (era === 'sessions'
      ? client.callTool(call, undefined, options)
      : client.callTool(call, options));
    const { data } = JSON.parse(result.content[0].text);
    expect(data).toMatchObject({ status: 'done', backup: { by: 'host demo', validated: true } });
    expect(heard[0]).toMatchObject({ progress: 1, message: 'Backing up through demo' });
    expect(heard.at(-1).message).toBe(`Validating ${data.backup.name}`);
  });

  it('goes through backitup', async () => {
    await home.iobroker.addInstance('backitup', { minimalEnabled: true });
    await home.iobroker.waitFor('backitup', async () =>
      Boolean(await home.db.getState('backitup.0.info.latestBackup')),
    );
    await home.db.setState(WITNESS, { val: 4711, ack: true });
    const { status, backup } = await jobOf(ai, 'create_backup');
    expect({ status, ...backup }).toMatchObject({ status: 'done', by: 'backitup.0', validated: true });
    archives.push([backup.name, 4711]);
  });

  it("falls back to the host's own where backitup is stopped", async () => {
    await home.iobroker.instance('backitup.0').stop();
    await home.db.setState(WITNESS, { val: 815, ack: true });
    const { backup } = await jobOf(ai, 'create_backup');
    expect(backup).toMatchObject({ by: 'host demo', note: expect.stringContaining('backitup is not running') });
    archives.push([backup.name, 815]);
  });

  it('lists what is in the folder, and satisfies check_system', async () => {
    const { backups } = await ai.data('list_backups');
    expect(backups.map(({ name }: any) => name).toSorted()).toEqual(
      readdirSync(join(home.iobroker.folder, 'backups')).toSorted(),
    );
    expect(JSON.stringify(await ai.data('check_system'))).not.toContain('"backup_');
  });
});

describe('configure_instance', () => {
  it('shows the settings as their page does, without a question', async () => {
    const { settings } = await ai.data('configure_instance', { id: 'ntfy' });
    expect(settings).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ key: 'defaultTopic', label: 'Standard Topic', value: 'familie' }),
        expect.objectContaining({
          key: 'defaultTopicAuth',
          options: expect.arrayContaining([{ value: 2, label: 'Zugangstoken' }]),
        }),
      ]),
    );
    expect(questions).toEqual([]);
  });

  it.each([
    [{ defaultTopicAuth: 'Fingerprint' }, 'invalid_value'],
    [{ allowSSL: 'perhaps' }, 'invalid_value'],
    [{ defaultTopic: 'a', 'standard topic': 'b' }, 'invalid_argument'],
    [{ defaultTopic: 'a', nothing: 1 }, 'not_found'],
    [{ presetTopics: [{ invented: 1 }] }, 'invalid_value'],
  ])('refuses %o as %s', async (settings, code) => {
    expect(await ai.failure('configure_instance', { id: 'ntfy.0', settings })).toMatchObject({ code });
    expect((await nativeOf(NTFY)).defaultTopic).toBe('familie');
  });

  it("refuses this adapter's own", async () => {
    for (const args of [{ id: 'mcp.0' }, { id: 'system.adapter.MCP', settings: { allowScripts: true } }])
      expect(await ai.failure('configure_instance', args)).toMatchObject({ code: 'protected' });
  });

  it('takes labels, stores a secret so that the adapter can read it, and keeps it through later changes', async () => {
    const first = await configure('ntfy.0', {
      'Standard-Topic-Authentifizierung': 'zugangstoken',
      defaultAccessToken: 'tk_secret',
    });
    expect(first).toMatchObject({ status: 'done', instances: [{ id: 'ntfy.0', status: 'running' }] });
    const { defaultAccessToken: sealed, defaultTopicAuth } = await nativeOf(NTFY);
    expect([sealed, defaultTopicAuth]).toEqual([expect.stringMatching(/^\$\/aes-192-cbc:/), 2]);

    const { action_id } = await ai.call('configure_instance', {
      id: 'ntfy.0',
      settings: { 'Default topic': 'keller', defaultAccessToken: '********' },
    });
    expect(questions.at(-1)).toContain('Standard Topic (defaultTopic): "familie" → "keller"');
    expect(await nativeOf(NTFY)).toMatchObject({ defaultTopic: 'keller', defaultAccessToken: sealed });
    await ai.data('send_message', { text: 'Hello' });
    expect(home.demo.inbox.messages.at(-1)).toMatchObject({ topic: 'keller' });
    const told = await Promise.all([
      ai.text('list_jobs'),
      ai.text('list_actions'),
      ai.text('configure_instance', { id: 'ntfy.0' }),
    ]);
    expect([...told, ...questions, home.iobroker.logText()].join()).not.toMatch(/tk_secret|aes-192/);

    expect(await home.ai.failure('undo', { action_id })).toMatchObject({ code: 'approval_required' });
    await ai.data('undo', { action_id });
    expect(await nativeOf(NTFY)).toMatchObject({ defaultTopic: 'familie', defaultAccessToken: sealed });
  });

  it('puts the old settings back when the instance does not come up', async () => {
    const web = await home.iobroker.addInstance('web');
    const job = await configure('web.0', { port: String(home.mcp.port) });
    expect(job).toMatchObject({ status: 'rolled_back', instances: [{ id: 'web.0', status: 'running' }] });
    expect((await nativeOf('system.adapter.web.0')).port).toBe(web.port);
    expect(await web.isUp()).toBe(true);
  });
});

it('works inside web, and leaves that web instance alone', async () => {
  const web = home.iobroker.instance('web.0');
  await home.iobroker.addInstance('mcp', { webInstance: 'web.0', allowUpkeep: true }, { waitUntilConnected: false });
  await home.iobroker.waitFor('the extension', () => home.iobroker.logText().includes('Serving MCP at /mcp on port'));
  const hosted = await home.connect({ to: web, elicit });
  expect(await jobOf(hosted, 'create_backup')).toMatchObject({ status: 'done', backup: { validated: true } });
  expect(await hosted.failure('configure_instance', { id: 'web.0', settings: { port: 1234 } })).toMatchObject({
    code: 'protected',
  });
  expect(await hosted.failure('manage_adapter', { adapter: 'web', action: 'remove' })).toMatchObject({
    code: 'protected',
  });
});

it('has made archives that a second controller restores', async () => {
  expect(archives).toHaveLength(2);
  // A restore takes over the ports of the first.
  await home.iobroker.stop();
  for (const [name, witness] of archives) {
    const second = await ScratchIoBroker.create();
    onTestFinished(() => second.destroy());

    expect(await iobrokerCommand(second, 'restore', join(home.iobroker.folder, 'backups', name))).toContain(
      'restored!',
    );

    expect(await iobrokerCommand(second, 'state', 'getvalue', WITNESS)).toBe(`${witness}\n`);
  }
});
