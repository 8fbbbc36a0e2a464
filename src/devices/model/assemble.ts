import type { Entry } from '../../catalog/entry.js';
import { isWithin, lineage } from '../../common/ids.js';
import { isRecord, textOf } from '../../common/json.js';
import type { TimeSlicer } from '../../common/time-slicer.js';
import { wording } from '../../i18n/wording.js';
import { UPKEEP_SLOTS } from '../capabilities/upkeep.js';
import { type Links, pointOf, statesIn } from '../slots/slot.js';
import { type Claim, linksFrom } from './claims.js';
import { correctionsOn } from './corrections.js';
import { describeDevice } from './describe.js';
import { byPrecedence, classOf } from './device-types.js';
import type { Device, Thing } from './device.js';
import type { Evidence } from './evidence.js';
import { guardedStates } from './guarded-states.js';
import { thingsInHousing } from './housing.js';
import { settled } from './recast.js';
import { thingsIn } from './recognise.js';
import { partsIn } from './unit-claims.js';

/** A device object may name the state that tells whether it is reachable, which can lie outside it. */
function declaredReachability(evidence: Evidence): Claim[] {
  const named = evidence.entry(evidence.unitId)?.extra.statusStates;
  return Object.entries({ reachable: 'onlineId', unreachable: 'offlineId' }).flatMap(([slot, key]): Claim[] => {
    const id = isRecord(named) ? textOf(named[key]) : '';
    const entry = id ? (evidence.entry(id) ?? evidence.entry(`${evidence.unitId}.${id}`)) : undefined;
    return entry?.type === 'state'
      ? [{ slot, side: 'status', point: { entry }, reason: wording('reason.itsKey') }]
      : [];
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
  const reason = wording('reason.nothingMoreTellingFound');
  return [
    { type, reason, main, slots: {}, partId: evidence.unitId, twinIds: [], isByDialect: false, polarity: 'assumed' },
  ];
}

/** The devices in one branch of the object tree. Usually that is one; a four-way relay or a hub has more. */
export async function assembleDevices(states: Entry[], evidence: Evidence, slicer: TimeSlicer): Promise<Device[]> {
  const parts = partsIn(states, evidence);
  const found = (await slicer.map(parts, (part) => thingsIn(part, evidence))).flat();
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
  const guarded = guardedStates(things, states, evidence);
  return slicer.map([...things.entries()], ([index, thing]) => {
    const own = thing.stem ? {} : linksFrom(byPart.get(thing.partId) ?? []);
    const whole = { ...thing, slots: { ...thing.slots, ...shared, ...own } };
    return {
      ...describeDevice(whole, corrections[index]!, isAlone && !thing.isBuiltIn ? states : undefined, evidence),
      guardedIds: guarded.get(thing),
    };
  });
}
