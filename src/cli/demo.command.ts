import { randomBytes } from 'node:crypto';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRunning } from '../../bin/cache.js';
import { startDemoHome } from '../demo/demo-home.js';
import { lineOf, type Received } from '../demo/inbox.js';
import { readExport } from '../demo/object-export.js';
import { freePort } from '../demo/scratch/ports.js';
import type { ScratchIoBroker } from '../demo/scratch/scratch-iobroker.js';

export interface DemoOptions {
  port: number;
  objects?: string[];
  auth?: boolean;
}

function showProgress(step: string): void {
  console.log(`${step} …`);
}

async function assertFree(port: number): Promise<void> {
  await freePort(port).catch((error: NodeJS.ErrnoException) => {
    const reason = error.code === 'EADDRINUSE' ? 'is already in use' : `cannot be opened (${error.code})`;
    throw new Error(`Port ${port} ${reason}. Choose another with --port.`);
  });
}

/** Resolves to the line that tells of it. */
async function addLogin(iobroker: ScratchIoBroker, title: string, user: string, group: string): Promise<string> {
  const password = randomBytes(6).toString('hex');
  await iobroker.addUser(user, password, [group]);
  return `${title.padEnd(15)}${user.padEnd(10)}with the password  ${password}\n`;
}

async function serve({ port, objects = [], auth = false }: DemoOptions, signal: AbortSignal): Promise<void> {
  await assertFree(port);
  // npm runs scripts in the package's folder, and keeps the one where the user typed the path in INIT_CWD.
  const exports = await Promise.all(objects.map((file) => readExport(resolve(process.env.INIT_CWD ?? '', file))));
  const onMessage = (message: Received): void => console.log(`Message  ${lineOf(message)}`);
  const { iobroker, inbox, stop } = await startDemoHome({
    extraObjects: exports.flat(),
    onMessage,
    onProgress: showProgress,
    signal,
  });
  try {
    showProgress('Starting the MCP server');
    const resident = auth ? await addLogin(iobroker, 'Sign in as', 'resident', 'user') : '';
    const owner = await addLogin(iobroker, 'Administrator', 'owner', 'administrator');
    const { url } = await iobroker.addInstance('mcp', { port, auth, oauth: auth, allowObjectChange: true });
    console.log(`
The demo home is up at ${url}/mcp

  claude mcp add --transport http iobroker ${url}/mcp

The console is at ${url}/console
${resident}${owner}
Messages that the home sends show here, and at ${inbox.url}
ioBroker's log is in ${iobroker.folder}/log. Ctrl-C stops everything.`);
    while (isRunning(iobroker.controllerPid)) await sleep(1000, undefined, { signal });
    throw new Error(`ioBroker ended unexpectedly. Its log ends:\n${iobroker.logText().slice(-2000)}`);
  } finally {
    await stop();
  }
}

export async function runDemo(options: DemoOptions): Promise<void> {
  const interruption = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort());
  try {
    await serve(options, interruption.signal);
  } catch (error) {
    if (!interruption.signal.aborted) throw error;
    console.log('\nStopped.');
  }
}
