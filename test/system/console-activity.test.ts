import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it } from 'vitest';
import { enterPassword, photograph, pressButton } from '../support/browser.js';
import { PASSWORD, useConsole } from '../support/console.js';
import { stateObject, useHome } from '../support/home.js';
import { INITIALIZE, post } from '../support/http.js';

const MARKUP = '<img src=x onerror=alert(1)>"';
const NOTE = '0_userdata.0.Haus.Notiz';
const LOCK = 'hm-rpc.0.OEQ0500001.1.STATE';
const BELL = 'acme.0.bell';
const UNLOCK = { target: 'Haustür', set: { locked: false } };
const MANY = Array.from({ length: 130 }, (_, index) => `0_userdata.0.many.s${100 + index}`);

const home = useHome({
  compact: false,
  adapters: ['scenes'],
  objects: [
    ...MANY.map((id, index) => stateObject(id, { name: `Register ${100 + index}x` })),
    stateObject(BELL, { name: 'Gong', type: 'boolean', role: 'button', read: false }),
  ],
});
const signIn = useConsole(home);
let page: Page;
let german: Page;

const open = (query = '', on = page) => on.goto(`${home.mcp.url}/console/activity?query=${encodeURIComponent(query)}`);
const button = (name: string, within = page.locator('main')) =>
  within.getByRole('button', { name, exact: true }).first();
const press = (name: string, within = page.locator('main')) => pressButton(button(name, within));
const plain = (text: string) => text.replace(/\s+/g, ' ').trim();
const section = (title: string, on = page) => on.locator('section', { has: on.getByRole('heading', { name: title }) });

async function rows(query: string, on = page) {
  await open(query, on);
  return (await on.locator('tbody tr').allInnerTexts()).map(plain);
}

/** No cell in these tests holds a line break. */
async function exported(query: string) {
  await open(query);
  const [download] = await Promise.all([page.waitForEvent('download'), button('CSV').press('Enter')]);
  const [head, ...lines] = readFileSync(await download.path(), 'utf8')
    .trim()
    .split('\r\n')
    .map((line) =>
      [...`${line},`.matchAll(/(?:"((?:[^"]|"")*)"|([^,]*)),/g)].map(
        ([, text, bare]) => text?.replaceAll('""', '"') ?? bare!,
      ),
    );
  return lines.map((cells) => Object.fromEntries(head!.map((column, index) => [column, cells[index]])));
}

beforeAll(async () => {
  home.ai = await home.connect({ name: 'Claude' });
  page = await signIn('/console/activity');
  german = await signIn('/console/activity', 'owner', { locale: 'de-DE' });
});

it('shows changes as they happen, with what waits, in device terms', async () => {
  await home.ai.data('control_device', { room: 'Küche', type: 'light', set: { power: false } });
  await home.ai.failure('control_device', { target: 'Thermostat Bad', set: { temperature: 215 } });
  await home.ai.data('control_device', { target: 'Thermostat Bad', set: { temperature: 21.5 } });
  await home.ai.data('control_device', {
    target: 'Stehlampe',
    set: { brightness: '-10' },
    delay_seconds: 600,
    for: '90min',
  });
  await home.ai.failure('control_device', UNLOCK);
  await page.getByRole('link', { name: 'Review' }).waitFor();
  await photograph(page, 'activity');
  const shown = plain(await page.locator('main').innerText());
  expect(shown).toContain('Bathroom thermostat (Bathroom) Setpoint: 23 °C → 21.5 °C');
  expect(shown).toContain('Kitchen light (Kitchen) on → off');
  expect(shown).toMatch(/Floor lamp \(Living room\) Timer for \d+ \w+ 20\d\d, [\d:]+ lower brightness/);
  expect(shown).toContain('Front door (Hall) locked → unlocked');
  expect(plain(await section('Timers').innerText())).toContain(
    'Floor lamp: lower brightness by 10 %, for 1 hr, 30 min, then back',
  );
  expect(plain(await section('Approvals').innerText())).toMatch(
    /Front door \(\S+\) → unlock no sign-in · Claude · 127.0.0.1 · admin · \d+ \w+ 20\d\d, \d\d:/,
  );
  await open('', german);
  const inGerman = plain(await german.locator('main').innerText());
  expect(inGerman).toContain('Solltemperatur: 23 °C → 21,5 °C');
  for (const text of [shown, inGerman]) expect(text).not.toMatch(/true|false|[{}]|\d\dT\d\d|600 s|control_device/);
  expect(inGerman).toContain('Um Freigabe gebeten');
  expect(inGerman).not.toMatch(/\b(?:the|is|not|sign-in|for)\b/);
});

