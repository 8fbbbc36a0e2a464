import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { setTimeout as pause } from 'node:timers/promises';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { LIMITS } from '../../src/common/limits.js';
import { startDemoHome } from '../../src/demo/demo-home.js';
import { freePort } from '../../src/demo/scratch/ports.js';
import { enterPassword, launchBrowser, photograph } from '../support/browser.js';
import { encrypted } from '../support/encrypted.js';
import { TestHome } from '../support/home.js';
import { INITIALIZE, post, send } from '../support/http.js';
import { authorization, postForm } from '../support/oauth.js';
import { startSsoProvider } from '../support/sso-provider.js';
import { expectUsable } from '../support/usable.js';

const PASSWORD = 'a password';
const GERMAN = { locale: 'de-DE' };
const CLICK_GAPS_MS = [0, 15, 40, 120, 300];

const home = new TestHome();
const apps: Server[] = [];
let browser: Browser;
let provider: Awaited<ReturnType<typeof startSsoProvider>>;
/** `publicUrl`. `home.mcp.url` is the same server under another name. */
let origin: string;
let visitors = 0;

beforeAll(async () => {
  home.demo = await startDemoHome({ drift: false, adapters: [], objects: [] });
  await home.iobroker.addUser('owner', PASSWORD, ['administrator']);
  await home.iobroker.addUser('guest', PASSWORD, ['user']);
  const port = await freePort();
  origin = `http://localhost:${port}`;
  provider = await startSsoProvider(`${origin}/sso/callback`);
  home.mcp = await home.iobroker.addInstance('mcp', {
    port,
    auth: true,
    oauth: true,
    publicUrl: origin,
    trustedProxies: 'loopback',
    ssoIssuer: provider.issuer,
    ssoLabel: 'Company',
    ssoClientId: 'iobroker',
    ssoClientSecret: await encrypted(home.iobroker, 'sso-secret'),
    ssoMappings: [
      { claim: 'email', value: 'chef@example.com', user: 'owner' },
      { claim: 'groups', value: 'facility', user: 'guest' },
    ],
  });
  browser = await launchBrowser();
});
afterAll(async () => {
  await browser?.close();
  for (const server of [provider, ...apps]) server?.close();
  await home.stop();
});

/** Each visitor has an address of their own, and so a throttle of their own. */
async function visit(url: string, options: BrowserContextOptions = {}) {
  const extraHTTPHeaders = { 'x-forwarded-for': `10.2.0.${++visitors}` };
  const context = await browser.newContext({ extraHTTPHeaders, ...options });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(new URL(url, origin).href);
  return page;
}

async function secondTab(page: Page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  return tab;
}

const control = (page: Page, name: string | RegExp) =>
  page.getByRole('button', { name }).or(page.getByRole('link', { name })).first();
const press = (page: Page, name: string | RegExp) =>
  Promise.all([page.waitForNavigation(), control(page, name).press('Enter')]);
const textOf = (page: Page) => page.locator('body').innerText();
const pathOf = (page: Page) => page.url().replace(origin, '');
const descriptionOf = (field: Locator) =>
  field.evaluate((input) => document.getElementById(input.getAttribute('aria-describedby')!)?.textContent);

async function doubleClick(page: Page, name: string, gapMs: number) {
  const { x, y } = (await control(page, name).boundingBox())!;
  const first = page.mouse.click(x + 9, y + 9);
  await pause(gapMs);
  await Promise.all([first, page.mouse.click(x + 9, y + 9)]);
}

/** A hosted client: it trades each code that reaches it, and takes its time to answer. */
async function startApp(client_name = 'App') {
  const port = await freePort();
  const redirect_uri = `http://127.0.0.1:${port}/callback`;
  const registration = { client_name, redirect_uris: [redirect_uri] };
  const { client_id } = (
    await post(`${origin}/oauth/register`, registration, { 'x-forwarded-for': `10.3.0.${apps.length}` })
  ).json;
  const { url, verifier } = authorization(`${origin}/oauth/authorize`, { client_id, redirect_uri });
  const answers: Record<string, string>[] = [];
  async function receive({ code, ...rest }: Record<string, string>) {
    const form = { grant_type: 'authorization_code', client_id, redirect_uri, code: code!, code_verifier: verifier };
    await pause(100);
    answers.push(code ? (await postForm(`${origin}/oauth/token`, form)).json : rest);
    await pause(300);
  }
  const server = createServer((request, response) => {
    const { pathname, searchParams } = new URL(request.url!, redirect_uri);
    if (pathname !== '/callback') return void response.end();
    void receive(Object.fromEntries(searchParams)).then(() => response.end('Back in the app'));
  });
  apps.push(server);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  async function grants() {
    const { body } = await send(`${origin}/api/grants`, { auth: `owner:${PASSWORD}` });
    return (JSON.parse(body) as any[]).filter(({ clientId }) => clientId === client_id);
  }
  return { url, answers, grants };
}

