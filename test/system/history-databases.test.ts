import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type DatabaseServer, startInfluxDb, startMariaDb } from '../support/databases.js';
import { DAY, historyContract, SAMPLES, statesLoggedBy, T } from '../support/history-contract.js';
import { useHome } from '../support/home.js';

const BATCH = 2000;

describe.each([
  ['sql', startMariaDb],
  ['influxdb', startInfluxDb],
] as const)('with the %s adapter', (adapter, startServer) => {
  const instance = `${adapter}.0`;
  const energyMeters = [{ id: `${T}.spiked`, measures: 'gridImport' }];
  const home = useHome(
    { extraAdapters: 'databases', compact: false, objects: statesLoggedBy(instance) },
    { energyMeters },
  );
  let server: DatabaseServer;

  beforeAll(async () => {
    server = await startServer();
    await home.iobroker.addInstance(adapter, server.native);
    await home.iobroker.waitFor(
      'logging',
      async () => `${T}.live` in ((await home.db.sendTo(instance, 'getEnabledDPs', {})) as object),
    );
    for (const [name, samples] of Object.entries(SAMPLES)) {
      for (let start = 0; start < samples.length; start += BATCH) {
        const state = samples.slice(start, start + BATCH).filter(({ val }) => val !== null || adapter === 'sql');
        // The sql adapter creates its database with a character set that has no emoji.
        const storable = (val: unknown) => (typeof val === 'string' ? val.replaceAll('😀', 'äö') : val);
        const message = {
          id: `${T}.${name}`,
          state: state.map(({ ts, val }) => ({ ts, val: storable(val), ack: true, q: 0 })),
        };
        expect(await home.db.sendTo(instance, 'storeState', message)).toMatchObject({ success: true });
      }
    }
  });
  afterAll(() => server.stop());

  historyContract(home, instance);

  it('reports on energy', async () => {
    const { gridImport, devices } = await home.ai.data('energy_report', DAY);
    expect([gridImport, ...devices.map(({ kWh }: any) => kWh)]).toEqual([12, 3.2, 2.4]);
  });
});
