import type { ExternalDetectorState, Types } from '@iobroker/type-detector';
import { CORRECTIONS_KEY, type Entry, toEntry } from '../../catalog/entry.js';
import type { JsonRecord } from '../../common/json.js';
import { SLOTS } from '../../devices/capabilities/index.js';
import { detector } from '../../devices/detector-controls.js';
import { detectorTypeOf } from '../../devices/detector-types.js';
import { storedForm } from '../../devices/model/corrections.js';
import type { Device } from '../../devices/model/device.js';
import { BUTTON } from '../../devices/slots/codecs.js';
import { choicesOf } from '../../devices/slots/labels.js';
import { type Link, linksIn, type Point } from '../../devices/slots/slot.js';
import { isChoice, isFlag } from '../../rules/planning/codings.js';
import { asItIs, readFormula, unscaledFormula, writeFormula } from './formulas.js';
import { type Side, type Translation, translationBetween } from './translation.js';

/** The slots for a pattern's states whose roles say too little, by type and name. */
const UNNAMED: Record<string, string> = {
  'lock ACTUAL': 'lock',
  'lock OPEN': 'latch',
  'media STATE': 'playing',
  'media MUTE': 'muted',
  'slider ACTUAL': 'level',
  'percentage ACTUAL': 'level',
  'volume MUTE': 'muted',
};
/** The types to try for those whose own pattern asks for more than a device may have. A tilted window counts as open. */
const PLAINER: Record<string, string[]> = {
  windowTilt: ['window'],
  airQuality: ['temperature', 'humidity'],
  airCondition: ['airCondition', 'thermostat'],
  hue: ['hue', 'dimmer'],
  info: [],
};
const TOPS = new Map([['hue', 360], ...['red', 'green', 'blue', 'white'].map((name): [string, number] => [name, 255])]);

export interface AliasLayout {
  /** As ioBroker's type detector calls it. */
  type: string;
  role: string;
  /** By their names in the pattern, the `common` of each state. */
  states: Map<string, JsonRecord>;
  /** The slots that it has no state for. */
  leftOut: string[];
}

type Samples = ReadonlyMap<string, ioBroker.State>;

interface Source {
  slot: string;
  link: Link;
  point: Point;
  isCommand: boolean;
  isOpposite?: boolean;
}

function sourceFor(
  { slots }: Device,
  type: string,
  { name, defaultRole = '', write }: ExternalDetectorState,
): Source | undefined {
  const own = UNNAMED[`${type} ${name}`];
  const isReport = name.endsWith('ACTUAL') || write === false;
  for (const [slot, link] of linksIn(slots)) {
    const { commandRole, statusRole } = link.slot;
    if (link.command && !isReport && (own ? slot === own : commandRole?.test(defaultRole)))
      return { slot, link, point: link.command, isCommand: true };
    if (link.status && (own ? slot === own : statusRole?.test(defaultRole)))
      return { slot, link, point: link.status, isCommand: false };
  }
  const { reachable } = slots;
  return name === 'UNREACH' && reachable?.status
    ? { slot: 'reachable', link: reachable, point: reachable.status, isCommand: false, isOpposite: true }
    : undefined;
}

/** How ioBroker's convention has the value: a flag as true and false, a share in percent, a colour temperature in kelvin. */
function conventionFor({ slot, link, point }: Source, { defaultUnit }: ExternalDetectorState): JsonRecord {
  const { valueType: type, unit, min, max, step } = point.entry;
  if (isFlag(link) || link.slot.codec === BUTTON) return { type: 'boolean' };
  if (isChoice(link, point)) return { type, states: Object.fromEntries(choicesOf(point)) };
  if (link.slot.codec.endsOf) return { type, unit: '%', min: 0, max: 100 };
  if (TOPS.has(slot)) return { type, unit: defaultUnit, min: 0, max: TOPS.get(slot) };
  if (slot !== 'colorTemperature') return { type, unit: point.unit ?? unit, min, max, step };
  const kelvins = (point.range ?? [min, max]).map((end) => end && link.slot.codec.decode(point, end));
  return {
    type,
    unit: 'K',
    ...(kelvins.every(Boolean) && { min: Math.min(...(kelvins as number[])), max: Math.max(...(kelvins as number[])) }),
  };
}

