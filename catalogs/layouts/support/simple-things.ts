import type { Thing } from '../../model.js';
import { command, exactly, reading } from './objects.js';

type Value = ioBroker.StateValue;

/** Nothing in a bare relay's objects says what is wired to it. */
export const RELAY_TYPES = ['socket', 'light'];
const CONTACT_TYPES = ['contact', 'window', 'door'];

interface Wiring {
  statusId?: string;
  on?: Value;
  off?: Value;
}

export function switched(kind: string, types: string[], id: string, wiring: Wiring = {}): Thing {
  const { statusId = id, on = true, off = false } = wiring;
  return {
    kind,
    types,
    stateIds: [...new Set([id, statusId])],
    commands: [
      command({ power: true }, exactly([id, on]), { [id]: off, [statusId]: off }),
      command({ power: false }, exactly([id, off]), { [id]: on, [statusId]: on }),
    ],
    // With a status state of its own, the last command says the opposite.
    readings: [
      reading({ [id]: off, [statusId]: on }, { power: true }),
      reading({ [id]: on, [statusId]: off }, { power: false }),
    ],
  };
}

/** The thing, with more states, commands and readings. */
export function extended(thing: Thing, more: Pick<Partial<Thing>, 'stateIds' | 'commands' | 'readings'>): Thing {
  return {
    ...thing,
    stateIds: [...thing.stateIds, ...(more.stateIds ?? [])],
    commands: [...(thing.commands ?? []), ...(more.commands ?? [])],
    readings: [...(thing.readings ?? []), ...(more.readings ?? [])],
  };
}

const detector =
  (kind: string, types: string[], valueName: string) =>
  (id: string, active: Value = true, idle: Value = false): Thing => ({
    kind,
    types,
    stateIds: [id],
    readings: [reading({ [id]: active }, { [valueName]: true }), reading({ [id]: idle }, { [valueName]: false })],
  });

export const contact = detector('contact', CONTACT_TYPES, 'open');
export const motion = detector('motion', ['motion'], 'motion');
export const smoke = detector('smoke', ['smoke_alarm'], 'alarm');
export const leak = detector('leak', ['leak_alarm'], 'alarm');

export function climate(temperatureId: string, humidityId?: string): Thing {
  const temperature = reading({ [temperatureId]: 19.5 }, { temperature: 19.5 });
  const thing = { kind: 'climate', types: ['climate'], stateIds: [temperatureId], readings: [temperature] };
  if (humidityId === undefined) return thing;
  return extended(thing, { stateIds: [humidityId], readings: [reading({ [humidityId]: 48 }, { humidity: 48 })] });
}

export function thermostat(targetId: string, measuredId: string): Thing {
  return {
    kind: 'thermostat',
    types: ['thermostat'],
    stateIds: [targetId],
    commands: [command({ temperature: 21 }, exactly([targetId, 21]))],
    readings: [reading({ [targetId]: 22, [measuredId]: 19.5 }, { target_temperature: 22, temperature: 19.5 })],
  };
}

/** States that look like switches, and are settings, inputs or motor relays. */
export function noSwitch(...stateIds: string[]): Thing {
  return { kind: 'no switch', types: [], stateIds };
}

/** Something guarded, of which only the writes that open it are known. */
export function guarded(kind: string, types: string[], openings: NonNullable<Thing['openings']>): Thing {
  return { kind, types, stateIds: [...new Set(openings.map(([id]) => id))], openings };
}

export function bothWays(id: string): NonNullable<Thing['openings']> {
  return [
    [id, true],
    [id, false],
  ];
}
