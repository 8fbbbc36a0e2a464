import { fillCache } from '../../src/demo/scratch/installation.js';

export default async function setup() {
  await fillCache();
}
