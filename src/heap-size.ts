import { setFlagsFromString } from 'node:v8';

/**
 * Left alone, V8 grows its young generation to 32 MB while the modules load and keeps that, and leaves the old one
 * fragmented. As start parameters (`nodeProcessParams`) these would rule out compact mode, so they are set here, and
 * only in a process of our own.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
  setFlagsFromString('--optimize-for-size');
}
