import { borrowLibraries, type SharedLibraries } from './admin.js';
import { Meters, SsoMappings, TextList } from './lists.js';
import { ProtectionList } from './protection-list.js';
import { Remarks, Status } from './remarks.js';

// Admin loads this file as a remote of module federation: it calls `init`, then `get`.

let shared: SharedLibraries;

export function init(libraries: SharedLibraries): void {
  shared = libraries;
}

export async function get(): Promise<() => object> {
  await borrowLibraries(shared);
  return () => ({ default: { Meters, ProtectionList, Remarks, SsoMappings, Status, TextList } });
}

// For the test that compares the browser's verdicts with the server's.
export { readSettings } from '../src/settings/load-settings.js';
