import { once } from 'node:events';
import { promisify } from 'node:util';
import { LOOPBACK } from '../../../src/demo/scratch/ports.js';
import type { HmIpActuator } from './homematic.js';
import { loadLibrary } from './libraries.js';

function describeDevice({ address, model, channels }: HmIpActuator) {
  const children = channels.map(([TYPE], INDEX) => ({
    ADDRESS: `${address}:${INDEX}`,
    TYPE,
    INDEX,
    PARENT: address,
    PARENT_TYPE: model,
    VERSION: 1,
  }));
  return [{ ADDRESS: address, TYPE: model, CHILDREN: children.map(({ ADDRESS }) => ADDRESS), VERSION: 1 }, ...children];
}

/** The XML-RPC interface of a Homematic central unit, which calls back whoever registers with `init`. */
export async function startCcu(devices: HmIpActuator[]) {
  const xmlrpc = loadLibrary('homematic-xmlrpc');
  const server = xmlrpc.createServer({ host: LOOPBACK, port: 0 });
  let callBack = async (_method: string, ..._params: unknown[]) => {};

  function channelAt(channelAddress: string) {
    const [address, number] = channelAddress.split(':');
    return { device: devices.find((device) => device.address === address)!, number: Number(number) };
  }

  async function register(url: string, interfaceId: string) {
    const client = xmlrpc.createClient({ host: LOOPBACK, port: Number(new URL(url).port), path: '/' });
    const call = promisify(client.methodCall.bind(client));
    let queue = Promise.resolve();
    // In order, and lost without a word when the adapter has gone.
    callBack = (method, ...params) =>
      (queue = queue.then(() => call(method, [interfaceId, ...params])).catch(() => {}));
    await callBack('newDevices', devices.flatMap(describeDevice));
    for (const device of devices) {
      device.sendEvent = (...event) => callBack('event', ...event);
      await device.report();
    }
  }

  const methods: Record<string, (...params: any[]) => unknown> = {
    init: (url, interfaceId) => {
      // Without an id, the caller signs off.
      if (interfaceId) void register(url, interfaceId);
    },
    ping: (caller) => void callBack('event', 'CENTRAL:0', 'PONG', caller),
    getParamsetDescription: (channelAddress) => {
      const { device, number } = channelAt(channelAddress);
      return device.channels[number]![1];
    },
    setValue: (channelAddress, parameter, value) => {
      const { device, number } = channelAt(channelAddress);
      void device.receive([number, parameter, value]);
    },
  };
  for (const [name, method] of Object.entries(methods)) {
    server.on(name, (_: unknown, params: unknown[], answer: (error: null, result: unknown) => void) =>
      answer(null, method(...params) ?? ''),
    );
  }
  await once(server, 'listening');
  return { port: server.httpServer.address().port as number, close: (): Promise<void> => server.close() };
}
