import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { LANGUAGES } from '../common/text.js';
import { MEASURED } from './energy-meters.js';
import { loadSettings } from './load-settings.js';
import { RANGES } from './setting-fields.js';
import { Settings, TOOLSETS } from './settings.js';

const read = (path: string) => JSON.parse(readFileSync(path, 'utf8'));
const page = read('admin/jsonConfig.json');
const manifest = read('io-package.json');
const english = read('admin/i18n/en.json');
const items = Object.values<any>(page.items).flatMap((tab) => Object.entries<any>(tab.items));
const fields = Object.fromEntries(items.filter(([name]) => !name.startsWith('_')));

it('has a field for every setting, and a default in the manifest', () => {
  const settings = Object.keys(new Settings()).sort();
  expect(Object.keys(fields).sort()).toEqual(settings);
  expect(Object.keys(manifest.native).sort()).toEqual(settings);
  expect(loadSettings(manifest.native)).toEqual(new Settings());
});

it("offers the server's ranges and toolsets", () => {
  for (const [name, [min, max]] of RANGES) expect(fields[name as string]).toMatchObject({ min, max });
  expect(fields.toolsets.options.map(({ value }: any) => value)).toEqual(TOOLSETS);
});

it('has a place for the fault of every field that takes more than a tick, and a status on every tab', () => {
  const remarked = items.flatMap(([, { custom }]) => custom?.settings ?? []);
  const silent = Object.keys(fields).filter((name) => !remarked.includes(name));
  expect(silent.filter((name) => !['custom', 'checkbox'].includes(fields[name].type))).toEqual([]);
  for (const tab of Object.values<any>(page.items))
    expect(Object.values<any>(tab.items).at(-1).name).toMatch(/Status$/);
});

it('has an English text for all that the page names', () => {
  const code = readdirSync('src-admin').map((file) => readFileSync(`src-admin/${file}`, 'utf8'));
  const lists = Object.keys(fields).filter((name) => fields[name].type === 'custom');
  const used = [
    ...[...JSON.stringify(page).matchAll(/"(?:label|help|text)":"([^"]+)"/g)].map(([, key]) => key),
    ...[
      ...[...code.join().matchAll(/say\('(\w+)'/g)].map(([, key]) => key),
      ...lists.flatMap((name) => [name, `${name}_help`]),
      ...lists.filter((name) => fields[name].name.endsWith('TextList')).map((name) => `fault_${name}`),
      ...MEASURED.map((measured) => `measures_${measured}`),
    ].map((key) => `mcp_${key}`),
  ];
  expect(used.filter((key) => !english[key!])).toEqual([]);
});

it.each(LANGUAGES)('has every text in %s, with the same placeholders and examples', (language) => {
  const fixedParts = (texts: Record<string, string>) =>
    Object.entries(texts).map(([key, text]) => [
      key,
      text.trim() !== '',
      text.match(/\{\w+}|home\.example|\d+(?:\.\d+){3}|ioBroker Remote|\/sso\/callback/g)?.sort(),
    ]);
  expect(fixedParts(read(`admin/i18n/${language}.json`))).toEqual(fixedParts(english));
});

it('has every text of the manifest in all languages', () => {
  const languages: string[][] = [];
  JSON.stringify(manifest, (_, value) => {
    if (value?.en) languages.push(Object.keys(value).filter((language) => value[language]));
    return value;
  });
  expect(new Set(languages.map(String))).toEqual(new Set([String(LANGUAGES)]));
});
