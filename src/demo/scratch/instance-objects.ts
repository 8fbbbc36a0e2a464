import { HOST_NAME } from './configuration.js';
import type { Database } from './database.js';
import { readJson } from './files.js';

export type Native = Record<string, unknown>;

export interface IoPackage {
  common: ioBroker.AdapterCommon;
  native: Native;
  objects?: ioBroker.Object[];
  instanceObjects?: ioBroker.Object[];
}

export function readIoPackage(folder: string, adapter: string): IoPackage {
  return readJson(folder, 'node_modules', `iobroker.${adapter}`, 'io-package.json') as IoPackage;
}

/**
 * Writes what `iobroker add` would, with the instance disabled. That command is of no use here: it takes seconds
 * and downloads the repository when admin is missing.
 */
export async function writeInstanceObjects(
  db: Database,
  ioPackage: IoPackage,
  number: number,
  settings: { common: Partial<ioBroker.InstanceCommon>; native: Native },
): Promise<void> {
  const { name, version, dataFolder } = ioPackage.common;
  // The only global dependency of these adapters is admin, without which the controller would not start them.
  const common = { ...ioPackage.common, installedVersion: version, news: undefined, globalDependencies: undefined };
  const adapter = { ...ioPackage, type: 'adapter', common };
  const instance = {
    ...adapter,
    _id: `system.adapter.${name}.${number}`,
    type: 'instance',
    common: {
      ...common,
      host: HOST_NAME,
      dataFolder: dataFolder?.replaceAll('%INSTANCE%', String(number)),
      ...settings.common,
      enabled: false,
    },
    native: { ...ioPackage.native, ...settings.native },
  };
  const objects = [
    { ...adapter, _id: `system.adapter.${name}` },
    { ...adapter, _id: `system.host.${HOST_NAME}.adapter.${name}` },
    ...(ioPackage.objects ?? []),
    ...(ioPackage.instanceObjects ?? []).map((object) => ({
      ...object,
      _id: [`${name}.${number}`, object._id].filter(Boolean).join('.'),
    })),
    instance,
  ] as ioBroker.Object[];
  for (const object of objects) await db.setObject(object._id, object);
}
