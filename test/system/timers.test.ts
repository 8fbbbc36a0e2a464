import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, it } from 'vitest';
import type { Assistant } from '../support/clients.js';
import { useHome } from '../support/home.js';

const CELLAR = 'shelly.0.SHSW-1#058A42#1.Relay0.Switch';
const home = useHome({ compact: false, adapters: ['scenes'] });

const later = (value: boolean, delay_seconds: number) => ({
  target: 'Kellerlicht',
  set: { power: value },
  delay_seconds,
});
const fired = async (ai: Assistant) =>
  (await ai.data('list_actions', { query: 'timer)' })).actions.filter(({ tool }: any) => tool.endsWith('(timer)'));

it('survives kill -9 and fires once, while one that is hours late is reported as missed', async () => {
  const { timer: overdue } = await home.ai.data('run_scene', { scene: 'Fernsehabend', delay_seconds: 600 });
  const commands: unknown[] = [];
  const off = home.db.onStateChange((id, state) => {
    if (!state?.ack && [CELLAR, 'scene.0.Fernsehabend'].includes(id)) commands.push(id);
  });
  await home.ai.data('control_device', later(true, 2));
  await home.mcp.kill();
  const database = new DatabaseSync(join(home.iobroker.dataFolder, 'mcp.0', 'store.sqlite'));
  database
    .prepare("UPDATE documents SET value = json_set(value, '$.at', ?) WHERE key = ?")
    .run(Date.now() - 3 * 3_600_000, overdue.id);
  database.close();
  await home.mcp.start();
  const ai = await home.connect();
  await expect
    .poll(async () =>
      (await fired(ai))
        .slice(0, 2)
        .map(({ outcome }: any) => outcome)
        .sort(),
    )
    .toEqual(['done', 'missed']);
  expect((await ai.data('list_automations')).timers).toMatchObject([{ id: overdue.id, status: 'missed' }]);
  off();
  expect(commands).toEqual([CELLAR]);
});

it('waits after a restart for the adapter that runs its scene', async () => {
  const scenes = home.iobroker.instance('scenes.0');
  const { timer } = await (await home.connect()).data('run_scene', { scene: 'Fernsehabend', delay_seconds: 5 });
  await Promise.all([home.mcp.stop(), scenes.stop()]);
  await home.mcp.start();
  const ai = await home.connect();
  await expect.poll(() => Date.now() > Date.parse(timer.at) + 2000).toBe(true);
  await expect.poll(async () => (await ai.data('list_automations')).timers).toContainEqual(timer);
  await scenes.start();
  await expect.poll(() => home.value('hue.0.Stehlampe.level')).toBe(20);
});
