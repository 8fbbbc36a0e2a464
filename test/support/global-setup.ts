import { removeFolder, temporaryFolder } from '../../bin/cache.js';
import { fillCache } from '../../src/demo/scratch/installation.js';

export default async function setup() {
  await fillCache();
  // Most of a run is spent starting adapters, and each of them inherits this.
  const compiled = await temporaryFolder();
  process.env.NODE_COMPILE_CACHE = compiled;
  return () => removeFolder(compiled);
}
