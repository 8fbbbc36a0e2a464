import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import type { Instance } from '../../src/demo/scratch/instance.js';
import { photograph, pressButton } from '../support/browser.js';
import { PASSWORD, useConsole } from '../support/console.js';
import { useHome } from '../support/home.js';
import { INITIALIZE, post } from '../support/http.js';
import { postForm } from '../support/oauth.js';

const MARKUP = '<img src=x onerror=alert(1)>"';

const home = useHome(
  { compact: false, adapters: ['scenes'] },
  {
    allowObjectChange: true,
    hidden: ['enum.rooms.upper.nursery'],
    readOnly: ['shelly.0.SHPLG-S#6B10F3#1', 'hue.0.Stehlampe.ct'],
    guarded: ['hue.0.Stehlampe.on'],
  },
);
const signIn = useConsole(home);
let page: Page;

const open = (section: string) => page.goto(`${home.mcp.url}/console${section}`);
const press = (name: string, within = page.locator('main')) =>
  pressButton(within.getByRole('button', { name, exact: true }).first());
const rowOf = (text: string) => page.locator('tr, li').filter({ hasText: text }).first();

beforeAll(async () => {
  page = await signIn(`${home.mcp.url}/mcp/console`);
});

it('is closed to anyone but an administrator, although sign-in is off', async () => {
  const guest = await signIn(`${home.mcp.url}/console/access`, 'guest');
  expect(await guest.locator('main').innerText()).toMatch(/for administrators/);
  for (const path of ['/activity/switches', '/access/tokens']) {
    expect((await postForm(`${home.mcp.url}/console${path}`, { enabled: 'false' })).headers.location).toMatch(
      /^\/login/,
    );
    expect((await page.request.post(`${home.mcp.url}/console${path}`, { form: { enabled: 'false' } })).status()).toBe(
      403,
    );
  }
});

it('gives the set-up to copy, and names what would stop a client', async () => {
  await page.context().grantPermissions(['clipboard-read']);
  await open('');
  expect(await page.locator('main').innerText()).toMatch(/no HTTPS/);
  await page.locator('section', { hasText: 'Run this in a terminal' }).getByRole('button').click();
  expect(await page.evaluate('navigator.clipboard.readText()')).toContain(
    `claude mcp add --transport http iobroker ${home.mcp.url}/mcp`,
  );
  await photograph(page, 'connect');
});

it("shows the home as a user's assistant sees it", async () => {
  await open('/home');
  await photograph(page, 'home');
  await home.ai.data('organize_objects', { targets: 'Ersatzstecker', name: MARKUP, language: 'en' });
  await home.ai.data('control_device', { target: 'Gartenlaterne', set: { power: true } });
  await open('/home');
  expect(await rowOf('Garden lantern').innerText()).toMatch(/offline\s+unconfirmed/);
  expect(await page.locator('section', { hasText: 'Without a room' }).innerText()).toContain(MARKUP);
  expect(
    await Promise.all(['Front door', 'PC Steckdose', 'Night light'].map((name) => rowOf(name).innerText())),
  ).toEqual([/guarded/, /read-only/, /hidden/].map((text) => expect.stringMatching(text)));
  expect(await rowOf('Kitchen light').innerText()).not.toMatch(/read-only/);
  expect(await rowOf('Living room blind').innerText()).toMatch(/\d+ % open/);
  await page.getByLabel('As this user').selectOption('guest');
  await press('Show');
  expect(await rowOf('Kitchen light').innerText()).toMatch(/read-only/);
});

it('says of which commands a badge is true, as the gate then judges them', async () => {
  await open('/home');
  expect(await rowOf('Floor lamp').innerText()).toMatch(
    /partly read-only: Color temperature\s+partly guarded: On and off/,
  );
  await home.db.setState('hue.0.Stehlampe.on', { val: true, ack: true });
  const lamp = (set: object) => ({ target: 'Stehlampe', set });
  await home.ai.data('control_device', lamp({ brightness: 40 }));
  expect((await home.ai.failure('control_device', lamp({ color_temperature: 3000 }))).code).toBe('read_only');
  expect(await home.ai.failure('control_device', lamp({ power: false }))).toMatchObject({
    code: 'approval_required',
    question: 'Darf der Assistent das tun?\n• Stehlampe (hue.0.Stehlampe.on) → aus',
  });
});

