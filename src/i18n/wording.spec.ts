import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import en from './en.json' with { type: 'json' };
import { CATALOG_LANGUAGES, sayIn, wording } from './wording.js';

const gapsIn = (text: string) => text.match(/{{\w+}}/g)?.sort() ?? [];
const shape = (catalog: Record<string, string>) => Object.entries(catalog).map(([key, text]) => [key, gapsIn(text)]);

it.each(CATALOG_LANGUAGES.slice(1))('has every key in %s too, with the same gaps', (language) => {
  expect(shape(JSON.parse(readFileSync(new URL(`${language}.json`, import.meta.url), 'utf8')))).toEqual(shape(en));
});

it.each(['{{names}}', '$t(value.lock)', '$& $1', '<b>"&'])('leaves the name %s as it is', (subject) => {
  expect(sayIn('en')('guard.switches', { subject, names: 'x' })).toBe(`${subject}, which switches x`);
});

it('stores a wording in each language, with the wordings inside it', () => {
  expect(JSON.parse(JSON.stringify(wording('correction.type', { type: wording('type.lock') })))).toMatchObject({
    en: 'its type becomes lock',
    de: 'der Typ wird Schloss',
  });
});