/** `reporter` is the state to read, where the device has one of its own and the pattern has none for it. */
function aliasCommonFor(
  source: Source,
  state: ExternalDetectorState,
  samples: Samples,
  reporter: Point = source.point,
): JsonRecord | undefined {
  const { link, point, isCommand, isOpposite } = source;
  // No alias can speak for a detector's several states or a colour wheel with a white, or know an unsure direction.
  if (link.further?.length || point.isUnsure || point.white !== undefined) return undefined;
  const isButton = link.slot.codec === BUTTON;
  const common = {
    name: state.name,
    role: state.defaultRole,
    read: !isButton,
    write: isCommand,
    ...conventionFor(source, state),
  };
  const entry: Entry = toEntry('alias.0.new', { type: 'state', common });
  const own: Side = {
    link: isOpposite ? { slot: SLOTS.get('unreachable')! } : link,
    point: { ...link.slot.convention, entry },
  };
  /** Null where the values cannot be converted. */
  const formulaFor = (
    real: Point,
    make: (translation: Translation) => string | undefined,
  ): string | undefined | null => {
    const translation = translationBetween(own, {
      link,
      point: real,
      sample: samples.get(real.entry.id)?.val,
      isOpposite,
    });
    if (translation.differs) return make(translation) ?? null;
    return unscaledFormula(entry, real.entry);
  };
  const read = formulaFor(reporter, (translation) => readFormula(translation, asItIs, entry));
  const write = isCommand
    ? formulaFor(point, (translation) => writeFormula(translation, asItIs, asItIs, point.entry))
    : undefined;
  if (read === null || write === null) return reporter === point ? undefined : aliasCommonFor(source, state, samples);
  const id = reporter.entry === point.entry ? point.entry.id : { read: reporter.entry.id, write: point.entry.id };
  return { ...common, alias: { id, read, write } };
}

function isDetected({ type, role, states }: AliasLayout): boolean {
  const id = 'alias.0.new';
  const objects = Object.fromEntries([
    [id, { _id: id, type: 'channel', common: { role } }],
    ...[...states].map(([name, common]) => [`${id}.${name}`, { _id: `${id}.${name}`, type: 'state', common }]),
  ]) as Record<string, ioBroker.Object>;
  return Boolean(new (detector())().detect({ objects, id, allowedTypes: [type as Types] })?.length);
}

function layoutAs(type: string, device: Device, samples: Samples): AliasLayout {
  const pattern = Object.values(detector().getPatterns()).find((one) => (one.type as string) === type)?.states ?? [];
  const [states, used] = [new Map<string, JsonRecord>(), new Set<string>()];
  const sources = new Map(
    pattern.filter((one) => one?.defaultRole).map((state) => [state, sourceFor(device, type, state)]),
  );
  for (const [state, source] of sources) {
    const isReported = [...sources.values()].some((other) => other?.slot === source?.slot && !other?.isCommand);
    const isTaken = !source || states.has(state.name) || used.has(`${source.slot} ${source.isCommand}`);
    const common = isTaken
      ? undefined
      : aliasCommonFor(source, state, samples, isReported ? undefined : source.link.status);
    if (!common) continue;
    states.set(state.name, JSON.parse(JSON.stringify(common)) as JsonRecord);
    used.add(`${source!.slot} ${source!.isCommand}`).add(source!.slot);
  }
  // ioBroker knows a siren or a valve only as a socket, and "all sockets off" must not reach them.
  if (type === 'socket' && device.type !== type && states.has('SET'))
    states.get('SET')!.custom = { [CORRECTIONS_KEY]: storedForm({ type: device.type }) };
  const role = pattern.find((one) => one?.defaultChannelRole)?.defaultChannelRole ?? type;
  return { type, role, states, leftOut: linksIn(device.slots).flatMap(([slot]) => (used.has(slot) ? [] : slot)) };
}

/** Undefined for a device that ioBroker's type detector would not recognise in any such form. */
export function aliasLayoutOf(device: Device, samples: Samples): AliasLayout | undefined {
  const own = detectorTypeOf(device);
  return (PLAINER[own] ?? [own]).map((type) => layoutAs(type, device, samples)).find(isDetected);
}
