import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import axe from 'axe-core';
import * as fc from 'fast-check';
import type { Browser, Locator } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { loadSettings, readSettings } from '../../src/settings/load-settings.js';
import { SettingsPage, startAdmin } from '../support/admin.js';
import { launchBrowser, photograph } from '../support/browser.js';
import { stateObject, useHome } from '../support/home.js';
import { LEGACY_SETTINGS } from '../support/legacy-interface.js';

const INSTANCE = 'system.adapter.mcp.0';
const TABS = ['server', 'rights', 'protection', 'messages', 'signIn', 'energy'];
const KITCHEN = 'enum.rooms.ground.kitchen';
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const defaults = readJson('io-package.json').native;

const systemConfig = { licenseConfirmed: true, tipsDisabled: true };
const home = useHome({ extraAdapters: 'admin', compact: false, historyDays: 1, systemConfig }, {});
let browser: Browser;
let admin: { url: string; port: number };

beforeAll(async () => {
  [admin, browser] = await Promise.all([startAdmin(home.iobroker), launchBrowser()]);
});
afterAll(() => browser?.close());

async function edit(id: string, change: (object: any) => unknown) {
  const object = await home.db.getObject(id);
  change(object);
  await home.db.setObject(id, object!);
}

const stored = async () => (await home.db.getObject(INSTANCE))!.native;

/** The instance is stopped meanwhile: the page must not need it. */
async function open(tab: string, native: object = {}, language = 'en', base: object = defaults) {
  await home.mcp.stop();
  await edit(INSTANCE, (object) => (object.native = { ...base, port: home.mcp.port, ...native }));
  await edit('system.config', ({ common }) => (common.language = language));
  const settings = await SettingsPage.open(browser, admin.url, language, tab);
  onTestFinished(async () => {
    await settings.page.context().close();
    expect(settings.crashes).toEqual([]);
  });
  return settings;
}

async function save({ save: button }: SettingsPage) {
  const before = (await home.db.getObject(INSTANCE))!.ts;
  await button.click();
  await expect.poll(async () => (await home.db.getObject(INSTANCE))!.ts).not.toBe(before);
  return stored();
}

async function choose({ page }: SettingsPage, select: Locator, option: string | RegExp) {
  await select.click();
  await page.getByRole('option', { name: option }).first().click();
  await page.getByRole('listbox').waitFor({ state: 'detached' });
}

/** Admin's selects have no label that is tied to them. */
function selectOf(settings: SettingsPage, setting: string) {
  const label = settings.page.locator('label').getByText(settings.say(setting), { exact: true });
  return label.locator('..').getByRole('combobox');
}

async function expectRefusal(settings: SettingsPage, field: Locator, text: string) {
  const message = settings.page.getByText(text).first();
  await message.waitFor();
  const [above, below] = [(await field.boundingBox())!, (await message.boundingBox())!];
  expect(below.y - above.y, text).toBeGreaterThan(0);
  expect(below.y - above.y, text).toBeLessThan(150);
  await expect.poll(() => settings.save.isDisabled()).toBe(true);
}

const expectText = (within: Locator, text: string | RegExp) => expect.poll(() => within.innerText()).toMatch(text);
const body = ({ page }: SettingsPage) => page.locator('body');

