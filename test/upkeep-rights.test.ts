import { beforeAll, describe, expect, it } from 'vitest';
import type { Instance } from '../src/demo/scratch/instance.js';
import type { Assistant } from './support/clients.js';
import { useHome } from './support/home.js';
import { approver } from './support/upkeep.js';

const CAMERA = 'system.adapter.camera.0';
const UPKEEP = ['configure_instance', 'create_backup', 'list_backups', 'list_jobs', 'manage_adapter'];
const BASIC = ['read', 'control', 'configure'];
const basic = (user: string) => `Basic ${btoa(`${user}:Secret123`)}`;

const home = useHome(
  {
    objects: [
      {
        _id: CAMERA,
        type: 'instance',
        common: { name: 'camera', host: 'far', mode: 'daemon' },
        native: { command: 'ffmpeg' },
      } as any,
    ],
  },
  { allowObjectChange: true, guarding: false },
);
let server: Instance;

const offered = async (authorization: string) =>
  (await (await home.connect({ to: server, headers: { authorization } })).tools())
    .map(({ name }) => name)
    .filter((name) => UPKEEP.includes(name))
    .toSorted();
const api = (authorization: string, path: string, body: object, method = 'POST', to = server) =>
  fetch(`${to.url}/api/${path}`, {
    method,
    headers: { authorization, 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });
const tokenWith = async (scopes: string[], user = 'owner'): Promise<any> =>
  (await api(basic('owner'), 'tokens', { name: `${user} ${scopes.join(' ')}`, user, scopes })).json();
const passwordGrant = async (form: object): Promise<any> => {
  const body = new URLSearchParams({
    grant_type: 'password',
    client_id: 'ioBroker',
    username: 'owner',
    password: 'Secret123',
    ...form,
  });
  return (await fetch(`${server.url}/oauth/token`, { method: 'POST', body })).json();
};

beforeAll(async () => {
  await home.iobroker.addUser('owner', 'Secret123', ['administrator']);
  await home.iobroker.addUser('guest', 'Secret123', ['user']);
  server = await home.iobroker.addInstance('mcp', { auth: true, oauth: true });
});

describe('upkeep', () => {
  it('is off by default, and its scope cannot be had in advance', async () => {
    expect((await home.ai.failure('create_backup')).error).toContain('allowUpkeep is off');
    expect((await passwordGrant({ scope: 'read upkeep' })).scope).toBe('read');
    expect((await api(basic('owner'), 'tokens', { name: 'early', scopes: ['upkeep'] })).status).toBe(403);
  });

  it('is for administrators whose credential has its scope', async () => {
    const earlier = await tokenWith(BASIC);
    await server.restart({ allowUpkeep: true });
    expect(await offered(basic('owner'))).toEqual(UPKEEP);
    expect(await offered(`Bearer ${(await tokenWith(['upkeep'])).token}`)).toEqual(UPKEEP);
    expect(await offered(`Bearer ${(await passwordGrant({ scope: 'upkeep' })).access_token}`)).toEqual(UPKEEP);
    expect(await offered(`Bearer ${(await passwordGrant({})).access_token}`)).toEqual([]);
    expect(await offered(`Bearer ${(await tokenWith(['upkeep'], 'guest')).token}`)).toEqual([]);
    expect(await offered(basic('guest'))).toEqual([]);

    const old = `Bearer ${earlier.token}`;
    expect(await offered(old)).toEqual([]);
    expect((await api(old, 'tokens', { name: 'plain', scopes: BASIC })).status).toBe(201);
    expect((await api(old, 'tokens', { name: 'more', scopes: ['upkeep'] })).status).toBe(403);
    expect((await api(old, `tokens/${earlier.id}`, { scopes: [...BASIC, 'upkeep'] }, 'PATCH')).status).toBe(403);
  });
});

describe('with upkeep on, no other tool is a way round the approval', () => {
  let careful: Instance;
  let ai: Assistant;
  beforeAll(async () => {
    careful = await home.iobroker.addInstance('mcp', {
      allowObjectChange: true,
      allowScripts: true,
      allowUpkeep: true,
      guarding: false,
    });
    ai = await home.connect({ to: careful });
  });

  it.each([{ native: { command: 'sh' } }, { common: { host: 'demo' } }, { common: { automaticUpgrade: 'major' } }])(
    'set_object asks for %j although guarding is off',
    async (obj) => {
      expect(await ai.failure('set_object', { id: CAMERA, obj })).toMatchObject({ code: 'approval_required' });
    },
  );

  it('and then goes ahead, while the log level needs no approval', async () => {
    await ai.data('set_object', { id: CAMERA, obj: { common: { loglevel: 'debug' } } });
    const { questions, elicit } = approver();
    await (
      await home.connect({ to: careful, elicit })
    ).data('set_object', { id: CAMERA, obj: { native: { command: 'vlc' } } });
    expect(questions).toEqual([expect.stringContaining('native.command: "ffmpeg" → "vlc"')]);
  });

  it('nor is a script', async () => {
    const obj = { type: 'script', common: { name: 'a', source: "exec('iobroker del hue')" } };
    expect(await ai.failure('set_object', { id: 'script.js.a', obj })).toMatchObject({
      code: 'approval_required',
      error: expect.stringContaining('iobroker del hue'),
    });
  });

  it('nor a token without the scope, whoever would approve', async () => {
    const body = { name: 'configures', scopes: BASIC };
    const { token }: any = await (await api(basic('owner'), 'tokens', body, 'POST', careful)).json();
    const limited = await home.connect({ to: careful, headers: { authorization: `Bearer ${token}` }, ...approver() });
    expect(await limited.failure('set_object', { id: CAMERA, obj: { native: { command: 'sh' } } })).toMatchObject({
      code: 'forbidden',
    });
  });
});
