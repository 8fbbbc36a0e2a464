import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { doubleClickSlowly, enterPassword, photograph, pressButton } from '../support/browser.js';
import { PASSWORD, sendTwice, useConsole } from '../support/console.js';
import { useHome } from '../support/home.js';
import { expectUsable } from '../support/usable.js';

const NOTE = '0_userdata.0.Haus.Notiz';
const LONG = 'Donaudampfschifffahrtsgesellschaftskapitänskajütendeckenbeleuchtung';
const UNLOCK = { target: 'Haustür', set: { locked: false } };

const home = useHome({ compact: false });
const signIn = useConsole(home);
let page: Page;

const open = (section: string, on = page) => on.goto(`${home.mcp.url}/console${section}`);
const button = (name: string, on = page) => on.locator('main').getByRole('button', { name, exact: true }).first();
const press = (name: string, on = page) => pressButton(button(name, on));
const text = (selector = 'main', on = page) => on.locator(selector).innerText();
const tokens = () => page.locator('section', { hasText: 'API tokens' }).locator('tbody strong').allInnerTexts();
const isStopped = () => home.value('mcp.0.control.readOnly');

const isInView = (selector: string, on = page) =>
  on.locator(selector).evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });

async function beginToken(name: string, on = page) {
  await open('/access', on);
  await on.getByText('New token').press('Enter');
  await on.getByLabel('Name').first().fill(name);
}

beforeAll(async () => {
  page = await signIn('/console/access');
});

describe('a reload or Back', () => {
  it('creates no second token, and shows the secret no more', async () => {
    await beginToken('first');
    await press('Create token');
    const secret = await text('#secret code');
    await page.reload();
    expect(await page.content()).not.toContain(secret);
    await page.goBack();
    await page.goForward();
    expect([await tokens(), await page.locator('#secret').count()]).toEqual([['first'], 0]);
  });

  it('does not stop changes again that were allowed meanwhile', async () => {
    await open('/activity');
    await press('Stop changes');
    await home.db.setState('mcp.0.control.readOnly', { val: false });
    await expect.poll(() => page.reload().then(() => text())).toMatch(/^Activity\s+Switches[^]*Changes allowed/);
    expect(await isStopped()).toBe(false);
  });
});

describe('a double click', () => {
  it('creates one token and shows it, also where both forms arrive', async () => {
    await beginToken('second');
    expect(await sendTwice(button('Create token'))).toContain('iobmcp_');
    await beginToken('third');
    await Promise.all([page.waitForNavigation(), button('Create token').dblclick()]);
    expect([await tokens(), await text('#secret code')]).toEqual([
      ['first', 'second', 'third'],
      expect.stringMatching(/^iobmcp_/),
    ]);
  });

  it('deletes nothing without asking, and then one thing', async () => {
    await open('/access');
    await doubleClickSlowly(button('Delete'));
    expect(await text('h2')).toBe('Delete the token “first”?');
    expect(await sendTwice(button('Delete'))).toContain('The token is deleted.');
    await page.reload();
    expect([await text('.notice'), await button('Delete').count()]).toEqual(['This is no longer there. Back', 0]);
    await open('/access');
    expect(await tokens()).toEqual(['second', 'third']);
  });

  it('does not press the opposite button on the page that the first click led to', async () => {
    await open('/activity');
    await press('Stop changes');
    await press('Allow changes');
    // With a result above it, the next page has its button at the very same place.
    await doubleClickSlowly(button('Stop changes'));
    expect(await button('Allow changes').evaluate((element) => element.matches(':hover'))).toBe(true);
    await open('/activity');
    expect(await isStopped()).toBe(true);
    await sendTwice(button('Allow changes'));
    expect(await isStopped()).toBe(false);
  });

  it('approves nothing, even where it is slow and Approve comes to lie under the pointer', async () => {
    const { approvalUrl } = await home.ai.failure('control_device', UNLOCK);
    const slow = await signIn(approvalUrl);
    const { x, y, width, height } = (await button('Approve', slow).boundingBox())!;
    const [left, top] = [x + width / 2, y + height / 2];
    await slow.clock.setFixedTime(1_000_000);
    await open('/activity', slow);
    const review = slow.getByRole('link', { name: 'Review' });
    await review.evaluate((link: HTMLElement, place) => Object.assign(link.style, place), {
      position: 'fixed',
      left: `${left - 10}px`,
      top: `${top - 10}px`,
    });
    await Promise.all([slow.waitForNavigation(), slow.mouse.click(left, top)]);
    await slow.clock.setFixedTime(1_000_650);
    await slow.mouse.click(left, top);
    await slow.reload();
    expect(await button('Approve', slow).count()).toBe(1);
    await slow.clock.setFixedTime(1_002_100);
    await Promise.all([slow.waitForNavigation(), slow.mouse.click(left, top)]);
    await press('Withdraw', slow);
    expect((await home.ai.failure('control_device', UNLOCK)).code).toBe('declined');
    await slow.close();
  });

  it('undoes once', async () => {
    await home.ai.data('set_state', { id: NOTE, value: 'once' });
    await open('/activity');
    expect(await sendTwice(button('Undo'))).toContain('This has been undone.');
    const { actions } = await home.ai.data('list_actions');
    expect(actions.filter(({ tool }: any) => tool === 'undo')).toHaveLength(1);
  });
});