describe('what the server would refuse', () => {
  it('is refused beside its field, until it is corrected', async () => {
    const settings = await open('server', { ssoIssuer: 'https://id.example', ssoClientId: 'home', lanOnly: true });
    const say = (key: string) => settings.say(key);
    await settings.field('lanOnly').click();
    const [field, row] = [(name: string) => settings.field(name), (name: string) => settings.row(name, 1)];
    for (const [tab, input, wrong, message, right] of [
      ['server', field('port'), '70000', 'from 1 to 65535', '8094'],
      ['server', field('port'), String(admin.port), 'admin.0 uses this port', String(home.mcp.port)],
      ['server', field('publicUrl'), 'home.example', say('fault_publicUrl'), ''],
      ['server', field('publicUrl'), 'http://home.example', say('fault_plainHttp'), ''],
      ['server', field('publicUrl'), 'https://home.example/a', say('fault_notAnOrigin'), 'https://home.example/mcp/'],
      ['server', row('allowedHosts'), 'two words', say('fault_allowedHosts'), 'A.example'],
      ['server', row('trustedProxies'), '0.0.0.0/0', say('fault_trustedProxies'), 'localhost'],
      ['server', field('redisUrl'), 'db:6379', say('fault_redisUrl'), ''],
      ['protection', row('hidden'), 'Küche', say('fault_id'), KITCHEN],
      ['protection', row('readOnly'), 'hue.0, Bad', say('fault_id'), 'hue.0'],
      ['protection', row('guarded'), 'Licht', say('fault_id'), 'shelly.*'],
      ['protection', field('maxWritesPerMinute'), '0', 'from 1 to 1000000', '10'],
      ['protection', field('journalDays'), '1.5', 'from 1 to 3650', '2'],
      ['protection', field('journalMegabytes'), '10001', 'from 1 to 10000', '5'],
      ['messages', row('messageRecipients'), 'Opa = 0170 123', say('fault_messageRecipients'), 'Opa = +49 170 1234567'],
      ['messages', field('maxMessagesPerHour'), '-1', 'from 0 to 100000', '0'],
      ['signIn', field('ssoIssuer'), 'http://id.example', say('fault_ssoIssuer'), 'https://id.example'],
      ['signIn', field('ssoClientId'), '', say('fault_noClientId'), 'home'],
    ] as const) {
      await settings.goTo(tab);
      await input.fill(wrong);
      await expectRefusal(settings, input, message);
      await input.fill(right);
      await input.blur();
      await expect.poll(() => settings.save.isEnabled(), { message: wrong }).toBe(true);
    }
    expect(loadSettings(await save(settings))).toMatchObject({
      publicUrl: 'https://home.example',
      allowedHosts: ['a.example'],
      hidden: [KITCHEN],
      guarded: ['shelly.*'],
      journalDays: 2,
      maxMessagesPerHour: 0,
    });
    await home.mcp.start();
  });

  it('includes a half-filled single sign-on row, which stays in view without its issuer', async () => {
    const settings = await open('signIn', { auth: true, ssoIssuer: 'https://id.example', ssoClientId: 'home' });
    const cell = (key: string) => settings.page.getByLabel(`${settings.say('ssoMappings')} 1: ${settings.say(key)}`);
    const user = settings.list('ssoMappings').getByRole('combobox').first();
    await cell('value').fill('anna@example.org');
    await expectRefusal(settings, user, settings.say('fault_ssoMappings'));
    await photograph(settings.page, 'settings-half-row');
    await settings.field('ssoIssuer').fill('');
    await settings.field('ssoClientId').waitFor({ state: 'detached' });
    await expectRefusal(settings, user, settings.say('fault_ssoMappings'));
    await choose(settings, user, 'admin');
    await settings.page
      .getByLabel(`${settings.say('ssoMappings')} 2: ${settings.say('value')}`)
      .fill('ben@example.org');
    await choose(settings, settings.list('ssoMappings').getByRole('combobox').nth(1), 'admin');
    await settings
      .list('ssoMappings')
      .getByRole('button', { name: settings.say('moveUp') })
      .click();
    expect((await save(settings)).ssoMappings).toEqual(
      ['ben@example.org', 'anna@example.org'].map((value) => ({ claim: 'email', value, user: 'system.user.admin' })),
    );
  });

  it('includes certificates that do not fit, and a user who is gone, also from another tab', async () => {
    const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
    const otherPrivate = privateKey.export({ type: 'pkcs8', format: 'pem' });
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout -'.split(' ');
    const [defaultPrivate, defaultPublic] = String(execFileSync('openssl', request, { stdio: 'pipe' })).split(
      /(?=-----BEGIN)/,
    );
    await edit(
      'system.certificates',
      ({ native }) => (native.certificates = { defaultPrivate, defaultPublic, otherPrivate }),
    );
    const settings = await open('server', { defaultUser: 'gone', certChained: 'deleted' });
    await settings.field('secure').click();
    await expectRefusal(settings, selectOf(settings, 'certPublic'), settings.say('fault_noCertificate'));
    await choose(settings, selectOf(settings, 'certPublic'), 'defaultPublic');
    await choose(settings, selectOf(settings, 'certPrivate'), 'otherPrivate');
    await expectRefusal(settings, selectOf(settings, 'certPrivate'), settings.say('fault_foreignKey'));
    await photograph(settings.page, 'settings-certificates');
    await choose(settings, selectOf(settings, 'certPrivate'), 'defaultPrivate');
    await expectRefusal(settings, selectOf(settings, 'certChained'), settings.say('fault_badCertificate'));
    await choose(settings, selectOf(settings, 'certChained'), /none/i);
    await expectText(settings.page.getByRole('status'), /before saving: Rights › ioBroker user$/);
    expect(await settings.save.isDisabled()).toBe(true);
    await settings.goTo('rights');
    await expectRefusal(settings, selectOf(settings, 'defaultUser'), 'There is no user system.user.gone');
    await choose(settings, selectOf(settings, 'defaultUser'), /admin/i);
    await save(settings);
    await home.mcp.start();
  });

  it('is judged alike by the browser and the server', async () => {
    const pieces = fc.constantFrom(
      ...'https:// http:// redis:// rediss+sentinel:// home.example A.Example Küche xn--a localhost fritz.box web.0 home 127.0.0.1 10.0.0.0 8.8.8.8 0x7f 256 01 :: ::1 fe80::1 [::1] %eth0 %br-lan %41 %20 % :8093 :0 /16 /0 /mcp / . * , ; ? # @ = + - _ | ^ \\ 1 0 1e3 true aus 491701234567'.split(
        ' ',
      ),
      ' ',
    );
    const text = fc.array(pieces, { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));
    const scheme = fc.constantFrom('https://', 'http://', 'redis://');
    const address = fc.tuple(scheme, text).map((parts) => parts.join(''));
    const cell = fc.oneof(text, fc.constantFrom('', 'device', 'FEEDIN'));
    const row = fc.record({ claim: cell, value: cell, user: cell, id: cell, measures: cell }, { requiredKeys: [] });
    const scalar = fc.oneof(
      text,
      address,
      fc.integer({ min: -2, max: 70_000 }),
      fc.constantFrom(true, false, null, 1.5),
    );
    const value = fc.oneof(text, address, scalar, fc.array(fc.oneof(scalar, row), { maxLength: 2 }));
    const values = await fc.sample(value, { seed: 15, numRuns: 600 });
    const natives = Object.keys(defaults).flatMap((name) => values.map((typed) => ({ [name]: typed })));
    const { page } = await open('server');
    const inBrowser: string[] =
      await page.evaluate(`import('/adapter/mcp/custom/settings.js').then(({ readSettings }) =>
      ${JSON.stringify(natives)}.map((native) => readSettings(native).faults.map(({ setting }) => setting)[0] ?? ''))`);
    const onServer = natives.map((native) => readSettings(native).faults[0]?.setting ?? '');
    expect(natives.filter((_, index) => inBrowser[index] !== onServer[index]).slice(0, 40)).toEqual([]);
    expect(new Set(onServer).size).toBe(Object.keys(defaults).length + 1);
    expect(onServer.filter((setting) => !setting).length).toBeGreaterThan(natives.length / 4);
  });
});

