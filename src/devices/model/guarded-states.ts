import type { Entry } from '../../catalog/entry.js';
import { lineage, parentId } from '../../common/ids.js';
import { dialectOf } from '../dialects/index.js';
import { statesIn } from '../slots/slot.js';
import { isGuardedType } from './device-types.js';
import type { Thing } from './device.js';
import type { Evidence } from './evidence.js';
import { MOST_IN_ONE_HOUSING } from './housing.js';
import { claimsBySigns } from './signs.js';
import { isOwnTree, stemOf } from './vocabulary.js';

/**
 * The states that could move each lock, gate or alarm system among a branch's things. A latch, a toggle or a raw command
 * has no telling role of its own, so all beside it that no other device claims is among them.
 */
export function guardedStates(things: Thing[], states: Entry[], evidence: Evidence): Map<Thing, string[]> {
  const { guarded = [], others = [] } = Object.groupBy(things, ({ type }) =>
    isGuardedType(type) ? 'guarded' : 'others',
  );
  if (guarded.length === 0) return new Map();
  const claimed = new Set(others.flatMap(({ slots }) => statesIn(slots)));
  const free = states.filter((state) => state.writable && !claimed.has(state));
  const isSmall = things.length <= MOST_IN_ONE_HOUSING && !dialectOf(evidence.unitId)?.isBus;
  const isHolder = ['device', 'channel'].includes(evidence.entry(evidence.unitId)?.type ?? '');
  const byPlace = Map.groupBy(
    free.flatMap((state) =>
      lineage(parentId(state.id))
        .flatMap((id) => [id, `${id}\n${stemOf(state)}`])
        .map((place) => ({ place, state })),
    ),
    ({ place }) => place,
  );
  const owned = new Set(guarded.flatMap(({ slots }) => statesIn(slots)));
  const signed = claimsBySigns(free, evidence).flatMap(({ point: { entry } }) => (owned.has(entry) ? [] : entry));
  return new Map(
    guarded.map((thing, index) => {
      const { main, partId, stem, slots, isByDialect } = thing;
      const isHousing = isSmall && (isByDialect || isHolder) && (!isOwnTree(main.id) || things.length === 1);
      const near =
        byPlace.get(stem === undefined ? partId : `${partId}\n${stemOf(main)}`)?.map(({ state }) => state) ?? [];
      // One telling state in a car or a washing machine does not make all its others keys.
      const isOnlySigned = !isByDialect && Object.keys(slots).every((name) => name === 'opaque');
      const all = [
        ...statesIn(slots),
        ...(isOnlySigned ? [] : isHousing ? free : near),
        ...(index === 0 ? signed : []),
      ];
      return [thing, [...new Set(all.map(({ id }) => id))]];
    }),
  );
}
