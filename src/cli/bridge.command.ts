import { once } from 'node:events';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { Bridge } from '../bridge/bridge.js';
import { ConfigFile, defaultConfigPath } from '../bridge/config/config-file.js';
import { Controllers } from '../bridge/config/controllers.js';
import { attempt, Failure } from '../common/failure.js';

const GOODBYE_MS = 1000;

export interface BridgeOptions {
  config?: string;
}

export async function runBridge({ config = defaultConfigPath() }: BridgeOptions): Promise<void> {
  // Clients start the bridge without a shell, so nobody else expands the tilde.
  const controllers = new Controllers(new ConfigFile(resolve(config.replace(/^~(?=[/\\])/, homedir))));
  const problem = attempt(() => controllers.all());
  if (problem instanceof Failure) console.error(`${problem.message} ${problem.hint}`);
  const transport = new StdioServerTransport();
  const bridge = new Bridge(transport, controllers);
  await transport.start();
  await Promise.race([once(process.stdin, 'end'), once(process.stdout, 'error'), once(process, 'SIGTERM')]);
  await Promise.race([bridge.close(), pause(GOODBYE_MS)]);
  process.exit();
}
