import type { Page } from 'playwright-core';
import { beforeAll, expect, it } from 'vitest';
import { photograph, pressButton } from '../support/browser.js';
import { sendTwice, useConsole } from '../support/console.js';
import { stateObject, useHome } from '../support/home.js';
import { useRules } from '../support/rules.js';
import { expectUsable } from '../support/usable.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const GO = '0_userdata.0.go';

const home = useHome({
  compact: false,
  adapters: ['javascript', 'ntfy'],
  objects: [stateObject(GO, { name: MARKUP })],
  states: { [GO]: { val: 0, ack: true } },
});
const { save, report, runs, detail } = useRules(home);
const signIn = useConsole(home);
let page: Page;
let id: string;

const card = (name: string, on = page) => on.locator('section', { has: on.getByRole('heading', { name }) });
const press = (name: string, button: string) =>
  pressButton(card(name).getByRole('button', { name: button, exact: true }));
const saves = async () => (await home.ai.data('list_actions')).actions.length;

beforeAll(async () => {
  id = await save('Heizstab', {
    description: MARKUP,
    triggers: [{ id: GO }],
    conditions: [{ id: GO, above: 5 }],
    actions: [{ notify: `${MARKUP} {value}` }, { wait: '1h' }, { target: 'Flurlicht', set: { power: false } }],
  });
  await report(GO, 3);
  await report(GO, 8);
  page = await signIn('/console/automations');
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
  await sendTwice(card('Heizstab').getByRole('button'));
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
  expect(await page.locator('#result').innerText()).toMatch(
    /Front door → unlock\. "Aufschließen" Wenn: - um 03:00 Dann: - Haustür: entriegeln/,
  );
  await press('Aufschließen', 'Approve and switch on');
  expect((await detail(door)).enabled).toBe(true);
});

it('fits a phone, in German', async () => {
  const phone = await signIn('/console/automations', 'owner', {
    locale: 'de-DE',
    viewport: { width: 360, height: 700 },
  });
  await card('Heizstab', phone).getByText('Letzte Läufe').click();
  expect(await card('Heizstab', phone).innerText()).toContain('Bedingung nicht erfüllt');
  await photograph(phone, 'automations-phone');
  await expectUsable(phone);
});

it('switches nothing after the login has ended, and is closed to other users', async () => {
  await page.context().clearCookies();
  await press('Heizstab', 'Switch off');
  expect(page.url()).toContain('/login');
  expect((await detail(id)).enabled).toBe(true);
  const guest = await signIn('/console/automations', 'guest');
  expect((await guest.request.get(`${home.mcp.url}/console/automations`)).status()).toBe(403);
});
