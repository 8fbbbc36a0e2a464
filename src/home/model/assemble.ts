import type { Entry } from '../../catalog/entry.js';
import { lineage, parentId } from '../../common/ids.js';
import type { Turns } from '../../common/turns.js';
import { describeDevice } from './describe.js';
import { detectFragments } from './detect.js';
import { byPrecedence, classOf, typeOf } from './device-types.js';
import { type Device, type Fragment, pickSlots, type Slots } from './device.js';
import type { Evidence } from './evidence.js';
import { realOutputs } from './outputs.js';
import { partsOf } from './parts.js';
import { upkeepOf } from './upkeep.js';
import { keyWords } from './vocabulary.js';

const INTERNAL_WORDS = ['device', 'internal', 'chip', 'cpu', 'esp'];

function absorb(host: Fragment, guest: Fragment): void {
  host.slots = { ...guest.slots, ...host.slots };
  if (guest.partId !== host.partId) host.twinIds = [...host.twinIds, guest.partId];
}

function partKey({ partId, stem }: Fragment): string {
  return stem === undefined ? partId : `${partId}\n${stem}`;
}

/** A relay reports the heat of its own electronics, beside its radio status. That is no room temperature. */
function isChipTemperature({ detected, main, slots, partId }: Fragment, upkeep: Slots): boolean {
  if (detected !== 'temperature' || slots.humidity) return false;
  const isBesideUpkeep = Object.values(upkeep).some(({ id }) => parentId(id) === partId);
  return isBesideUpkeep || keyWords(main.id).some((word) => INTERNAL_WORDS.includes(word));
}

/** Whether a sensor in another part belongs to a thing's only actuator. */
function accompanies(sensor: Fragment, host: Fragment): boolean {
  const [sensorType, hostType] = [typeOf(sensor.detected), typeOf(host.detected)];
  const companions: Record<string, string[]> = {
    thermostat: ['climate', 'window'],
    lock: ['door', 'contact'],
    gate: ['door', 'contact'],
  };
  return sensorType === 'meter' || (companions[hostType]?.includes(sensorType) ?? false);
}

/** A motion sensor that also measures light is one thing; two thermometers are two. */
function mergeSensors(sensors: Fragment[]): Fragment[] {
  const areAllDifferent = new Set(sensors.map(({ detected }) => detected)).size === sensors.length;
  const hosts = new Map<string, Fragment>();
  for (const sensor of sensors.toSorted(byPrecedence)) {
    const key = areAllDifferent ? '' : partKey(sensor);
    const host = hosts.get(key);
    if (host) absorb(host, sensor);
    else hosts.set(key, sensor);
  }
  return [...hosts.values()];
}

function withSensors(actuators: Fragment[], sensors: Fragment[], upkeep: Slots, evidence: Evidence): Fragment[] {
  const isHeating = actuators.some(({ detected }) => typeOf(detected) === 'thermostat');
  const isOnlyThermometer = actuators.length === 0 && sensors.every(({ detected }) => typeOf(detected) === 'climate');
  const byPart = new Map(actuators.map((actuator) => [partKey(actuator), actuator]));
  const only = actuators.length === 1 ? actuators[0] : undefined;
  const standalone: Fragment[] = [];
  for (const sensor of sensors) {
    if (!isHeating && !isOnlyThermometer && isChipTemperature(sensor, upkeep) && !evidence.isSingledOut(sensor.main.id))
      continue;
    const host = byPart.get(partKey(sensor)) ?? (only && accompanies(sensor, only) ? only : undefined);
    // A thermostat's window flag is its guess from a falling temperature, not a window.
    if (host) absorb(host, { ...sensor, slots: pickSlots(sensor.slots, (slot) => !(isHeating && slot === 'contact')) });
    else standalone.push(sensor);
  }
  return [...actuators, ...mergeSensors(standalone)];
}

/** A remote control or an unknown sensor is still a thing whose battery runs out. */
function lastResort(fragments: Fragment[], states: Entry[], upkeep: Slots, evidence: Evidence): Fragment[] {
  const isThing = ['device', 'channel'].includes(evidence.entry(evidence.unitId)?.type ?? '');
  const best = fragments.toSorted(byPrecedence).find(({ main }) => isThing || evidence.isSingledOut(main.id));
  const main =
    upkeep.lowBattery ??
    upkeep.battery ??
    (evidence.entry(evidence.unitId)?.type === 'device' ? (upkeep.unreachable ?? upkeep.reachable) : undefined);
  if (best || !main) return best ? [best] : [];
  const isRemote = states.some(({ role }) => /^button\.(?:long|press)/.test(role));
  return [
    { detected: isRemote ? 'buttonSensor' : 'info', main, slots: {}, others: {}, partId: evidence.unitId, twinIds: [] },
  ];
}

/** The devices in one branch of the object tree. Usually that is one; a four-way relay or a hub has more. */
export async function assembleDevices(states: Entry[], evidence: Evidence, turns: Turns): Promise<Device[]> {
  const found = await turns.map(partsOf(states, evidence), (part) => detectFragments(part, evidence));
  const ofClass = (name: string, fragments: Fragment[]): Fragment[] =>
    fragments.filter(({ detected }) => classOf(detected) === name);
  const upkeep = upkeepOf(states);
  const actuators = realOutputs(
    found.flatMap((fragments) => ofClass('actuator', fragments).slice(0, 1)),
    evidence,
  );
  const things = withSensors(actuators, ofClass('sensor', found.flat()), upkeep, evidence);
  const kept = things.length > 0 ? things : lastResort(found.flat(), states, upkeep, evidence);

  const thingParts = new Set(kept.map(({ partId }) => partId).filter((id) => id !== evidence.unitId));
  const shared = kept.length > 1 ? upkeepOf(states.filter(({ id }) => !thingParts.has(parentId(id)))) : upkeep;
  const byPart = Map.groupBy(kept.length > 1 ? states : [], ({ id }) =>
    lineage(id).find((holder) => thingParts.has(holder)),
  );
  return turns.map(kept, (fragment) => {
    const own =
      kept.length > 1 && thingParts.has(fragment.partId) && !fragment.stem
        ? upkeepOf(byPart.get(fragment.partId) ?? [])
        : {};
    return describeDevice(
      { ...fragment, slots: { ...fragment.slots, ...shared, ...own } },
      kept.length === 1 ? states : undefined,
      evidence,
    );
  });
}
