import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freePort } from '../src/demo/scratch/ports.js';
import { ERAS } from './support/clients.js';
import { useHome } from './support/home.js';

const STORAGE = '0_userdata.0';
const home = useHome({ compact: false, adapters: ['scenes'] });

const at = (name: string) => `${STORAGE}/${name}`;
const storedText = async (name: string) => (await home.db.readFile(STORAGE, name)).toString();
const write = (name: string, content = 'text') => home.ai.data('write_file', { path: at(name), content });
const exists = async (name: string) => (await home.ai.data('file_exists', { path: at(name) })).exists;
const namesIn = async (name: string) =>
  (await home.ai.data('list_files', { path: at(name) })).files.map(({ file }: any) => file).toSorted();

describe('files', () => {
  it.each(ERAS)('are written, listed, read, moved and deleted (%s)', async (era) => {
    const ai = await home.connect({ era });
    const [folder, path, new_path] = [at(era), at(`${era}/a.txt`), at(`${era}/b.txt`)];
    expect(await ai.data('mkdir', { path: folder })).toEqual({ path: folder });
    expect(await ai.data('list_files', { path: `${folder}/` })).toEqual({ path: folder, files: [], total: 0 });
    expect(await ai.data('write_file', { path, content: 'Grüße' })).toEqual({ path, size: 7, replaced: false });
    expect(await storedText(`${era}/a.txt`)).toBe('Grüße');
    expect((await ai.data('list_files', { path: folder })).files).toEqual([
      { file: 'a.txt', isDir: false, size: 7, modified: expect.any(Number) },
    ]);
    expect(await ai.data('rename_file', { path, new_path })).toEqual({ path: new_path });
    expect(await ai.data('read_file', { path: new_path })).toMatchObject({ content: 'Grüße', mimeType: 'text/plain' });
    expect(await ai.data('delete_file', { path: new_path })).toEqual({ path: new_path, deleted: true });
    expect(await namesIn(era)).toEqual([]);
  });

  it.each(['Küche #1 (50%).txt', 'no-extension', '.hidden', 'a+b&c=d.json'])('may be called %j', async (name) => {
    await write(`names/${name}`, name);
    expect(await namesIn('names')).toContain(name);
    for (const path of [
      `/${at('names')}//${name}`,
      `iobfile://${at('names')}/${name}`,
      `iobfile://${at('names')}/${encodeURIComponent(name)}`,
    ]) {
      expect(await home.ai.data('read_file', { path })).toMatchObject({ path: at(`names/${name}`), content: name });
    }
  });

  it('may be empty', async () => {
    await write('empty.txt', 'full');
    await write('empty.txt', '');
    expect(await home.ai.data('read_file', { path: at('empty.txt') })).toMatchObject({ content: '', size: 0 });
  });

  it.each(['bytes.png', 'bytes'])('keep every byte of %s', async (name) => {
    const bytes = Buffer.concat([Buffer.from([0xff, 0xfe]), randomBytes(3000)]);
    const content = bytes.toString('base64');
    await home.ai.data('write_file', { path: at(name), content, base64: true });
    expect(await home.ai.data('read_file', { path: at(name) })).toMatchObject({ encoding: 'base64', content });
  });

  it('that ioBroker misreads as UTF-8 come with a warning, and move unharmed', async () => {
    const bytes = Buffer.from('Küche', 'latin1');
    await home.ai.data('write_file', { path: at('latin.txt'), content: bytes.toString('base64'), base64: true });
    expect((await home.ai.data('read_file', { path: at('latin.txt') })).note).toMatch(/not UTF-8/);
    await home.ai.data('rename_file', { path: at('latin.txt'), new_path: at('moved/latin.txt') });
    expect(readFileSync(join(home.iobroker.dataFolder, 'files', at('moved/latin.txt')))).toEqual(bytes);
    expect([await exists('latin.txt'), await exists('moved/latin.txt')]).toEqual([false, true]);
  });

  it('are read 512 KiB at a time, and never inside a character', async () => {
    const content = `x${'😀'.repeat(200_000)}`;
    await write('long.txt', content);
    const first = await home.ai.data('read_file', { path: at('long.txt') });
    expect(first).toMatchObject({ size: 800_001, offset: 0, truncated: true, nextOffset: 512 * 1024 - 3 });
    const rest = await home.ai.data('read_file', { path: at('long.txt'), offset: first.nextOffset });
    expect(rest.truncated).toBe(false);
    expect(first.content + rest.content === content).toBe(true);
  });

  it('move into a folder that does not exist yet, and with their folder', async () => {
    await write('from/deep/a.txt', 'moved');
    await home.ai.data('rename_file', { path: at('from/deep/a.txt'), new_path: at('from/new/er/a.txt') });
    await home.ai.data('mkdir', { path: at('from/empty') });
    await home.ai.data('rename_file', { path: at('from'), new_path: at('to') });
    expect((await home.ai.data('read_file', { path: at('to/new/er/a.txt') })).content).toBe('moved');
    expect(await namesIn('to')).toEqual(['deep', 'empty', 'new']);
    expect(await exists('from')).toBe(false);
  });

  it('leave their namesakes alone when they move', async () => {
    for (const name of ['twin/a', 'twin/a.txt', 'twin/ab/c.txt']) await write(name, name);
    await home.ai.data('rename_file', { path: at('twin/a'), new_path: at('twin/z') });
    expect(await namesIn('twin')).toEqual(['a.txt', 'ab', 'z']);
    expect(await home.ai.data('read_file', { path: at('twin/a.txt') })).toMatchObject({ mimeType: 'text/plain' });
  });

  it('are deleted with their folder only when told to', async () => {
    for (const name of ['old/a.txt', 'old/deep/b.txt', 'older/c.txt']) await write(name);
    expect((await home.ai.failure('delete_file', { path: at('old') })).hint).toMatch(/recursive/);
    expect(await namesIn('old')).toEqual(['a.txt', 'deep']);
    await home.ai.data('delete_file', { path: at('old'), recursive: true });
    expect([await exists('old'), await exists('older/c.txt')]).toEqual([false, true]);
  });

  it('outlive the deletion of an empty folder right after they were written', async () => {
    await home.ai.data('mkdir', { path: at('void') });
    await write('fresh.txt');
    await home.ai.data('delete_file', { path: at('void') });
    expect([await exists('void'), await exists('fresh.txt')]).toEqual([false, true]);
  });

  it('are listed in pages', async () => {
    const names = Array.from({ length: 220 }, (_, index) => `${index}${'n'.repeat(200)}.txt`);
    await Promise.all(names.map((name) => home.db.writeFile(STORAGE, `many/${name}`, 'x')));
    const pages = await home.ai.pages('list_files', { path: at('many') });
    expect(pages.map(({ total }) => total)).toEqual([220, 220]);
    expect(pages.flatMap(({ files }) => files.map(({ file }: any) => file)).toSorted()).toEqual(names.toSorted());
  });

  it.each([
    ['read_file', { path: at('kept/../kept/a.txt') }, 'invalid_argument'],
    ['read_file', { path: `iobfile://${at('kept/%2E%2E/kept/a.txt')}` }, 'invalid_argument'],
    ['read_file', { path: at('kept/missing.txt') }, 'not_found'],
    ['read_file', { path: at('kept') }, 'invalid_argument'],
    ['read_file', { path: at('kept/a.txt'), offset: 99 }, 'invalid_argument'],
    ['list_files', { path: at('missing') }, 'not_found'],
    ['write_file', { path: 'nothing.0/a.txt', content: 'x' }, 'not_found'],
    ['write_file', { path: at('kept/a.txt'), content: 'not base64!', base64: true }, 'invalid_argument'],
    ['write_file', { path: at('kept'), content: 'x' }, 'already_exists'],
    ['mkdir', { path: at('kept/a.txt/below') }, 'already_exists'],
    ['rename_file', { path: at('kept/a.txt'), new_path: at('kept/b.txt') }, 'already_exists'],
    ['rename_file', { path: at('kept'), new_path: at('kept/inside') }, 'invalid_argument'],
    ['delete_file', { path: at('kept/*') }, 'invalid_argument'],
    ['delete_file', { path: STORAGE, recursive: true }, 'invalid_argument'],
    ['delete_file', { path: at('kept/missing.txt') }, 'not_found'],
  ])('stay as they are after %s %j', async (tool, args, code) => {
    for (const name of ['a', 'b']) await home.db.writeFile(STORAGE, `kept/${name}.txt`, name);
    expect((await home.ai.failure(tool, args)).code).toBe(code);
    expect([await storedText('kept/a.txt'), await storedText('kept/b.txt')]).toEqual(['a', 'b']);
  });
});

