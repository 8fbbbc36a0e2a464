import type { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { isRecord, type JsonRecord } from '../common/json.js';

export const LOGGER = /^(?:history|sql|influxdb)\.\d+$/;

/** By instance, the settings with which a state is logged. */
export function loggingOf({ extra: { custom } }: Entry): Map<string, JsonRecord> {
  const all = Object.entries(isRecord(custom) ? custom : {});
  return new Map(
    all.filter(
      (pair): pair is [string, JsonRecord] => LOGGER.test(pair[0]) && isRecord(pair[1]) && Boolean(pair[1].enabled),
    ),
  );
}

export function isLogged(entry: Entry): boolean {
  return loggingOf(entry).size > 0;
}

/** An alias has a history as soon as its target has one. */
export function hasHistory(catalog: Catalog, entry: Entry): boolean {
  const target = entry.alias && catalog.get(entry.alias.readId);
  return isLogged(entry) || (target !== undefined && isLogged(target));
}
