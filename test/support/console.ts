import type { Browser, BrowserContextOptions, Locator } from 'playwright-core';
import { afterAll, beforeAll, expect } from 'vitest';
import { enterPassword, launchBrowser } from './browser.js';
import type { TestHome } from './home.js';

export const PASSWORD = 'Secret123';

/** Adds the users `owner` and `guest`. Resolves to a way to open a page as one, which must run no foreign script. */
export function useConsole(home: TestHome) {
  const complaints: string[] = [];
  let browser: Browser;
  beforeAll(async () => {
    await home.iobroker.addUser('owner', PASSWORD, ['administrator']);
    await home.iobroker.addUser('guest', PASSWORD, ['user']);
    browser = await launchBrowser();
  });
  afterAll(async () => {
    await browser.close();
    expect(complaints).toEqual([]);
  });
  return async (path: string, username = 'owner', options: BrowserContextOptions = {}) => {
    const context = await browser.newContext({ locale: 'en-GB', viewport: { width: 1200, height: 800 }, ...options });
    const opened = await context.newPage();
    opened.setDefaultTimeout(30_000);
    opened.on('dialog', (dialog) => complaints.push(`dialog ${dialog.message()}`));
    opened.on('pageerror', (error) => complaints.push(error.message));
    opened.on('console', (message) => message.text().includes('Content Security') && complaints.push(message.text()));
    opened.on('request', (sent) => new URL(sent.url()).hostname !== '127.0.0.1' && complaints.push(sent.url()));
    await opened.goto(new URL(path, home.mcp.url).href);
    await enterPassword(opened, username, PASSWORD);
    return opened;
  };
}

/** Sends a button's form twice at once, as a double click does without scripts. Resolves to the page that follows. */
export async function sendTwice(button: Locator) {
  const { request } = button.page();
  const [action, data] = await button.evaluate((element: HTMLButtonElement) => [
    element.form!.action,
    new URLSearchParams(new FormData(element.form!, element) as never).toString(),
  ]);
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  const answers = await Promise.all([1, 2].map(() => request.post(action!, { data, headers, maxRedirects: 0 })));
  expect(answers.map((answer) => answer.status())).toEqual([303, 303]);
  return (await request.get(new URL(answers[1]!.headers().location!, action).href)).text();
}
