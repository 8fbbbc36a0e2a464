import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { useHome } from '../support/home.js';

const home = useHome({ compact: false }, { allowObjectChange: true, allowScripts: true });

const BOTH = [
  'tools-list',
  'resources-list',
  'prompts-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];
const SCENARIOS = {
  '2025-11-25': [...BOTH, 'server-initialize', 'server-session-lifecycle', 'ping', 'logging-set-level'],
  '2026-07-28': [...BOTH, 'caching', 'http-header-validation', 'sep-2164-resource-not-found', 'server-stateless'],
};
// These call tools that only the suite's own example server has.
const NEED_FIXTURE_TOOLS = [
  'sep-2575-server-rejects-undeclared-capability',
  'sep-2575-missing-capability-http-400',
  'sep-2575-server-sends-prompts-list-changed-on-subscription',
  'sep-2575-server-sends-tools-list-changed-on-subscription',
];

it.each(Object.entries(SCENARIOS).flatMap(([revision, names]) => names.map((name) => [name, revision])))(
  '%s (%s)',
  async (scenario, revision) => {
    const folder = await mkdtemp(join(tmpdir(), 'conformance-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const url = `${home.mcp.url}/mcp`;
    const options = ['--url', url, '--scenario', scenario, '--spec-version', revision, '--output-dir', folder];
    await new Promise((done) => execFile('node_modules/.bin/conformance', ['server', ...options], done));
    const checks: any[] = JSON.parse(readFileSync(join(folder, readdirSync(folder)[0]!, 'checks.json'), 'utf8'));
    const failed = checks.filter(
      ({ id, status }) => /FAILURE|WARNING/.test(status) && !NEED_FIXTURE_TOOLS.includes(id),
    );
    expect(failed.map(({ id, errorMessage }) => `${id}: ${errorMessage}`)).toEqual([]);
    expect(checks.map(({ status }) => status)).toContain('SUCCESS');
  },
);
