/** One thing that a Zigbee device reports or takes, as zigbee-herdsman-converters describes it. */
export interface Expose {
  type: string;
  name?: string;
  property?: string;
  endpoint?: string;
  access?: number;
  unit?: string;
  values?: string[];
  value_on?: unknown;
  value_off?: unknown;
  value_min?: number;
  value_max?: number;
  features?: Expose[];
}

export interface Definition {
  model: string;
  vendor: string;
  description: string;
  exposes: Expose[];
}

type Prepared = Omit<Definition, 'exposes'> & { exposes: Expose[] | ((device: object, options: object) => Expose[]) };

export const isReported = ({ access = 0 }: Expose) => (access & 1) > 0;
export const isSettable = ({ access = 0 }: Expose) => (access & 2) > 0;

/** Every model. Where the exposes depend on the single device, these are the ones that its documentation shows. */
export function definitions(load: NodeJS.Require): Definition[] {
  const { prepareDefinition } = load('zigbee-herdsman-converters') as { prepareDefinition: (raw: unknown) => Prepared };
  const { default: all } = load('zigbee-herdsman-converters/devices/index') as { default: unknown[] };
  return all.map((raw) => {
    const { exposes, ...rest } = prepareDefinition(raw);
    return { ...rest, exposes: typeof exposes === 'function' ? exposes({ isDummyDevice: true }, {}) : exposes };
  });
}
