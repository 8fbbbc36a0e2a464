import type { Entry } from '../catalog/entry.js';
import { isRecord } from '../common/json.js';

export function isLogged({ extra: { custom } }: Entry): boolean {
  const settings = isRecord(custom) ? Object.entries(custom) : [];
  return settings.some(
    ([instance, own]) => /^(?:history|sql|influxdb)\./.test(instance) && isRecord(own) && own.enabled,
  );
}
