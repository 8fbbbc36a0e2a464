import type { Entry } from '../../catalog/entry.js';
import { isWithin, parentId } from '../../common/ids.js';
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

function isSamePart(a: Fragment, b: Fragment): boolean {
  return a.partId === b.partId && a.stem === b.stem;
}

/** A relay reports the heat of its own electronics, beside its radio status. That is no room temperature. */
function isChipTemperature({ detected, main, slots, partId }: Fragment, upkeep: Slots): boolean {
  if (detected !== 'temperature' || slots.humidity) return false;
  const isBesideUpkeep = Object.values(upkeep).some(({ id }) => parentId(id) === partId);
  return isBesideUpkeep || keyWords(main.id).some((word) => INTERNAL_WORDS.includes(word));
}

function belongsTo(sensor: Fragment, host: Fragment, isOnlyActuator: boolean): boolean {
  const [sensorType, hostType] = [typeOf(sensor.detected), typeOf(host.detected)];
  if (isSamePart(sensor, host)) return sensorType !== 'meter' || isOnlyActuator || host.stem === sensor.stem;
  const companions: Record<string, string[]> = {
    thermostat: ['climate', 'window'],
    lock: ['door', 'contact'],
    gate: ['door', 'contact'],
  };
  return isOnlyActuator && (sensorType === 'meter' || (companions[hostType]?.includes(sensorType) ?? false));
}

/** A motion sensor that also measures light is one thing; two thermometers are two. */
function mergeSensors(sensors: Fragment[]): Fragment[] {
  const areAllDifferent = new Set(sensors.map(({ detected }) => detected)).size === sensors.length;
  const hosts: Fragment[] = [];
  for (const sensor of sensors.toSorted(byPrecedence)) {
    const host = hosts.find((candidate) => areAllDifferent || isSamePart(candidate, sensor));
    if (host) absorb(host, sensor);
    else hosts.push(sensor);
  }
  return hosts;
}

function withSensors(actuators: Fragment[], sensors: Fragment[], upkeep: Slots, evidence: Evidence): Fragment[] {
  const isHeating = actuators.some(({ detected }) => typeOf(detected) === 'thermostat');
  const isOnlyThermometer = actuators.length === 0 && sensors.every(({ detected }) => typeOf(detected) === 'climate');
  const standalone: Fragment[] = [];
  for (const sensor of sensors) {
    if (!isHeating && !isOnlyThermometer && isChipTemperature(sensor, upkeep) && !evidence.isSingledOut(sensor.main.id))
      continue;
    const host = actuators.find((actuator) => belongsTo(sensor, actuator, actuators.length === 1));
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
export function assembleDevices(states: Entry[], evidence: Evidence): Device[] {
  const found = partsOf(states, evidence).map((part) => detectFragments(part, evidence));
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
  return kept.map((fragment) => {
    const own =
      kept.length > 1 && thingParts.has(fragment.partId) && !fragment.stem
        ? upkeepOf(states.filter(({ id }) => isWithin(id, fragment.partId)))
        : {};
    return describeDevice(
      { ...fragment, slots: { ...fragment.slots, ...shared, ...own } },
      kept.length === 1 ? states : undefined,
      evidence,
    );
  });
}
