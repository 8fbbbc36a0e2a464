import { hasColor } from '../color.js';
import { type Device, pickSlots, type Slots } from '../model/device.js';
import { CAPABILITIES, type Capability } from './wishes.js';

const NEEDS: Record<Capability, (slots: Slots) => unknown> = {
  power: ({ power, brightness }) => power ?? brightness,
  brightness: ({ brightness }) => brightness,
  color: hasColor,
  // Some lamps count colour temperature in percent of a range that they do not state.
  color_temperature: ({ colorTemperature }) =>
    colorTemperature && colorTemperature.unit !== '%' && (colorTemperature.max ?? 500) > 255,
  position: ({ position, gate, open, close }) => position ?? gate ?? (open && close),
  temperature: ({ setpoint }) => setpoint,
  mode: ({ mode }) => mode,
  volume: ({ volume }) => volume,
  locked: ({ lock }) => lock,
  stop: ({ stop }) => stop,
};

export function capabilitiesOf({ slots }: Device): Capability[] {
  const writable = pickSlots(slots, (_, entry) => entry.writable);
  return CAPABILITIES.filter((capability) => NEEDS[capability](writable));
}
