import { expect, it } from 'vitest';
import de from './de.json' with { type: 'json' };
import en from './en.json' with { type: 'json' };
import { sayIn, wording } from './wording.js';

const gapsIn = (text: string) => text.match(/{{\w+}}/g)?.sort() ?? [];

it('has every key in both languages, with the same gaps', () => {
  const shape = (catalog: Record<string, string>) => Object.entries(catalog).map(([key, text]) => [key, gapsIn(text)]);
  expect(shape(de)).toEqual(shape(en));
});

it.each(['{{names}}', '$t(value.lock)', '$& $1', '<b>"&'])('leaves the name %s as it is', (subject) => {
  expect(sayIn('en')('guard.switches', { subject, names: 'x' })).toBe(`${subject}, which switches x`);
});

it('stores a wording in both languages, with the wordings inside it', () => {
  expect(JSON.parse(JSON.stringify(wording('correction.type', { type: wording('type.lock') })))).toEqual({
    en: 'its type becomes lock',
    de: 'der Typ wird Schloss',
  });
});
