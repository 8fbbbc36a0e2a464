import type { Caller } from '../../access/caller.js';
import { Integer, Text } from '../../mcp/tools/fields.js';
import { Tool, type ToolHandler } from '../../mcp/tools/tool.js';
import { Pinger, type PingResult } from '../../system/pinger.js';

class PingHostInput {
  @Text('Name or IP address')
  host!: string;

  @Integer('TCP port to try as well', { optional: true, min: 1, max: 65535 })
  port?: number;

  @Integer('ICMP packets', { default: 2, min: 1, max: 10 })
  count!: number;

  @Integer('In ms', { default: 2000, min: 100, max: 20_000 })
  timeout!: number;
}

@Tool({
  name: 'ping_host',
  title: 'Probe a host',
  description: 'Checks from the ioBroker host whether a device answers: by ICMP, and by TCP if a port is given.',
  input: PingHostInput,
  toolset: 'system',
  effect: 'read',
  hints: { openWorld: true },
})
export class PingHostTool implements ToolHandler<PingHostInput> {
  constructor(private readonly pinger: Pinger) {}

  run(caller: Caller, input: PingHostInput): Promise<PingResult> {
    return this.pinger.ping(caller, input);
  }
}