describe('protection', () => {
  it('is picked by name, says what it covers, and is what the server then enforces', async () => {
    const settings = await open('protection', {}, 'de');
    const { page } = settings;
    await settings.row('hidden', 1).pressSequentially('kueche');
    await page.getByRole('option', { name: KITCHEN }).waitFor();
    await photograph(page, 'settings-picker');
    await page.getByRole('option', { name: KITCHEN }).click();
    await expectText(settings.list('hidden'), /Küche\. Umfasst: .+ \(Datenpunkte: \d+\)/);
    const count = Number(/Datenpunkte: (\d+)/.exec(await settings.list('hidden').innerText())![1]);

    await settings.row('readOnly', 1).pressSequentially('Heizung');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    await expectText(settings.list('readOnly'), /Heizung\. Umfasst: /);

    await settings.list('guarded').getByTitle(settings.say('browse')).click();
    await page.getByRole('dialog').getByText('0_userdata', { exact: true }).first().dblclick();
    await page.getByRole('dialog').locator('[id="0_userdata.0"]').click();
    await photograph(page, 'settings-tree');
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /Auswählen|Ok/i })
      .last()
      .click();
    await expectText(settings.list('guarded'), 'Umfasst: ');
    await photograph(page, 'settings-covered');
    expect(await save(settings)).toMatchObject({
      hidden: [KITCHEN],
      readOnly: ['enum.functions.heating'],
      guarded: ['0_userdata.0'],
    });

    await home.mcp.start();
    const ai = await home.connect();
    const members: string[] = (await home.db.getObject(KITCHEN))!.common.members;
    const states = (await Promise.all(members.map((id) => home.db.getObjects(id))))
      .flat()
      .filter(({ type }) => type === 'state');
    expect(count).toBeGreaterThanOrEqual(states.length);
    for (const { _id } of states) expect(await ai.call('get_object', { id: _id })).toMatchObject({ code: 'not_found' });
  });

  it('keeps what was typed without Enter, and warns on the page and in the log of what covers nothing', async () => {
    await home.db.setObject('enum.rooms.attic', {
      type: 'enum',
      common: { name: 'Attic', members: ['gone.0.lamp'] },
      native: {},
    });
    await home.db.setObject('0_userdata.0.safe', stateObject('0_userdata.0.safe'));
    const settings = await open('protection', {
      hidden: ['a.0', 'b.0', 'enum.rooms.attic'],
      guarded: ['0_USERDATA.0.safe'],
    });
    await settings.list('hidden').getByTitle(settings.say('remove')).first().dblclick();
    await expect.poll(() => settings.list('hidden').getByText(settings.say('coversNothing')).count()).toBe(2);
    await expectText(settings.list('guarded'), 'Covers: safe (states: 1)');
    await settings.row('readOnly', 1).pressSequentially('hue.0.Lmp');
    await settings.page.keyboard.press('ArrowLeft');
    await settings.page.keyboard.press('ArrowLeft');
    await settings.page.keyboard.type('aa');
    expect(await save(settings)).toMatchObject({ hidden: ['b.0', 'enum.rooms.attic'], readOnly: ['hue.0.Laamp'] });

    const earlier = home.iobroker.logText().length;
    const warned = () =>
      [
        ...home.iobroker
          .logText()
          .slice(earlier)
          .matchAll(/warn.*entry "(.+?)" of the setting "(\w+)" covers nothing/g),
      ].map(([, entry, list]) => `${list} ${entry}`);
    await home.mcp.start();
    const atStart = ['hidden b.0', 'hidden enum.rooms.attic', 'readOnly hue.0.Laamp'];
    await expect.poll(warned).toEqual(atStart);
    await home.db.deleteObject('0_userdata.0.safe');
    await expect.poll(warned).toEqual([...atStart, 'guarded 0_USERDATA.0.safe']);
  });
});

