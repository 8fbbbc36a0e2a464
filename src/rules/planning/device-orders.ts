import { Failure } from '../../common/failure.js';
import { textOf } from '../../common/json.js';
import { isSameUnit } from '../../common/typed-input.js';
import { toggleOf, writesFor } from '../../control/device-writes.js';
import type { RequestedValues } from '../../devices/capabilities/capability.js';
import { type Amount, isStep, percentOf } from '../../devices/capabilities/typed-values.js';
import type { Readings } from '../../devices/slots/readings.js';
import type { Write as SlotWrite } from '../../devices/slots/slot.js';
import type { Check, Scalar, Source, Write } from '../../rule-engine/program.js';
import { encoding, isChoice } from './codings.js';
import type { Comparable } from './comparable.js';
import { checkAlike } from './comparisons.js';
import { bounded, measureOf, measureSetBy, slotMeasure } from './measures.js';
import { omitting } from './rule-parts.js';
import { holding, onlyIf, unless } from './snapshots.js';

/** Writes that are fixed now, with what a script makes of them. */
export interface Orders {
  /** Those that stand for all the others, for checking rights and for finding the way back. */
  samples: SlotWrite[];
  writes: Write[];
}

const SLOT_OF: Record<string, string> = {
  temperature: 'setpoint',
  color_temperature: 'colorTemperature',
  fan_speed: 'fanSpeed',
};
const NUMBERS = ['brightness', 'position', 'tilt', 'volume', 'level', 'temperature', 'color_temperature', 'fan_speed'];
const absolute = (number: number): Amount => ({ number, isRelative: false, unit: '' });

const unsupported = (message: string): Failure => new Failure('unsupported', message, 'Give the value itself.');

function fixed(now: Readings, requested: RequestedValues, when?: Check): Orders {
  const samples = writesFor(now, requested);
  return {
    samples,
    writes: onlyIf(
      samples.map(({ entry, value }) => ({ write: entry.id, value: value as Scalar })),
      when,
    ),
  };
}

const joined = (...all: Orders[]): Orders => ({
  samples: all.flatMap(({ samples }) => samples),
  writes: all.flatMap(({ writes }) => writes),
});

function toggled(now: Readings, { toggle: _toggle, ...others }: RequestedValues, name: string): Orders {
  const [{ device }, toggle] = [now, toggleOf(now.device)];
  const field = toggle && ('action' in toggle.on ? 'playing' : 'power' in toggle.on ? 'power' : 'open');
  const measure =
    field &&
    (measureOf(device, field) ??
      (field === 'open' ? bounded(measureOf(device, 'position'), field, { above: 0 }) : undefined));
  if (!measure) throw unsupported('It does not report whether it is on or open.');
  const isOn = holding(measure, name);
  return joined(fixed(now, { ...others, ...toggle.off }, isOn), fixed(now, { ...others, ...toggle.on }, unless(isOn)));
}

/** The write of a number that is known only when the rule runs. */
function computed(now: Readings, field: string, from: Source, step?: number): Orders {
  const slot = SLOT_OF[field] ?? field;
  const link = now.device.slots[slot];
  if (!NUMBERS.includes(field) || !link?.command || link.command.sentWith || isChoice(link, link.command))
    throw unsupported(`Its ${field} cannot be worked out when the rule runs.`);
  const { entry } = link.command;
  const own: Write['range'] = [entry.min ?? null, entry.max ?? null];
  const range: Write['range'] = slot === 'colorTemperature' ? [1500, 10_000] : link.slot.codec.endsOf ? [0, 100] : own;
  return {
    samples: [now.write(slot, range[1] ?? range[0] ?? 0)],
    writes: [{ write: entry.id, from, step, range, as: encoding(now, slot) }],
  };
}

function stepped(now: Readings, field: string, { number, unit }: Amount, name: string): Orders {
  const measure = slotMeasure(now.device, SLOT_OF[field] ?? field, measureSetBy(field));
  if (!measure) throw unsupported(`It does not report its ${field}, so a step cannot be taken.`);
  if (unit && measure.unit && !isSameUnit(unit, measure.unit))
    throw unsupported(`It counts in ${measure.unit}, not in ${unit}.`);
  const step = computed(now, field, { name, inputs: measure.inputs }, number);
  const power = field === 'brightness' && now.takes('power') ? measureOf(now.device, 'power') : undefined;
  if (!power) return step;
  // As with control_device, a lamp that is off starts from 0, and one that reaches 0 is switched off.
  const isOff = holding(power, name, { equals: false });
  const atEnd: Check =
    number > 0 ? isOff : { is: 'any', says: name, of: [isOff, holding(measure, name, { below: 0.5 - number })] };
  const within = step.writes.map((write): Write => ({ ...write, range: [1, 100] }));
  return joined(fixed(now, { brightness: absolute(Math.max(0, number)) }, atEnd), {
    ...step,
    writes: onlyIf(within, unless(atEnd)),
  });
}

export function stepsIn(requested: RequestedValues): [field: string, step: Amount][] {
  return Object.entries(requested).flatMap(([field, wanted]): [string, Amount][] => {
    const amount =
      field === 'fan_speed' && /^\s*[+-]/.test(textOf(wanted)) ? percentOf(wanted as string, field) : wanted;
    return isStep(amount) ? [[field, amount as Amount]] : [];
  });
}

/** What `set` comes to for one device, whenever it is carried out. */
export function ordersFor(now: Readings, requested: RequestedValues, name: string): Orders {
  if (requested.toggle) return toggled(now, requested, name);
  const steps = stepsIn(requested);
  if (steps.length === 0) return fixed(now, requested);
  if (requested.fade) throw unsupported('In a rule, fade does not go with a step.');
  const others = omitting(
    requested,
    steps.map(([field]) => field),
  );
  const rest = Object.keys(others).length > 0 ? [fixed(now, others)] : [];
  return joined(...rest, ...steps.map(([field, step]) => stepped(now, field, step, name)));
}

export function copyFor(now: Readings, field: string, other: Comparable, name: string): Orders {
  const own = measureOf(now.device, measureSetBy(field));
  checkAlike(other, { kind: field === 'power' ? 'flag' : 'number', source: { name, inputs: [], unit: own?.unit } });
  if (field !== 'power') return computed(now, field, other.source);
  const when = (equals: boolean): Check => ({
    is: 'value',
    says: other.source.name,
    probes: [{ source: other.source, test: { equals } }],
  });
  return joined(fixed(now, { power: true }, when(true)), fixed(now, { power: false }, when(false)));
}
