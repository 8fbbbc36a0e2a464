import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { build } from 'rolldown';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { HISTORY_DAYS, writeHistory } from '../../src/demo/home/history.js';
import { launchBrowser } from '../support/browser.js';
import { ERAS } from '../support/clients.js';
import { stateObject, useHome } from '../support/home.js';

const T = '0_userdata.0.c';
const URI = 'ui://iobroker/chart.html';
const HOUR = 3_600_000;
const DAY = { from: '2025-06-10', to: '2025-06-10' };
const MARKUP = '<img src=x onerror=alert(1)></script>';

const every = (start: string, step: number, length: number, value: (index: number) => unknown) =>
  Array.from({ length }, (_, index) => ({ ts: Date.parse(start) + index * step, val: value(index) }));
const onDay = (values: Record<string, unknown>) =>
  Object.entries(values).map(([clock, val]) => ({ ts: Date.parse(`2025-06-10T${clock}`), val }));
const wave = (mean: number, swing: number) =>
  every('2025-06-10T00:00', HOUR / 6, 144, (index) =>
    Number((mean - swing * Math.cos((index - 24) / 22.9)).toFixed(1)),
  );

const STATES: Record<string, [object, { ts: number; val: unknown }[]]> = {
  room: [{ name: 'Living room', unit: '°C' }, wave(21, 1.5)],
  garden: [{ name: 'Garden', unit: '°C' }, wave(18, 6)],
  humidity: [{ name: 'Humidity', unit: '%' }, wave(55, -9)],
  outage: [{ name: 'Boiler', unit: 'bar' }, onDay({ '00:00': 1.5, '06:00': null, '18:00': 2 })],
  pump: [
    { name: 'Pump', type: 'boolean' },
    [{ ts: Date.parse('2025-06-09T22:00'), val: true }, ...onDay({ '03:00': false, '11:00': true, '13:00': false })],
  ],
  mode: [
    { name: 'Heating mode', states: { 0: 'Eco', 1: 'Comfort', 5: 'Boost' } },
    onDay({ '00:00': 0, '06:00': 5, '08:00': 1, '22:00': 0 }),
  ],
  meter: [
    { name: 'Electricity', unit: 'kWh' },
    every('2025-06-01T00:00', 24 * HOUR, 16, (day) => 7000 + day * 9.5 + (day % 3) * 2),
  ],
  markup: [{ name: MARKUP, unit: '<b>', states: { 1: MARKUP } }, onDay({ '00:00': 1 })],
  messages: [{ name: 'Messages', type: 'string' }, every('2025-06-10T00:00', HOUR, 12, (hour) => `<i>${hour}</i>`)],
};

const home = useHome({
  compact: false,
  historyDays: HISTORY_DAYS,
  adapters: ['history'],
  objects: Object.entries(STATES).map(([name, [common]]) =>
    stateObject(`${T}.${name}`, { custom: { 'history.0': { enabled: true, changesOnly: true } }, ...common }),
  ),
});
let browser: Browser;
let hostScript: string;

beforeAll(async () => {
  writeHistory(
    home.iobroker.dataFolder,
    Object.fromEntries(Object.entries(STATES).map(([name, [, samples]]) => [`${T}.${name}`, samples])) as any,
  );
  browser = await launchBrowser();
  const bundle = await build({
    input: 'test/support/app-host.ts',
    platform: 'browser',
    write: false,
    output: { format: 'iife', name: 'host' },
  });
  hostScript = bundle.output[0].code;
});
afterAll(() => browser.close());

const plain = (text: string) => text.replace(/\s+/g, ' ').trim();

/** The browser is in another zone than the installation. Set SCREENSHOTS to a folder to keep pictures. */
function chart(names: string[], args: object = DAY, view = {}) {
  return chartOf('history_query', { ids: names.map((name) => `${T}.${name}`), ...args }, view);
}