it('takes a meter and a price on the Energy tab', async () => {
  const settings = await open('energy');
  await settings.field('energyPrice').fill('0,32');
  await settings.row('energyMeters', 1).fill('no.such.meter');
  await expectText(settings.list('energyMeters'), settings.say('noSuchObject'));
  await settings.row('energyMeters', 1).fill('shelly');
  await settings.page.getByRole('option').first().click();
  await choose(settings, settings.list('energyMeters').getByText(settings.say('measures_device')).first(), 'Feed-in');
  expect(await save(settings)).toMatchObject({
    energyPrice: '0,32',
    energyMeters: [{ id: expect.stringMatching(/^shelly\.0\./), measures: 'feedIn' }],
  });
});

describe('a setting that stays in force', () => {
  it('is neither greyed out nor hidden', async () => {
    const settings = await open('rights', {
      allowObjectChange: true,
      allowScripts: true,
      auth: true,
      oauth: true,
      guarded: ['hue.0'],
    });
    await settings.field('allowObjectChange').click();
    await settings.field('allowScripts').click();
    await expect.poll(() => settings.field('allowScripts').isDisabled()).toBe(true);
    await settings.goTo('protection');
    await settings.field('guarding').click();
    await expectText(body(settings), settings.say('note_notGuarding'));
    expect(await settings.row('guarded', 1).inputValue()).toBe('hue.0');
    await settings.goTo('signIn');
    await settings.field('auth').click();
    await expectText(body(settings), settings.say('note_oauthAlone'));
    await settings.field('oauth').click();
    await settings.field('oauth').waitFor({ state: 'detached' });
    expect(await settings.field('ssoIssuer').isVisible()).toBe(true);
    expect(await save(settings)).toMatchObject({
      allowObjectChange: false,
      allowScripts: false,
      guarding: false,
      auth: false,
      oauth: false,
    });
  });

  it("is web's inside web, where what the page hides stops nothing", async () => {
    const web = await home.iobroker.addInstance('web', { publicUrl: 'https://web.example' });
    onTestFinished(() => web.stop());
    const leftOver = { auth: true, secure: true, bind: 'nowhere', ssoIssuer: 'id', ssoMappings: [{ value: 'anna' }] };
    const settings = await open('server', { ...leftOver, hidden: [KITCHEN, 'inside.web'] });
    await choose(settings, selectOf(settings, 'webInstance'), /web\.0/);
    await expectText(body(settings), 'web.0 requires no sign-in');
    await expectText(body(settings), 'The public URL of web.0 applies instead: https://web.example');
    await settings.goTo('signIn');
    await expectText(body(settings), settings.say('note_signInOfWeb'));
    await photograph(settings.page, 'settings-inside-web');
    await settings.goTo('protection');
    await expectText(settings.list('hidden'), /Kitchen\. Covers: /);
    await save(settings);
    const earlier = home.iobroker.logText().length;
    await home.mcp.start({ waitUntilConnected: false });
    await expect
      .poll(() => home.iobroker.logText().slice(earlier))
      .toMatch(/\[mcp\.0] The entry "inside.web" .* covers nothing/);
    await expect.poll(() => home.iobroker.logText().slice(earlier)).toContain('Served by web.0');
    expect(home.iobroker.logText().slice(earlier)).not.toContain('Not serving');
  });
});