it('deletes a timer after asking, also while changes are stopped', async () => {
  await press('Stop changes');
  await press('Delete');
  expect((await home.ai.data('list_automations')).timers).toHaveLength(1);
  await press('Delete');
  expect((await home.ai.data('list_automations')).timers).toEqual([]);
  expect((await home.ai.failure('set_state', { id: NOTE, value: 'x' })).code).toBe('read_only');
  await press('Allow changes');
});

describe('an approval', () => {
  const review = () => pressButton(page.getByRole('link', { name: 'Review' }));
  const timeIn = async (selector: string) => Date.parse((await page.locator(selector).getAttribute('datetime'))!);

  it('counts from the answer, is listed until it is used, and can be withdrawn', async () => {
    await open();
    await review();
    await photograph(page, 'approval');
    const before = Date.now();
    await press('Approve');
    expect(await timeIn('.facts time')).toBeLessThan(before);
    expect(await timeIn('p time')).toBeGreaterThanOrEqual(before + 5 * 60_000);
    await open();
    expect(await section('Approvals').innerText()).toContain('Approved, not yet used');
    await press('Withdraw');
    expect(await page.locator('main').innerText()).toMatch(/is withdrawn[^]*Nothing is waiting[^]*withdrawn by owner/);
    expect([(await home.ai.failure('control_device', UNLOCK)).code, await home.value(LOCK)]).toEqual([
      'declined',
      false,
    ]);
  });

  it('is not said to be withdrawn once it has been used', async () => {
    await page.goto((await home.ai.failure('control_device', UNLOCK)).approvalUrl);
    await press('Approve');
    await home.ai.data('control_device', UNLOCK);
    await press('Withdraw');
    expect(await page.locator('#result').innerText()).toMatch(/^Too late to withdraw/);
  });

  it('is asked for again before an undo unlocks', async () => {
    await home.ai.data('control_device', { target: 'Haustür', set: { locked: true } });
    await open();
    await press('Undo');
    expect(await home.value(LOCK)).toBe(false);
    await press('Approve and undo');
    expect(await home.value(LOCK)).toBe(true);
  });
});

describe('the search', () => {
  it.each(['Küche', 'kueche', 'KITCHEN', 'Küchenlicht aus', 'kitchen light off'])(
    'finds the kitchen by "%s"',
    async (query) => {
      expect(await rows(query)).toEqual([expect.stringContaining('Kitchen light')]);
      expect(await rows(query, german)).toEqual([expect.stringContaining('Küchenlicht')]);
    },
  );

  it.each(['Haustür', 'front door'])('finds the real unlock by "%s"', async (query) => {
    expect(await rows(query)).toContainEqual(
      expect.stringMatching(/Control devices.* locked → unlocked done approved by owner/),
    );
  });

  it('finds every row by all that it shows, in the other language too', async () => {
    const [inEnglish, inGerman] = [await rows(''), await rows('', german)];
    expect(inEnglish.length).toBeGreaterThan(10);
    // The changes that fit best come first in a row.
    const wordsIn = (row: string) => row.split(' ').sort().join();
    for (const [index, row] of inEnglish.entries()) {
      for (const text of [row, inGerman[index]!]) {
        const found = await rows(text.replace(/Details|Einzelheiten \(englisch\)| (Undo|Rückgängig)$/g, ''));
        expect(found.map(wordsIn), text).toContain(wordsIn(row));
      }
    }
    expect(await rows('Küche Haustür')).toEqual([]);
  });

  it('looks at every change of a long action, and shows the one that fits', async () => {
    await home.ai.data('set_states', { states: MANY.map((id) => ({ id, value: 7 })) });
    expect(await rows('229x')).toEqual([expect.stringMatching(/Register 229x 7.*and 124 more/)]);
  });
});

