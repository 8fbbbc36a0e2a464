import type { Command, Reading, Thing, Write } from '../model.js';
import { type Colour, colourCommands } from './colours.js';
import type { Definition, Expose } from './exposes.js';
import { between, doneBy, type Message, near, oneOf, type Test, type Tests } from './messages.js';
import type { Payload, ZigbeeLink } from './zigbee-link.js';

/** To the catalog these are all switches. Its description allows the closer type as well. */
const CLOSER_TYPES = { valve: /valve|walve|irrigat|watering|faucet/i, siren: /siren/i, fan: /\bfan\b/i, pump: /pump/i };
const COLOUR_PARTS: Record<string, string> = { hue: 'h', saturation: 's' };

const tests = (...pairs: [Expose | undefined, Test][]): Tests =>
  Object.fromEntries(pairs.flatMap(([expose, test]) => (expose ? [[expose.property, test]] : [])));
const payload = (...pairs: [Expose | undefined, unknown][]): Payload =>
  Object.fromEntries(pairs.flatMap(([expose, value]) => (expose ? [[expose.property, value]] : [])));
const within = ({ value_min = -Infinity, value_max = Infinity }: Expose, value: number) =>
  Math.min(Math.max(value, value_min), value_max);
const word =
  (expected: string): Test =>
  (value) =>
    String(value).toUpperCase() === expected;

/** What a Zigbee device's lights, switches, covers, locks, drives, thermostats and fans must do. */
export class ZigbeeOutputs {
  private readonly exposes: Expose[];
  /** A thermostat's only plain switch turns the heating on and off. */
  private readonly heatingSwitch?: Expose;

  constructor(
    private readonly definition: Definition,
    private readonly link: ZigbeeLink,
  ) {
    this.exposes = definition.exposes;
    const switches = this.exposes.flatMap((expose) => (expose.type === 'switch' ? expose.features! : [expose]));
    const plain = switches.filter(({ type, property }) => type === 'binary' && property === 'state');
    if (this.exposes.some(({ type }) => type === 'climate')) this.heatingSwitch = link.settable(plain, 'state');
  }

  things(): Thing[] {
    const found = [...this.exposes.map((expose) => this.thingOf(expose)), this.drive(), this.codeLock()];
    const things = found.filter((thing): thing is Thing => thing !== undefined && thing.stateIds.length > 0);
    // A few definitions expose one output twice, and the adapters keep the first.
    return things.filter(
      ({ stateIds }, index) => things.findIndex((first) => first.stateIds[0] === stateIds[0]) === index,
    );
  }

  private thingOf({ type, features = [], endpoint }: Expose): Thing | undefined {
    switch (type) {
      case 'light':
        return this.light(features, endpoint);
      case 'switch':
        return this.switch(features);
      case 'cover':
        return this.cover(features);
      case 'lock':
        return this.lock(features);
      case 'climate':
        return this.thermostat(features);
      case 'fan':
        return this.fan(features);
      default:
        return undefined;
    }
  }

  private command(set: Command['set'], effective: Tests, harmless?: Tests, before: Payload = {}): Command[] {
    if (Object.keys(effective).length === 0) return [];
    return [{ set, given: this.link.receive(before), isDoneBy: doneBy(this.link.send, effective, harmless) }];
  }

  private reading(report: Payload, values: Reading['values']): Reading[] {
    const given = this.link.receive(report);
    return Object.keys(given).length > 0 ? [{ given, values }] : [];
  }

  /** `level` is a brightness or a speed, which switches too. */
  private power(state: Expose | undefined, level?: Expose, [isOn, isOff] = [between(1, 255), near(0)]) {
    const [on, off] = [state?.value_on, state?.value_off];
    return {
      commands: [
        ...this.command({ power: true }, tests([state, oneOf(on)], [level, isOn]), {}, payload([state, off])),
        ...this.command({ power: false }, tests([state, oneOf(off)], [level, isOff]), {}, payload([state, on])),
      ],
      readings: [
        ...this.reading(payload([state, on]), { power: true }),
        ...this.reading(payload([state, off]), { power: false }),
      ],
    };
  }