describe('logs', () => {
  const logs = async (args: Record<string, unknown>) => (await home.ai.data('get_logs', args)).logs;
  const messages = async (args: Record<string, unknown>) => (await logs(args)).map(({ message }: any) => message);

  it('finds lines by their words and by times as people say them, and never by a masked secret', async () => {
    await home.ai.data('write_log', { message: 'Zisterne ÜBERLAUF bei 97 % password=hunter2' });
    await expect
      .poll(() => logs({ query: 'überlauf  zisterne', from: 'vor 5 Minuten' }))
      .toMatchObject([{ time: expect.stringMatching(/^\d{4}-.*\+0[12]:00$/) }]);
    for (const args of [
      { query: 'zisterne leer' },
      { query: 'hunter2' },
      { query: 'zisterne', from: '2020-01-01', to: '-1h' },
    ])
      expect(await messages(args)).toEqual([]);
    expect((await home.ai.failure('get_logs', { from: 'soon' })).error).toMatch(/not a valid date/);
  });

  it('keeps a message with a line break in one entry', async () => {
    const from_ts = Date.now();
    const forged = '2030-01-01 00:00:00.000  - error: hue.0 (1) forged';
    await home.ai.data('write_log', { message: `first\n${forged}`, level: 'WARN' });
    await expect
      .poll(() => logs({ from_ts, level: ['warn', 'error'] }))
      .toEqual([
        {
          ts: expect.any(Number),
          time: expect.any(String),
          level: 'warn',
          source: 'mcp.0',
          message: `first\\n${forged}`,
          host: 'demo',
        },
      ]);
    expect(home.iobroker.logText()).not.toMatch(/^2030/m);
  });

  it('filters by adapter or instance', async () => {
    for (const adapter of ['scenes', 'Scenes.0', 'system.adapter.scenes.0']) {
      expect(new Set((await logs({ adapter })).map(({ source }: any) => source))).toEqual(new Set(['scenes.0']));
    }
    expect(await logs({ adapter: 'scene' })).toEqual([]);
  });

  it('masks credentials, and says when the log level drops a line', async () => {
    await home.ai.data('write_log', { message: 'GET /login?password=hunter2&x=1' });
    await expect.poll(() => messages({ adapter: 'mcp', limit: 1 })).toEqual(['GET /login?password=********&x=1']);
    expect((await home.ai.data('write_log', { message: 'quiet', level: 'debug' })).note).toMatch(/drops debug/);
    for (const [val, note] of [
      ['debug', undefined],
      ['info', expect.stringMatching(/drops debug/)],
    ]) {
      await home.db.setState('system.adapter.mcp.0.logLevel', { val });
      await expect.poll(async () => (await home.db.getState('system.adapter.mcp.0.logLevel'))?.ack).toBe(true);
      expect((await home.ai.data('write_log', { message: 'quiet', level: 'debug' })).note).toEqual(note);
    }
  });

  it('pages back through more than a result holds', async () => {
    const from_ts = Date.now();
    const written = Array.from({ length: 30 }, (_, index) => `${index} ${'x'.repeat(4000)}`);
    for (const message of written) await home.ai.data('write_log', { message });
    await expect.poll(() => messages({ adapter: 'mcp', limit: 1 })).toEqual(written.slice(-1));
    const pages = await home.ai.pages('get_logs', { from_ts, adapter: 'mcp' });
    expect(pages.length).toBeGreaterThan(2);
    expect(pages.toReversed().flatMap((page) => page.logs.map(({ message }: any) => message))).toEqual(written);
  });
});

