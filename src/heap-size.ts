import { setFlagsFromString } from 'node:v8';

/**
 * Left alone, V8 keeps a young generation of 32 MB and leaves the old one fragmented. These flags would slow the
 * loading of a large installation by seconds, so they are set after it, and only in a process of our own. As start
 * parameters (`nodeProcessParams`) they would also rule out compact mode.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--optimize-for-size');
  // With that alone, a call that reads much would spend half its time on one full collection after another.
  setFlagsFromString('--heap-growing-percent=20');
}
