import { createHash } from 'node:crypto';
import { createRequire } from 'node:module';
import type detectorModule from '@iobroker/type-detector';
import type { Types } from '@iobroker/type-detector';
import { LRUCache } from 'lru-cache';
import type { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { lastSegment, parentId } from '../common/ids.js';
import { memoized } from '../common/memoized.js';
import { detectorTypeOf } from './detector-types.js';
import type { Device } from './model/device.js';
import { isSetting } from './model/vocabulary.js';

const load = createRequire(import.meta.url);

/** Loaded when first needed, which in many homes is never. */
export const detector = (): typeof detectorModule.default =>
  (load('@iobroker/type-detector') as typeof detectorModule).default;

type Control = [name: string, state: Entry];

const ROOT = 'thing.0.part';
const MOST_STATES = 200;
// These belong to the whole housing, and the detector takes sticky ones.
const UPKEEP = new Set(['UNREACH', 'LOWBAT', 'BATTERY', 'MAINTAIN', 'ERROR', 'WORKING', 'RSSI', 'CONNECTED', 'IGNORE']);

/** Homes hold many copies of few models, and the detector takes about a millisecond for each. */
const byShape = new LRUCache<string, [name: string, index: number][]>({ max: 4000 });
const byDevice = new WeakMap<Device['slots'], Control[]>();

function detect(type: string, keys: string[], commons: object[]): [string, number][] {
  const ids = keys.map((key, index) => `${ROOT}.${index}.${key}`);
  const objects = Object.fromEntries([
    [ROOT, { _id: ROOT, type: 'device', common: {} }],
    ...ids.map((id, index) => [id, { _id: id, type: 'state', common: commons[index] }]),
  ]) as Record<string, ioBroker.Object>;
  const allowedTypes = [type, 'electricity'] as Types[];
  const found = new (detector())().detect({ objects, id: ROOT, allowedTypes }) ?? [];
  return found
    .flatMap(({ states }) => states.filter(({ id, name }) => id && !UPKEEP.has(name)))
    .map(({ id, name }) => [name, ids.indexOf(id)]);
}

/** The states beside a device's main one that ioBroker's type detector has a name for, such as EFFECT or VOLTAGE. */
export function detectorControls(device: Device, catalog: Catalog): Control[] {
  const key = device.slots;
  const known = byDevice.get(key);
  if (known) return known;
  const branch = parentId(device.main.id);
  const below = device.id === device.main.id ? [] : catalog.below(branch);
  const states = below
    .filter((state) => state.type === 'state' && parentId(state.id) === branch && !isSetting(state))
    .slice(0, MOST_STATES);
  const keys = states.map(({ id }) => lastSegment(id));
  const commons = states.map(({ role, valueType: type, readable: read, writable: write, min, max, unit, labels }) => ({
    role,
    type,
    read,
    write,
    min,
    max,
    unit,
    states: labels,
  }));
  const type = detectorTypeOf(device);
  const shape = createHash('sha1')
    .update(JSON.stringify([type, keys, commons]))
    .digest('base64');
  const named = states.length > 0 && type !== 'info' ? memoized(byShape, shape, () => detect(type, keys, commons)) : [];
  const controls = named.map(([name, index]): Control => [name, states[index]!]);
  byDevice.set(key, controls);
  return controls;
}