describe('the login', () => {
  it.each([true, false])('takes a double click (scripts: %s)', async (javaScriptEnabled) => {
    for (const gapMs of CLICK_GAPS_MS) {
      const page = await visit('/login?next=/status', { javaScriptEnabled });
      await page.locator('[name=username]').fill('owner');
      await page.locator('[name=password]').fill(PASSWORD);
      // A slow next page leaves the login on screen after its cookie has been renewed.
      await page.route('**/status', (route) => pause(400).then(() => route.continue()));
      await doubleClick(page, 'Sign in', gapMs);
      await expect.poll(() => pathOf(page)).toBe('/status');
      expect((await page.request.get(`${origin}/console`, { maxRedirects: 0 })).status()).toBe(200);
    }
  });

  it('keeps the name after a wrong password, and a reload does not count as another', async () => {
    const page = await visit('/console/access', GERMAN);
    await enterPassword(page, 'Owner', 'wrong');
    const password = page.getByLabel('Passwort');
    for (let count = 0; count <= LIMITS.wrongPasswordsPerAddress; count++) await page.reload();
    expect(await page.getByLabel('ioBroker-Benutzer').inputValue()).toBe('Owner');
    expect(await descriptionOf(password)).toBe('Benutzername oder Passwort ist falsch.');
    expect(page.url()).not.toContain('Owner');
    await expect.poll(() => password.evaluate((input) => input === document.activeElement)).toBe(true);
    await photograph(page, 'login-wrong');
    await expectUsable(page);
    await enterPassword(page, 'Owner', PASSWORD);
    expect(pathOf(page)).toBe('/console/access');
  });

  it('says how long to wait after too many wrong passwords', async () => {
    const page = await visit('/login', GERMAN);
    for (let count = 0; count <= LIMITS.wrongPasswordsPerAddress; count++) await enterPassword(page, 'nobody', 'x');
    expect(await descriptionOf(page.getByLabel('Passwort'))).toMatch(/Zu viele falsche Passwörter. In 1\d Min/);
  });

  it('lets a second tab go on, but not as someone else than was typed', async () => {
    const page = await visit('/console/access');
    const [sent, reloaded, other] = [await secondTab(page), await secondTab(page), await secondTab(page)];
    await enterPassword(page, 'owner', PASSWORD);
    await enterPassword(sent, 'owner', PASSWORD);
    await reloaded.reload();
    expect([sent, reloaded].map(pathOf)).toEqual(['/console/access', '/console/access']);
    await enterPassword(other, 'guest', PASSWORD);
    expect(await textOf(other)).toMatch(/Enter your password again[^]*signed in as owner/);
    await enterPassword(other, 'guest', PASSWORD);
    expect(await textOf(other)).toContain('for administrators');
  });
});

