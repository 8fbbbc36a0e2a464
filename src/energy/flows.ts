import type { EnergyMeterRow } from '../settings/energy-meters.js';

/** What a meter can measure. `device` is any one consumer, and `consumption` the whole home. */
export type Flow = Exclude<EnergyMeterRow['measures'], 'nothing'>;
export type HomeFlow = Exclude<Flow, 'device'>;

/** One way to read a state. A power that has both directions is read twice. */
export interface Meaning {
  flow: Flow;
  /** For a power: which of its signs is this flow. Without one, both are. */
  sign?: 1 | -1;
}

const OPPOSITES: Partial<Record<Flow, Flow>> = {
  gridImport: 'feedIn',
  feedIn: 'gridImport',
  batteryCharge: 'batteryDischarge',
  batteryDischarge: 'batteryCharge',
};

/** A power is this flow while it is positive, and the opposite one otherwise. */
export function bothWays(flow: Flow): Meaning[] {
  const opposite = OPPOSITES[flow];
  return opposite
    ? [
        { flow, sign: 1 },
        { flow: opposite, sign: -1 },
      ]
    : [{ flow }];
}
