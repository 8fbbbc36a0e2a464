import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright-core';
import type { ScratchIoBroker } from '../../src/demo/scratch/scratch-iobroker.js';
import { iobrokerCommand } from './upkeep.js';

/** Admin asks its makers for news, ratings and a schema, and has no switch for that. */
export async function startAdmin(iobroker: ScratchIoBroker) {
  const guard = pathToFileURL(resolve('test/support/loopback-only.mjs')).href;
  const common = { compact: false, runAsCompactMode: false, nodeProcessParams: ['--import', guard] };
  const [admin] = await Promise.all([
    iobroker.addInstance('admin', { autoUpdate: 0, doNotCheckPublicIP: true }, { common }),
    iobrokerCommand(iobroker, 'upload', 'mcp'),
  ]);
  return admin;
}

/** The settings page of `mcp.0`, as its owner uses it. */
export class SettingsPage {
  readonly texts: Record<string, string>;
  /** What the page's scripts have thrown. */
  readonly crashes: string[] = [];

  private constructor(
    readonly page: Page,
    language: string,
  ) {
    this.texts = JSON.parse(readFileSync(`admin/i18n/${language}.json`, 'utf8'));
    page.on('pageerror', ({ stack = '' }) => stack.includes('/adapter/mcp/') && this.crashes.push(stack));
  }

  static async open(browser: Browser, origin: string, language: string, tab: string) {
    const context = await browser.newContext({ viewport: { width: 1280, height: 1100 } });
    await context.route(
      (url) => url.origin !== origin,
      (route) => route.abort(),
    );
    const settings = new SettingsPage(await context.newPage(), language);
    await settings.page.goto(`${origin}/#tab-instances/config/system.adapter.mcp.0/${tab}Tab`);
    await settings.page.getByText(settings.say('translated')).waitFor({ timeout: 120_000 });
    return settings;
  }

  say(key: string) {
    return this.texts[`mcp_${key}`]!;
  }

  async goTo(tab: string) {
    const before = await this.page.getByText(this.say('translated')).elementHandle();
    const isOpen = this.page.url().endsWith(`/${tab}Tab`);
    await this.page.evaluate(`location.hash = '#tab-instances/config/system.adapter.mcp.0/${tab}Tab'`);
    if (!isOpen) await before.waitForElementState('hidden');
    await this.page.getByText(this.say('translated')).waitFor();
  }

  field(setting: string) {
    return this.page.getByLabel(this.say(setting), { exact: true });
  }

  list(setting: string) {
    return this.page.getByRole('group', { name: this.say(setting), exact: true });
  }

  /** Counts from 1. */
  row(setting: string, number: number) {
    return this.page.getByLabel(`${this.say(setting)} ${number}`, { exact: true }).and(this.page.locator('input'));
  }

  get save() {
    return this.page.getByRole('button', { name: 'Save', exact: true });
  }
}
