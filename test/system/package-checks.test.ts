import { execFile } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { cachedAdapters } from '../../src/demo/scratch/installation.js';
import { copyWorkingTree } from '../support/working-tree.js';

const execute = promisify(execFile);

/** What docs/installing.md gives a reason for. A rule that can pass in part is excused only for what is named. */
const LEFT_OUT = [
  /^\[(?:E0019|E1012|E1025|E3002|W1107|W5513)]/,
  /^\[W0095] "prepublish"/,
  /^\[W5042] Package "(?:b|suncalc)"/,
  /^\[W5060] Package "(?:@iobroker\/type-detector|@modelcontextprotocol\/node|acorn|culori|suncalc2)"/,
  /^\[W5603] (?:Maximum|i18n directory "(?:src|dist)\/i18n)/,
];
const OUTSIDE_THE_ADAPTER = /^(?:bench|bin|catalogs|(?:src|dist)\/(?:bridge|cli|demo))\/|\.spec\.ts$/;
const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));

function isLeftOut(finding: string) {
  const [, code, files = ''] = /^\[(E5049|E5050)].*?\(([^()]+)\)\./.exec(finding) ?? [];
  const isExcused = (file: string) =>
    OUTSIDE_THE_ADAPTER.test(file) || (code === 'E5049' && file.includes('/system/icmp.'));
  if (code) return files.split(', ').every(isExcused);
  const missing = /^\[W5042] Package "(.+?)"/.exec(finding)?.[1] ?? '';
  return missing in devDependencies || LEFT_OUT.some((pattern) => pattern.test(finding));
}

async function repocheck(folder: string) {
  const reportFile = join(folder, '.git/report.json');
  const args = [resolve('test/support/repochecker.mjs'), await cachedAdapters('repochecker'), reportFile];
  await execute(process.execPath, args, { cwd: folder });
  const { passed, findings } = JSON.parse(readFileSync(reportFile, 'utf8'));
  expect(passed.length).toBeGreaterThan(100);
  // An S marks a suggestion.
  return (findings as string[]).filter((finding) => !finding.startsWith('[S') && !isLeftOut(finding));
}

it("passes @iobroker/testing's package checks", async () => {
  const needNetwork = 'matches its schema|Check JSON config file';
  const args = ['test/support/package-files.mjs', '--reporter=json', '--invert', `--grep=${needNetwork}`];
  const { stdout } = await execute('node_modules/.bin/mocha', args).catch((failed) => failed);
  const { stats, failures } = JSON.parse(stdout);
  expect(failures).toEqual([]);
  expect(stats.pending).toBe(0);
  expect(stats.passes).toBeGreaterThan(50);
});

it("passes @iobroker/repochecker's rules, which do find a fault when there is one", async () => {
  const folder = await copyWorkingTree();
  cpSync('dist', join(folder, 'dist'), { recursive: true });
  expect(await repocheck(folder)).toEqual([]);
  writeFileSync(join(folder, 'src/quit.ts'), 'process.exit(1);\n');
  expect(await repocheck(folder)).toEqual([expect.stringMatching(/^\[E5050].*src\/quit\.ts/)]);
});
