import type { Browser, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { startDemoHome } from '../../src/demo/demo-home.js';
import { launchBrowser, photograph } from '../support/browser.js';
import { TestHome } from '../support/home.js';
import { post, send } from '../support/http.js';
import { postForm } from '../support/oauth.js';

const OWNER = { username: 'owner', password: 'a password' };
const ORDER = ['post', 'get', 'patch', 'delete'];

const home = new TestHome();
let browser: Browser;

beforeAll(async () => {
  home.demo = await startDemoHome({ drift: false, adapters: [] });
  await home.iobroker.addUser(OWNER.username, OWNER.password, ['administrator']);
  home.mcp = await home.iobroker.addInstance('mcp', { auth: true, oauth: true });
  browser = await launchBrowser();
});
afterAll(async () => {
  await browser?.close();
  await home.stop();
});

async function authorize(page: Page, scheme: string) {
  await page.getByRole('button', { name: 'Authorize', exact: true }).click();
  const form = page.locator('.auth-container').filter({ hasText: new RegExp(`^${scheme}`) });
  if (scheme === 'basic') {
    await form.getByLabel('Username').fill(OWNER.username);
    await form.getByLabel('Password').fill(OWNER.password);
  } else {
    const wanted = { name: 'Swagger', scopes: ['read', 'control', 'configure'] };
    const authorization = `Basic ${btoa(`${OWNER.username}:${OWNER.password}`)}`;
    await form.locator('input').fill((await post(`${home.mcp.url}/api/tokens`, wanted, { authorization })).json.token);
  }
  await form.getByRole('button', { name: 'Apply credentials' }).click();
  await form.getByRole('button', { name: 'Close' }).click();
}

/** Sends the operation as the page offers it, and resolves to the status and the body that the page then shows. */
async function tryOut(page: Page, operationId: string, { id, example }: { id?: string; example?: string }) {
  const block = page.locator(`.opblock[id$="-${operationId}"]`);
  const shown = block.locator('.live-responses-table tbody');
  if (await shown.isVisible()) await block.getByRole('button', { name: 'Clear' }).click();
  else {
    await block.locator('.opblock-summary-control').click();
    await block.getByRole('button', { name: 'Try it out' }).click();
  }
  if (id) await block.getByPlaceholder('id', { exact: true }).fill(id);
  if (example) await block.locator('.examples-select select').first().selectOption(example);
  await block.getByRole('button', { name: 'Execute' }).click();
  const status = (await shown.locator('.response-col_status').innerText()).trim();
  const [body = ''] = await shown.locator('.highlight-code pre').allInnerTexts();
  return { status, body };
}

it.each(['basic', 'bearer'])('runs every documented operation from "Try it out" (%s)', async (scheme) => {
  const { url } = home.mcp;
  await postForm(`${url}/oauth/token`, { grant_type: 'password', client_id: 'ioBroker', ...OWNER });
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const complaints: string[] = [];
  page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
  await page.goto(`${url}/api/docs`);
  await authorize(page, scheme);

  const { paths } = (await send(`${url}/api/openapi.json`)).json;
  const operations = Object.entries<any>(paths)
    .flatMap(([path, item]) => Object.entries<any>(item).map(([method, details]) => ({ path, method, ...details })))
    .sort((a, b) => ORDER.indexOf(a.method) - ORDER.indexOf(b.method));
  expect(await page.locator('.opblock').count()).toBe(operations.length);
  const lists: Record<string, string> = {};
  for (const { path, method, operationId, responses, requestBody } of operations) {
    const id = path.endsWith('/{id}') ? JSON.parse(lists[path.replace('/{id}', '')]!).at(-1).id : undefined;
    const examples = Object.keys(requestBody?.content['application/json'].examples ?? {});
    for (const example of examples.length > 0 ? examples : [undefined]) {
      const { status, body } = await tryOut(page, operationId, { id, example });
      const success = Object.keys(responses).find((code) => code.startsWith('2'));
      expect.soft(status, `${method} ${path}: ${body}`).toBe(success);
      if (path === '/mcp' && method === 'post') expect.soft(body, example).toMatch(/"result":(?!.*"isError":true)/);
      if (method === 'get') lists[path] = body;
    }
  }
  await photograph(page, `swagger-${scheme}`);
  expect(lists['/metrics']).toContain('iobroker_mcp_tool_calls_total{tool="list_rooms"}');
  expect(complaints).toEqual([]);
});