it.each([
  ['1.1.7', { ...LEGACY_SETTINGS, bind: '127.0.0.1' }],
  ['00b44d0', readJson('test/fixtures/00b44d0/settings.json')],
  ['6b365e9', readJson('test/fixtures/6b365e9/settings.json')],
])('shows the settings of %s whole, and saves them with the same meaning', async (name, old) => {
  const native = { ...old, port: home.mcp.port };
  const inForce: any = loadSettings(native);
  const settings = await open('server', native, 'en', {});
  for (const tab of TABS) {
    await settings.goTo(tab);
    for (const [setting, { type, name: component }] of Object.entries<any>(
      readJson('admin/jsonConfig.json').items[`${tab}Tab`].items,
    )) {
      if (type === 'checkbox' && (!setting.startsWith('oauth') || (setting === 'oauth' && inForce.oauth)))
        await expect.poll(() => settings.field(setting).isChecked(), { message: setting }).toBe(inForce[setting]);
      if (type === 'number')
        await expect.poll(() => settings.field(setting).inputValue()).toBe(String(inForce[setting]));
      if (component?.endsWith('List'))
        for (const [index, entry] of [...inForce[setting], ''].entries())
          expect(await settings.row(setting, index + 1).inputValue()).toBe(entry);
    }
    await photograph(settings.page, `settings-${name}-${tab}`);
  }
  await settings.field('energyPrice').fill('0.3');
  expect(loadSettings(await save(settings))).toEqual(loadSettings({ ...native, energyPrice: '0.3' }));
  await home.mcp.start();
});

it.each(['de', 'uk', 'zh-cn'])(
  'shows no raw key in %s, fits a phone, and has lists that pass axe-core',
  async (language) => {
    const settings = await open(
      'server',
      { ...readJson('test/fixtures/6b365e9/settings.json'), auth: true, secure: true },
      language,
    );
    await settings.page.setViewportSize({ width: 320, height: 1400 });
    // Admin's menu now lies over the page.
    await settings.page
      .locator('.MuiBackdrop-root')
      .first()
      .click({ position: { x: 300, y: 300 } });
    await settings.list('allowedHosts').waitFor();
    for (const tab of TABS) {
      await settings.goTo(tab);
      await settings.page.locator('input').first().waitFor({ state: 'attached' });
      expect(await body(settings).innerText()).not.toMatch(/mcp_|_help|undefined|\{\w+}/);
      const panel = settings.page.getByText(settings.say('translated')).locator('../..');
      await expect
        .poll(() => panel.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth), { message: tab })
        .toBe(0);
      await settings.page.evaluate(axe.source);
      if (tab !== 'rights') {
        const { violations }: axe.AxeResults = await settings.page.evaluate(`axe.run('[role=group]')`);
        expect.soft(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))).toEqual([]);
      }
      await photograph(settings.page, `settings-${language}-${tab}`);
    }
  },
);