  private light(features: Expose[], endpoint?: string): Thing {
    const [state, brightness, white] = ['state', 'brightness', 'color_temp'].map((name) =>
      this.link.settable(features, name),
    );
    const colour = this.link.settable(features, 'color_xy', 'color_hs');
    const { commands, readings } = this.power(state, brightness);
    const turnsOn = tests([state, oneOf('ON')]);
    commands.push(...this.command({ brightness: 30 }, tests([brightness, near(76, 3)]), turnsOn));
    if (brightness) readings.push(...this.reading(payload([state, 'ON'], [brightness, 127]), { brightness: 50 }));
    if (white) {
      const mired = within(white, 250);
      const values = { color_temperature: Math.round(1e6 / mired) };
      const mode = { [endpoint ? `color_mode_${endpoint}` : 'color_mode']: 'color_temp' };
      commands.push(...this.command(values, tests([white, near(mired, 2)]), turnsOn));
      readings.push(...this.reading({ ...payload([state, 'ON'], [white, mired]), ...mode }, values));
    }
    const colourIn = ([property, value]: Message): Colour | undefined => {
      if (property === white?.property) return { temperature: Number(value) };
      if (property !== colour?.property) return undefined;
      return Object.fromEntries(
        Object.entries(value as object).map(([part, amount]) => [COLOUR_PARTS[part] ?? part, Number(amount)]),
      );
    };
    if (colour) commands.push(...colourCommands(this.link.send, colourIn, turnsOn));
    return {
      kind: 'light',
      types: ['light'],
      stateIds: this.link.idsOf(state, brightness, white, colour),
      commands,
      readings,
    };
  }

  private switch(features: Expose[]): Thing | undefined {
    const state = this.link.settable(features, 'state');
    if (!state || state === this.heatingSwitch) return undefined;
    const stateIds = this.link.idsOf(state);
    if (!state.endpoint && state.property !== 'state') return { kind: 'setting', types: [], stateIds };
    const closer = Object.entries(CLOSER_TYPES).filter(([, words]) => words.test(this.definition.description));
    return { kind: 'switch', types: ['socket', ...closer.map(([type]) => type)], stateIds, ...this.power(state) };
  }

  private cover(features: Expose[]): Thing {
    const [state, position, tilt] = ['state', 'position', 'tilt'].map((name) => this.link.settable(features, name));
    const halfOpen = payload([position, 50]);
    return {
      kind: 'cover',
      types: ['blind'],
      stateIds: this.link.idsOf(state, position, tilt),
      commands: [
        ...this.command({ position: 100 }, tests([state, word('OPEN')], [position, near(100)]), {}, halfOpen),
        ...this.command({ position: 0 }, tests([state, word('CLOSE')], [position, near(0)]), {}, halfOpen),
        ...this.command({ position: 30 }, tests([position, near(30)]), {}, halfOpen),
        ...this.command({ stop: true }, tests([state, word('STOP')])),
        ...this.command({ tilt: 30 }, tests([tilt, near(30)])),
      ],
      readings: [
        ...this.reading(payload([position, 30]), { position: 30 }),
        ...this.reading(payload([tilt, 70]), { tilt: 70 }),
      ],
    };
  }

  private lock(features: Expose[]): Thing {
    const [state, bolt] = [this.link.settable(features, 'state'), this.link.reported(features, 'lock_state')];
    const [locked, unlocked] = [
      payload([state, 'LOCK'], [bolt, 'locked']),
      payload([state, 'UNLOCK'], [bolt, 'unlocked']),
    ];
    const unlocking = this.command({ locked: false }, tests([state, oneOf('UNLOCK')]), {}, locked);
    const writes = this.link.idsOf(state).flatMap((id) => [true, false].map((value): Write => [id, value]));
    return {
      kind: 'lock',
      types: ['lock'],
      stateIds: this.link.idsOf(state, bolt),
      commands: [
        ...this.command({ locked: true }, tests([state, oneOf('LOCK')]), {}, unlocked),
        ...unlocking.map((command) => ({ ...command, opens: true })),
      ],
      readings: [...this.reading(locked, { locked: true }), ...this.reading(unlocked, { locked: false })],
      openings: writes.filter((write) =>
        this.link.send(write).some(([, sent]) => sent === 'UNLOCK' || sent === 'TOGGLE'),
      ),
    };
  }

  private codeLock(): Thing {
    const stateIds = this.link.idsOf(this.link.settable(this.exposes, 'unlock_door'));
    return { kind: 'lock', types: ['lock'], stateIds, openings: stateIds.map((id) => [id, '1234']) };
  }

