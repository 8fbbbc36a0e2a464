import type { Entry } from '../../catalog/entry.js';
import { isWithin, lineage, parentId } from '../../common/ids.js';
import { isRecord, textOf } from '../../common/json.js';
import type { Turns } from '../../common/turns.js';
import { say } from '../capabilities/capability.js';
import { UPKEEP_SLOTS } from '../capabilities/upkeep.js';
import { dialectOf } from '../dialects/index.js';
import { readWithDialect } from '../dialects/read-with-dialect.js';
import { type Links, pointOf, statesIn } from '../slots/slot.js';
import { type Claim, linksFrom, type Part, partKey } from './claims.js';
import { correctionsOn } from './corrections.js';
import { describeDevice } from './describe.js';
import { byPrecedence, classOf, isGuardedType } from './device-types.js';
import type { Device, Thing } from './device.js';
import type { Evidence } from './evidence.js';
import { MOST_IN_ONE_HOUSING, thingsInHousing } from './housing.js';
import { partsOf } from './parts.js';
import { settled } from './recast.js';
import { thingsIn } from './recognise.js';
import { claimsBySigns, isOfGuardedAdapter } from './signs.js';
import { isOwnTree, stemOf } from './vocabulary.js';

const NUMERIC_ORDER = new Intl.Collator('en', { numeric: true });

/** What the dialect says comes first, then the roles, and the signs of a lock last. */
function partsIn(states: Entry[], evidence: Evidence): Part[] {
  const dialect = dialectOf(evidence.unitId);
  const { parts: spoken, rest } = dialect ? readWithDialect(dialect, states, evidence) : { parts: [], rest: states };
  const isClosed = (state: Entry): boolean =>
    dialect ? !dialect.hasOpenRoles : isOfGuardedAdapter(state) && state.role === 'switch';
  const byRole = partsOf(
    rest.filter((state) => !state.writable || !isClosed(state) || evidence.isSingledOut(state.id)),
    evidence,
  );
  const parts = new Map<string, Part>();
  const add = (part: Part): void => {
    const known = parts.get(partKey(part));
    if (known) known.claims.push(...part.claims);
    else parts.set(partKey(part), part);
  };
  // In a closed dialect, a state with a telling role beside a command is no status of it: a remote's last action has one too.
  const commanded = new Set(spoken.flatMap((part) => part.claims.map(({ slot }) => `${partKey(part)} ${slot}`)));
  const isFree = (part: Part, { slot }: Claim): boolean =>
    dialect?.hasOpenRoles ?? !commanded.has(`${partKey(part)} ${slot}`);
  for (const part of spoken) add(part);
  for (const part of byRole) add({ ...part, claims: part.claims.filter((claim) => isFree(part, claim)) });
  const homes = new Map(byRole.flatMap((part) => part.claims.map(({ point }) => [point.entry, part] as const)));
  const isHousing = evidence.entry(evidence.unitId)?.type === 'device';
  for (const claim of claimsBySigns(rest, evidence)) {
    const state = claim.point.entry;
    const { id, stem } = homes.get(state) ?? {
      id: parentId(state.id),
      stem: isHousing ? undefined : stemOf(state) || undefined,
    };
    add({ id, stem, claims: [claim] });
  }
  return [...parts.values()].sort((a, b) => NUMERIC_ORDER.compare(a.id, b.id));
}

/** A device object may name the state that tells whether it is reachable, which can lie outside it. */
function declaredReachability(evidence: Evidence): Claim[] {
  const named = evidence.entry(evidence.unitId)?.extra.statusStates;
  return Object.entries({ reachable: 'onlineId', unreachable: 'offlineId' }).flatMap(([slot, key]): Claim[] => {
    const id = isRecord(named) ? textOf(named[key]) : '';
    const entry = id ? (evidence.entry(id) ?? evidence.entry(`${evidence.unitId}.${id}`)) : undefined;
    return entry?.type === 'state' ? [{ slot, side: 'status', point: { entry }, reason: say('', '') }] : [];
  });
}

