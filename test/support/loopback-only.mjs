// Preloaded into programs that call their makers and have no switch for it: a connection to any other host fails at once.
import { Socket } from 'node:net';

for (const name of Object.keys(process.env)) if (/^(?:https?|all)_proxy$/i.test(name)) delete process.env[name];

const connect = Reflect.get(Socket.prototype, 'connect');
Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat();
  const host = (typeof first === 'object' ? first.host : typeof second === 'string' && second) || 'localhost';
  if (['localhost', '127.0.0.1', '::1'].includes(host)) return connect.apply(this, args);
  // As a real attempt does, which keeps a request from writing before it hears of the failure.
  this.connecting = true;
  setImmediate(() => this.destroy(new Error(`${host} is not on loopback`)));
  return this;
};
