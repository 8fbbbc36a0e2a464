import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';

/** @type {NodeJS.Signals[]} */
const FORWARDED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs a program, passes signals on to it, and ends this process with its exit code unless it succeeds.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<void>}
 */
export async function run(command, args, options) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  const forward = child.kill.bind(child);
  for (const signal of FORWARDED_SIGNALS) process.on(signal, () => forward(signal));
  const [code, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, 'exit'));
  if (code !== 0) process.exit(code ?? 128 + constants.signals[signal]);
  if (child.killed) process.exit();
  for (const signal of FORWARDED_SIGNALS) process.removeAllListeners(signal);
}

/**
 * Runs a preparing step. It writes to stderr only, because stdout belongs to the command that follows.
 * @param {string} title
 * @param {string} command
 * @param {string[]} args
 * @param {string} cwd
 * @returns {Promise<void>}
 */
export function runStep(title, command, args, cwd) {
  console.error(`${title} …`);
  return run(command, args, { cwd, stdio: ['ignore', process.stderr, process.stderr] });
}