/** A remote control or an unknown sensor is still a thing whose battery runs out. */
function lastResort(found: Thing[], states: Entry[], upkeep: Links, evidence: Evidence): Thing[] {
  const unit = evidence.entry(evidence.unitId);
  const isThing = unit?.type === 'device' || unit?.type === 'channel';
  const best = found
    .filter(({ type, main }) => classOf(type) === 'lastResort' && (isThing || evidence.isSingledOut(main.id)))
    .sort((a, b) => byPrecedence(a.type, b.type))[0];
  const camera = states.find(({ role }) => /^(?:link\.)?camera(?:\.\w+)?$/.test(role));
  const reachability = unit?.type === 'device' ? (upkeep.unreachable ?? upkeep.reachable) : undefined;
  const key = isThing
    ? states.find(({ role, writable }) => !writable && /^button\.(?:long|press)$/.test(role))
    : undefined;
  const main = camera ?? key ?? pointOf(upkeep.lowBattery ?? upkeep.battery ?? reachability)?.entry;
  if ((best && !camera) || !main || !isWithin(main.id, evidence.unitId)) return best ? [best] : [];
  const type = camera ? 'camera' : states.some(({ role }) => /^button\.(?:long|press)/.test(role)) ? 'button' : 'other';
  const reason = say('nothing more telling was found', 'nichts Genaueres wurde gefunden');
  return [
    { type, reason, main, slots: {}, partId: evidence.unitId, twinIds: [], isByDialect: false, polarity: 'assumed' },
  ];
}

/** A latch, a toggle or a raw command has no telling role of its own, so all that no other device claims is guarded. */
function guardedStates(thing: Thing, all: Thing[], states: Entry[], evidence: Evidence): string[] {
  const own = statesIn(thing.slots);
  const isHousing =
    all.length <= MOST_IN_ONE_HOUSING &&
    !dialectOf(evidence.unitId)?.isBus &&
    (!isOwnTree(thing.main.id) || all.length === 1) &&
    (thing.isByDialect || ['device', 'channel'].includes(evidence.entry(evidence.unitId)?.type ?? ''));
  const isNear = (state: Entry): boolean =>
    isWithin(state.id, thing.partId) && (thing.stem === undefined || stemOf(state) === stemOf(thing.main));
  const claimed = new Set(all.filter(({ type }) => !isGuardedType(type)).flatMap(({ slots }) => statesIn(slots)));
  const others = states.filter(
    (state) =>
      state.writable &&
      !claimed.has(state) &&
      (isHousing || isNear(state) || claimsBySigns([state], evidence).length > 0),
  );
  return [...new Set([...own, ...others].map(({ id }) => id))];
}

/** The devices in one branch of the object tree. Usually that is one; a four-way relay or a hub has more. */
export async function assembleDevices(states: Entry[], evidence: Evidence, turns: Turns): Promise<Device[]> {
  const parts = partsIn(states, evidence);
  const found = (await turns.map(parts, (part) => thingsIn(part, evidence))).flat();
  const upkeepClaims = [
    ...parts.flatMap(({ claims }) => claims.filter(({ slot }) => UPKEEP_SLOTS.has(slot))),
    ...declaredReachability(evidence),
  ];
  const upkeep = linksFrom(upkeepClaims);
  const housed = thingsInHousing(found, upkeep, evidence);
  const kept = housed.length > 0 ? housed : lastResort(found, states, upkeep, evidence);

  const isAlone = kept.filter(({ isBuiltIn }) => !isBuiltIn).length === 1;
  const thingParts = new Set(isAlone ? [] : kept.map(({ partId }) => partId).filter((id) => id !== evidence.unitId));
  const byPart = Map.groupBy(upkeepClaims, ({ point }) => lineage(point.entry.id).find((id) => thingParts.has(id)));
  const shared = linksFrom(byPart.get(undefined) ?? []);
  const corrections = kept.map(({ main, slots }) => correctionsOn([main, ...statesIn(slots)]));
  const things = kept.map((thing, index) => settled(thing, corrections[index]!));
  return turns.map([...things.entries()], ([index, thing]) => {
    const own = thing.stem ? {} : linksFrom(byPart.get(thing.partId) ?? []);
    const whole = { ...thing, slots: { ...thing.slots, ...shared, ...own } };
    return {
      ...describeDevice(whole, corrections[index]!, isAlone && !thing.isBuiltIn ? states : undefined, evidence),
      guardedIds: isGuardedType(thing.type) ? guardedStates(thing, things, states, evidence) : undefined,
    };
  });
}
