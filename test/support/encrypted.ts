import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { ScratchIoBroker } from '../../src/demo/scratch/scratch-iobroker.js';

/** As admin stores an `encryptedNative` setting. */
export async function encrypted({ folder, db }: ScratchIoBroker, text: string): Promise<string> {
  const { tools } = createRequire(join(folder, 'package.json'))('@iobroker/js-controller-common-db');
  return tools.encrypt((await db.getObject('system.config'))!.native.secret, text);
}
