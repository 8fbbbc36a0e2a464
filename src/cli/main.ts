import { createRequire } from 'node:module';
import { Command, InvalidArgumentError } from 'commander';
import type { BridgeOptions } from './bridge.command.js';
import type { DemoOptions } from './demo.command.js';

const { version, description } = createRequire(import.meta.url)('../../package.json') as {
  version: string;
  description: string;
};

function parsePort(text: string): number {
  const port = Number(text);
  if (!/^\d+$/.test(text) || port < 1 || port > 65_535) throw new InvalidArgumentError('Expected 1 to 65535.');
  return port;
}

const program = new Command('iobroker-mcp').description(description).version(version);

program
  .command('demo')
  .description('run a real ioBroker with a simulated home and this server, on loopback')
  .option('--port <port>', 'port of the MCP server', parsePort, 8093)
  .option('--objects <file...>', "object exports from ioBroker's admin, loaded beside the demo home")
  .option('--auth', 'turn sign-in and OAuth on, and print logins to try')
  .action(async (options: DemoOptions) => {
    const { runDemo } = await import('./demo.command.js');
    await runDemo(options);
  });

program
  .command('bridge')
  .description('serve MCP on stdio, and pass it on to one of several controllers')
  .option('--config <file>', 'the list of controllers (default: iobroker-mcp/controllers.json in your config folder)')
  .action(async (options: BridgeOptions) => {
    const { runBridge } = await import('./bridge.command.js');
    await runBridge(options);
  });

program
  .command('move-store')
  .description('copy tokens, grants, timers and the journal into an empty store; stop the instances first')
  .argument('<from>', 'the path of a store.sqlite, or a Redis URL; REDIS_PASSWORD may hold its password')
  .argument('<to>', 'the same, for the target')
  .action(async (from: string, to: string) => {
    const { moveStore } = await import('../store/move-store.js');
    const count = await moveStore(from, to, process.env.REDIS_PASSWORD);
    console.log(
      `Copied ${count} record(s). The source is unchanged. Now set redisUrl to match, and start the instances.`,
    );
  });

await program.parseAsync().catch((error: Error) => program.error(`error: ${error.message}`));
