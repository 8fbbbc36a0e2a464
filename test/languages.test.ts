import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

const root = join(import.meta.dirname, '..');

it('takes a new language from one file, with English for what that lacks', () => {
  const folder = mkdtempSync(join(tmpdir(), 'language-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const part of ['i18n', 'common']) cpSync(join(root, 'dist', part), join(folder, part), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  writeFileSync(join(folder, 'package.json'), '{"type": "module"}');
  writeFileSync(join(folder, 'i18n/fr.json'), JSON.stringify({ 'value.unlock': 'déverrouiller' }));
  const script = `
    import express from 'express';
    import { sayFor } from './i18n/request-language.js';
    import { wording } from './i18n/wording.js';
    const say = sayFor(Object.assign(Object.create(express.request), { headers: { 'accept-language': 'fr-CH, de;q=0.8' } }));
    console.log(JSON.stringify([say('value.unlock'), say('value.lock'), say({ en: 'stored earlier', de: 'früher' }), wording('value.unlock')]));`;
  const printed = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(JSON.parse(printed)).toMatchObject([
    'déverrouiller',
    'lock',
    'stored earlier',
    { en: 'unlock', de: 'entriegeln', fr: 'déverrouiller' },
  ]);
});