it('shows a device in each of its rooms', async () => {
  const kitchen = (await home.db.getObject('enum.rooms.ground.kitchen')) as ioBroker.EnumObject;
  kitchen.common.members!.push('hue.0.Stehlampe');
  await home.db.setObject(kitchen._id, kitchen);
  const rooms = () => page.locator('section', { hasText: 'Floor lamp' }).locator('h2').allInnerTexts();
  await expect.poll(() => open('/home').then(rooms)).toEqual(['Kitchen', 'Living room']);
});

it('tells clients without sign-in apart, and says what a token does in that mode', async () => {
  for (const name of ['Cursor', 'Cursor', 'n8n']) await (await home.connect({ name })).data('home_overview');
  const programs = () => page.locator('section').first().locator('strong').allInnerTexts();
  await expect
    .poll(() => open('/access').then(programs))
    .toEqual(
      expect.toSatisfy((all: string[]) => all.filter((text) => /^no sign-in · (Cursor|n8n)$/.test(text)).length === 3),
    );
  expect(await page.locator('main').innerText()).toContain('can leave it out, and then has all the rights of admin.');
});

describe('Access', () => {
  let secured: Instance;
  const statusWith = async (token: string) =>
    (await post(`${secured.url}/mcp`, INITIALIZE, { authorization: `Bearer ${token}` })).status;

  beforeAll(async () => {
    secured = await home.iobroker.addInstance('mcp', { auth: true, oauth: true });
    page = await signIn(`${secured.url}/console/access`);
  });

  it('creates, disables and deletes a token, and shows who is connected', async () => {
    await page.getByText('New token').click();
    await page.getByLabel('Name').first().fill(MARKUP);
    await press('Create token');
    const token = await page.locator('#secret code').innerText();
    await home.connect({ to: secured, headers: { authorization: `Bearer ${token}` } });
    await page.goto(`${secured.url}/console/access`);
    expect(await page.content()).not.toContain(token);
    expect(await rowOf(MARKUP).innerText()).toMatch(/connected/);
    await press('Disable');
    expect(await statusWith(token)).toBe(401);
    await press('Enable');
    expect(await statusWith(token)).toBe(200);
    await photograph(page, 'access');
    await press('Delete');
    expect(await statusWith(token)).toBe(200);
    await press('Delete');
    expect(await statusWith(token)).toBe(401);
  });

  it('registers a client, and revokes a grant', async () => {
    await page.getByText('New client').click();
    await page.getByLabel('Name').last().fill(MARKUP);
    await page.getByLabel('Redirect URIs').fill('https://claude.ai/api/mcp/auth_callback');
    await press('Register client');
    expect(await page.locator('#secret code').count()).toBe(2);
    const { json } = await postForm(`${secured.url}/oauth/token`, {
      grant_type: 'password',
      client_id: 'ioBroker',
      username: 'guest',
      password: PASSWORD,
    });
    expect(await statusWith(json.access_token)).toBe(200);
    await page.goto(`${secured.url}/console/access`);
    await press('Revoke');
    expect(await statusWith(json.access_token)).toBe(200);
    await press('Revoke');
    expect(await statusWith(json.access_token)).toBe(401);
    await press('Delete', rowOf('auth_callback'));
    await press('Delete');
    expect(await page.locator('main').innerText()).not.toContain('auth_callback');
  });
});

it('works inside web, linked from its welcome page', async () => {
  await home.iobroker.addInstance('mcp', { webInstance: 'web.0' }, { waitUntilConnected: false });
  const web = await home.iobroker.addInstance('web');
  await expect.poll(async () => (await fetch(`${web.url}/mcp/status`)).status, { timeout: 30_000 }).toBe(200);
  expect(await (await fetch(web.url)).text()).toContain('mcp/console');
  page = await signIn(`${web.url}/mcp/console/activity`);
  await press('Stop changes');
  expect([page.url().split('?')[0], await home.value('mcp.2.control.readOnly')]).toEqual([
    `${web.url}/mcp/console/activity`,
    true,
  ]);
});
