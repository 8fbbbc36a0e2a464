import type { Values } from '../model.js';
import { type Expose, isReported, isSettable } from './exposes.js';
import type { Send } from './messages.js';

export type Payload = Record<string, unknown>;

/** How both Zigbee adapters describe a state to themselves. */
export interface StateDescription {
  id: string;
  write?: boolean;
  states?: Record<string, string>;
  prop?: string;
  setattr?: string;
  epname?: string;
  /** Set on one part of a value, such as the red of a colour. */
  compositeState?: string;
  compositeKey?: string;
  setter?: (value: unknown, options: object) => unknown;
  getter?: (payload: Payload) => unknown;
}

interface LinkedState extends StateDescription {
  fullId: string;
  property: string;
}

function propertyOf(
  { id, prop, setattr, epname, compositeState, compositeKey }: StateDescription,
  exposed: Set<unknown>,
) {
  if (compositeState === 'color') return compositeKey!.replace(/_(?:xy|rgb|hs)/, '');
  if (compositeState) return id;
  const atEndpoint = (key?: string) => (key && epname && !key.endsWith(`_${epname}`) ? `${key}_${epname}` : key);
  return [atEndpoint(prop), id, atEndpoint(setattr)].find((key) => exposed.has(key)) ?? id;
}

/** Carries values between the states of one device and its properties, through the adapter's setters and getters. */
export class ZigbeeLink {
  private readonly states: LinkedState[];

  constructor(deviceId: string, descriptions: StateDescription[], exposes: Expose[]) {
    const exposed = new Set(
      exposes.flatMap((expose) => [expose, ...(expose.features ?? [])]).map(({ property }) => property),
    );
    this.states = descriptions.map((state) => ({
      ...state,
      fullId: `${deviceId}.${state.id}`,
      property: propertyOf(state, exposed),
    }));
  }

  readonly send: Send = ([id, value]) => {
    const state = this.states.find(({ fullId }) => fullId === id);
    if (!state) return [[id, value]];
    if (state.compositeState) return [[state.property, { [state.id.split('.').at(-1)!]: value }]];
    return [[state.property, state.setter ? state.setter(value, {}) : value]];
  };

  /** The values that the adapter stores when the device reports this. */
  receive(payload: Payload): Values {
    const values = this.states
      .filter(({ property }) => property in payload)
      .map(({ fullId, property, getter }) => [fullId, getter ? getter(payload) : payload[property]]);
    return Object.fromEntries(values.filter(([, value]) => value !== undefined)) as Values;
  }

  idsOf(...exposes: (Expose | undefined)[]): string[] {
    return exposes.flatMap((expose) => this.statesOf(expose)).map(({ fullId }) => fullId);
  }

  labelsOf(expose: Expose): string[] {
    return this.statesOf(expose).flatMap(({ states }) => Object.keys(states ?? {}));
  }

  /** The first with one of these names that the device takes and the adapter has a state for. */
  settable(among: Expose[], ...names: string[]): (Expose & { property: string }) | undefined {
    return this.find(among, names, (expose) => isSettable(expose) && this.statesOf(expose).some(({ write }) => write));
  }

  reported(among: Expose[], ...names: string[]): (Expose & { property: string }) | undefined {
    return this.find(among, names, (expose) => isReported(expose) && this.statesOf(expose).length > 0);
  }

  private find(among: Expose[], names: string[], fits: (expose: Expose) => boolean) {
    return among.find(
      (expose): expose is Expose & { property: string } => names.includes(expose.name!) && fits(expose),
    );
  }

  private statesOf(expose: Expose | undefined): LinkedState[] {
    return this.states.filter(({ property }) => property === expose?.property);
  }
}
