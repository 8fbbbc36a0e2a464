import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Browser } from 'playwright-core';
import { build } from 'rolldown';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { MODELS as FRITZ } from '../../catalogs/layouts/fritzdect.js';
import { MODELS as TUYA } from '../../catalogs/layouts/tuya.js';
import { HISTORY_DAYS, writeHistory } from '../../src/demo/home/history.js';
import { launchBrowser } from '../support/browser.js';
import { ERAS } from '../support/clients.js';
import { object, stateObject, useHome } from '../support/home.js';
import { expectUsable } from '../support/usable.js';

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

const LONG = 'Fußbodenheizungsverteilervorlauftemperaturfühler im Hauswirtschaftsraum';
const scattered = (index: number) => (index * index * 31 + index * 17) % 101;

type Samples = { ts: number; val: unknown }[];

const STATES: Record<string, [object, Samples]> = {
  noisy: [{ name: 'Draw', unit: 'mA' }, every('2025-06-10T00:00:07', 30_000, 2880, scattered)],
  flicker: [{ name: 'Valve', type: 'boolean' }, every('2025-06-10T00:00', 40_000, 2160, (at) => scattered(at) > 60)],
  blink: [{ name: 'Tank', unit: 'bar' }, onDay({ '00:00': 1, '09:00': 3, '12:00:10': null, '12:00:50': 1.2 })],
  long: [{ name: LONG, unit: '°C' }, wave(30, 4)],
  stages: [
    { name: `${LONG} 2`, states: { 0: 'Frostschutzbetrieb', 1: 'Warmwasservorrangschaltung' } },
    onDay({ '00:00': 0, '09:00': 1 }),
  ],
  room: [{ name: 'Living room', unit: '°C' }, wave(21, 1.5)],
  garden: [{ name: 'Garden', unit: '°C' }, wave(18, 6)],
  humidity: [{ name: 'Cellar air', unit: '%' }, wave(55, -9)],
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

const custom = { 'history.0': { enabled: true, changesOnly: true } };
const reading = (id: string, common: object = {}) =>
  stateObject(id, { role: 'value.temperature', unit: '°C', write: false, custom, ...common });
const counter = (id: string, common: object = {}) => reading(id, { role: 'value.energy', unit: 'kWh', ...common });
const roomOf = (name: string, ...members: string[]) => object(`enum.rooms.${name}`, 'enum', { name, members });
const layoutWith = (models: typeof TUYA, ...ids: string[]) =>
  models
    .find(({ objects }) => ids.every((id) => objects.some(({ _id }) => _id === id)))!
    .objects.map((one) =>
      object(one._id, one.type, { ...one.common, ...(ids.includes(one._id) && { custom }) }, one.native),
    );

const [KITCHEN, LIVING] = [1, 2].map((unit) => `hm-rpc.0.000C2D0000000${unit}.1.ACTUAL_TEMPERATURE`);
const LAMP = 'shelly.0.SHSW-1#058A41#1.Relay0.Switch';
const DECT = 'fritzdect.0.DECT_000000000001';
const STRIP = 'tuya.0.bf00000000000000000001';
const OF_DECT = ['celsius', 'power', 'voltage'].map((key) => `${DECT}.${key}`);
const [SHED, POND] = ['Shed', 'Pond'].map((folder) => `0_userdata.0.${folder}.temperature`);
const TWINS = ['north', 'south', 'west'].map((side) => `0_userdata.0.${side}.probe`);
const HATCH = 'zigbee.0.00158d00000000aa';
const [DRYER, KILN, PRESS] = ['Dryer', 'Kiln', 'Press'].map((folder) => `0_userdata.0.${folder}.energy`);
const OTHERS: Record<string, Samples> = {
  ...Object.fromEntries([...OF_DECT, SHED, POND, ...TWINS].map((id, index) => [id, wave(20 + index, 1)])),
  [`${STRIP}.1`]: onDay({ '00:00': true }),
  [`${HATCH}.contact`]: onDay({ '00:00': true, '08:00': false, '09:00': true }),
  [DRYER]: every('2025-06-05T12:00', HOUR, 400, (hour) => hour / 2),
  [KILN]: every('2025-06-01T00:00', 96 * HOUR, 6, (step) => step * 8),
  [PRESS]: every('2025-06-01T00:00', HOUR, 400, (hour) => hour / 4),
};

const home = useHome({
  compact: false,
  historyDays: HISTORY_DAYS,
  adapters: ['history'],
  objects: [
    ...Object.entries(STATES).map(([name, [common]]) => stateObject(`${T}.${name}`, { custom, ...common })),
    ...layoutWith(FRITZ, ...OF_DECT),
    ...layoutWith(TUYA, `${STRIP}.1`),
    ...[SHED, POND].map((id) => reading(id)),
    ...TWINS.map((id) => reading(id, { name: 'Soil' })),
    ...[DRYER, KILN, PRESS].map((id) => counter(id)),
    object(HATCH, 'device', { name: 'Hatch' }),
    stateObject(`${HATCH}.contact`, { type: 'boolean', role: 'state', write: false, custom }),
    object('alias.0.Bench', 'channel', { name: 'Bench' }),
    reading('alias.0.Bench.ACTUAL', { custom: undefined, alias: { id: TWINS[0] } }),
    reading('alias.0.VOLTS', { custom: undefined, role: 'value', unit: 'V', alias: { id: OF_DECT[2] } }),
    roomOf('Loft', DECT, STRIP, HATCH, 'alias.0.Bench'),
    roomOf('Yard', POND),
    roomOf('Laundry', DRYER),
    roomOf('Pottery', KILN),
    roomOf('Workshop', PRESS),
  ],
});
let browser: Browser;
let hostScript: string;

beforeAll(async () => {
  writeHistory(
    home.iobroker.dataFolder,
    Object.fromEntries(Object.entries(STATES).map(([name, [, samples]]) => [`${T}.${name}`, samples])) as any,
  );
  writeHistory(home.iobroker.dataFolder, OTHERS as any);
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
  {
    width = 720,
    theme = 'light',
    locale = 'en-GB',
    html = '',
    passOn = (result: any) => result,
    sandbox = 'allow-scripts',
  } = {},
) {
  const { client } = home.ai;
  const result = passOn(await client.callTool({ name, arguments: args }));
  html ||= ((await client.readResource({ uri: URI })).contents as any)[0].text;
  const page = await browser.newPage({
    viewport: { width, height: 1100 },
    timezoneId: 'America/Los_Angeles',
    hasTouch: true,
  });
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
  await page.evaluate(
    (given) => (window as any).host.show(...given),
    [html, result, { theme: theme || undefined, locale }, sandbox],
  );
  const app = page.frameLocator('iframe');
  await app.locator('section, ol').first().waitFor();
  const heightOf = async (locator: typeof main) => Math.ceil((await locator.boundingBox())!.height);
  const main = app.locator('main');
  await expect.poll(async () => (await heightOf(page.locator('iframe'))) - (await heightOf(main))).toBe(0);
  return {
    page,
    app,
    text: async () => plain(await main.innerText()),
    texts: async (selector: string) => (await app.locator(selector).allInnerTexts()).map(plain),
    /** Each value in the tooltip, with the time that stands above it. */
    readings: () =>
      app.getByRole('tooltip').evaluate((tip) =>
        [...tip.querySelectorAll('.row')].map((row) => {
          let heading = row;
          while (heading.matches('.row')) heading = heading.previousElementSibling!;
          return { when: heading.textContent, name: row.firstChild!.textContent!, value: row.lastChild!.textContent! };
        }),
      ),
    /** Whether stripes cross the top of the first plot at that share of the range. */
    isHatched: (share: number) =>
      app
        .locator('.uplot')
        .first()
        .evaluate((plot, at) => {
          const [canvas, over] = [plot.querySelector('canvas')!, plot.querySelector<HTMLElement>('.u-over')!];
          const row = canvas
            .getContext('2d')!
            .getImageData(over.offsetLeft + over.offsetWidth * at - 6, over.offsetTop + 3, 12, 1);
          const alphas = row.data.filter((_, index) => index % 4 === 3);
          return Math.max(...alphas) - Math.min(...alphas) > 20;
        }, share),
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
  expect(result._meta['iobroker/chart']).toMatchObject([{ labels: { 0: 'Eco', 1: 'Comfort', 5: 'Boost' }, gaps: [] }]);
});

it("draws a line in the installation's time, and follows the host's theme and locale", async () => {
  const { page, app, text, hover, ink, picture } = await chart(['room']);
  expect(await text()).toMatch(
    /^Living room Logged values · 10 Jun 2025 · Europe\/Berlin °C Minimum 19.5 °C 10 Jun, 0?3:10/,
  );
  expect(await hover(16.3 / 24)).toMatch(/^10 Jun 2025, 16:10 ?– ?16:20 Living room 22.5 °C$/);
  expect(await ink(0.5)).toBeGreaterThan(0);
  await picture('line');
  await page.evaluate(() => (window as any).bridge.setHostContext({ theme: 'dark', locale: 'de-DE' }));
  await expect.poll(text).toContain('Maximum 22,5 °C 10. Juni');
  expect(await app.locator('body').evaluate((body) => getComputedStyle(body).backgroundColor)).toBe('rgb(31, 33, 37)');
});

it('gives each unit its own plot', async () => {
  const { texts, hover, picture } = await chart(
    ['room', 'garden', 'humidity'],
    { ...DAY, agg: 'avg', interval: '1h' },
    { theme: 'dark' },
  );
  expect(await texts('figcaption')).toEqual(['Living room Garden °C', 'Cellar air %']);
  expect(await hover(16.5 / 24)).toMatch(/16:00 ?– ?17:00 Living room 22.\d+ °C Garden 23.\d+ °C Cellar air 46.\d+ %$/);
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
  expect(await hover(2.5 / 14)).toBe('Consumption · 3 Jun 2025 Electricity 5.5 kWh');
  expect((await ink(2.5 / 14)) / (await ink(1.5 / 14))).toBeCloseTo(5.5 / 11.5, 1);
  expect(await ink(2 / 14)).toBe(0);
  await picture('bars');
});

it('leaves gaps blank and names states, on a phone and in German', async () => {
  const { app, text, hover, ink, picture } = await chart(['outage', 'pump', 'mode'], DAY, {
    width: 340,
    locale: 'de-DE',
  });
  expect(await hover(0.05)).toMatch(/06:00 Uhr Boiler 1,5 bar Heating mode Eco .*03:00 Uhr Pump An$/);
  expect(await hover(0.6)).toMatch(/Boiler keine Daten .* Pump Aus .* Heating mode Comfort$/);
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
  expect(await text()).toContain('Missing No logged values were found for this.');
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
    'PC Steckdose · Büro',
    'Study · Loft',
    'Waschmaschine · Keller',
    'Kaffeemaschine · Küche',
    'Electricity',
    'Dryer · Laundry · Energy',
    'Kiln · Pottery · Energy',
    'Press · Workshop · Energy',
    'Everything else',
  ]);

  const phone = await chartOf('energy_report', args, { width: 320, theme: 'dark', locale: 'de-DE' });
  expect(await phone.text()).toMatch(/^Strom .* Eigenverbrauch .* Kosten \d+,\d\d €/);
  expect(await phone.app.locator('html').evaluate((html) => html.scrollWidth)).toBe(320);
  await phone.picture('energy-phone');
});

