import { isDeepStrictEqual } from 'node:util';
import type { Policy } from '../access/policy.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { lineage } from '../common/ids.js';
import { numberOf } from '../common/json.js';
import type { References } from '../references/references.js';
import type { GuardedDeviceMap } from './known-devices.js';

const GUARDED_ROLE = /^(?:switch|level|button|action)\.(?:[\w.]+\.)?(?:lock|gate|door|garage|alarm|security)\b/;
const GUARDED_ADAPTER = /^(?:alarm|ajax[\w-]*|lupusec|verisure|egardia|secvest|nuki[\w-]*|tedee|loqed|myq)\.\d+\./;
// In folded names and ids.
const GUARDED_NAME =
  /alarmanlag|alarm ?(?:system|panel)|security ?(?:system|zone)|\b(?:un)?scharf|\b(?:dis)?arm(?:ed|away|home|state)\b|turoffner|door ?opener/;

/** Which states are guarded, in the installation as it is or as an edit would leave it. */
export class Protection {
  constructor(
    readonly catalog: Catalog,
    readonly references: References,
    readonly policy: Policy,
    readonly devices: GuardedDeviceMap,
  ) {}

  isGuarded(entry: Entry): boolean {
    if (entry.type !== 'state') return false;
    const isByNature = (state: Entry): boolean =>
      state.writable &&
      (this.devices.has(state.id) ||
        GUARDED_ROLE.test(state.role) ||
        GUARDED_ADAPTER.test(state.id) ||
        GUARDED_NAME.test(state.idText) ||
        lineage(state.id).some((id) => GUARDED_NAME.test(this.catalog.get(id)?.nameText ?? '')));
    return this.policy.lists('guarded', entry.id) || [entry, ...this.references.aliasesOf(entry.id)].some(isByNature);
  }

  /** Locking needs no approval, unless the owner has listed the lock. */
  isLockedBy(state: Entry, value: unknown): boolean {
    return !this.policy.lists('guarded', state.id) && (this.devices.get(state.id)?.isLockedBy(state, value) ?? false);
  }

  /** The guarded states that `later` guards no longer, lets a further value through to, or takes to mean something else. */
  weakenedIn(later: Protection): string[] {
    return [...new Set([...this.devices.keys(), ...later.devices.keys()])].filter((id) => {
      const [was, is] = [this.catalog.get(id), later.catalog.get(id)];
      if (!was || !is || !this.isGuarded(was)) return false;
      const isReadOtherwise = (value: unknown): boolean => {
        const meaning = later.devices.get(id)?.meaningOf(is, value);
        const isFreed = later.isLockedBy(is, value) && !this.isLockedBy(was, value);
        return (
          isFreed || (meaning !== undefined && !isDeepStrictEqual(meaning, this.devices.get(id)?.meaningOf(was, value)))
        );
      };
      const labelled = Object.keys(is.labels ?? {}).map((key) => numberOf(key) ?? key);
      return !later.isGuarded(is) || [true, false, 0, 1, 100, ...labelled].some(isReadOtherwise);
    });
  }
}
