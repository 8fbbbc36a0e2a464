import type { Reading, Thing, Values } from '../model.js';

const SENSORS = {
  contact: { types: ['contact', 'window', 'door'], value: 'open' },
  motion: { types: ['motion'], value: 'motion' },
  smoke: { types: ['smoke_alarm'], value: 'alarm' },
  leak: { types: ['leak_alarm'], value: 'alarm' },
};

export type SensorKind = keyof typeof SENSORS;

/** A sensor that is either at rest or not: open, seeing motion, or raising an alarm. */
export function sensor(kind: SensorKind, atRest: Values, triggered: Values, ...further: Reading[]): Thing {
  const { types, value } = SENSORS[kind];
  return {
    kind,
    types,
    stateIds: Object.keys(triggered),
    readings: [
      { given: atRest, values: { [value]: false } },
      { given: triggered, values: { [value]: true } },
      ...further,
    ],
  };
}

/** A thermometer that is built into something else may be shown as part of that. */
export function climate(temperatureId: string, humidityId: string | undefined, hostTypes: string[]): Thing {
  return {
    kind: 'climate',
    types: ['climate', ...new Set(hostTypes)],
    stateIds: [temperatureId],
    readings: [
      { given: { [temperatureId]: 19.5 }, values: { temperature: 19.5 } },
      ...(humidityId ? [{ given: { [humidityId]: 55 }, values: { humidity: 55 } }] : []),
    ],
  };
}
