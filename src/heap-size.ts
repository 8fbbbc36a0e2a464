import { setFlagsFromString } from 'node:v8';

/**
 * V8 grows its young generation to 48 MB while the modules load, and keeps that. As a start parameter
 * (`nodeProcessParams`) this would rule out compact mode, so it is set here, and only in a process of our own.
 */
export function keepHeapSmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}
