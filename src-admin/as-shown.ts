import type { JsonRecord } from '../src/common/json.js';
import { isBlank, readSettings } from '../src/settings/load-settings.js';
import { type SettingName, Settings } from '../src/settings/settings.js';

/** Admin's fields would show the text "false" as ticked, and a missing switch as off although its default is on. */
function isMisshown(name: SettingName, stored: unknown, inForce: unknown): boolean {
  if (typeof inForce === 'boolean') return Boolean(stored) !== inForce;
  if (name === 'toolsets') return JSON.stringify(stored ?? []) !== JSON.stringify(inForce);
  return (typeof inForce === 'number' || name === 'bind' || name === 'ssoScope') && isBlank(stored);
}

/** The changes that make the page show what is in force. */
export function correctionsOf(data: JsonRecord): JsonRecord {
  const { settings, faults } = readSettings(data);
  const corrections: JsonRecord = {};
  for (const name of Object.keys(new Settings()) as SettingName[]) {
    const isInvalid = faults.some(({ setting, cause }) => setting === name && cause === 'invalid');
    if (!isInvalid && isMisshown(name, data[name], settings[name])) corrections[name] = settings[name];
  }
  return corrections;
}
