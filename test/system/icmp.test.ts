import { expect, it } from 'vitest';
import { useHome } from '../support/home.js';

const home = useHome({ compact: false });

it('pings by ICMP, with the ping command of the system', async () => {
  expect(await home.ai.data('ping_host', { host: '127.0.0.1' })).toEqual({
    host: '127.0.0.1',
    reachable: true,
    icmp: { reachable: true, sent: 2, received: 2, avg_ms: expect.any(Number) },
  });
});
