import { Failure } from '../../common/failure.js';
import { COLOR_SLOTS, colorModelOf } from '../../devices/capabilities/color.js';
import { followsSchedule } from '../../devices/capabilities/heating.js';
import type { Device } from '../../devices/model/device.js';
import { BUTTON } from '../../devices/slots/codecs.js';
import { orderIn } from '../../devices/slots/orders.js';
import type { Readings } from '../../devices/slots/readings.js';
import type { Write as SlotWrite } from '../../devices/slots/slot.js';
import type { Check, Input, Snapshot, Source, Test, Write } from '../../rule-engine/program.js';
import { decoding, encoding } from './codings.js';
import { boundedInput, type Measure, measureOf, slotMeasure } from './measures.js';

const LEVELS = ['position', 'tilt', 'level', 'volume'];
/** Writing one of these can set off more than it undoes, so it is put back only where the rule has changed it. */
const IF_CHANGED = { mode: ['mode', 'resume'], muted: ['muted'], playing: ['playing', 'play', 'pause', 'stop'] };

export function holding(measure: Measure, name: string, test: Test = { equals: true }): Check {
  return { is: 'value', says: name, probes: [{ source: { name, inputs: measure.inputs }, test }] };
}

export const unless = (check: Check): Check => ({ is: 'none', says: check.says, of: [check] });

export function onlyIf(writes: Write[], when: Check | undefined): Write[] {
  return writes.map((write) =>
    when ? { ...write, when: write.when ? { is: 'all', says: when.says, of: [when, write.when] } : when } : write,
  );
}

function withSwitches({ slots }: Device, measure: Measure): Measure {
  const links = [slots.power, slots.brightness].flatMap((link) =>
    link?.command && link.slot.codec !== BUTTON ? link : [],
  );
  const inputs = measure.inputs.map((input): Input => {
    const link = links.find(({ command, status }) => (status ?? command)!.entry.id === input.read);
    if (!link) return input;
    const command = { read: link.command!.entry.id, as: decoding(link, link.command!) };
    const above = input.as?.above;
    return { ...input, switchedBy: above === undefined ? command : boundedInput(command, { above }) };
  });
  return { ...measure, inputs };
}

/** It is off, or on its way there. */
export function beingOff(device: Device, name: string): Check | undefined {
  const power = measureOf(device, 'power');
  return power && holding(withSwitches(device, power), name, { equals: false });
}

/** The writes that give a slot the value which it reports at that moment. */
function present(now: Readings, slot: string, name: string): Write[] {
  const [link, measure] = [now.device.slots[slot], slotMeasure(now.device, slot)];
  if (!link?.command || !measure || link.slot.codec === BUTTON) return [];
  const write = link.command.entry.id;
  const { inputs } = withSwitches(now.device, measure);
  if (link.status) return [{ write, from: { name, inputs }, as: encoding(now, slot) }];
  // Its own value is exact, where a percentage would be rounded.
  return [{ write, from: { name, inputs: [{ read: write, switchedBy: inputs[0]!.switchedBy && { read: write } }] } }];
}

/** A lamp shows either a colour or a white. Unless it says which, that is the one that changed last. */
function presentColor(now: Readings, name: string): Write[] {
  const [color, white] = [colorModelOf(now), ['colorTemperature']].map((slots) =>
    slots.flatMap((slot) => present(now, slot, name)),
  ) as [Write[], Write[]];
  if (color.length === 0 || white.length === 0) return [...color, ...white];
  const told = slotMeasure(now.device, 'showsWhite');
  const sourceOf = (writes: Write[]): Source => ({ name, inputs: writes.flatMap(({ from }) => from!.inputs) });
  const isColored: Check = told
    ? holding(told, name, { equals: false })
    : { is: 'newer', source: sourceOf(color), than: sourceOf(white) };
  return [...onlyIf(color, isColored), ...onlyIf(white, unless(isColored))];
}

function noWayBack(hint: string): Failure {
  return new Failure('unsupported', 'It does not report that, so it could not go back.', hint);
}

/** All that makes up how a device is. */
export function wholeSnapshot(now: Readings, name: string): Snapshot {
  const { device } = now;
  const of = (slot: string): Write[] => present(now, slot, name);
  const isOff = now.takes('power') || now.takes('brightness') ? beingOff(device, name) : undefined;
  const whileOn = (writes: Write[]): Write[] => onlyIf(writes, isOff && unless(isOff));
  const ifChanged = ([slot, changers]: [string, string[]]): Write[] =>
    of(slot).map((write) => ({
      ...write,
      ifChanged: changers.flatMap((one) => device.slots[one]?.command?.entry.id ?? []),
    }));
  const { brightness, tilt } = device.slots;
  const writes = [
    // Such a lamp's switch would bring it back at full brightness.
    ...onlyIf(of('power'), brightness?.command?.switchesOn ? isOff : undefined),
    ...Object.entries(IF_CHANGED).flatMap(ifChanged),
    ...(now.takes('power') ? whileOn(of('brightness')) : of('brightness')),
    ...whileOn([...presentColor(now, name), ...of('setpoint'), ...of('fanSpeed')]),
    // Slats that turn only with the next position go before it.
    ...(tilt?.command?.sentWith ? LEVELS.toReversed() : LEVELS).flatMap(of),
  ];
  if (writes.length === 0) throw noWayBack('Set its values yourself.');
  return { device: device.id, name, writes };
}

/** A change of mode may lose a set-point that the person has chosen. */
function setpointBesideMode(now: Readings, name: string): Write[] {
  const [mode, power] = [slotMeasure(now.device, 'mode'), slotMeasure(now.device, 'power')];
  const scheduled = mode?.inputs[0]!.as?.table?.filter(([, label]) => followsSchedule(label)) ?? [];
  const of = [
    ...scheduled.map(([, equals]) => holding(mode!, name, { equals })),
    ...(power ? [holding(power, name, { equals: false })] : []),
  ];
  return onlyIf(present(now, 'setpoint', name), { is: 'none', says: name, of });
}

/** What these states hold of a device, in the order in which to put it back. */
export function snapshotBefore(now: Readings, written: SlotWrite[], name: string): Snapshot {
  const { slots } = now.device;
  const names = written
    .flatMap((write) => write.carries ?? write)
    .flatMap((write) => {
      const order = orderIn(slots, write);
      if (order?.link.slot.isQualifier) return [];
      const slot = order && ['play', 'pause'].includes(order.name) ? 'playing' : order?.name;
      if (!slot || present(now, slot, name).length === 0) throw noWayBack('Use wait, and a second action.');
      if (slot === 'power' && slots.brightness?.command?.switchesOn) return ['power', 'brightness'];
      return COLOR_SLOTS.includes(slot) ? 'color' : slot;
    });
  const isOff = now.takes('power') && slots.brightness?.command?.switchesOn ? beingOff(now.device, name) : undefined;
  // What switches the lamp off comes last, or a colour would light it again.
  const rank = (slot: string): number => ['brightness', 'power'].indexOf(slot);
  const order = [...new Set(isOff && names.includes('brightness') ? [...names, 'power'] : names)];
  const writes = order
    .sort((a, b) => rank(a) - rank(b))
    .flatMap((slot) =>
      slot === 'color'
        ? presentColor(now, name)
        : onlyIf(
            present(now, slot, name),
            isOff && (slot === 'power' ? isOff : slot === 'brightness' ? unless(isOff) : undefined),
          ),
    );
  const losesSetpoint = names.includes('mode') && !names.includes('setpoint');
  return { device: now.device.id, name, writes: [...writes, ...(losesSetpoint ? setpointBesideMode(now, name) : [])] };
}
