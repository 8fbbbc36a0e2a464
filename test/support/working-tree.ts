import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';

const execute = promisify(execFile);

/** A repository of the files as they are now, for the length of one test. */
export async function copyWorkingTree() {
  const cwd = await mkdtemp(join(tmpdir(), 'iobroker-mcp-'));
  onTestFinished(() => rm(cwd, { recursive: true }));
  const { stdout } = await execute('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of stdout.split('\0').filter(existsSync)) cpSync(file, join(cwd, file));
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@localhost', '-c', 'commit.gpgsign=false'];
  await execute('git', ['init', '--quiet'], { cwd });
  await execute('git', ['add', '--all'], { cwd });
  await execute('git', [...author, 'commit', '--quiet', '--message', 'Copy the working tree'], { cwd });
  return cwd;
}