it('draws a ranking as a list, and words a limit and a change', async () => {
  const ranking = await chartOf('history_query', { measure: 'temperature', from: 'yesterday' });
  expect(await ranking.text()).toMatch(
    /^Temperature Average .*Wohnzimmer.* [\d.]+ °C .* Garten -?[\d.]+ °C Not logged: .*Bad/,
  );
  await ranking.picture('ranking');
  const limit = await chart(
    ['outage'],
    { from: '2025-06-11', to: '2025-06-11', above: 1.8, compare: 'previous' },
    { locale: 'de' },
  );
  expect(await limit.text()).toMatch(/Dauer: über 1,8 bar 24 h Anzahl 1 × Veränderung \+18 h/);
});

describe('names', () => {
  const ofIds = (ids: string[], view = {}) => chartOf('history_query', { ids, ...DAY }, view);

  it('two rooms by device and room, and a lamp by its own name', async () => {
    const rooms = await chartOf('history_query', { ids: [LIVING, KITCHEN], from: '-3d' });
    expect(await rooms.texts('h1, h2')).toEqual(['Temperature', 'Thermostat Wohnzimmer', 'Thermostat Küche']);
    const lamp = await chartOf('history_query', { id: LAMP, from: 'yesterday' });
    expect(await lamp.texts('h1')).toEqual(['Küchenlicht · Küche']);
    expect(await lamp.hover(0.5)).not.toContain('Switch');
    expect(await home.ai.data('history_query', { id: LIVING })).toMatchObject({
      name: expect.stringContaining('ACTUAL_TEMPERATURE'),
      room: 'Wohnzimmer',
      measured: 'Temperatur',
    });
  });

  it.each([
    [
      'what one device measures',
      OF_DECT,
      ['Study · Loft · Temperature', 'Study · Loft · Power draw', 'Study · Loft · Actual Voltage'],
    ],
    ['a plug whose state has only a number', [`${STRIP}.1`, SHED], ['Unit 1 · Loft', 'Shed · Temperature']],
    ['loose states by their folders', [SHED, POND], ['Shed', 'Pond · Yard']],
    [
      'loose states of one name',
      [TWINS[1], `${T}.room`, TWINS[2]],
      ['Soil · Temperature (south)', 'Living room', 'Soil · Temperature (west)'],
    ],
    ['aliases', ['alias.0.Bench.ACTUAL', 'alias.0.VOLTS'], ['Bench · Loft · Temperature', 'Study · Loft · Volts']],
    ['one state that was asked for twice', ['Hatch', `${HATCH}.contact`], ['Hatch · Loft (1)', 'Hatch · Loft (2)']],
  ])('%s', async (_, ids, names) => {
    const { texts, hover, readings } = await ofIds(ids);
    expect(await texts('h2')).toEqual(names);
    await hover(0.5);
    expect((await readings()).map(({ name }) => name).sort()).toEqual(names.toSorted());
  });

  it('also in a client that passes on only the text, with a line of its own before it', async () => {
    const passOn = ({ content }: any) => ({ content: [{ type: 'text', text: 'From the house' }, ...content] });
    expect(await (await ofIds(OF_DECT.slice(0, 2), { passOn })).texts('h2')).toEqual([
      'Study · Loft · Temperatur',
      'Study · Loft · Leistung',
    ]);
  });

  it('the rows of a ranking', async () => {
    const rows = await (await chartOf('history_query', { measure: 'temperature', ...DAY })).texts('li > span');
    expect(rows).toEqual(expect.arrayContaining(['Shed · Temperature', 'Pond · Yard · Temperature']));
    expect(new Set(rows).size).toBe(rows.length);
  });

  it('the states of a contact that stores true for closed', async () => {
    const { text, hover } = await ofIds([`${HATCH}.contact`]);
    expect([await hover(8.5 / 24), await hover(0.5)]).toEqual([
      expect.stringMatching(/Open$/),
      expect.stringMatching(/Closed$/),
    ]);
    expect(await text()).toContain('Duration: Closed 23 h');
    expect(await (await ofIds(['Hatch'])).text()).toContain('Duration: Open 1 h');
  });
});

