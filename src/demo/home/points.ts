/** A state's definition and its first value. */
export type Point = Omit<ioBroker.StateCommon, 'name'> & {
  name?: ioBroker.StringOrTranslated;
  value: ioBroker.StateValue;
  /** How far a sensor wanders from its first value. */
  drift?: number;
};

type Details = Partial<Point>;

export const PERCENT = { min: 0, max: 100, unit: '%' } as const;

export function reading(role: string, value: boolean | number | string, details: Details = {}): Point {
  return { role, type: typeof value as ioBroker.CommonType, read: true, write: false, value, ...details };
}

export function control(role: string, value: boolean | number | string, details: Details = {}): Point {
  return reading(role, value, { write: true, ...details });
}

export function button(role: string = 'button'): Point {
  return control(role, false, { read: false });
}

export function temperature(value: number): Point {
  return reading('value.temperature', value, { unit: '°C', drift: 0.6 });
}

export function humidity(value: number): Point {
  return reading('value.humidity', value, { ...PERCENT, drift: 3 });
}

export function power(watts: number): Point {
  return reading('value.power', watts, { unit: 'W' });
}

/** For a text that takes only these values. */
export function words(...values: string[]): Details {
  return { states: Object.fromEntries(values.map((value) => [value, value])) };
}

/** Labels for the values 0, 1, 2 and so on. */
export function choices(...labels: string[]): Details {
  return { min: 0, max: labels.length - 1, states: Object.fromEntries(labels.entries()) };
}
