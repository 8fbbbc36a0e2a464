import type { Entry } from '../../catalog/entry.js';
import { lastSegment, parentId } from '../../common/ids.js';
import { textOf } from '../../common/json.js';
import { translationsOf } from '../../common/text.js';
import { typeOf } from './device-types.js';
import type { Fragment, Slot } from './device.js';
import type { Evidence } from './evidence.js';

const ACTUAL_SLOTS: Partial<Record<Slot, Slot>> = {
  power: 'powerActual',
  brightness: 'brightnessActual',
  position: 'positionActual',
};
// More actuators than this make a hub, whose channels are unrelated things.
const MOST_IN_ONE_APPLIANCE = 4;

function isSingledOut({ main, partId, stem }: Fragment, evidence: Evidence): boolean {
  return (
    evidence.isSingledOut(main.id) ||
    (stem === undefined && partId !== evidence.unitId && evidence.isSingledOut(partId))
  );
}

function precedingChannel(partId: string): string {
  return `${parentId(partId)}.${Number(lastSegment(partId)) - 1}`;
}

/** The channel before the receivers reports what the output really does, under the same key but read-only. */
function withStatusChannel(chosen: Fragment, group: Fragment[], evidence: Evidence): Fragment {
  const statusId = precedingChannel(group[0]!.partId);
  const slots = { ...chosen.slots };
  const twinIds = group.filter((twin) => twin !== chosen).map(({ partId }) => partId);
  for (const [slot, actual] of Object.entries(ACTUAL_SLOTS) as [Slot, Slot][]) {
    const status: Entry | undefined = slots[slot] && evidence.entry(`${statusId}.${lastSegment(slots[slot].id)}`);
    if (!status || status.writable) continue;
    slots[actual] = status;
    twinIds.push(statusId);
  }
  return { ...chosen, slots, twinIds };
}

/** Homematic offers one output through several virtual channels. The one that the owner assigned is the one meant. */
function mergeVirtualChannels(actuators: Fragment[], evidence: Evidence): Fragment[] {
  const isVirtual = ({ partId }: Fragment): boolean =>
    textOf(evidence.entry(partId)?.extra.channelType).includes('VIRTUAL');
  const groups: Fragment[][] = [];
  for (const fragment of actuators) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    const continues =
      last?.partId === precedingChannel(fragment.partId) && lastSegment(last.main.id) === lastSegment(fragment.main.id);
    if (group && continues && isVirtual(fragment)) group.push(fragment);
    else groups.push([fragment]);
  }
  return groups.map((group) => {
    const chosen = group.find((fragment) => isSingledOut(fragment, evidence)) ?? group[0]!;
    return group.some(isVirtual) ? withStatusChannel(chosen, group, evidence) : chosen;
  });
}

/** Of the actuators that the detector sees in one thing, those that its owner would count. */
export function realOutputs(found: Fragment[], evidence: Evidence): Fragment[] {
  const actuators = mergeVirtualChannels(found, evidence);
  const isAppliance = ({ detected }: Fragment): boolean =>
    !['socket', 'light'].includes(typeOf(detected)) && !detected.startsWith('volume');
  const hasAppliance = actuators.length <= MOST_IN_ONE_APPLIANCE && actuators.some(isAppliance);
  const meant = new Set(actuators.filter((fragment) => isSingledOut(fragment, evidence)));
  return actuators.filter((fragment) => {
    if (meant.has(fragment)) return true;
    const isAccessory = fragment.detected === 'socket' || fragment.detected.startsWith('volume');
    const isNumberedOnly = translationsOf(evidence.entry(fragment.partId)?.name).every((name) => /:\d+$/.test(name));
    const isUnusedTwin = isNumberedOnly && /^\d+$/.test(lastSegment(fragment.partId)) && meant.size > 0;
    return !(hasAppliance && isAccessory) && !isUnusedTwin;
  });
}