// Real ICMP needs the ping command, so it is among the system tests.
describe('ping_host', () => {
  it('connects once to the port that it reports', async () => {
    let connections = 0;
    const server = createServer(() => connections++).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { port } = server.address() as AddressInfo;
    expect(await home.ai.data('ping_host', { host: ' localhost ', port: String(port), count: 1 })).toMatchObject({
      host: 'localhost',
      resolved_ip: '127.0.0.1',
      reachable: true,
      tcp: { port, open: true, latency_ms: expect.any(Number) },
    });
    await expect.poll(() => connections).toBe(1);
  });

  it('takes a refused connection as a sign of life', async () => {
    expect(await home.ai.data('ping_host', { host: '127.0.0.1', port: await freePort(), count: 1 })).toMatchObject({
      reachable: true,
      tcp: { open: false, error: 'ECONNREFUSED' },
    });
  });

  it.each(['-V', '127.0.0.1 -V', 'http://127.0.0.1', '127.0.0.1:80', '127.1', '0x7f000001', ''])(
    'refuses the host %j',
    async (host) => expect((await home.ai.failure('ping_host', { host })).code).toBe('invalid_argument'),
  );

  it('says so when the ping command is missing, and probes nothing instead', async () => {
    const nodeProcessParams = ['--import', 'data:text/javascript,process.env.PATH=process.cwd()'];
    const to = await home.iobroker.addInstance('mcp', {}, { common: { nodeProcessParams } });
    expect(await (await home.connect({ to })).data('ping_host', { host: '127.0.0.1' })).toEqual({
      host: '127.0.0.1',
      reachable: false,
      icmp: { reachable: false, unavailable: true, error: expect.stringMatching(/not installed/) },
      note: expect.stringMatching(/Nothing was probed/),
    });
  });
});

