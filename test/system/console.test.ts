import { readFileSync } from 'node:fs';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { Instance } from '../../src/demo/scratch/instance.js';
import { launchBrowser, photograph } from '../support/browser.js';
import { useHome } from '../support/home.js';
import { INITIALIZE, post } from '../support/http.js';
import { postForm } from '../support/oauth.js';

const MARKUP = '<img src=x onerror=alert(1)>"';
const NOTE = '0_userdata.0.Haus.Notiz';
const LOCK = 'hm-rpc.0.OEQ0500001.1.STATE';
const PASSWORD = 'Secret123';

const home = useHome(
  { compact: false, adapters: ['scenes'] },
  { allowObjectChange: true, hidden: ['enum.rooms.upper.nursery'], readOnly: ['shelly.0.SHPLG-S#6B10F3#1'] },
);
let browser: Browser;
let page: Page;
const complaints: string[] = [];

async function signIn(url: string, username = 'owner', options: BrowserContextOptions = {}) {
  const opened = await browser.newPage({ locale: 'en-GB', viewport: { width: 1200, height: 800 }, ...options });
  opened.setDefaultTimeout(15_000);
  opened.on('dialog', (dialog) => complaints.push(`dialog ${dialog.message()}`));
  opened.on('pageerror', (error) => complaints.push(error.message));
  opened.on('console', (message) => message.text().includes('Content Security') && complaints.push(message.text()));
  opened.on('request', (request) => new URL(request.url()).hostname !== '127.0.0.1' && complaints.push(request.url()));
  await opened.goto(url);
  await opened.locator('[name=username]').fill(username);
  await opened.keyboard.press('Tab');
  await opened.keyboard.type(PASSWORD);
  await Promise.all([opened.waitForNavigation(), opened.keyboard.press('Enter')]);
  return opened;
}

const open = (section: string) => page.goto(`${home.mcp.url}/console${section}`);
const press = (name: string, within = page.locator('main')) =>
  Promise.all([page.waitForNavigation(), within.getByRole('button', { name, exact: true }).first().click()]);
const rowOf = (text: string) => page.locator('tr, li').filter({ hasText: text }).first();

beforeAll(async () => {
  await home.iobroker.addUser('owner', PASSWORD, ['administrator']);
  await home.iobroker.addUser('guest', PASSWORD, ['user']);
  browser = await launchBrowser();
  page = await signIn(`${home.mcp.url}/mcp/console`);
});

afterAll(async () => {
  await browser.close();
  expect(complaints).toEqual([]);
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

describe('Activity', () => {
  it('shows changes as they happen, with what waits', async () => {
    await open('/activity');
    await home.ai.data('control_device', { room: 'Küche', type: 'light', set: { power: false } });
    await home.ai.failure('control_device', { target: 'Thermostat Bad', set: { temperature: 215 } });
    await home.ai.data('control_device', { target: 'Thermostat Bad', set: { temperature: 21.5 } });
    await home.ai.data('run_scene', { scene: 'Fernsehabend', delay_seconds: 3600 });
    await home.ai.failure('control_device', { target: 'Haustür', set: { locked: false } });
    await page.getByRole('link', { name: 'Review' }).waitFor();
    expect(await rowOf('SET_POINT_TEMPERATURE').innerText()).toMatch(/Bathroom thermostat 23 → 21.5/);
    await photograph(page, 'activity');
    // The owner can cancel a timer also while changes are stopped.
    await home.db.setState('mcp.0.control.readOnly', { val: true });
    await expect.poll(async () => (await home.db.getState('mcp.0.control.readOnly'))?.ack).toBe(true);
    await press('Delete');
    await home.db.setState('mcp.0.control.readOnly', { val: false });
    expect((await home.ai.data('list_automations')).timers).toEqual([]);
  });

  it('approves, and asks again before an undo unlocks', async () => {
    await page.getByRole('link', { name: 'Review' }).click();
    await page.waitForURL(/approvals/);
    await photograph(page, 'approval');
    await press('Approve');
    await home.ai.data('control_device', { target: 'Haustür', set: { locked: false } });
    await home.ai.data('control_device', { target: 'Haustür', set: { locked: true } });
    await open('/activity');
    await press('Undo');
    expect(await home.value(LOCK)).toBe(false);
    await press('Approve and undo');
    expect(await home.value(LOCK)).toBe(true);
  });

  it('filters, undoes over a later change, and exports formulas as text', async () => {
    await home.ai.data('set_state', { id: NOTE, value: `=HYPERLINK("x");@cmd ${MARKUP}` });
    await home.db.setState(NOTE, { val: 'later' });
    await page.getByLabel('Search').fill('notiz');
    await press('Filter');
    expect(await page.locator('tbody tr').allInnerTexts()).toEqual([expect.stringContaining(MARKUP)]);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('button', { name: 'CSV' }).click(),
    ]);
    const lines = readFileSync(await download.path(), 'utf8')
      .trim()
      .split('\r\n');
    expect(lines).toEqual([
      expect.stringContaining('"before","after"'),
      expect.stringContaining(`"Mülltonne rausstellen","'=HYPERLINK(""x"");'@cmd`),
    ]);
    await press('Undo');
    await press('Undo anyway');
    expect(await home.value(NOTE)).toBe('Mülltonne rausstellen');
  });

  it('stops changes and switches the endpoint off', async () => {
    await press('Stop changes');
    expect((await home.ai.failure('set_state', { id: NOTE, value: 'x' })).code).toBe('read_only');
    await press('Allow changes');
    await press('Switch off');
    expect((await post(`${home.mcp.url}/mcp`, INITIALIZE)).status).toBe(404);
    await press('Switch on');
    expect((await post(`${home.mcp.url}/mcp`, INITIALIZE)).status).toBe(200);
  });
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
  await Promise.all([page.waitForNavigation(), page.getByLabel('As this user').selectOption('guest')]);
  expect(await rowOf('Kitchen light').innerText()).toMatch(/read-only/);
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
    expect(await statusWith(json.access_token)).toBe(401);
    await press('Delete', rowOf('auth_callback'));
    expect(await page.locator('main').innerText()).not.toContain('auth_callback');
  });
});

it('fits a phone, in German and in the dark', async () => {
  const phone = await signIn(`${home.mcp.url}/console`, 'owner', {
    locale: 'de-DE',
    colorScheme: 'dark',
    viewport: { width: 375, height: 700 },
  });
  for (const name of ['Verbinden', 'Zuhause', 'Zugang', 'Aktivität']) {
    await Promise.all([phone.waitForNavigation(), phone.getByRole('link', { name }).click()]);
    expect([
      await phone.locator('h1').innerText(),
      await phone.evaluate('document.documentElement.scrollWidth'),
    ]).toEqual([name, 375]);
  }
  await photograph(phone, 'phone');
});

it('works inside web, linked from its welcome page', async () => {
  await home.iobroker.addInstance('mcp', { webInstance: 'web.0' }, { waitUntilConnected: false });
  const web = await home.iobroker.addInstance('web');
  await expect.poll(async () => (await fetch(`${web.url}/mcp/status`)).status, { timeout: 30_000 }).toBe(200);
  expect(await (await fetch(web.url)).text()).toContain('mcp/console');
  page = await signIn(`${web.url}/mcp/console/activity`);
  await press('Stop changes');
  expect([page.url(), await home.value('mcp.2.control.readOnly')]).toEqual([`${web.url}/mcp/console/activity`, true]);
});
