import detectorModule, { type Types } from '@iobroker/type-detector';
import type { Entry } from '../../catalog/entry.js';
import { lastSegment } from '../../common/ids.js';
import { byPrecedence, USEFUL_DETECTED } from './device-types.js';
import type { Fragment } from './device.js';
import type { Evidence } from './evidence.js';
import type { Part } from './parts.js';
import { sharpenedRole } from './roles.js';
import { slotFor } from './slot-names.js';

const ChannelDetector = detectorModule.default;
const ROOT = 'thing.0.part';
const SHAPES_KEPT = 2000;
// These belong to the whole thing and are looked up by role; the detector misses several and takes sticky ones.
const UPKEEP_NAMES = new Set([
  'UNREACH',
  'LOWBAT',
  'BATTERY',
  'MAINTAIN',
  'ERROR',
  'WORKING',
  'RSSI',
  'CONNECTED',
  'IGNORE',
]);

/** A finding in terms of positions in the part's list of states, so that it holds for every part of the same shape. */
interface Finding {
  detected: string;
  states: { name: string; index: number; required: boolean }[];
}

/** Homes hold many copies of few models, and the detector takes about a millisecond for each part. */
const findingsByShape = new Map<string, Finding[]>();

function commonOf(state: Entry, role: string): object {
  const { valueType: type, readable: read, writable: write, min, max, unit, labels: states } = state;
  return { role, type, read, write, min, max, unit, states };
}

function runDetector(keys: string[], commons: object[]): Finding[] {
  const ids = keys.map((key, index) => `${ROOT}.${index}.${key}`);
  const objects = Object.fromEntries([
    [ROOT, { _id: ROOT, type: 'device', common: {} }],
    ...ids.map((id, index) => [id, { _id: id, type: 'state', common: commons[index] }]),
  ]) as Record<string, ioBroker.Object>;
  const controls = new ChannelDetector().detect({
    objects,
    id: ROOT,
    allowedTypes: USEFUL_DETECTED as Types[],
    prioritizedTypes: [
      ['hue', 'rgb'],
      ['rgbSingle', 'hue'],
      ['rgbwSingle', 'rgbSingle'],
    ],
    limitTypesToOneOf: [['rgb', 'rgbSingle', 'rgbwSingle', 'hue', 'cie', 'ct', 'dimmer', 'light']],
  });
  return (controls ?? []).map(({ type, states }) => ({
    detected: type,
    states: states
      .filter(({ id, name }) => id && !UPKEEP_NAMES.has(name))
      .map(({ id, name, required, requiredOneOf }) => ({
        name,
        index: ids.indexOf(id),
        required: required === true || requiredOneOf !== undefined,
      })),
  }));
}

function findingsFor(part: Part, evidence: Evidence): Finding[] {
  const keys = part.states.map(({ id }) => lastSegment(id));
  const roles = [...new Set(part.states.map(({ role }) => role))];
  const commons = part.states.map((state) => commonOf(state, sharpenedRole(state, roles, evidence)));
  const shape = JSON.stringify([keys, commons]);
  const findings = findingsByShape.get(shape) ?? runDetector(keys, commons);
  if (findingsByShape.size >= SHAPES_KEPT) findingsByShape.clear();
  findingsByShape.set(shape, findings);
  return findings;
}

function toFragment({ detected, states }: Finding, part: Part): Fragment[] {
  const named = states.map(({ name, index, required }) => ({ name, required, entry: part.states[index]! }));
  const main = named.find(({ required }) => required)?.entry;
  if (!main) return [];
  const fragment: Fragment = { detected, main, slots: {}, others: {}, partId: part.id, stem: part.stem, twinIds: [] };
  for (const { name, entry } of named) {
    const slot = slotFor(detected, name);
    if (slot && !fragment.slots[slot]) fragment.slots[slot] = entry;
    else fragment.others[name] ??= entry;
  }
  const { slots, others } = fragment;
  // For a lock the detector takes any read-only flag as its status and any button as its latch.
  if (detected === 'lock' && others.ACTUAL && /^(?:actual|state|status)$/i.test(lastSegment(others.ACTUAL.id)))
    slots.lockActual = others.ACTUAL;
  if (detected === 'lock' && slots.open && !/open|latch/i.test(lastSegment(slots.open.id))) {
    slots.open = part.states.find(({ id, role }) => role.startsWith('button') && /open|latch/i.test(lastSegment(id)));
    if (!slots.open) delete slots.open;
  }
  if (detected === 'lock' && slots.contact?.role === 'state') delete slots.contact;
  // A voltage alone is a battery's or a power supply's, not a meter.
  if (detected === 'electricity' && !slots.watts && !slots.energy) return [];
  return [{ ...fragment, main: slots.power && 'brightness' in slots ? slots.power : main }];
}

/** What the type detector makes of one part, most telling first. */
export function detectFragments(part: Part, evidence: Evidence): Fragment[] {
  return findingsFor(part, evidence)
    .flatMap((finding) => toFragment(finding, part))
    .sort(byPrecedence);
}
