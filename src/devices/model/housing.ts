import { parentId } from '../../common/ids.js';
import type { Links } from '../slots/slot.js';
import { statesIn } from '../slots/slot.js';
import { partKey } from './claims.js';
import { byPrecedence, classOf, type DeviceType, isGuardedType } from './device-types.js';
import type { Thing } from './device.js';
import type { Evidence } from './evidence.js';
import { keyWords } from './vocabulary.js';

/** More actuators than this make a hub, whose channels are unrelated things. */
export const MOST_IN_ONE_HOUSING = 4;
const INTERNAL_WORDS = ['device', 'internal', 'chip', 'cpu', 'esp'];
const CONTACTS: DeviceType[] = ['contact', 'window', 'door'];
const MEASURING: DeviceType[] = ['climate', 'meter', 'sensor'];

const keyOf = ({ partId, stem }: Thing): string => partKey({ id: partId, stem });
const inOrder = (things: Thing[]): Thing[] => things.toSorted((a, b) => byPrecedence(a.type, b.type));

/** A window may have a drive. */
const isActuator = ({ type, slots }: Thing): boolean =>
  classOf(type) === 'actuator' || type === 'variable' || slots.position?.command !== undefined;

function absorb(host: Thing, guest: Thing): void {
  host.slots = { ...guest.slots, ...host.slots };
  if (guest.partId !== host.partId) host.twinIds = [...host.twinIds, guest.partId];
}

function isSingledOut({ main, partId, stem }: Thing, evidence: Evidence): boolean {
  return (
    evidence.isSingledOut(main.id) ||
    (stem === undefined && partId !== evidence.unitId && evidence.isSingledOut(partId))
  );
}

/** A relay reports the heat of its own electronics, beside its radio status. That is no room temperature. */
function isChipTemperature({ main, slots, partId, isByDialect }: Thing, upkeep: Links): boolean {
  if (isByDialect || !slots.temperature || Object.keys(slots).length > 1) return false;
  const isBesideUpkeep = statesIn(upkeep).some(({ id }) => parentId(id) === partId);
  return isBesideUpkeep || keyWords(main.id).some((word) => INTERNAL_WORDS.includes(word));
}

/** Of the actuators in one housing, those that its owner would count. An appliance's bare switches are its settings. */
function realOutputs(actuators: Thing[], evidence: Evidence): Thing[] {
  const isAccessory = ({ type, slots, isByDialect }: Thing): boolean =>
    !isByDialect && (type === 'socket' || (type === 'media' && !slots.playing && !slots.play));
  const hasAppliance =
    actuators.length <= MOST_IN_ONE_HOUSING &&
    actuators.some((thing) => !isAccessory(thing) && !['socket', 'light'].includes(thing.type));
  const opaque = actuators.filter(({ slots }) => Object.keys(slots).join() === 'opaque');
  const guarded = actuators.find((thing) => isGuardedType(thing.type) && !opaque.includes(thing)) ?? opaque[0];
  return actuators.filter((thing) => {
    if (isSingledOut(thing, evidence) || actuators.length > MOST_IN_ONE_HOUSING + opaque.length) return true;
    return opaque.includes(thing) ? thing === guarded : !(hasAppliance && isAccessory(thing));
  });
}

/** Whether a sensor belongs to an actuator: one in its own part, or the only one in the housing. */
function accompanies({ type }: Thing, host: Thing, isBeside: boolean): boolean {
  if (CONTACTS.includes(type)) return host.type === 'lock' || host.type === 'gate';
  return type === 'meter' || (isBeside ? MEASURING.includes(type) : host.type === 'thermostat' && type === 'climate');
}

/** A motion sensor that also measures light is one thing; two thermometers are two, and so are two kinds of detector. */
function mergeSensors(sensors: Thing[]): Thing[] {
  const hosts: Thing[] = [];
  const names = sensors.flatMap(({ slots }) => Object.keys(slots));
  const areAllDifferent = new Set(names).size === names.length;
  const byPart = new Map<string, Thing>();
  for (const sensor of inOrder(sensors)) {
    const host = MEASURING.includes(sensor.type) ? (areAllDifferent ? hosts[0] : byPart.get(keyOf(sensor))) : undefined;
    if (host) absorb(host, sensor);
    else hosts.push(sensor);
    if (!byPart.has(keyOf(sensor))) byPart.set(keyOf(sensor), host ?? sensor);
  }
  return hosts;
}

/** The things of one housing as its owner would count them, with each sensor where it belongs. */
export function thingsInHousing(found: Thing[], upkeep: Links, evidence: Evidence): Thing[] {
  const { addOns = [], own = [] } = Object.groupBy(found, ({ isAddOn }) => (isAddOn ? 'addOns' : 'own'));
  return [...ownThings(own, upkeep, evidence), ...addOns.map((thing): Thing => ({ ...thing, isBuiltIn: true }))];
}

function ownThings(found: Thing[], upkeep: Links, evidence: Evidence): Thing[] {
  const actuators = realOutputs(found.filter(isActuator), evidence);
  const byPart = new Map(actuators.map((thing) => [keyOf(thing), thing]));
  const sensors = found
    .filter((thing) => classOf(thing.type) === 'sensor' && !isActuator(thing))
    .sort((a, b) => Number(byPart.has(keyOf(b))) - Number(byPart.has(keyOf(a))));
  const only = actuators.length === 1 ? actuators[0] : undefined;
  const isHeating = actuators.some(({ type }) => type === 'thermostat');
  const mayHaveChip = !isHeating && (actuators.length > 0 || sensors.some(({ slots }) => slots.consumption));
  const standalone: Thing[] = [];
  for (const sensor of sensors) {
    const beside = byPart.get(keyOf(sensor));
    const host = beside ?? only;
    // A thermostat's window flag is its guess from a falling temperature, not a window.
    const isInternal =
      (mayHaveChip && isChipTemperature(sensor, upkeep)) ||
      (beside?.type === 'thermostat' && CONTACTS.includes(sensor.type) && !sensor.isByDialect);
    if (isInternal && !evidence.isSingledOut(sensor.main.id)) continue;
    const clashes =
      host &&
      sensor.isByDialect &&
      Object.keys(sensor.slots).some(
        (slot) => host.slots[slot]?.status !== undefined && host.slots[slot].status !== sensor.slots[slot]!.status,
      );
    if (host && !clashes && accompanies(sensor, host, host === beside)) absorb(host, sensor);
    else standalone.push(sensor);
  }
  const things = [...actuators, ...mergeSensors(standalone)];
  const [first, ...others] = things;
  const isLeading = first && actuators.length <= 1 && others.every(({ type }) => type !== first.type);
  const isHousing = ['device', 'channel'].includes(evidence.entry(evidence.unitId)?.type ?? '');
  if (!isLeading || !isHousing) return things;
  return [
    first,
    ...others.map((thing): Thing => (thing.partId === first.partId ? { ...thing, isBuiltIn: true } : thing)),
  ];
}