describe('the CSV', () => {
  it('has every change of a long action', async () => {
    expect((await exported('Register')).map(({ target }) => target)).toEqual(MANY);
  });

  it('has names, who approved, and what was undone', async () => {
    const [undo, locking, unlocking] = await exported('Haustür done');
    expect(undo).toMatchObject({ tool: 'undo', undoes: locking!.action_id, approved_by: 'system.user.owner' });
    expect(locking).toMatchObject({ undone_by: undo!.action_id, change: 'unlocked → locked', approved_by: '' });
    expect(unlocking).toMatchObject({
      name: 'Front door',
      room: 'Hall',
      before: 'false',
      after: 'true',
      program: 'Claude',
    });
  });

  it('has formulas as text', async () => {
    await home.ai.data('set_state', { id: NOTE, value: `=HYPERLINK("x");@cmd ${MARKUP}` });
    expect(await rows('hyperlink')).toEqual([expect.stringContaining(MARKUP)]);
    expect(await exported('hyperlink')).toMatchObject([
      { before: 'Mülltonne rausstellen', after: `'=HYPERLINK("x");'@cmd ${MARKUP}` },
    ]);
  });
});

it('undoes over a later change, and keeps the filter', async () => {
  await home.db.setState(NOTE, { val: 'later' });
  await press('Undo');
  await press('Undo anyway');
  expect([await home.value(NOTE), await page.getByLabel('Search').inputValue()]).toEqual([
    'Mülltonne rausstellen',
    'hyperlink',
  ]);
});

it('says a correction in the words of its form', async () => {
  await home.ai.data('organize_objects', { targets: 'Fernseher', type: 'light', nicknames: ['Kiste'] });
  expect(await rows('Kiste')).toEqual([expect.stringMatching(/TV \(Living room\) .*Type: – → light/)]);
  expect(await rows('Kiste', german)).toEqual([expect.not.stringMatching(/version|enabled|mcp|light/)]);
});

it('offers no undo of a button press', async () => {
  await home.ai.data('set_state', { id: BELL, value: true });
  expect([await rows('Gong'), await button('Undo').count()]).toEqual([[expect.stringContaining('Gong')], 0]);
});

it('switches the endpoint off', async () => {
  await press('Switch off');
  expect((await post(`${home.mcp.url}/mcp`, INITIALIZE)).status).toBe(404);
  await press('Switch on');
  expect((await post(`${home.mcp.url}/mcp`, INITIALIZE)).status).toBe(200);
});

describe('a page that is no longer live', () => {
  const warning = () => page.locator('.stale').innerText();

  it('says that the login has ended, and goes on after a sign-in in another tab', async () => {
    await page.context().clearCookies();
    await expect.poll(warning).toMatch(/^Your sign-in has ended.*Sign in again$/);
    expect(await button('Stop changes').isDisabled()).toBe(true);
    const tab = await page.context().newPage();
    await tab.goto(`${home.mcp.url}/console`);
    await enterPassword(tab, 'owner', PASSWORD);
    await tab.close();
    await expect.poll(warning).toBe('');
    await press('Stop changes');
    expect(await home.value('mcp.0.control.readOnly')).toBe(true);
  });

  it('says that the server is down, until it is back', async () => {
    await home.mcp.stop();
    await expect.poll(warning).toMatch(/^The server does not answer/);
    expect(await button('Allow changes').isDisabled()).toBe(true);
    await home.mcp.start({}, { hidden: ['enum.rooms.ground.kitchen'] });
    await expect.poll(warning).toBe('');
    await press('Allow changes');
    expect(await home.value('mcp.0.control.readOnly')).toBe(false);
  });
});

it('still names devices that have since been hidden from assistants', async () => {
  expect(await rows('Küchenlicht')).toEqual([expect.stringContaining('Kitchen light (Kitchen) on → off')]);
});
