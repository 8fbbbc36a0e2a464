import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, writeJson } from './files.js';
import { freePort, LOOPBACK } from './ports.js';

export const HOST_NAME = 'demo';
export const TIME_ZONE = 'Europe/Berlin';
export const DATA_FOLDER = 'iobroker-data';
export const CONTROLLER_FOLDER = 'node_modules/iobroker.js-controller';

export type Configuration = Pick<ioBroker.IoBrokerJson, 'objects' | 'states'>;

/** The two variables are unset because they would lead the controller to the user's real installation. */
export function controllerEnvironment(): NodeJS.ProcessEnv {
  return {
    ...process.env,
    IOBROKER_DATA_DIR: undefined,
    IOB_HOSTNAME: undefined,
    IOB_NO_SETCAP: 'true',
    CI: 'true',
    // Swagger's page depends on a package that reports each install to its maker.
    SCARF_ANALYTICS: 'false',
    TZ: TIME_ZONE,
  };
}

/** Writes `iobroker.json`: the controller's defaults, but on free loopback ports and without error reporting. */
export async function configure(folder: string, compact: boolean = false, redisPort?: number): Promise<Configuration> {
  const defaults = readJson(folder, CONTROLLER_FOLDER, 'conf/iobroker-dist.json') as ioBroker.IoBrokerJson;
  const [objectsPort, statesPort] = await Promise.all([freePort(), freePort()]);
  const redis = redisPort === undefined ? {} : { type: 'redis' as const, port: redisPort };
  const configuration = {
    ...defaults,
    system: { ...defaults.system, hostname: HOST_NAME, instanceStartInterval: 1, compact },
    objects: { ...defaults.objects, host: LOOPBACK, port: objectsPort, ...redis },
    states: { ...defaults.states, host: LOOPBACK, port: statesPort, ...redis },
    plugins: { sentry: { enabled: false } },
    dataDir: `../../${DATA_FOLDER}/`,
  };
  mkdirSync(join(folder, DATA_FOLDER), { recursive: true });
  writeJson(join(folder, DATA_FOLDER, 'iobroker.json'), configuration);
  return configuration;
}
