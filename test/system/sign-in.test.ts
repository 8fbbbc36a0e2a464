import { auth as statelessAuth } from '@modelcontextprotocol/client';
import { auth } from '@modelcontextprotocol/sdk/client/auth.js';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { setDefaultCACertificates } from 'node:tls';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startDemoHome } from '../../src/demo/demo-home.js';
import { freePort } from '../../src/demo/scratch/ports.js';
import { launchBrowser } from '../support/browser.js';
import { Assistant, ERAS } from '../support/clients.js';
import { stateObject, TestHome } from '../support/home.js';
import { startNginx } from '../support/nginx.js';
import { memoryAuthProvider } from '../support/oauth.js';

const LAMP = '0_userdata.0.lamp';
const WORDS = {
  sessions: { locale: 'en-GB', user: 'ioBroker user', signIn: 'Sign in', configure: 'Configure', allow: 'Allow' },
  stateless: {
    locale: 'de-DE',
    user: 'ioBroker-Benutzer',
    signIn: 'Anmelden',
    configure: 'Einrichten',
    allow: 'Erlauben',
  },
};

const home = new TestHome();
let origin: string;
let nginx: Awaited<ReturnType<typeof startNginx>>;

beforeAll(async () => {
  home.demo = await startDemoHome({ drift: false, adapters: [], objects: [stateObject(LAMP)] });
  await home.iobroker.addUser('owner', 'a password', ['administrator']);
  const port = await freePort();
  origin = `https://localhost:${port}`;
  const settings = { auth: true, oauth: true, publicUrl: origin, trustedProxies: '127.0.0.1' };
  home.mcp = await home.iobroker.addInstance('mcp', settings);
  nginx = await startNginx(home.iobroker.folder, port, home.mcp.port);
  setDefaultCACertificates([nginx.certificate]);
});
afterAll(async () => {
  await nginx?.stop();
  await home.stop();
});

it.each(ERAS)('signs in on a phone through nginx with TLS, then gets a live update (%s)', async (era) => {
  const words = WORDS[era];
  const port = await freePort();
  const app = createServer((_request, response) => response.end('Connected')).listen(port, '127.0.0.1');
  await once(app, 'listening');
  const browser = await launchBrowser();
  onTestFinished(async () => {
    await browser.close();
    app.close();
  });
  const serverUrl = `${origin}/mcp`;
  const authProvider = memoryAuthProvider(`http://127.0.0.1:${port}/callback`);
  await expect(Assistant.connect(serverUrl, { era, authProvider })).rejects.toThrow(/unauthorized/i);

  const viewport = { width: 360, height: 740 };
  const page = await browser.newPage({ viewport, locale: words.locale, ignoreHTTPSErrors: true });
  const complaints: string[] = [];
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  await page.goto(authProvider.kept.authorizationUrl.href);
  await page.getByLabel(words.user).fill('Owner');
  await page.locator('[type=password]').fill('a password');
  await page.getByRole('button', { name: words.signIn }).click();
  await page.getByLabel(words.configure).uncheck();
  expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(viewport.width);
  expect((await page.context().cookies()).filter(({ secure, httpOnly }) => !secure || !httpOnly)).toEqual([]);
  await page.getByRole('button', { name: words.allow }).click();
  await page.getByText('Connected').waitFor();
  expect(complaints).toEqual([]);

  const { code, iss } = Object.fromEntries(new URL(page.url()).searchParams);
  expect(iss).toBe(origin);
  const answer = { serverUrl, authorizationCode: code, iss };
  await (era === 'sessions' ? auth : statelessAuth)(authProvider, answer);
  expect(authProvider.kept.tokens.scope).toBe('read control');
  const ai = await Assistant.connect(serverUrl, { era, authProvider });
  onTestFinished(() => ai.close());
  const uri = `iobstate://${LAMP}`;
  await ai.subscribe(uri);
  await home.db.setState(LAMP, { val: era.length, ack: true });
  await expect.poll(() => ai.updates).toContain(uri);
});
