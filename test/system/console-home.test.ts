import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { enterPassword, photograph, pressButton } from '../support/browser.js';
import { PASSWORD, sendTwice, useConsole } from '../support/console.js';
import { stateObject, useHome } from '../support/home.js';
import { postForm } from '../support/oauth.js';
import { expectUsable } from '../support/usable.js';

const MARKUP = '</textarea><img src=x onerror=alert(1)>"';
const FRONT_DOOR = 'hm-rpc.0.OEQ0500001.1.STATE';
const TV = 'shelly.0.SHPLG-S#6B10F2#1';
const SHED = 'acme.0.shed';

const home = useHome({ compact: false }, { allowObjectChange: true, hidden: ['acme.0.private'] });
const signIn = useConsole(home);
let page: Page;

const open = (path = '') => page.goto(`${home.mcp.url}/console/home${path}`);
const click = (role: 'link' | 'button', name: string, on: Page) =>
  pressButton(on.locator('main').getByRole(role, { name, exact: true }).first());
const press = (name: string, on = page) => click('button', name, on);
const follow = (name: string, on = page) => click('link', name, on);
const text = (selector = 'main', on = page) => on.locator(selector).innerText();
const field = (label: string, on = page) => on.getByLabel(label, { exact: true });
const choose = (label: string, choice: string, on = page) => field(label, on).selectOption({ label: choice });
const nameField = (name: string) => page.locator(`.names input[value="${name}"]`);
const cellsOf = (what: string) =>
  page
    .locator('tr', { has: page.getByRole('cell', { name: what, exact: true }) })
    .locator('td')
    .allInnerTexts();
const correctionsOn = async (id: string) => (await home.db.getObject(id))?.common.custom?.mcp;
const devicesNamed = async (query: string) => (await home.ai.data('find_devices', { query })).devices;

async function openDevice(name: string) {
  await open();
  await follow(name);
}

const saveTwice = (name: string) => sendTwice(page.getByRole('button', { name, exact: true }));

async function journalRows() {
  const csv = await (await page.request.get(`${home.mcp.url}/console/activity/journal.csv`)).text();
  return csv.trim().split('\r\n').length;
}

async function undoLast() {
  await page.goto(`${home.mcp.url}/console/activity`);
  await press('Undo');
}

beforeAll(async () => {
  const objects = [
    stateObject('acme.0.private.knob'),
    stateObject('acme.0.misc.gauge', { write: false }),
    stateObject('acme.0.misc.odd', { name: MARKUP }),
    ...Array.from({ length: 120 }, (_, index) => stateObject(`acme.0.registers.r${100 + index}`)),
    stateObject(`${SHED}.bolt`, { type: 'boolean', role: 'switch.lock' }),
    { _id: SHED, type: 'device', common: { name: 'Shed' }, native: {} } as ioBroker.Object,
  ];
  for (const object of objects) await home.db.setObject(object._id, object);
  await vi.waitUntil(async () => (await devicesNamed('Shed'))[0]?.id === SHED, 15_000);
  page = await signIn('/console/home');
});

it('is closed to other users, and to forms from elsewhere', async () => {
  const guest = await signIn('/console/home', 'guest');
  for (const path of [`/devices/${SHED}`, '/names', '/questions/1', '/states'])
    expect((await guest.request.get(`${home.mcp.url}/console/home${path}`)).status()).toBe(403);
  for (const path of [`/devices/${SHED}`, '/names', '/questions/1']) {
    const url = `${home.mcp.url}/console/home${path}`;
    expect((await postForm(url, { ignored: 'true' })).headers.location).toMatch(/^\/login/);
    expect((await page.request.post(url, { form: { ignored: 'true' } })).status()).toBe(403);
  }
});