  /** The catalog has no type for a door drive. It shows as a trigger beside the door's contact. */
  private drive(): Thing | undefined {
    const contact = this.exposes.find(
      ({ property }) => property === 'garage_door_contact' || property === 'gate_state',
    );
    const triggers = this.exposes.filter(({ property }) => /^(?:trigger|state|pulse|walk)$/.test(property ?? ''));
    const [trigger] = triggers;
    if (!contact || !trigger) return undefined;
    const [open, closed] = contact.type === 'enum' ? ['open', 'closed'] : [false, true];
    // Where "on" is false, the adapters store the contact inverted or not at all, and its object does not say so.
    const reports = (value: unknown) => (contact.value_on === false ? {} : payload([contact, value]));
    const starts = tests([trigger, oneOf(trigger.value_on ?? trigger.values![0])]);
    return {
      kind: 'gate',
      types: ['gate'],
      stateIds: this.link.idsOf(...triggers, contact),
      commands: this.command({ position: 100 }, starts, {}, reports(closed)).map((command) => ({
        ...command,
        opens: true,
      })),
      readings: [...this.reading(reports(open), { open: true }), ...this.reading(reports(closed), { open: false })],
      openings: triggers.flatMap((expose) =>
        this.link.idsOf(expose).map((id): Write => [id, expose.values?.[0] ?? true]),
      ),
    };
  }

  private thermostat(features: Expose[]): Thing | undefined {
    const setpoints = ['occupied_heating_setpoint', 'current_heating_setpoint'].flatMap(
      (name) => this.link.settable(features, name) ?? [],
    );
    if (!setpoints[0]) return undefined;
    const mode = this.link.settable(features, 'system_mode');
    const measured = this.link.reported(features, 'local_temperature');
    const target = within(setpoints[0], 21);
    const reported = setpoints.flatMap((setpoint) => this.link.reported([setpoint], setpoint.name!) ?? []);
    return {
      kind: 'thermostat',
      types: ['thermostat'],
      stateIds: this.link.idsOf(...setpoints, mode, this.heatingSwitch),
      commands: [
        ...this.command(
          { temperature: target },
          tests(...setpoints.map((setpoint): [Expose, Test] => [setpoint, near(target)])),
        ),
        ...this.heatingPower(mode),
      ],
      readings: [
        ...this.reading(payload(...reported.map((setpoint): [Expose, number] => [setpoint, target])), {
          target_temperature: target,
        }),
        ...this.reading(payload([measured, 19.5]), { temperature: 19.5 }),
      ],
    };
  }

  private heatingPower(mode: Expose | undefined): Command[] {
    const state = this.heatingSwitch;
    const heats = mode?.values?.filter((value) => value === 'heat' || value === 'auto') ?? [];
    const offMode = mode?.values?.includes('off') ? mode : undefined;
    const [running, stopped] = [
      payload([state, state?.value_on], [mode, heats[0]]),
      payload(state ? [state, state.value_off] : [mode, 'off']),
    ];
    const turnsOff = tests([state, oneOf(state?.value_off)], [offMode, oneOf('off')]);
    // One adapter labels every mode state alike, so its object may offer a "heat" that the device lacks.
    const misleads = mode && this.link.labelsOf(mode).includes('heat') && !heats.includes('heat');
    const resumes = tests([heats.length > 0 && !misleads ? offMode : undefined, oneOf(...heats)]);
    return [
      ...this.command({ power: false }, turnsOff, {}, running),
      ...this.command(
        { power: true },
        state ? tests([state, oneOf(state.value_on)]) : resumes,
        tests([mode, oneOf(...heats)]),
        stopped,
      ),
    ];
  }

  private fan(features: Expose[]): Thing {
    const [state, mode, speed] = ['state', 'mode', 'speed'].map((name) => this.link.settable(features, name));
    const turnsOn = tests([state, oneOf('ON')]);
    const speeds = [
      ...this.command(
        { fan_speed: 'low' },
        tests([mode?.values?.includes('low') ? mode : undefined, oneOf('low')]),
        turnsOn,
      ),
      ...(speed?.value_max ? this.command({ fan_speed: 100 }, tests([speed, near(speed.value_max)]), turnsOn) : []),
    ];
    const stateIds = this.link.idsOf(state, mode, speed);
    const isPartOfClimate = this.exposes.some(({ type }) => type === 'climate');
    if (isPartOfClimate) return { kind: 'fan', types: ['fan', 'thermostat'], stateIds, commands: speeds };
    const isOff: Test = (value) => value === 'off' && Boolean(mode?.values?.includes(value));
    const isOn: Test = (value) => value !== 'off' && Boolean(mode?.values?.includes(String(value)));
    const { commands, readings } = this.power(state, mode, [isOn, isOff]);
    return { kind: 'fan', types: ['fan'], stateIds, commands: [...commands, ...speeds], readings };
  }
}
