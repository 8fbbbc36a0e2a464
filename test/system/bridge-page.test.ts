import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer as createSecureServer } from 'node:https';
import { type AddressInfo, createServer, type Server } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import type { Browser, Locator } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { doubleClickSlowly, launchBrowser, photograph, pressButton } from '../support/browser.js';
import { expectUsable } from '../support/usable.js';

// The page alone. bridge.test.ts takes it to real controllers.

const NODE = existsSync('/usr/bin/node') ? '/usr/bin/node' : process.execPath;
const LONG = `Ferienwohnungsverwaltungsgesellschaft${'sgebäude'.repeat(6)} <b>"Süd"`;
const STORED = 'the-stored-token';
const TYPED = 'the-typed-token';
const OLD_PIN = Array(32).fill('AB').join(':');

const folder = mkdtempSync(join(tmpdir(), 'iobroker-mcp-bridge-page-'));
let browser: Browser, secure: Server, hangingUp: Server, selfSigned: string, broken: string;

async function listening(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

beforeAll(async () => {
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=iobroker -out crt -keyout key';
  execFileSync('openssl', request.split(' '), { cwd: folder, stdio: 'ignore' });
  const [cert, key] = ['crt', 'key'].map((name) => readFileSync(join(folder, name)));
  secure = createSecureServer({ cert, key }, (_, response) =>
    response.writeHead(401).end('{"error_description":"Please sign in"}'),
  );
  hangingUp = createServer((socket) => socket.destroy());
  [selfSigned, broken] = [`https://${await listening(secure)}`, `http://${await listening(hangingUp)}`];
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser.close();
  for (const server of [secure, hangingUp]) server.close();
  rmSync(folder, { recursive: true });
});

/** A bridge that knows A, which is selected, B and C, and its page on a phone. */
async function setup({ locale = 'en-GB', javaScriptEnabled = true, b = {} } = {}) {
  const file = join(mkdtempSync(join(folder, 'config-')), 'controllers.json');
  const entry = (name: string) => ({ id: name, name, url: `${broken}/mcp`, token: STORED });
  const controllers = [entry('A'), { ...entry('B'), ...b }, entry('C')];
  writeFileSync(file, JSON.stringify({ controllers, activeControllerId: 'A' }));
  const client = new Client({ name: 'test', version: '1' });
  const args = ['bin/iobroker-mcp.js', 'bridge', '--config', file];
  await client.connect(new StdioClientTransport({ command: NODE, args }));
  const call = async (name: string, args = {}) =>
    JSON.parse(((await client.callTool({ name, arguments: args })).content as any)[0].text).data;
  const page = await browser.newPage({ locale, javaScriptEnabled, viewport: { width: 360, height: 640 } });
  const [urls, posts] = [[] as string[], [] as number[]];
  page.on('response', (response) => {
    urls.push(response.url());
    if (response.request().method() === 'POST') posts.push(response.status());
  });
  onTestFinished(async () => {
    await Promise.all([page.close(), client.close()]);
    expect(posts.filter((status) => status !== 303)).toEqual([]);
    expect(urls.join()).not.toMatch(/the-(stored|typed)/);
  });
  const { url } = await call('open_setup');
  await page.goto(url);
  const card = (name: string) => page.getByRole('region', { name, exact: true });
  const button = (name: string, within = page.locator('main')) => within.getByRole('button', { name, exact: true });
  return {
    page,
    url,
    file,
    call,
    card,
    button,
    posts,
    adding: page.locator('#new'),
    press: (name: string, within?: Locator) => pressButton(button(name, within)),
    edit: (name: string) => card(name).locator('summary').press('Enter'),
    stored: () => JSON.parse(readFileSync(file, 'utf8')).controllers,
    names: async () => (await call('list_controllers')).controllers.map(({ name }: any) => name),
    result: () => page.locator('#result').innerText(),
  };
}

async function fill(form: Locator, entries: Record<string, string>) {
  for (const [name, value] of Object.entries(entries)) await form.locator(`[name=${name}]`).fill(value);
}

const entriesOf = (form: Locator) =>
  Promise.all(['name', 'url', 'token'].map((name) => form.locator(`[name=${name}]`).inputValue()));

async function expectFocusedInView(element: Locator) {
  const isShown = (one: Element) => {
    const { top, bottom } = one.getBoundingClientRect();
    return one === document.activeElement && top >= 0 && bottom <= innerHeight;
  };
  await expect.poll(() => element.evaluate(isShown)).toBe(true);
}

it("keeps the assistant's selection through a reload, Back and Forward", async () => {
  const { page, call, card, press, result, posts } = await setup();
  await press('Select', card('C'));
  expect(await result()).toMatch(/^Selected\./);
  await expectFocusedInView(card('C').locator('#result'));
  await call('select_controller', { name: 'B' });
  for (const move of ['reload', 'goBack', 'goForward'] as const) {
    await page[move]();
    expect(await page.locator('h2:has(.badge)').allInnerTexts()).toEqual(['B selected']);
    expect(await page.locator('#result').count()).toBe(0);
  }
  expect((await call('connection_status')).controller.name).toBe('B');
  expect(posts).toHaveLength(1);
});

it('adds once and removes one on a double click', async () => {
  const { page, adding, button, card, edit, press, names, result, posts } = await setup();
  await fill(adding, { name: 'D', url: broken });
  await Promise.all([page.waitForNavigation(), button('Add and test').dblclick()]);
  expect(await result()).toMatch(/^Added\./);
  await edit('A');
  await doubleClickSlowly(button('Remove', card('A')));
  expect(await names()).toEqual(['A', 'B', 'C', 'D']);
  await page.goBack();
  await edit('B');
  await press('Remove', card('B'));
  await doubleClickSlowly(button('Remove'));
  expect(await names()).toEqual(['A', 'C', 'D']);
  expect(posts).toHaveLength(2);
});

it('acts once on a form that arrives twice, as it does without scripts', async () => {
  const { page, url, adding, card, edit, press, names } = await setup({ javaScriptEnabled: false });
  async function sendTwice(form: Locator) {
    const fields = await form.locator('input').all();
    const entries = fields.map(async (field) => [await field.getAttribute('name'), await field.inputValue()]);
    const options = { form: Object.fromEntries(await Promise.all(entries)), headers: { origin: new URL(url).origin } };
    const answers = await Promise.all([1, 2].map(() => page.request.post(url, { ...options, maxRedirects: 0 })));
    await page.goto(new URL(answers[1]!.headers().location!, url).href);
    return page.locator('#result').innerText();
  }
  await fill(adding, { name: 'D', url: broken });
  expect(await sendTwice(adding)).toMatch(/^Added\./);
  await edit('B');
  await press('Remove', card('B'));
  expect(await sendTwice(page.locator('form'))).toContain('removed.');
  expect(await names()).toEqual(['A', 'C', 'D']);
});

it.each([
  ['Remove', 'Remove “B”?', (b: any) => b.id !== 'B'],
  ['Delete the token', 'Delete the token for “B”?', (b: any) => b.token === '' && b.pin !== undefined],
  ['Forget the certificate', 'Forget the certificate of “B”?', (b: any) => b.token === STORED && !b.pin],
])('asks before "%s", and offers it no more afterwards', async (label, question, isDone) => {
  const b = { url: `${selfSigned}/mcp`, pin: { origin: selfSigned, sha256: OLD_PIN } };
  const { page, card, edit, press, button, stored } = await setup({ b });
  const before = stored();
  await edit('B');
  await press(label, card('B'));
  expect(await page.locator('h1').innerText()).toBe(question);
  await pressButton(page.getByRole('link', { name: 'Cancel' }));
  expect(stored()).toEqual(before);
  await page.goBack();
  await press(label);
  expect(isDone(stored()[1])).toBe(true);
  await expectFocusedInView(page.locator('#result'));
  expect(await card('B').getByText(label, { exact: true }).count()).toBe(0);
  await page.goBack();
  expect(await button(label).count()).toBe(0);
  await pressButton(page.getByRole('link', { name: 'Back to your controllers' }));
  expect(await page.locator('h1').innerText()).toBe('Your controllers');
});

it('keeps a refused form open with all its input, and says in German what is wrong with each field', async () => {
  const { page, adding, press, stored } = await setup({ locale: 'de-DE' });
  await fill(adding, { name: ' ', url: 'büro:8093"><b>', token: `${TYPED} 2` });
  await press('Hinzufügen und testen');
  await page.reload();
  expect(await entriesOf(adding)).toEqual([' ', 'büro:8093"><b>', `${TYPED} 2`]);
  expect(await adding.locator('.field .problem').allInnerTexts()).toEqual([
    expect.stringMatching(/^Ein Name hat 1 bis 100 Zeichen/),
    expect.stringMatching(/^Die Adresse ist keine URL/),
    'Das Token enthält Leer- oder Sonderzeichen. Kopiere es noch einmal.',
  ]);
  await fill(adding, { name: 'a', url: broken, token: TYPED });
  await press('Hinzufügen und testen');
  expect(await adding.locator('.field:has([name=name]) .problem').innerText()).toContain('schon diesen Namen');
  await expectFocusedInView(adding.locator('[name=name]'));
  await fill(adding, { name: 'D' });
  await press('Hinzufügen und testen');
  expect(stored()[3]).toMatchObject({ name: 'D', token: TYPED });
  for (const move of ['reload', 'goBack', 'goBack'] as const) {
    await page[move]();
    expect(await page.content()).not.toMatch(/the-(stored|typed)/);
  }
});

it('keeps a refused edit, also where the controller was removed meanwhile', async () => {
  const { page, adding, call, card, edit, press, result } = await setup();
  await edit('C');
  await fill(card('C'), { name: 'Cellar', url: selfSigned });
  await press('Save', card('C'));
  expect(await entriesOf(card('C'))).toEqual(['Cellar', selfSigned, '']);
  await expectFocusedInView(card('C').locator('[name=token]'));
  expect(await page.content()).not.toContain(STORED);
  await call('remove_controller', { name: 'C' });
  await fill(card('C'), { token: TYPED });
  await press('Save', card('C'));
  expect(await result()).toContain('has been removed');
  expect(await entriesOf(adding)).toEqual(['Cellar', selfSigned, TYPED]);
  await call('remove_controller', { name: 'B' });
  await press('Select', card('B'));
  expect(await result()).toContain('has been removed');
});

it('takes back nothing that another tab has saved', async () => {
  const { url, card, edit, press, stored } = await setup();
  const tab = await browser.newPage();
  await tab.goto(url);
  await edit('C');
  await fill(card('C'), { url: `${broken}/corrected/mcp` });
  await press('Save', card('C'));
  const old = tab.getByRole('region', { name: 'C', exact: true });
  await old.locator('summary').press('Enter');
  await fill(old, { name: 'Cellar' });
  await pressButton(old.getByRole('button', { name: 'Save' }));
  await tab.close();
  expect(stored()[2]).toMatchObject({ name: 'Cellar', url: `${broken}/corrected/mcp` });
});

it('asks about a certificate until it is answered, and forgets only the one that was shown', async () => {
  const b = { url: `${selfSigned}/mcp`, pin: { origin: selfSigned, sha256: OLD_PIN } };
  const { page, url, card, press, button, result, stored } = await setup({ b });
  const otherTab = await browser.newPage({ locale: 'en-GB' });
  onTestFinished(() => otherTab.close());
  await otherTab.goto(`${url}unpin?id=B`);
  await press('Test', card('B'));
  await page.reload();
  expect(await result()).toContain('not the pinned one');
  await press('Trust this certificate');
  await page.goBack();
  expect(await button('Trust this certificate').count()).toBe(0);
  const { pin } = stored()[1];
  expect(pin.sha256).not.toBe(OLD_PIN);
  await pressButton(otherTab.getByRole('button'));
  expect(await otherTab.locator('#result').innerText()).toContain('Another certificate has been pinned');
  expect(stored()[1].pin).toEqual(pin);
});

it('offers no form while the file is damaged, and has the input back once it is repaired', async () => {
  const { page, file, adding, press } = await setup({ locale: 'de-DE' });
  const whole = readFileSync(file);
  await fill(adding, { name: 'D', url: broken, token: TYPED });
  writeFileSync(file, '{"controllers": [],\n}');
  await press('Hinzufügen und testen');
  expect(await page.getByRole('alert').innerText()).toBe(
    `${file} ist nicht nutzbar. Die Datei ist in Zeile 2 kein gültiges JSON. Sie bleibt, wie sie ist. Repariere oder verschiebe sie.`,
  );
  expect(await page.getByRole('button').count()).toBe(0);
  await expectUsable(page);
  writeFileSync(file, whole);
  await pressButton(page.getByRole('link', { name: 'Erneut prüfen' }));
  expect(await entriesOf(adding)).toEqual(['D', broken, TYPED]);
});

it('leads on from a wrong path, an oversized form and a link of an earlier run', async () => {
  const { page, url, adding, press, result } = await setup({ locale: 'de-DE' });
  await page.goto(`${url}nothing`);
  await fill(adding, { name: 'x'.repeat(110_000) });
  await press('Hinzufügen und testen');
  expect(await result()).toContain('viel zu lang');
  await page.goto(new URL(`/${'0'.repeat(32)}/`, url).href);
  expect(await page.locator('main').innerText()).toContain('Bitte deinen Assistenten');
  expect(await page.content()).not.toContain(new URL(url).pathname);
  await expectUsable(page);
});

it('adds and removes a controller with Tab and Enter alone', async () => {
  const { page, names } = await setup();
  const { keyboard } = page;
  async function tabTo(selector: string) {
    for (let tabs = 0; tabs < 30 && (await page.locator(`${selector}:focus`).count()) === 0; tabs++)
      await keyboard.press('Tab');
  }
  const send = () => Promise.all([page.waitForNavigation(), keyboard.press('Enter')]);
  await tabTo('#new [name=name]');
  await keyboard.type('D');
  await keyboard.press('Tab');
  await keyboard.type(broken);
  await send();
  expect(await names()).toEqual(['A', 'B', 'C', 'D']);
  await expectFocusedInView(page.locator('#result'));
  await tabTo('summary');
  await keyboard.press('Enter');
  await tabTo('.danger');
  await send();
  await tabTo('.danger');
  await send();
  expect(await names()).toEqual(['A', 'B', 'C']);
});

it('holds together in German with long names, and explains each failure there', async () => {
  const b = { name: LONG, url: `${selfSigned}/${'verzeichnis'.repeat(8)}/mcp` };
  const { page, url, card, edit, press, result } = await setup({ locale: 'de-DE', b });
  async function look(name: string) {
    await expectUsable(page);
    await photograph(page, `bridge-${name}`);
  }
  await press('Testen', card('A'));
  expect(await result()).toMatch(/^Der Controller gab keine MCP-Antwort\. Prüfe, ob die Adresse den Port/);
  await press('Auswählen', card(LONG));
  expect(await result()).toContain('selbst signiert');
  await look('certificate');
  await press('Diesem Zertifikat vertrauen');
  expect(await result()).toContain('Der Controller antwortete mit 401. Das Token fehlt');
  await edit(LONG);
  await fill(card(LONG), { url: 'x' });
  await press('Speichern', card(LONG));
  await look('refused');
  for (const question of ['unpin', 'deleteToken', 'remove']) {
    await page.goto(`${url}${question}?id=B`);
    await look(question);
  }
  await press('Entfernen');
  expect(await result()).toBe(`„${LONG}“ ist entfernt.`);
  expect(await page.locator('main').innerText()).toContain('Kein Controller ist ausgewählt');
  await look('removed');
});