async function chartOf(
  name: string,
  args: Record<string, unknown>,
  { width = 720, theme = 'light', locale = 'en-GB' } = {},
) {
  const { client } = home.ai;
  const result = await client.callTool({ name, arguments: args });
  const [{ text: html }] = (await client.readResource({ uri: URI })).contents as any;
  const page = await browser.newPage({ viewport: { width, height: 1100 }, timezoneId: 'America/Los_Angeles' });
  page.setDefaultTimeout(15_000);
  const faults: string[] = [];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.addScriptTag({ content: hostScript });
  await page.evaluate((given) => (window as any).host.show(...given), [html, result, { theme, locale }]);
  const app = page.frameLocator('iframe');
  await app.locator('section, ol').first().waitFor();
  const heightOf = async (locator: typeof main) => Math.ceil((await locator.boundingBox())!.height);
  const main = app.locator('main');
  await expect.poll(async () => (await heightOf(page.locator('iframe'))) - (await heightOf(main))).toBe(0);
  return {
    page,
    app,
    text: async () => plain(await main.innerText()),
    hover: async (share: number) => {
      const over = app.locator('.u-over').first();
      await over.hover({ position: { x: (await over.boundingBox())!.width * share, y: 30 } });
      return plain(await app.getByRole('tooltip').innerText());
    },
    /** How many pixels of the first series' colour the first plot has at that share of the range. */
    ink: (share: number) =>
      app
        .locator('.uplot')
        .first()
        .evaluate((plot, at) => {
          const [canvas, over] = [plot.querySelector('canvas')!, plot.querySelector<HTMLElement>('.u-over')!];
          const { data } = canvas
            .getContext('2d')!
            .getImageData(over.offsetLeft + over.offsetWidth * at, 0, 1, canvas.height);
          return data.filter(
            (red, index) => index % 4 === 0 && red < 60 && data[index + 2]! > 200 && data[index + 3]! > 100,
          ).length;
        }, share),
    picture: async (name: string) => {
      if (process.env.SCREENSHOTS)
        await page.locator('iframe').screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
    },
  };
}

it.each(ERAS)('offers the app, and sends the values once (%s)', async (era) => {
  const ai = await home.connect({ era });
  expect((await ai.tools()).find(({ name }) => name === 'history_query')?._meta).toEqual({ ui: { resourceUri: URI } });
  expect((await ai.client.readResource({ uri: URI })).contents).toMatchObject([
    { mimeType: 'text/html;profile=mcp-app' },
  ]);
  await expect(ai.client.readResource({ uri: 'ui://iobroker/other.html' })).rejects.toThrow(/no resource/);
  const result: any = await ai.client.callTool({ name: 'history_query', arguments: { id: `${T}.mode`, ...DAY } });
  expect(result.structuredContent).toBeUndefined();
  expect(result.content).toEqual([{ type: 'text', text: expect.not.stringMatching(/labels|gaps|Comfort/) }]);
  expect(result._meta['iobroker/chart']).toEqual([{ labels: { 0: 'Eco', 1: 'Comfort', 5: 'Boost' }, gaps: [] }]);
});

it("draws a line in the installation's time, and follows the host's theme and locale", async () => {
  const { page, app, text, hover, ink, picture } = await chart(['room']);
  expect(await text()).toMatch(
    /^Living room Logged values · 10 Jun 2025 · Europe\/Berlin °C Minimum 19.5 °C 10 Jun, 0?3:10/,
  );
  expect(await hover(16.3 / 24)).toMatch(/^10 Jun, 16:\d\d Living room 22.5 °C$/);
  expect(await ink(0.5)).toBeGreaterThan(0);
  await picture('line');
  await page.evaluate(() => (window as any).bridge.setHostContext({ theme: 'dark', locale: 'de-DE' }));
  await expect.poll(text).toContain('Maximum 22,5 °C 10. Juni');
  expect(await app.locator('body').evaluate((body) => getComputedStyle(body).backgroundColor)).toBe('rgb(31, 33, 37)');
});

it('gives each unit its own plot', async () => {
  const { app, hover, picture } = await chart(
    ['room', 'garden', 'humidity'],
    { ...DAY, agg: 'avg', interval: '1h' },
    { theme: 'dark' },
  );
  expect(await app.locator('figcaption').allInnerTexts()).toEqual(['Living room, Garden · °C', 'Humidity · %']);
  expect(await hover(16.5 / 24)).toMatch(/16:00 ?– ?17:00 Living room 22.\d+ °C Garden 23.\d+ °C Humidity 46.\d+ %$/);
  await picture('units');
});