describe.each([true, false])('a refused form, with scripts %s', (javaScriptEnabled) => {
  it('keeps what was typed, and has each problem in view beside its field', async () => {
    const phone = await signIn('/console/access', 'owner', {
      javaScriptEnabled,
      viewport: { width: 360, height: 600 },
    });
    await beginToken('<b>"kept"', phone);
    await phone.getByLabel('User').selectOption('guest');
    await phone.getByLabel('Expires').fill('2020-01-01');
    for (const scope of ['read', 'switch']) await phone.getByLabel(scope, { exact: true }).uncheck();
    await press('Create token', phone);
    await phone.reload();
    const values = ['Name', 'User', 'Expires'].map((label) => phone.getByLabel(label).first().inputValue());
    expect(await Promise.all(values)).toEqual(['<b>"kept"', 'system.user.guest', '2020-01-01']);
    expect(await phone.locator('input:checked').count()).toBe(0);
    expect(await text('fieldset .problem', phone)).toBe('Tick at least one.');
    await expect.poll(() => text('.field:has([type=date]:focus) .problem', phone)).toMatch(/^This date has passed/);
    expect(await isInView('.field .problem', phone)).toBe(true);

    await phone.getByText('New client').press('Enter');
    await phone.getByLabel('Name').last().fill('App');
    await phone.getByLabel('Redirect URIs').fill('https://app.example/ok app.example/back');
    await press('Register client', phone);
    await expect.poll(() => text('.field:has(:focus) .problem', phone)).toMatch(/^“app.example\/back” cannot be used/);
    expect(await isInView('.problem', phone)).toBe(true);
    await phone.close();
  });
});

it('has a result in view that belongs far down the page', async () => {
  await page.setViewportSize({ width: 360, height: 500 });
  await open('/access');
  await press('Disable');
  expect(await text('#result')).toBe('The token “second” is disabled.');
  await expect.poll(() => isInView('#result')).toBe(true);
  expect(await page.evaluate('scrollY')).toBeGreaterThan(0);
  await page.setViewportSize({ width: 1200, height: 800 });
});