describe('pointing', () => {
  type Reading = { when: string; name: string; value: string };
  const MIDNIGHT = Date.parse('2025-06-10T00:00');

  /** The stored values that were in force in the time that a reading names. Null stands for a gap. */
  function storedFor({ when, name }: Reading) {
    const [, stored] = Object.values(STATES).find(([common]: any) => common.name === name)!;
    const samples = [{ ts: 0, val: null }, ...stored];
    const clocks = when.replace(/\(.*/, '').match(/\d+:\d\d(?::\d\d)?/g) ?? ['00:00', '00:00'];
    const [from, end] = clocks.map((clock) => Date.parse(`${/\d+ Jun 2025/.exec(when)![0]} ${clock}`));
    const to = end === MIDNIGHT ? MIDNIGHT + 24 * HOUR : (end ?? from + 1);
    const values = samples.filter(({ ts }, index) => ts < to && (samples[index + 1]?.ts ?? Infinity) > from);
    return { from, to, values: values.map(({ val }) => val) };
  }

  function expectTrue(reading: Reading) {
    const { values } = storedFor(reading);
    const words = { On: true, Off: false, 'no data': null, Eco: 0, Comfort: 1, Boost: 5 } as Record<string, unknown>;
    const shown = reading.value.split(' – ').map((text) => (text in words ? words[text] : parseFloat(text)));
    const known = values.filter((val) => val !== null).sort((one, other) => Number(one) - Number(other));
    const [low, high] = [known[0] ?? null, known.at(-1) ?? null];
    const truth = { 'Minimum and maximum': [low, high], Minimum: [low], Maximum: [high] }[reading.when.split(' · ')[0]];
    expect(shown, JSON.stringify(reading)).toEqual([...new Set(truth ?? values)]);
  }

  const textOnly = ({ content }: any) => ({ content });
  it.each([
    ['thinned values and steps', ['noisy', 'flicker', 'outage'], { limit: 60 }, {}],
    ['series with different times, and gaps', ['room', 'pump', 'mode', 'outage', 'blink'], {}, {}],
    ['minimum and maximum', ['noisy', 'pump', 'mode', 'outage'], { agg: 'minmax', interval: '2h' }, {}],
    ['the maximum', ['noisy', 'pump', 'outage'], { agg: 'max', interval: '6h' }, {}],
    ['a client that drops the gaps', ['outage', 'blink', 'pump'], {}, { passOn: textOnly }],
  ])('tells the truth of %s', async (title, names, args, view) => {
    const { page, app, hover, readings, picture } = await chart(names, { ...DAY, ...args }, view);
    const check = async (share?: number) => {
      const all = await readings();
      expect(all).toHaveLength(names.length);
      for (const reading of all) {
        expectTrue(reading);
        if (share === undefined || view.passOn) continue;
        // It is of the time pointed at, or of a kept value within a slot of the thinning.
        const [{ from, to }, pointed] = [storedFor(reading), MIDNIGHT + share * 24 * HOUR];
        expect(Math.max(from - pointed, pointed - to)).toBeLessThan(to - from > 1 ? HOUR / 12 : 3 * HOUR);
      }
      return JSON.stringify(all);
    };
    for (let share = 0.01; share < 1; share += 0.07) {
      await hover(share);
      await check(share);
    }
    await picture(`pointing ${title}`);
    await page.mouse.move(0, 0);
    const plot = app.getByRole('slider').first();
    const { width } = (await plot.boundingBox())!;
    for (const share of [0.3, 0.8]) {
      await plot.tap({ position: { x: width * share, y: 20 } });
      expect(await app.getByRole('tooltip').isVisible()).toBe(true);
      await check(share);
    }
    const seen = new Set<string>();
    for (const key of ['Home', 'ArrowRight', 'ArrowRight', 'PageUp', 'End', 'ArrowLeft']) {
      await plot.press(key);
      seen.add(await check());
    }
    expect(seen.size).toBeGreaterThan(3);
  });

  it('reaches a gap of 40 seconds by the keys, and says each step to a screen reader', async () => {
    const { page, app, readings } = await chart(['blink']);
    await page.keyboard.press('Tab');
    expect(await app.getByRole('tooltip').isVisible()).toBe(true);
    for (let step = 0; step < 2; step++) await page.keyboard.press('ArrowRight');
    expect(await readings()).toMatchObject([{ when: expect.stringMatching(/12:00:10.*12:00:50/), value: 'no data' }]);
    expect(await app.getByRole('slider').getAttribute('aria-valuetext')).toMatch(
      /^Tank: no data, 10 Jun 2025, 12:00:10/,
    );
    await page.keyboard.press('Escape');
    expect(await app.getByRole('tooltip').isVisible()).toBe(false);
  });

  it('knows what held at the start of the hours asked for, and says that the others are left out', async () => {
    const { text, hover } = await chart(['mode'], { ...DAY, hours: '4-5, 9-12', days: ['Dienstag'] });
    expect(await text()).toMatch(/only Tue, 0?4:00–0?5:00, 0?9:00–12:00/);
    expect(await hover(10 / 24)).toMatch(/09:00 ?– ?12:00 Heating mode Comfort$/);
    expect(await hover(7 / 24)).toMatch(/05:00 ?– ?09:00 Heating mode not shown$/);
  });

  it('draws thinned values as dots, and no firm line between them', async () => {
    const { ink } = await chart(['noisy'], { ...DAY, limit: 60 });
    const { values } = await home.ai.data('history_query', { id: `${T}.noisy`, ...DAY, limit: 60 });
    const shares = values.map(({ ts }: any) => (ts - MIDNIGHT) / (24 * HOUR));
    const lonely = shares.findIndex((share: number, index: number) => index > 3 && shares[index + 1] - share > 0.05);
    expect([(await ink(shares[lonely])) > 0, await ink(shares[lonely] + 0.025)]).toEqual([true, 0]);
  });

  it('draws no line through a gap in which another series has values', async () => {
    const { ink } = await chart(['outage', 'blink']);
    expect([(await ink(0.2)) > 0, await ink(0.45), await ink(0.6)]).toEqual([true, 0, 0]);
  });

  it('tells the hour that comes twice in autumn apart', async () => {
    const { hover } = await chart(['outage'], {
      from: '2025-10-26T00:00',
      to: '2025-10-26T04:00',
      agg: 'avg',
      interval: '1h',
    });
    expect(await hover(0.5)).toMatch(/0?2:00 GMT\+2 – .*0?2:00 GMT\+1 Boiler 2 bar/);
  });
});

describe('an interval that is not whole', () => {
  it.each([
    ['consumption', '1d', '2025-06-03T12:00', '2025-06-06T12:00'],
    ['avg', '1d', '2025-06-03T12:00', '2025-06-06T12:00'],
    ['minmax', '1h', '2025-06-03T12:30', '2025-06-03T15:30'],
    ['max', '1w', '2025-06-05T12:00', '2025-06-26T12:00'],
    ['consumption', '1mo', '2025-06-16', '2025-09-15'],
  ])('is hatched and named at both ends, for %s by %s', async (agg, interval, from, to) => {
    const { text, hover, isHatched, picture } = await chartOf('history_query', { id: PRESS, agg, interval, from, to });
    expect([await isHatched(0.08), await isHatched(0.4), await isHatched(0.92)]).toEqual([true, false, true]);
    expect((await text()).match(/Hatched: not a whole interval, only /g)).toHaveLength(2);
    await picture(`partial ${agg} ${interval}`);
    for (const share of [0.08, 0.92]) expect(await hover(share)).toContain('(part of the interval)');
    expect(await hover(0.4)).not.toContain('(');
  });

  it('is hatched where the log begins within it', async () => {
    const days = { from: '2025-06-04', to: '2025-06-07', agg: 'consumption', interval: '1d' };
    const { text, hover, isHatched } = await chartOf('history_query', { id: DRYER, ...days });
    expect([await isHatched(1.5 / 4), await isHatched(2.5 / 4)]).toEqual([true, false]);
    expect(await text()).toContain('Hatched: data is missing for some of the time.');
    expect(await hover(1.5 / 4)).toMatch(/5 Jun 2025 \(data incomplete\) .* 6 kWh$/);
  });

  it('is so in an energy report, where a day before the log is no 0', async () => {
    const args = { room: 'Laundry', from: '2025-06-04', to: '2025-06-07T12:00' };
    const { text, hover, isHatched, picture } = await chartOf('energy_report', args);
    await picture('energy-partial');
    expect(await Promise.all([1.5, 2.5, 3.25].map((day) => isHatched(day / 3.5)))).toEqual([true, false, true]);
    expect(await text()).toMatch(
      /only 7 Jun 2025, 00:00 ?– ?12:00\..* Dryer · Laundry · Energy Time with data 57.1 % 24 kWh/,
    );
    expect(await hover(0.5 / 3.5)).toBe('4 Jun 2025 Consumption no data');
    expect(await hover(1.5 / 3.5)).toBe('5 Jun 2025 (data incomplete) Consumption 6 kWh');
    expect(await hover(2.5 / 3.5)).toBe('6 Jun 2025 Consumption 12 kWh');
    expect(await hover(3.25 / 3.5)).toMatch(/\(part of the interval\) Consumption 6 kWh$/);
  });

  it('is an estimate between readings that lie days apart', async () => {
    const { hover, isHatched } = await chartOf('energy_report', {
      room: 'Pottery',
      from: '2025-06-02',
      to: '2025-06-12',
    });
    expect([await hover(0.5), await isHatched(0.5)]).toEqual(['7 Jun 2025 (estimated) Consumption 2 kWh', true]);
  });
});

describe('what is meant for the model', () => {
  it.each([
    [
      'history_query',
      { id: `${T}.room`, from: 'soon' },
      'Die Anfrage wurde nicht verstanden. Der Assistent kann sie anders stellen.',
    ],
    ['history_query', { id: 'Zeppelin' }, 'Dazu wurden keine aufgezeichneten Werte gefunden.'],
    [
      'history_query',
      { id: `${DECT}.energy` },
      'Study · Loft · Energie Dazu wurden keine aufgezeichneten Werte gefunden.',
    ],
    ['history_query', { id: 'Loft' }, 'Es ist nicht klar, welches Gerät oder welche Zeit gemeint ist.'],
    [
      'history_query',
      { ids: [`${T}.messages`], agg: 'avg', ...DAY },
      'Messages Diese Werte sind keine Zahlen, daher lässt sich das nicht berechnen.',
    ],
    [
      'energy_report',
      { from: '2001-01-01' },
      'Das ist zu viel auf einmal. Frag nach einem kürzeren Zeitraum oder weniger Geräten.',
    ],
  ])('gives way to a plain sentence: %s %j', async (tool, args, sentence) => {
    const { text } = await chartOf(tool, args, { locale: 'de-AT' });
    expect(await text()).toBe(`Der Verlauf konnte nicht gelesen werden ${sentence}`);
  });

  it("is not shown where it is the client's own, or a note on a result", async () => {
    const passOn = () => ({ isError: true, content: [{ type: 'text', text: 'MCP error -32001: retry the call' }] });
    expect(await (await chart(['room'], DAY, { passOn })).texts('section')).toEqual([
      'Something went wrong. The assistant can say more.',
    ]);
    const { note } = await home.ai.data('history_query', { id: `${T}.noisy`, ...DAY });
    const text = await (await chart(['noisy'], DAY, { locale: 'de' })).text();
    expect(text).toContain('nur einen Teil der aufgezeichneten Werte');
    expect(text).not.toContain(note);
  });
});

it('speaks a language that is one new file, and English where that lacks a key', async () => {
  const copy = mkdtempSync(join(tmpdir(), 'chart-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const path of ['src/chart', 'src/i18n', 'package.json', 'tsconfig.json'])
    cpSync(path, join(copy, path), { recursive: true });
  symlinkSync(resolve('node_modules'), join(copy, 'node_modules'));
  mkdirSync(join(copy, 'dist'));
  writeFileSync(join(copy, 'src/i18n/eo.json'), JSON.stringify({ 'chart.agg.raw': 'Valoroj', 'home.title': 'Hejmo' }));
  execFileSync(process.execPath, [join(copy, 'src/chart/build.js')]);
  const html = readFileSync(join(copy, 'dist/chart.html'), 'utf8');
  expect(html).not.toContain('Hejmo');
  const { app, text } = await chart(['room'], DAY, { html, locale: 'eo' });
  expect(await text()).toMatch(/^Living room Valoroj .* Minimum /);
  expect(await app.locator('html').getAttribute('lang')).toBe('eo');
  expect(await (await chart(['room'], DAY, { locale: 'eo' })).text()).toMatch(
    /^Living room Logged values · Jun 10, 2025/,
  );
});

it.each([
  [
    'series',
    'history_query',
    { ids: ['long', 'stages', 'room', 'messages', 'missing'].map((name) => `${T}.${name}`), ...DAY },
  ],
  [
    'bars',
    'history_query',
    { id: PRESS, agg: 'consumption', interval: '1d', from: '2025-06-03T12:00', to: '2025-06-14' },
  ],
  ['ranking', 'history_query', { measure: 'temperature', ...DAY, compare: 'previous' }],
  ['energy', 'energy_report', { from: '-10d', compare: 'year' }],
  ['failure', 'history_query', { id: `${DECT}.energy` }],
])('passes axe-core, and holds on a phone with large German text: %s', async (title, tool, args) => {
  // A frame of another origin has a process of its own, which the size of text set here would not reach.
  const sandbox = 'allow-scripts allow-same-origin';
  const { page, app, picture } = await chartOf(tool, args, { width: 320, theme: '', locale: 'de-DE', sandbox });
  const frame = page.frames()[1];
  const inChart = async (script: any) => {
    // It is drawn anew in the frame after a change of size.
    await frame.evaluate(async () => {
      for (let count = 0; count < 4; count++) await new Promise(requestAnimationFrame);
    });
    return frame.evaluate(script);
  };
  await expectUsable(Object.assign(page, { evaluate: inChart }));
  await (await page.context().newCDPSession(page)).send('Page.setFontSizes', { fontSizes: { standard: 32 } });
  expect(await inChart(() => getComputedStyle(document.body).fontSize)).toBe('28px');
  for (const plot of await app.getByRole('slider').all()) {
    await plot.press('End');
    const [tip, main] = await Promise.all(
      [app.getByRole('tooltip'), app.locator('main')].map((one) => one.boundingBox()),
    );
    expect([tip!.x >= 0, tip!.x + tip!.width <= 320, tip!.y + tip!.height <= main!.y + main!.height]).toEqual([
      true,
      true,
      true,
    ]);
  }
  await page.setViewportSize({ width: 320, height: 4000 });
  await picture(`large ${title}`);
});
