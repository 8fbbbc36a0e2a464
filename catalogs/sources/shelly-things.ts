import type { Command, Reading, StoredObject, Thing } from '../model.js';
import { type Colour, colourCommands, fromHex } from './colours.js';
import { doneBy, type Message, near, oneOf, type Tests } from './messages.js';
import { climate, sensor, type SensorKind } from './sensors.js';
import type { ShellyLink } from './shelly-link.js';

const SENSOR_KEYS: [key: RegExp, kind: SensorKind, atRest: boolean | string, triggered: boolean | string][] = [
  [/^sensor\.door$/, 'contact', false, true],
  [/^sensor\.motion$|^PresenceZone\d+\.State$/, 'motion', false, true],
  [/^smoke\.value$|^Smoke\d\.Alarm$/, 'smoke', false, true],
  [/^Gas\.AlarmState$/, 'smoke', 'none', 'heavy'],
  [/^sensor\.flood$|^Flood\d\.alarm$/, 'leak', false, true],
];
const COLOUR_PARTS: Record<string, keyof Colour> = {
  red: 'r',
  green: 'g',
  blue: 'b',
  white: 'w',
  hue: 'h',
  saturation: 's',
  temp: 'temperature',
  ct: 'temperature',
};
const ON = oneOf(true);

/** One component of a Shelly, such as `cover:0`, and what it must do. */
class Component {
  private readonly service: string;
  private readonly index: string;

  constructor(
    private readonly name: string,
    private readonly link: ShellyLink,
  ) {
    [this.service, this.index] = name.split(':') as [string, string];
  }

  thing(): Thing | undefined {
    if (/^(?:relay|switch)$/.test(this.service)) return this.switched('switch', 'socket', 'on');
    if (/^(?:light|color|white|cct|rgb|rgbw|rgbcct)$/.test(this.service)) return this.light();
    if (/^(?:roller|cover)$/.test(this.service)) return this.cover();
    if (this.service === 'thermostat') return this.thermostat('target_t', 't_auto_enabled', 'target_t_enabled');
    return this.name.startsWith('boolean:zone') ? this.switched('valve', 'valve', 'value') : undefined;
  }

  thermostat(setpoint: string, ...others: string[]): Thing {
    const [celsius] = this.idsOf(setpoint);
    const isDone = doneBy(this.link.send, this.own({ [setpoint]: near(21) }));
    return {
      kind: 'thermostat',
      types: ['thermostat'],
      stateIds: this.idsOf(setpoint, ...others),
      commands: [
        { set: { temperature: 21 }, isDoneBy: (writes) => isDone(writes) && writes.every(([id]) => id === celsius) },
      ],
      readings: [{ given: { [celsius!]: 21 }, values: { target_temperature: 21 } }],
    };
  }

  private idsOf(...parameters: string[]): string[] {
    return this.link.idsOf(...parameters.map((parameter) => `${this.name}.${parameter}`));
  }

  private own(tests: Tests): Tests {
    return Object.fromEntries(Object.entries(tests).map(([parameter, test]) => [`${this.name}.${parameter}`, test]));
  }

  private command(set: Command['set'], effective: Tests, harmless: Tests = {}): Command[] {
    if (this.idsOf(...Object.keys(effective)).length === 0) return [];
    return [{ set, isDoneBy: doneBy(this.link.send, this.own(effective), this.own(harmless)) }];
  }

  /** The first generation publishes on `relay/0` and below it, the later ones on `status/switch:0`. */
  private reading(status: Record<string, boolean | number>, values: Reading['values']): Reading[] {
    const topic = `${this.service}/${this.index}`;
    const given = this.link.receive({
      [`status/${this.name}`]: status,
      [`${topic}/status`]: { ...status, ison: status.output, gain: status.brightness, temp: status.ct },
      ...('output' in status && { [topic]: status.output ? 'on' : 'off' }),
      ...('current_pos' in status && { [`${topic}/pos`]: String(status.current_pos) }),
    });
    return Object.keys(given).length > 0 ? [{ given, values }] : [];
  }

  private switched(
    kind: string,
    type: string,
    parameter: string,
  ): Thing & Required<Pick<Thing, 'commands' | 'readings'>> {
    return {
      kind,
      types: [type],
      stateIds: this.idsOf(parameter),
      commands: [true, false].flatMap((power) => this.command({ power }, { [parameter]: oneOf(power) })),
      readings: [true, false].flatMap((power) => this.reading({ output: power }, { power })),
    };
  }

