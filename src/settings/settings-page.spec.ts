import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loadSettings } from './load-settings.js';
import { Settings } from './settings.js';

const read = (path: string) => JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8'));
const page = read('admin/jsonConfig.json');
const { native } = read('io-package.json');

it('has a field for every setting, and a default in the manifest', () => {
  const settings = Object.keys(new Settings()).sort();
  expect(
    Object.values<any>(page.items)
      .flatMap((tab) => Object.keys(tab.items))
      .sort(),
  ).toEqual(settings);
  expect(Object.keys(native).sort()).toEqual(settings);
  expect(loadSettings(native)).toEqual(new Settings());
});

it.each(['en', 'de'])('has every text in %s', (language) => {
  const untranslated = JSON.stringify(page, (key, value) =>
    key === 'options' && !/measures_/.test(JSON.stringify(value)) ? undefined : value,
  );
  const used = [...untranslated.matchAll(/"(?:label|help|title)":"([^"]+)"/g)].map(([, key]) => key);
  expect(Object.keys(read(`admin/i18n/${language}.json`)).sort()).toEqual([...new Set(used)].sort());
});
