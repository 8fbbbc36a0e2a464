import type { Thing } from '../model.js';
import { type Definition, type Expose, isSettable } from './exposes.js';
import { climate, sensor, type SensorKind } from './sensors.js';
import { type StateDescription, ZigbeeLink } from './zigbee-link.js';
import { ZigbeeOutputs } from './zigbee-outputs.js';

const SENSOR_KINDS: Record<string, SensorKind> = {
  contact: 'contact',
  occupancy: 'motion',
  presence: 'motion',
  smoke: 'smoke',
  smoke_state: 'smoke',
  gas: 'smoke',
  carbon_monoxide: 'smoke',
  water_leak: 'leak',
};

function restAndAlarm({ type, name, property, values, value_off, value_on }: Expose): unknown[] | undefined {
  if (type === 'enum' && values!.includes('alarm')) return [values!.includes('normal') ? 'normal' : 'none', 'alarm'];
  if (type !== 'binary') return undefined;
  if (name !== 'contact') return [value_off, value_on];
  // Level switches and a gate's end stops borrow the name, with other values or properties.
  return typeof value_on === 'boolean' && property!.startsWith('contact') ? [true, false] : undefined;
}

function sensors(exposes: Expose[], link: ZigbeeLink): Thing[] {
  // A thermostat's occupancy says which set-point holds.
  const isThermostat = exposes.some(({ type }) => type === 'climate');
  const reported = exposes.flatMap((expose) => link.reported([expose], ...Object.keys(SENSOR_KINDS)) ?? []);
  const found = reported.flatMap((expose) => {
    const [kind, values] = [SENSOR_KINDS[expose.name!]!, restAndAlarm(expose)];
    return values && !(kind === 'motion' && isThermostat) ? [{ kind, property: expose.property, values }] : [];
  });
  const atRest = link.receive(Object.fromEntries(found.map(({ property, values }) => [property, values[0]])));
  return found.map(({ kind, property, values }) => {
    const triggered = link.receive({ [property]: values[1] });
    return { ...sensor(kind, atRest, { ...atRest, ...triggered }), stateIds: Object.keys(triggered) };
  });
}

function thermometers(exposes: Expose[], link: ZigbeeLink, outputs: Thing[], others: Thing[]): Thing[] {
  if (outputs.some(({ kind }) => kind === 'thermostat')) return [];
  const has = (...names: string[]) => exposes.some(({ name }) => names.includes(name!));
  const isMeter = has('power', 'energy');
  const hostTypes = [...outputs, ...others].flatMap(({ types }) => types);
  if (isMeter) hostTypes.push('meter');
  if (has('action')) hostTypes.push('button');
  const measuresMore = exposes.some(
    (expose) =>
      expose.type === 'numeric' &&
      !isSettable(expose) &&
      !/^(?:temperature|humidity|pressure|battery|voltage|linkquality)$/.test(expose.name!),
  );
  if (measuresMore) hostTypes.push('sensor');
  return exposes
    .filter((expose) => expose.name === 'temperature' && expose.unit === '°C' && !isSettable(expose))
    .flatMap((temperature) => {
      const beside = exposes.filter(({ endpoint }) => endpoint === temperature.endpoint);
      const [[temperatureId], [humidityId]] = [link.idsOf(temperature), link.idsOf(link.reported(beside, 'humidity'))];
      // Without a humidity beside it, the temperature of an actuator or a meter is often that of its chip.
      const mayBeChip = (outputs.length > 0 || isMeter) && !humidityId;
      return temperatureId && !mayBeChip ? [climate(temperatureId, humidityId, hostTypes)] : [];
    });
}

/** What a model's exposes say it is, in terms of the states that an adapter made of them. */
export function zigbeeThings(definition: Definition, deviceId: string, states: StateDescription[]): Thing[] {
  const link = new ZigbeeLink(deviceId, states, definition.exposes);
  const [outputs, others] = [new ZigbeeOutputs(definition, link).things(), sensors(definition.exposes, link)];
  return [...outputs, ...others, ...thermometers(definition.exposes, link, outputs, others)];
}