describe('system lists', () => {
  it('describe the host', async () => {
    expect(await home.ai.data('system_info')).toMatchObject({
      js_controller: '7.2.3',
      node: process.versions.node,
      language: 'de',
      time_zone: 'Europe/Berlin',
      instances: (await home.ai.data('list_instances')).total,
    });
    expect((await home.ai.data('list_hosts')).hosts).toEqual([
      { id: 'demo', alive: true, js_controller: '7.2.3', platform: process.platform },
    ]);
  });

  it('name each adapter once, in the language asked for', async () => {
    const { adapters } = await home.ai.data('list_adapters');
    expect(adapters).toMatchObject([{ name: 'mcp', title: 'MCP-Server', mode: 'daemon' }, { name: 'scenes' }]);
    expect((await home.ai.data('list_adapters', { language: 'en' })).adapters[0].title).toBe('MCP server');
  });

  it('follow an instance that stops', async () => {
    const instance = async (id: string) =>
      (await home.ai.data('list_instances')).instances.find((other: any) => other.id === id);
    expect(await instance('mcp.0')).toMatchObject({ enabled: true, alive: true, connected: true, version: '2.0.0' });
    expect(await instance('scenes.0')).toMatchObject({ enabled: true, alive: true });
    await home.iobroker.instance('scenes.0').stop();
    await expect.poll(() => instance('scenes.0')).toMatchObject({ enabled: false, alive: false });
  });
});

describe('search_adapter_repository', () => {
  const names = async (args: Record<string, unknown>) =>
    (await home.ai.data('search_adapter_repository', args)).adapters.map(({ name }: any) => name);

  it('finds by name, keyword or description in any language, best first', async () => {
    expect(await names({ query: 'Hue philips' })).toEqual(['hue']);
    expect(await names({ query: 'stromzaehler' })).toEqual(['smartmeter']);
    expect(await names({ query: 'web' })).toEqual(['web', 'admin']);
  });

  it('filters by category and by what is installed', async () => {
    expect(await names({ query: '', type: 'Logic' })).toEqual(['javascript', 'scenes']);
    expect(await names({ query: '', type: 'logic', onlyNotInstalled: true })).toEqual(['javascript']);
  });

  it('says so when no repository is loaded', async () => {
    const repositories = await home.db.getObject('system.repositories');
    await home.db.setObject('system.repositories', { ...repositories!, native: { repositories: {} } } as any);
    expect((await home.ai.failure('search_adapter_repository', { query: 'hue' })).code).toBe('unavailable');
  });
});