describe('a form whose login has ended', () => {
  const ACTIVITY = '/console/activity?q=K%C3%BCche';
  const STOP = /Änderungen stoppen/;
  const SIGN_OUT = /^Abmelden/;
  const isStopped = () => home.value('mcp.0.control.readOnly');

  async function signedIn(path: string) {
    const page = await visit(path, GERMAN);
    // The live refresh would notice the end of the login before the click does.
    await page.context().route('**/assets/console.js*', (route) => route.abort());
    await enterPassword(page, 'owner', PASSWORD);
    return page;
  }

  it('is not carried out, says so, and leads back to its page', async () => {
    const page = await signedIn(ACTIVITY);
    await page.context().clearCookies();
    await press(page, STOP);
    expect(await textOf(page)).toContain('nicht ausgeführt');
    await photograph(page, 'login-dropped');
    await expectUsable(page);
    await enterPassword(page, 'owner', 'wrong');
    expect(await textOf(page)).toContain('nicht ausgeführt');
    await enterPassword(page, 'owner', PASSWORD);
    expect([pathOf(page), await isStopped()]).toEqual([ACTIVITY, false]);
  });

  it.each([
    ['/console/activity/switches', '', '/console/activity'],
    ['/console/activity/switches', '/console/activity/switches', '/console/activity'],
    ['/console/activity/switches', 'http://other.example/console/home', '/console/activity'],
    ['/console/activity/switches', '/approvals/%E0', '/console/activity'],
    ['/approvals/7', '', '/approvals/7'],
  ])('to %s from "%s" leads back to %s', async (target, from, next) => {
    const { headers } = await postForm(origin + target, {}, from ? { referer: new URL(from, origin).href } : {});
    expect(new URL(headers.location!, origin).searchParams.get('next')).toBe(next);
  });

  it('leads back to its page after a new login in another tab, too', async () => {
    const page = await signedIn(ACTIVITY);
    const [leaving, renewing] = [await secondTab(page), await secondTab(page)];
    await press(renewing, SIGN_OUT);
    await enterPassword(renewing, 'owner', PASSWORD);
    await press(page, STOP);
    expect(await textOf(page)).toContain('Dein Klick wurde nicht ausgeführt');
    await expectUsable(page);
    await press(page, 'Seite neu öffnen');
    expect([pathOf(page), await isStopped()]).toEqual([ACTIVITY, false]);

    await press(leaving, SIGN_OUT);
    expect(await textOf(leaving)).toContain('Du bist noch angemeldet');
    await expectUsable(leaving);
    await press(leaving, SIGN_OUT);
    await page.reload();
    expect(pathOf(page)).toMatch(/^\/login/);
  });

  it('still signs out', async () => {
    const page = await signedIn('/console');
    const tab = await secondTab(page);
    for (const each of [page, tab]) await press(each, SIGN_OUT);
    expect(pathOf(tab)).toMatch(/^\/login/);
    expect(await tab.getByRole('alert').count()).toBe(0);
  });

  it('gets a page with a way on if it comes from another site', async () => {
    const page = await visit(`${provider.issuer}/interaction/any`, GERMAN);
    await page.locator('form').evaluate((form: HTMLFormElement, action) => (form.action = action), `${origin}/logout`);
    await press(page, 'Enter');
    expect(await textOf(page)).toContain('von einer anderen Website');
    await expectUsable(page);
    await press(page, 'Konsole öffnen');
    expect(pathOf(page)).toBe('/login?next=%2Fconsole');
  });
});

describe('consent', () => {
  it.each([true, false])('under a double click gives one grant that works (scripts: %s)', async (javaScriptEnabled) => {
    const page = await visit('/console', { javaScriptEnabled });
    await enterPassword(page, 'owner', PASSWORD);
    for (const gapMs of CLICK_GAPS_MS) {
      const app = await startApp();
      await page.goto(app.url);
      await doubleClick(page, 'Allow', gapMs);
      await expect.poll(() => textOf(page)).toMatch(/Back in the app|already allowed/);
      await expect.poll(() => app.answers).not.toEqual([]);
      const [token, ...others] = new Set(app.answers.map((answer) => answer.access_token ?? answer.error));
      expect([others, (await app.grants()).length]).toEqual([[], 1]);
      expect((await post(`${origin}/mcp`, INITIALIZE, { authorization: `Bearer ${token}` })).status).toBe(200);
    }
  });

  it('asks again with nothing ticked, and tells after Back that it is done', async () => {
    const app = await startApp(`Assistentin ${'Donaudampfschifffahrt'.repeat(4)}`);
    const page = await visit(app.url, GERMAN);
    await enterPassword(page, 'owner', PASSWORD);
    await expectUsable(page);
    for (const box of await page.getByRole('checkbox').all()) await box.uncheck();
    await press(page, 'Erlauben');
    expect((await page.reload())!.request().method()).toBe('GET');
    expect(await descriptionOf(page.getByLabel('Lesen'))).toMatch(/mindestens eines/);
    expect(await page.getByRole('checkbox', { checked: true }).count()).toBe(0);
    await photograph(page, 'consent-nothing-ticked');
    await expectUsable(page);
    await page.getByLabel('Lesen').check();
    await press(page, 'Erlauben');
    expect(app.answers).toMatchObject([{ scope: 'read' }]);
    await page.goBack();
    await expect.poll(() => textOf(page)).toContain('schon zugelassen');
    await expectUsable(page);
  });

  it('is asked again after a login that has ended', async () => {
    const app = await startApp();
    const page = await visit(app.url);
    await enterPassword(page, 'owner', PASSWORD);
    await page.context().clearCookies({ name: /^iobroker_mcp\d+$/ });
    await press(page, 'Allow');
    expect([await textOf(page), await app.grants()]).toEqual([expect.stringContaining('not carried out'), []]);
    await enterPassword(page, 'owner', PASSWORD);
    await press(page, 'Deny');
    expect(app.answers).toMatchObject([{ error: 'access_denied' }]);
  });

  it.each([
    ['/oauth/authorize/gone', 'abgelaufen'],
    ['/oauth/authorize?client_id=unknown', 'kennt die App nicht'],
    ['/oauth/authorize', 'konnte nicht bearbeitet werden'],
  ])('words the error of %s in German alone', async (path, words) => {
    const page = await visit(path, GERMAN);
    expect(await textOf(page)).toContain(words);
    expect(await textOf(page)).not.toMatch(/invalid|expired|request/);
    await expectUsable(page);
  });
});

