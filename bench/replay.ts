import assert from 'node:assert/strict';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { startDemoHome } from '../src/demo/demo-home.js';
import { type History, writeHistory } from '../src/demo/home/history.js';
import { percentile, timed } from './statistics.js';

const MINUTES = 7 * 24 * 60;
const REPETITIONS = 5;
const ROOMS = ['Bad', 'Keller', 'Küche', 'Flur'].map((name) => `0_userdata.0.Feuchte.${name}`);
const OUTSIDE = '0_userdata.0.Feuchte.Garten';

const RULE = {
  name: 'Lüften',
  triggers: ROOMS.map((id) => ({ id, above: { id: OUTSIDE, offset: 8 }, hysteresis: 2, for: '5min' })),
  conditions: [{ any: [{ id: OUTSIDE, below: 60 }, { after: 'sunset' }] }],
  actions: [
    { target: 'Ventilator', set: { power: true } },
    { wait_until: { id: OUTSIDE, above: 62 }, timeout: '30min' },
    { target: 'Ventilator', set: { power: false } },
  ],
};

/** Waves of different lengths with a ripple, so that nearly every minute brings another value. */
function weekOfMinutes(): History {
  const start = Date.now() - MINUTES * 60_000;
  const valueAt = (minute: number, index: number): number =>
    Number((55 + 12 * Math.sin(minute / (70 + index * 23)) + Math.sin(minute * 1.7)).toFixed(1));
  return Object.fromEntries(
    [...ROOMS, OUTSIDE].map((id, index) => [
      id,
      Array.from({ length: MINUTES }, (_, minute) => ({
        ts: start + minute * 60_000 + index * 7000,
        val: valueAt(minute, index),
      })),
    ]),
  );
}

/** Replays a week of minute values of five states, which the real history adapter reads from its files. */
export async function replayReport(): Promise<string> {
  const history = weekOfMinutes();
  const common = { type: 'number', role: 'state', unit: '%', custom: { 'history.0': { enabled: true, retention: 0 } } };
  const objects = Object.keys(history).map((_id) => ({
    _id,
    type: 'state',
    common: { ...common, name: _id },
    native: {},
  }));
  const home = await startDemoHome({ drift: false, historyDays: 7, objects: objects as never });
  const client = new Client({ name: 'bench', version: '1' });
  try {
    writeHistory(home.iobroker.dataFolder, history);
    const { url } = await home.iobroker.addInstance('mcp', { allowObjectChange: true });
    await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp`)));
    let runs = 0;
    const replay = async (): Promise<void> => {
      const call = { name: 'save_automation', arguments: { ...RULE, dry_run: true, replay: '-7d' } };
      const [{ text }] = (await client.callTool(call)).content as [{ text: string }];
      const { total, notLogged } = JSON.parse(text).data?.replay ?? assert.fail(text);
      assert(total > 20 && notLogged.length === 0, text);
      runs = total;
    };
    const times: number[] = [];
    while (times.length < REPETITIONS) times.push(Math.round(await timed(replay)));
    return `Replay of ${MINUTES * 5} values with ${runs} runs: ${times[0]} ms at first, median ${percentile(times, 0.5)} ms`;
  } finally {
    await client.close();
    await home.stop();
  }
}
