export interface RedisAddress {
  /** The one server, or the sentinels. */
  hosts: { host: string; port: number }[];
  /** The name under which the sentinels know the master. */
  master?: string;
  secure: boolean;
  username?: string;
  password?: string;
  sentinelPassword?: string;
  db: number;
  prefix: string;
}

export const REDIS_URL_FORMS =
  'an address such as redis://:password@host:6379/0 or redis+sentinel://host1,host2/mymaster, with special characters in the password percent-encoded';

const FORM = /^redis(s?)(\+sentinel)?:\/\/(?:([^:/?#]*)(?::([^/?#]*))?@)?([^/?#@]+)(\/[^?#]*)?(?:\?([^#]*))?$/i;
const PARAMETERS = ['prefix', 'sentinelpassword'];

function hostIn(text: string, defaultPort: number): RedisAddress['hosts'][number] {
  const [, name, ipv6, digits] = /^(?:([\w.-]+)|\[([\da-f:.]+)])(?::(\d+))?$/i.exec(text.trim()) ?? [];
  return { host: name ?? ipv6 ?? '', port: Number(digits ?? defaultPort) };
}

function read(text: string): RedisAddress | undefined {
  const [, secure, sentinel, username, password, hostList = '', path = '', query = ''] = FORM.exec(text.trim()) ?? [];
  const hosts = hostList.split(',').map((host) => hostIn(host, sentinel ? 26_379 : 6379));
  const segments = path.split('/').filter(Boolean).map(decodeURIComponent);
  const master = sentinel && segments.shift();
  const [db = '0', ...surplus] = segments;
  // A plus in a password is a plus, not a space.
  const pairs = [...new URLSearchParams(query.replaceAll('+', '%2B'))];
  const parameters = new Map(pairs.map(([name, value]) => [name.toLowerCase(), value]));
  const prefix = (parameters.get('prefix') ?? 'iobroker-mcp').replace(/:$/, '');
  const isValid =
    hosts.every(({ host, port }) => host && port >= 1 && port <= 65_535) &&
    (sentinel ? master : hosts.length === 1) &&
    /^\d{1,5}$/.test(db) &&
    surplus.length === 0 &&
    /^[\w.-]+$/.test(prefix) &&
    [...parameters.keys()].every((name) => PARAMETERS.includes(name));
  if (!isValid) return undefined;
  return {
    hosts,
    master,
    secure: Boolean(secure),
    username: username ? decodeURIComponent(username) : undefined,
    password: password ? decodeURIComponent(password) : undefined,
    sentinelPassword: parameters.get('sentinelpassword'),
    db: Number(db),
    prefix,
  };
}

/** Undefined for anything else. It never throws, because an error could quote the password. */
export function parseRedisUrl(text: string): RedisAddress | undefined {
  try {
    return read(text);
  } catch {
    return undefined;
  }
}