it('draws consumption as bars', async () => {
  const { text, hover, ink, picture } = await chart(['meter'], {
    from: '2025-06-01',
    to: '2025-06-14',
    agg: 'consumption',
    interval: '1d',
  });
  expect(await text()).toMatch(/Consumption per day .* Consumption 137 kWh/);
  expect(await hover(2.5 / 14)).toBe('3 Jun 2025 Electricity 5.5 kWh');
  expect((await ink(2.5 / 14)) / (await ink(1.5 / 14))).toBeCloseTo(5.5 / 11.5, 1);
  expect(await ink(2 / 14)).toBe(0);
  await picture('bars');
});

it('leaves gaps blank and names states, on a phone and in German', async () => {
  const { app, text, hover, ink, picture } = await chart(['outage', 'pump', 'mode'], DAY, {
    width: 340,
    locale: 'de-DE',
  });
  expect(await hover(0.05)).toMatch(/Boiler 1,5 bar Pump An Heating mode Eco$/);
  expect(await hover(0.6)).toMatch(/Boiler keine Daten Pump Aus Heating mode Comfort$/);
  expect([(await ink(0.2)) > 0, await ink(0.5), (await ink(0.9)) > 0]).toEqual([true, 0, true]);
  expect(await text()).toMatch(/Zeit mit Daten 50 % Pump Einschaltdauer 5 h/);
  expect(await app.locator('html').evaluate((html) => html.scrollWidth)).toBe(340);
  await picture('phone');
});

it('shows a figure for the whole range without a plot', async () => {
  const { app, text } = await chart(['pump'], { ...DAY, agg: 'on_time' });
  expect(await text()).toContain('Time on 5 h');
  expect(await app.locator('canvas').count()).toBe(0);
});

it('keeps names and values as text, and shows a failed series beside the others', async () => {
  const { app, text, hover, picture } = await chart(['markup', 'messages', 'missing']);
  expect(await hover(0.5)).toContain(`${MARKUP} ${MARKUP}`);
  expect(await text()).toContain('<i>11</i>');
  expect(await app.locator('img, main script, p > i:not(.swatch)').count()).toBe(0);
  expect(await app.getByRole('alert').innerText()).toContain(`${T}.missing`);
  await picture('failures');
});

it('draws an energy report with its figures, its course and its devices', async () => {
  const args = { from: '-40d', compare: 'year' };
  const { app, text, hover, picture } = await chartOf('energy_report', { from: 'last month', compare: 'year' });
  const report = await home.ai.data('energy_report', { from: 'last month' });
  const shown = (kWh: number) => `${kWh.toLocaleString('en', { maximumFractionDigits: 2 })} kWh`;
  expect(await text()).toContain(`Consumption ${shown(report.consumption)}`);
  expect(await text()).toMatch(/compared with .* Cost \d+\.\d\d € [+-]?[\d.]+ % Standby load 146 W/);
  await picture('energy');
  expect(await hover(0.01)).toContain(`Consumption ${shown(report.series[0].consumption)} Produced`);
  expect((await app.locator('li span').allInnerTexts()).map(plain)).toEqual([
    'PC Steckdose Büro',
    'Waschmaschine Keller',
    'Kaffeemaschine Küche',
    'Electricity',
    'Everything else',
  ]);

  const phone = await chartOf('energy_report', args, { width: 320, theme: 'dark', locale: 'de-DE' });
  expect(await phone.text()).toMatch(/^Strom .* Eigenverbrauch .* Kosten \d+,\d\d €/);
  expect(await phone.app.locator('html').evaluate((html) => html.scrollWidth)).toBe(320);
  await phone.picture('energy-phone');
});

it('draws a ranking as a list, and words a limit and a change', async () => {
  const ranking = await chartOf('history_query', { measure: 'temperature', from: 'yesterday' });
  expect(await ranking.text()).toMatch(/^Average .* Wohnzimmer [\d.]+ °C .* Garten -?[\d.]+ °C Not logged: .*Bad/);
  await ranking.picture('ranking');
  const limit = await chart(
    ['outage'],
    { from: '2025-06-11', to: '2025-06-11', above: 1.8, compare: 'previous' },
    { locale: 'de' },
  );
  expect(await limit.text()).toMatch(/Dauer über 1.8 24 h Anzahl 1 × Veränderung \+18 h/);
});

it('shows an error with its hint', async () => {
  const { error, hint } = await home.ai.failure('history_query', { id: `${T}.room`, from: 'soon' });
  expect(await (await chart(['room'], { from: 'soon' })).text()).toBe(
    `The history could not be read. ${error} ${hint}`,
  );
});
