import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium, type Locator, type Page } from 'playwright-core';

// Without these, Chromium calls its maker at every start.
const OFFLINE = ['--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];

/** The system's Chromium, headless. The caller closes it. */
export function launchBrowser(): Promise<Browser> {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error('There is no chromium on PATH. On Debian: apt-get install chromium');
  return chromium.launch({ executablePath, args: ['--disable-gpu', ...OFFLINE] });
}

/** Set SCREENSHOTS to a folder to look at the pages. */
export async function photograph(shown: Page, name: string) {
  if (process.env.SCREENSHOTS)
    await shown.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });
}

export async function enterPassword(on: Page, username: string, password: string) {
  await on.locator('[name=username]').fill(username);
  await on.locator('[name=password]').fill(password);
  await Promise.all([on.waitForNavigation(), on.keyboard.press('Enter')]);
}

/** By keyboard, because pages drop a click that comes within half a second of another at the same spot. */
export async function pressButton(button: Locator) {
  await Promise.all([button.page().waitForNavigation(), button.press('Enter')]);
}

/** The second click comes once the next page is there, and lands on whatever that has under the pointer. */
export async function doubleClickSlowly(button: Locator) {
  const [shown] = [button.page(), await button.hover()];
  await Promise.all([shown.waitForNavigation(), shown.mouse.down().then(() => shown.mouse.up())]);
  await shown.mouse.down({ clickCount: 2 });
  await shown.mouse.up({ clickCount: 2 });
}