  private light(): Thing {
    const { commands, readings, ...thing } = this.switched('light', 'light', 'on');
    const turnsOn = { on: ON };
    const whites = this.command({ color_temperature: 4000 }, { temp: near(4000), ct: near(4000) }, turnsOn);
    const hasColour = this.idsOf('red', 'rgb').length > 0;
    return {
      ...thing,
      stateIds: this.idsOf('on', 'brightness', 'gain', 'temp', 'ct', 'red', 'green', 'blue', 'rgb'),
      commands: [
        ...commands,
        ...this.command({ brightness: 30 }, { brightness: near(30), gain: near(30) }, turnsOn),
        ...whites,
        ...(hasColour ? colourCommands(this.link.send, (message) => this.colourIn(message), this.own(turnsOn)) : []),
      ],
      readings: [
        ...readings,
        ...this.reading({ output: true, brightness: 50 }, { brightness: 50 }),
        ...(whites.length > 0 ? this.reading({ output: true, ct: 4000 }, { color_temperature: 4000 }) : []),
      ],
    };
  }

  private colourIn([property, value]: Message): Colour | undefined {
    const parameter = property.replace(`${this.name}.`, '');
    if (parameter === 'rgbw') return fromHex(value);
    if (parameter !== 'rgb') return COLOUR_PARTS[parameter] && { [COLOUR_PARTS[parameter]]: Number(value) };
    const [r, g, b] = value as number[];
    return { r, g, b };
  }

  private cover(): Thing {
    const tilts = this.command({ tilt: 30 }, { slat_pos: near(30) });
    // A target is published only while the cover moves, so its state keeps the last one.
    const stale = Object.fromEntries(this.idsOf('pos').map((id) => [id, 80]));
    const positions = this.reading({ current_pos: 30 }, { position: 30 });
    return {
      kind: 'cover',
      types: ['blind'],
      stateIds: this.idsOf('pos', 'slat_pos', 'open', 'close', 'stop'),
      commands: [
        ...this.command({ position: 100 }, { open: ON, pos: near(100) }),
        ...this.command({ position: 0 }, { close: ON, pos: near(0) }),
        ...this.command({ position: 30 }, { pos: near(30) }),
        ...this.command({ stop: true }, { stop: ON }),
        ...tilts,
      ],
      readings: [
        ...positions.map(({ given, values }) => ({ given: { ...stale, ...given }, values })),
        ...(tilts.length > 0 ? this.reading({ slat_pos: 70 }, { tilt: 70 }) : []),
      ],
    };
  }
}

/** These are made of numbered virtual components, and only the name of their table says what they are. */
function poweredByShelly(deviceClass: string, idOf: (key: string) => string, link: ShellyLink): Thing[] {
  const valve = (...keys: string[]): Thing[] => [{ kind: 'valve', types: ['valve'], stateIds: keys.map(idOf) }];
  if (deviceClass === 'neowatervalve') return valve('Boolean200.Value');
  if (deviceClass === 'watervalve') return valve('Number200.Value', 'Button200.Value', 'Button201.Value');
  if (deviceClass !== 'st1820') return [];
  const thermostat = new Component('number:202', link).thermostat('value');
  return [{ ...thermostat, stateIds: [...thermostat.stateIds, idOf('Boolean202.Value')] }];
}

export function shellyThings(
  deviceClass: string,
  deviceId: string,
  objects: StoredObject[],
  link: ShellyLink,
): Thing[] {
  const idOf = (key: string) => `${deviceId}.${key}`;
  const keys = objects.map(({ _id }) => _id.slice(deviceId.length + 1));
  const idMatching = (pattern: RegExp) => keys.filter((key) => pattern.test(key)).map(idOf);
  const things = [
    ...link.components.flatMap((name) => new Component(name, link).thing() ?? []),
    ...poweredByShelly(deviceClass, idOf, link),
    ...SENSOR_KEYS.flatMap(([key, kind, atRest, triggered]) =>
      idMatching(key).map((id) => sensor(kind, { [id]: atRest }, { [id]: triggered })),
    ),
  ].filter(({ stateIds }) => stateIds.length > 0);

  const [temperatureId] = idMatching(/^(?:tmp|sensor)\.temperatureC$|^Temperature0\.Celsius$/);
  const [humidityId] = idMatching(/^hum\.value$|^sensor\.humidity$|^Humidity0\.Relative$/);
  const hostTypes = things.flatMap(({ types }) => types);
  if (temperatureId) things.push(climate(temperatureId, humidityId, hostTypes));

  // A charger and a scent dispenser have outputs, but no kind here.
  const taken = new Set([...things.flatMap(({ stateIds }) => stateIds), ...idMatching(/^(?:Charger|Cury\d)\./)]);
  const settings = objects.filter(
    ({ _id, common }) => common.write && String(common.role).startsWith('switch') && !taken.has(_id),
  );
  const stateIds = settings.map(({ _id }) => _id);
  return stateIds.length > 0 ? [...things, { kind: 'setting', types: [], stateIds }] : things;
}
