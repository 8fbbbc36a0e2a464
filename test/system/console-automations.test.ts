import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { enterPassword, launchBrowser, photograph } from '../support/browser.js';
import { stateObject, useHome } from '../support/home.js';
import { useRules } from '../support/rules.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const PASSWORD = 'Secret123';
const GO = '0_userdata.0.go';

const home = useHome({
  compact: false,
  adapters: ['javascript', 'ntfy'],
  objects: [stateObject(GO, { name: MARKUP })],
  states: { [GO]: { val: 0, ack: true } },
});
const { save, report, runs, detail } = useRules(home);
const complaints: string[] = [];
let browser: Browser;
let page: Page;
let id: string;

async function signIn(options: BrowserContextOptions = {}, username = 'owner') {
  const opened = await browser.newPage({ locale: 'en-GB', viewport: { width: 1200, height: 800 }, ...options });
  opened.setDefaultTimeout(15_000);
  opened.on('dialog', (dialog) => complaints.push(`dialog ${dialog.message()}`));
  opened.on('pageerror', (error) => complaints.push(error.message));
  await opened.goto(`${home.mcp.url}/console/automations`);
  await enterPassword(opened, username, PASSWORD);
  return opened;
}

const card = (name: string, on = page) => on.locator('section', { has: on.getByRole('heading', { name }) });
const press = (name: string, button: string) =>
  Promise.all([page.waitForNavigation(), card(name).getByRole('button', { name: button, exact: true }).click()]);
const saves = async () => (await home.ai.data('list_actions')).actions.length;

beforeAll(async () => {
  await home.iobroker.addUser('owner', PASSWORD, ['administrator']);
  await home.iobroker.addUser('guest', PASSWORD, ['user']);
  id = await save('Heizstab', {
    description: MARKUP,
    triggers: [{ id: GO }],
    conditions: [{ id: GO, above: 5 }],
    actions: [{ notify: `${MARKUP} {value}` }, { wait: '1h' }, { target: 'Flurlicht', set: { power: false } }],
  });
  await report(GO, 3);
  await report(GO, 8);
  browser = await launchBrowser();
  page = await signIn();
});

afterAll(async () => {
  await browser.close();
  expect(complaints).toEqual([]);
});

it('shows a rule in words with its runs, and what a script touches', async () => {
  await runs(id, ['stopped', 'waiting']);
  await page.reload();
  await card('Heizstab').getByText('Last runs (2)').click();
  const shown = await card('Heizstab').innerText();
  for (const part of ['1 Stunde warten', 'Under way', 'condition not met', `${MARKUP}: 3`, `${MARKUP} 8`])
    expect(shown).toContain(part);
  expect(await card('Flurlicht').innerText()).toMatch(/Touches\s+Flurlicht/);
  await photograph(page, 'automations');
});

it('switches a rule once, through a double click, a reload and Back', async () => {
  const before = await saves();
  const [action, entries] = await card('Heizstab')
    .getByRole('button')
    .evaluate((button: any) => [button.form.action, [...new (globalThis as any).FormData(button.form)]]);
  await Promise.all([1, 2].map(() => page.request.post(action, { form: Object.fromEntries(entries) })));
  await press('Heizstab', 'Switch off');
  await page.reload();
  expect(await card('Heizstab').innerText()).toContain('Left undone until it is on again');
  expect([(await detail(id)).enabled, await saves()]).toEqual([false, before + 1]);
  await press('Heizstab', 'Switch on');
  await page.goBack();
  expect([(await detail(id)).enabled, await saves()]).toEqual([true, before + 2]);
});

it('asks again before it switches on a rule that unlocks', async () => {
  const approver = await home.connect({ elicit: () => ({ action: 'accept', content: { approve: true } }) });
  const { id: door } = await approver.data('save_automation', {
    name: 'Aufschließen',
    enabled: false,
    triggers: [{ at: '3:00' }],
    actions: [{ target: 'Haustür', set: { locked: false } }],
  });
  await page.goto(`${home.mcp.url}/console/automations`);
  await press('Aufschließen', 'Switch on');
  expect((await detail(door)).enabled).toBe(false);
  await press('Aufschließen', 'Approve and switch on');
  expect((await detail(door)).enabled).toBe(true);
});

it('fits a phone, in German', async () => {
  const phone = await signIn({ locale: 'de-DE', viewport: { width: 360, height: 700 }, isMobile: true });
  await card('Heizstab', phone).getByText('Letzte Läufe').click();
  expect(await card('Heizstab', phone).innerText()).toContain('Bedingung nicht erfüllt');
  await photograph(phone, 'automations-phone');
  expect(await phone.evaluate('document.documentElement.scrollWidth')).toBe(360);
});

it('switches nothing after the login has ended, and is closed to other users', async () => {
  await page.context().clearCookies();
  await press('Heizstab', 'Switch off');
  expect(page.url()).toContain('/login');
  expect((await detail(id)).enabled).toBe(true);
  const guest = await signIn({}, 'guest');
  expect((await guest.request.get(`${home.mcp.url}/console/automations`)).status()).toBe(403);
});
