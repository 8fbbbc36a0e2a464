import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import type { Assistant } from './support/clients.js';
import { object, stateObject, useHome } from './support/home.js';

const DAYS_AGO = Date.now() - 10 * 86_400_000;
const [QUIET, BUSY] = ['zigbee.0.quiet', '0_userdata.0.busy'];

const home = useHome(
  {
    adapters: ['history', 'javascript'],
    natives: { javascript: { enableSendToHost: true } },
    repository: { history: { version: '99.0.0' } },
    objects: [
      object(QUIET, 'device', { name: 'Fühler Garage' }),
      stateObject(`${QUIET}.temperature`, { role: 'value.temperature', write: false }),
      stateObject(BUSY, { write: false, custom: { 'history.0': { enabled: true, blockTime: 0, debounceTime: 0 } } }),
      stateObject('tradfri.0.lamp.on', { type: 'boolean', role: 'switch.light' }),
      object('enum.rooms.attic', 'enum', { name: 'Attic', members: [BUSY, 'hue.0.gone'] }),
    ],
    states: { [`${QUIET}.temperature`]: { val: 5, ts: DAYS_AGO }, 'tradfri.0.lamp.on': { val: true, ts: DAYS_AGO } },
  },
  { allowObjectChange: true, allowUpkeep: true },
);

const findingsOf = async (ai: Assistant) => (await ai.data('check_system')).findings as any[];
const lines = async () => (await findingsOf(home.ai)).map(({ kind, subject }) => `${kind} ${subject}`);

beforeAll(async () => {
  const archive = join(home.iobroker.folder, 'backups/2020_01_01-00_00_00_backupiobroker.tar.gz');
  mkdirSync(join(archive, '..'), { recursive: true });
  writeFileSync(archive, '');
  utimesSync(archive, DAYS_AGO / 1000, DAYS_AGO / 1000);
  const source = `for (let value = 0; value < 250; value++) { await setStateAsync('${BUSY}', value, true); log('${BUSY} is ' + value); await wait(3); }
    sendToHost('demo', 'addNotification', { scope: 'system', category: 'restartLoop', message: 'token=abc123', instance: 'system.adapter.hue.0' });`;
  await home.db.setObject(
    'script.js.Flood',
    object('script.js.Flood', 'script', {
      name: 'Flood',
      source,
      enabled: true,
      engine: 'system.adapter.javascript.0',
      engineType: 'Javascript/js',
    }),
  );
});

it('check_system finds notifications, an old backup, silent and roomless devices, leftovers and floods', async () => {
  await expect
    .poll(lines)
    .toEqual(
      expect.arrayContaining([
        'notification hue.0',
        'backup_old demo',
        'update history',
        `device_silent ${QUIET}`,
        'device_silent zigbee.0.a4c1380000000006',
        `device_without_room ${QUIET}`,
        'leftover_objects tradfri.0',
        `log_flood ${BUSY}`,
        `history_flood ${BUSY}`,
      ]),
    );
  expect((await lines()).filter((line) => /^(leftover|device_silent)/.test(line))).toHaveLength(4);
  expect(await home.ai.text('check_system')).not.toContain('abc123');
});

it('every nextStep can be called as it stands, by a client that may only read and by one that may do all', async () => {
  const reader = await home.connect({ to: await home.iobroker.addInstance('mcp', { allowSetState: false }) });
  for (const ai of [reader, home.ai]) {
    const steps = new Set((await findingsOf(ai)).map(({ nextStep }) => nextStep));
    expect(steps.size).toBeGreaterThan(8);
    for (const step of steps) {
      const [, tool, args] = /^(\w+) (\{.*\})$/.exec(step)!;
      expect.soft(await ai.call(tool!, JSON.parse(args!)), step).toMatchObject({ ok: true });
    }
  }
  expect((await lines()).join()).not.toMatch(/backup_|dangling_enum|device_without_room zigbee.0.quiet/);
  expect(await home.db.getObject('tradfri.0.lamp.on')).not.toBeNull();
});