describe("a device's page", () => {
  it('says why it has its type, and which states it writes and reads', async () => {
    await open();
    await photograph(page, 'list');
    await follow('Basement door');
    expect(await text('.facts')).toMatch(/Type\s+lock guarded\s+Decided by\s+\S.*\s+Room/);
    expect(await cellsOf('Lock')).toEqual([
      'Lock',
      'locked',
      'zigbee2mqtt.0.0x000d6f0000000031.state',
      'zigbee2mqtt.0.0x000d6f0000000031.lock_state',
    ]);
    await openDevice('Floor lamp');
    await photograph(page, 'device');
    expect(await cellsOf('On and off')).toEqual(['On and off', 'power', 'hue.0.Stehlampe.on', expect.any(String)]);
    expect((await cellsOf('Brightness'))[1]).toBe('brightness');
    await openDevice('Speaker');
    expect((await cellsOf('Muted'))[1]).toBe('action: mute, action: unmute');
    expect((await open('/devices/no.0.such'))?.status()).toBe(404);
  });

  it('saves corrections as one action, which can be undone', async () => {
    await openDevice('TV');
    await field('Name').fill('Telly');
    await field('Nicknames').fill(`Flimmerkiste\n\n ${MARKUP}`);
    await choose('Type', 'light');
    await choose('Groups', 'keep out');
    await press('Save');
    const rows = await journalRows();
    expect(await text('#result')).toMatch(/^Saved/);
    await page.reload();
    expect(await text()).toMatch(/Telly[^]*owner's correction[^]*owner keeps it out of groups/);
    expect(await field('Nicknames').inputValue()).toBe(`Flimmerkiste\n${MARKUP}`);
    expect(await devicesNamed('Flimmerkiste')).toMatchObject([{ id: TV, type: 'light' }]);
    await page.goBack();
    await press('Save');
    expect([await text('.notice'), await journalRows()]).toEqual(['Nothing was changed.', rows]);
    await undoLast();
    expect(await correctionsOn(`${TV}.Relay0.Switch`)).toBeFalsy();
    expect((await home.db.getObject(TV))?.common.name).toEqual({ de: 'Fernseher', en: 'TV' });
  });

  it('leaves alone what was changed since it was opened, and goes back to automatic', async () => {
    await openDevice('TV');
    await home.ai.data('organize_objects', { targets: TV, ungrouped: true });
    await choose('Direction', 'the other way round');
    await press('Save');
    expect(await correctionsOn(`${TV}.Relay0.Switch`)).toMatchObject({ inverted: true, ungrouped: true });
    expect(await text('.facts')).toContain('Turned round by the owner.');
    await choose('Direction', 'automatic');
    await choose('Groups', 'automatic');
    await press('Save');
    expect(await correctionsOn(`${TV}.Relay0.Switch`)).toBeFalsy();
  });

  it('ignores a device once for a double click, and finds it again', async () => {
    const rows = await journalRows();
    await choose('Use', 'ignore it');
    expect(await saveTwice('Save')).toContain('Saved.');
    expect(await journalRows()).toBe(rows + 1);
    expect(await devicesNamed(TV)).toEqual([]);
    await open('?query=Glotze');
    expect(await text('.masonry')).toMatch(/^Ignored\s+TV/);
    await follow('TV');
    await choose('Use', 'use it');
    await Promise.all([page.waitForNavigation(), page.getByRole('button', { name: 'Save' }).dblclick()]);
    expect(await devicesNamed(TV)).toHaveLength(1);
  });

  it('keeps what was typed when it cannot be saved', async () => {
    await openDevice('TV');
    await field('Nicknames').fill('???');
    await choose('Groups', 'let in');
    await press('Save');
    expect(await text('.field:has(textarea:focus) .problem')).toBe('A nickname needs letters or digits.');
    await field('Nicknames').fill('Kiste');
    await press('Save');
    expect(await correctionsOn(`${TV}.Relay0.Switch`)).toMatchObject({ nicknames: ['Kiste'], ungrouped: false });
  });

  it('returns to the device after a login that has ended', async () => {
    await choose('Type', 'pump');
    await page.context().clearCookies();
    await press('Save');
    await enterPassword(page, 'owner', PASSWORD);
    expect([await field('Name').inputValue(), await field('Type').inputValue()]).toEqual(['TV', 'auto']);
  });
});

describe('a guarded device', () => {
  it('stays a lock until the owner approves, and asks again after a no', async () => {
    await openDevice('Front door');
    await choose('Type', 'socket');
    await press('Save');
    await page.reload();
    await photograph(page, 'question');
    expect(await text('.changes')).toBe('Front door · Type: automatic → socket');
    await press('Cancel');
    expect(await correctionsOn(FRONT_DOOR)).toBeFalsy();
    await choose('Type', 'socket');
    await press('Save');
    expect(await correctionsOn(FRONT_DOOR)).toBeFalsy();
    await press('Approve and save');
    expect(await correctionsOn(FRONT_DOOR)).toMatchObject({ type: 'socket' });
    await page.goBack();
    expect(await text()).toContain('This has been answered.');
    await page.goto(`${home.mcp.url}/console/activity`);
    expect(await text()).toMatch(/Nothing is waiting[^]*approved by owner/);
  });

  it('takes commands once the owner has said which way it turns', async () => {
    await open('?query=Shed');
    expect(await text('.devices')).toContain('direction unknown');
    await follow('Shed');
    expect(await text('.facts')).toMatch(/Direction\s+Unknown/);
    expect(await text('.wiring')).not.toContain('Not understood');
    await choose('Direction', 'the other way round');
    await press('Save');
    await page.context().clearCookies();
    await press('Approve and save');
    await enterPassword(page, 'owner', PASSWORD);
    expect(await correctionsOn(`${SHED}.bolt`)).toBeFalsy();
    expect(await saveTwice('Approve and save')).toContain('Saved.');
    await home.ai.data('control_device', { target: 'Shed', set: { locked: true } });
    expect(await home.value(`${SHED}.bolt`)).toBe(true);
  });
});

describe('renaming', () => {
  const names = () =>
    Promise.all(['enum.rooms.ground.kitchen', TV].map(async (id) => (await home.db.getObject(id))?.common.name));

  it('changes rooms and devices together, and only those typed over', async () => {
    const [before, rows] = [await names(), await journalRows()];
    await open();
    await follow('Rename');
    await photograph(page, 'names');
    await nameField('Kitchen').fill('Galley');
    await nameField('TV').fill(MARKUP);
    await press('Save');
    expect(await names()).toMatchObject([
      { en: 'Galley', de: 'Küche' },
      { en: MARKUP, de: 'Fernseher' },
    ]);
    expect(await journalRows()).toBe(rows + 2);
    await undoLast();
    expect(await names()).toEqual(before);
  });

  it('replaces a name that has no translations, and refuses an empty one', async () => {
    await open('/names?query=Büro Licht');
    await nameField('Büro Licht').fill('  ');
    await press('Save');
    expect(await text('.field:has(input:focus) .problem')).toMatch(/A name has 1 to/);
    await nameField('  ').fill('Desk light');
    await press('Save');
    const [{ id }] = await devicesNamed('Desk light');
    expect((await home.db.getObject(id))?.common.name).toBe('Desk light');
  });

  it('asks before it renames a guarded device', async () => {
    await open('/names?query=Shed');
    await nameField('Shed').fill('Barn');
    await press('Save');
    expect(await text('.changes')).toBe('Shed → Barn');
    await press('Approve and save');
    expect((await home.db.getObject(SHED))?.common.name).toBe('Barn');
  });
});

it('lists the writable states that belong to no device, a page at a time', async () => {
  const ids = () => page.locator('td code').allInnerTexts();
  await open();
  await follow('States without a device');
  await photograph(page, 'states');
  const first = await ids();
  await follow('Next');
  const all = [...first, ...(await ids())];
  expect([first.length, all.filter((id) => id.startsWith('acme.')).length]).toEqual([100, 121]);
  expect(all.filter((id) => /^(system|scene|mcp|shelly|hm-rpc)\.|scriptEnabled|private/.test(id))).toEqual([]);
  await page.getByLabel('Name, ID or role').fill('acme misc');
  await press('Show');
  expect(await page.locator('td').allInnerTexts()).toEqual([MARKUP, 'acme.0.misc.odd', 'state', 'number']);

  await home.db.setObject(`${TV}.Relay0.Quirk`, stateObject(`${TV}.Relay0.Quirk`));
  await expect.poll(() => open('/states?query=quirk&inside=yes').then(ids)).toEqual([`${TV}.Relay0.Quirk`]);
  await page.getByLabel('Where').selectOption('');
  await press('Show');
  expect(await ids()).toEqual([]);
});

it('fits a phone, in German', async () => {
  const phone = await signIn('/console/home', 'owner', { locale: 'de-DE', viewport: { width: 375, height: 700 } });
  const fits = async (name: string) => {
    await photograph(phone, `phone-${name}`);
    await expectUsable(phone);
  };
  await follow('Kellertür', phone);
  await fits('device');
  await choose('Richtung', 'stimmt so', phone);
  await press('Speichern', phone);
  expect(await text('.changes', phone)).toBe('Kellertür · Richtung: automatisch → stimmt so');
  await fits('question');
  await press('Abbrechen', phone);
  await follow('Umbenennen', phone);
  await fits('names');
  await follow('Zustände ohne Gerät', phone);
  await fits('states');
});

it('lets the owner correct a device where assistants may not change objects', async () => {
  const strict = await signIn(`${(await home.iobroker.addInstance('mcp')).url}/console/home`);
  await follow('TV', strict);
  await choose('Type', 'pump', strict);
  await press('Save', strict);
  expect(await correctionsOn(`${TV}.Relay0.Switch`)).toMatchObject({ type: 'pump' });
});