describe('single sign-on', () => {
  /** Fails where the provider lets a remembered account through unasked. */
  async function enterAccount(page: Page, account: string) {
    expect(await page.title()).toBe('Company');
    await page.getByLabel('Account').fill(account);
    await control(page, 'Enter').press('Enter');
    await page.waitForURL(`${origin}/**`);
  }

  it('gives an account without access another try, and tells the waiting client', async () => {
    const app = await startApp();
    const page = await visit(app.url, GERMAN);
    await press(page, 'Weiter mit Company');
    await enterAccount(page, 'stranger');
    await page.reload();
    expect(await textOf(page)).toContain('Das Konto stranger@example.com hat keinen Zugang');
    await photograph(page, 'sso-refused');
    await expectUsable(page);
    await press(page, 'Anderes Konto bei Company');
    await enterAccount(page, 'visitor');
    expect(await textOf(page)).toContain('visitor@example.com');
    await press(page, 'zurück zur App');
    expect(app.answers).toMatchObject([{ error: 'access_denied', state: 'the state' }]);

    await page.goto(app.url);
    await press(page, 'Weiter mit Company');
    await enterAccount(page, 'chef');
    await press(page, 'Erlauben');
    expect(await app.grants()).toMatchObject([{ user: 'system.user.owner' }]);
  });

  it('asks the provider who it is after "Switch user", and only then', async () => {
    const app = await startApp();
    const page = await visit(app.url);
    await press(page, 'Continue with Company');
    await enterAccount(page, 'chef');
    await press(page, 'Switch user');
    await press(page, 'Continue with Company');
    await enterAccount(page, 'tech');
    await page.context().clearCookies({ name: /^iobroker_mcp\d+$/ });
    await page.reload();
    await press(page, 'Continue with Company');
    await press(page, 'Allow');
    expect(await app.grants()).toMatchObject([{ user: 'system.user.guest' }]);
  });

  it('keeps the destination when the person cancels at the provider', async () => {
    const page = await visit('/console/access');
    await press(page, 'Continue with Company');
    await press(page, 'Cancel');
    expect(await textOf(page)).toContain('cancelled or failed');
    await enterPassword(page, 'owner', PASSWORD);
    expect(pathOf(page)).toBe('/console/access');
  });

  it("works from admin's link, which is not the public address", async () => {
    const page = await visit(`${home.mcp.url}/mcp/console`);
    expect(page.url()).not.toContain(origin);
    await press(page, 'Continue with Company');
    await enterAccount(page, 'chef');
    expect(pathOf(page)).toBe('/console');
    expect(await textOf(page)).toContain('Sign out (owner)');
  });

  it('offers the password while the provider is down', async () => {
    provider.close();
    await home.mcp.restart();
    const page = await visit('/console/access', GERMAN);
    await press(page, 'Weiter mit Company');
    expect(await textOf(page)).toContain('nicht erreichbar');
    await enterPassword(page, 'owner', PASSWORD);
    expect(pathOf(page)).toBe('/console/access');
  });
});