describe('no dead end', () => {
  it('after "Undo anyway" with a login that has ended', async () => {
    await home.ai.data('set_state', { id: NOTE, value: 'mine' });
    await home.db.setState(NOTE, { val: 'later' });
    const plain = await signIn('/console/activity?query=Notiz', 'owner', { javaScriptEnabled: false });
    await press('Undo', plain);
    await plain.context().clearCookies();
    await press('Undo anyway', plain);
    expect(await text('main', plain)).toMatch(/not carried out/);
    await enterPassword(plain, 'owner', PASSWORD);
    expect([await plain.getByLabel('Search').inputValue(), await home.value(NOTE)]).toEqual(['Notiz', 'later']);
    await plain.close();
  });

  it('for the wrong user on an approval, or after the answer', async () => {
    const { approvalUrl } = await home.ai.failure('control_device', UNLOCK);
    const other = await signIn(approvalUrl, 'guest');
    expect([await text('.notice', other), await button('Approve', other).count()]).toEqual([
      expect.stringMatching(/^Only the user/),
      0,
    ]);
    await press('Sign in as someone else', other);
    await enterPassword(other, 'owner', PASSWORD);
    await press('Decline', other);
    await pressButton(other.getByRole('link', { name: 'Go to Activity' }));
    expect(await text('main', other)).toContain('declined by owner');
    expect((await home.ai.failure('control_device', UNLOCK)).code).toBe('declined');
    await other.goto(approvalUrl);
    expect(await text('main', other)).toMatch(/has been used or has expired[^]*Go to Activity/);
    await other.close();
  });
});

it('offers no button that would be refused while changes are stopped', async () => {
  await home.ai.data('control_device', { target: 'Ventilator', set: { power: true }, for: '1h' });
  await page.goto((await home.ai.failure('control_device', UNLOCK)).approvalUrl);
  const tab = await page.context().newPage();
  await open('/activity', tab);
  expect(await button('Undo', tab).count()).toBe(1);
  await press('Stop changes', tab);
  expect(await text('#result', tab)).toMatch(/^Changes are stopped.*A timer that comes due meanwhile is dropped/);
  await tab.close();
  await press('Approve');
  expect([await text(), await button('Approve').count()]).toEqual([
    expect.stringMatching(/changed nothing[^]*All changes are stopped/),
    0,
  ]);
  for (const [section, name] of [
    ['/activity', 'Undo'],
    ['/home/names', 'Save'],
    ['/home/devices/hue.0.Stehlampe', 'Save'],
    ['/automations', 'Switch off'],
  ] as const) {
    expect((await open(section))?.status()).toBe(200);
    expect(await button(name).count(), section).toBe(0);
  }
  await open('/activity');
  await press('Allow changes');
});

it('holds together in German with long names, and passes axe-core', async () => {
  const long = await home.connect({ name: LONG });
  await long.data('organize_objects', { targets: 'Stehlampe', name: LONG, language: 'de' });
  await long.data('control_device', { target: LONG, set: { brightness: 30 }, for: '1h' });
  await long.failure('control_device', { target: LONG + LONG, set: { power: true } });
  const { approvalUrl } = await long.failure('control_device', UNLOCK);
  await beginToken(LONG);
  await press('Create token');
  const german = await signIn('/console', 'owner', { locale: 'de-DE', viewport: { width: 320, height: 700 } });
  const check = async (name: string) => {
    await german.locator('details').evaluateAll((all) => all.forEach((details) => details.setAttribute('open', '')));
    await photograph(german, `narrow-${name}`);
    await expectUsable(german, [320, 600, 920, 1280]);
  };
  for (const section of [
    '',
    '/home',
    '/home/devices/hue.0.Stehlampe',
    '/automations',
    '/upkeep',
    '/activity?since=bald',
    '/activity',
    '/access',
  ]) {
    await open(section, german);
    await check(section.replace(/\W/g, ''));
  }
  await pressButton(german.locator('tr', { hasText: LONG }).getByRole('button', { name: 'Löschen' }));
  await check('delete');
  await german.goto(approvalUrl);
  await check('approval');
  await press('Freigeben', german);
  await check('approved');
  await open('/nichts', german);
  expect(await text('main', german)).toMatch(/Diese Seite gibt es nicht[^]*Zur Konsole/);
  await check('missing');
});
