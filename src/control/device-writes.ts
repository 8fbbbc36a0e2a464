import { Failure } from '../common/failure.js';
import type { RequestedValues } from '../devices/capabilities/capability.js';
import { ACTIONS, actionsOf, capabilitiesOf, SETTINGS } from '../devices/capabilities/index.js';
import { isOpen } from '../devices/capabilities/position.js';
import { isPowered } from '../devices/capabilities/power.js';
import type { Device } from '../devices/model/device.js';
import type { Readings } from '../devices/slots/readings.js';
import type { Write } from '../devices/slots/slot.js';

/** The two sides of a toggle, and the slots that tell which one a device is on, best first. */
export interface Toggle {
  on: RequestedValues;
  off: RequestedValues;
  slots: string[];
  isOn(now: Readings): boolean | undefined;
}

const at = (number: number): RequestedValues => ({ position: { number, isRelative: false, unit: '' } });

const TOGGLES: Toggle[] = [
  { on: { action: 'play' }, off: { action: 'pause' }, slots: ['playing'], isOn: (now) => now.flag('playing') },
  { on: { power: true }, off: { power: false }, slots: ['power', 'brightness'], isOn: isPowered },
  {
    on: at(100),
    off: at(0),
    slots: ['position', 'contact', 'gate'],
    isOn: (now) => isOpen(now) ?? (now.number('position') === undefined ? undefined : now.number('position')! > 0),
  },
];

/** A light without a transition of its own is still switched, so `fade` is never lacking. */
function lackingIn({ slots }: Device, requested: RequestedValues): string[] {
  return Object.entries(requested).flatMap(([name, wanted]) => {
    if (name === 'action') return actionsOf(slots).includes(String(wanted)) ? [] : [`action ${String(wanted)}`];
    const isOffered =
      name === 'toggle' ? toggleOf({ slots } as Device) : name === 'fade' || SETTINGS.get(name)!.isOffered(slots);
    return isOffered ? [] : [name];
  });
}

export function toggleOf(device: Device): Toggle | undefined {
  return TOGGLES.find(({ on, off }) => lackingIn(device, on).length + lackingIn(device, off).length === 0);
}

export function canDo(device: Device, requested: RequestedValues): boolean {
  return lackingIn(device, requested).length === 0;
}

function checkPossible(device: Device, requested: RequestedValues): void {
  const [capabilities, actions] = [capabilitiesOf(device.slots), actionsOf(device.slots)];
  if (device.polarity === 'unknown' && ['locked', 'position', 'toggle'].some((name) => name in requested)) {
    throw new Failure(
      'unsupported',
      'It is not known which value opens it and which closes it.',
      "The owner can say so on the console's Home page, or with type and inverted in organize_objects.",
    );
  }
  const lacking = lackingIn(device, requested);
  if (lacking.length === 0) return;
  const abilities = [...capabilities, ...actions.map((name) => `action ${name}`)];
  const has =
    abilities.length > 0
      ? `It has ${abilities.join(', ')}.`
      : device.slots.opaque
        ? 'Its commands are not understood.'
        : 'It only reports, and takes no commands.';
  throw new Failure(
    'unsupported',
    `It has no ${lacking.join(' and no ')}. ${has}`,
    'Use what it has, or tell the person.',
    {
      capabilities,
      actions: actions.length > 0 ? actions : undefined,
    },
  );
}

function toggled(now: Readings, { toggle: _toggle, ...others }: RequestedValues): RequestedValues {
  const toggle = toggleOf(now.device)!;
  const isOn = toggle.isOn(now);
  if (isOn !== undefined) return { ...others, ...(isOn ? toggle.off : toggle.on) };
  throw new Failure(
    'unavailable',
    'It has not reported whether it is on or open, so it cannot be toggled.',
    'Say which is wanted.',
  );
}

/** What to write to which of a device's states, in order. */
export function writesFor(now: Readings, asked: RequestedValues): Write[] {
  checkPossible(now.device, asked);
  const requested = asked.toggle ? toggled(now, asked) : asked;
  const settings = [...SETTINGS].filter(([name, setting]) => name in requested && setting.isOffered(now.device.slots));
  const planned: Write[] = [];
  for (const [name, setting] of settings) planned.push(...setting.plan(requested[name], now, requested, planned));
  const way = ACTIONS.get(String(requested.action))?.ways.find(([slot]) => now.takes(slot));
  if (way) planned.push(now.write(...way));
  // Where two fields end in one state, as a fan's power and its speed may, the later and finer one holds.
  const writes = [...new Map(planned.map((write) => [write.entry.id, write])).values()];
  return settings.reduce((soFar, [name, setting]) => setting.wrap?.(requested[name], now, soFar) ?? soFar, writes);
}
