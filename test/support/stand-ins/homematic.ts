import { StandIn, type Values } from './stand-in.js';

const REPORTED = 5;
const SETTABLE = 7;
const WRITE_ONLY = 2;

type Channel = [type: string, parameters: Record<string, object>];
type SetValue = [channel: number, parameter: string, value: Values[string]];

const flag = (OPERATIONS: number, CONTROL?: string) => ({
  TYPE: 'BOOL',
  OPERATIONS,
  DEFAULT: false,
  ...(CONTROL && { CONTROL }),
});
const level = (OPERATIONS: number, CONTROL: string) => ({
  TYPE: 'FLOAT',
  OPERATIONS,
  CONTROL,
  MIN: 0,
  MAX: 1.01,
  DEFAULT: 0,
});
const percent = (operations: number, control: string) => ({ ...level(operations, control), UNIT: '100%' });
const ACTION = { TYPE: 'ACTION', OPERATIONS: WRITE_ONLY };
const SECONDS = { TYPE: 'FLOAT', OPERATIONS: WRITE_ONLY, MIN: 0, MAX: 8_580_000, DEFAULT: 0, UNIT: 's' };

/**
 * An HmIP actuator: channel 1 reports the output, and the three receivers after it take commands. Its `values` are
 * keyed by channel and parameter, as in `1.LEVEL`.
 */
export abstract class HmIpActuator extends StandIn<SetValue> {
  abstract readonly model: string;
  readonly channels: Channel[];
  /** The receiver still repeats each command, but the output stays as it is. */
  isStuck = false;
  sendEvent = async (_channelAddress: string, _parameter: string, _value: unknown) => {};

  constructor(serial: string, output: Values, transmitter: Channel, receiver: Channel) {
    const onBoth = Object.entries(output).flatMap(([name, value]) => [1, 2].map((n) => [`${n}.${name}`, value]));
    super(serial, { '0.UNREACH': false, ...Object.fromEntries(onBoth) });
    this.channels = [['MAINTENANCE', { UNREACH: flag(REPORTED) }], transmitter, receiver, receiver, receiver];
  }

  async report() {
    for (const [key, value] of Object.entries(this.values)) {
      const [channel, parameter = ''] = key.split('.');
      await this.sendEvent(`${this.address}:${channel}`, parameter, value);
    }
  }

  protected async obey([channel, parameter, value]: SetValue) {
    if (channel !== 2 || !(`2.${parameter}` in this.values)) return;
    await this.change({ [`2.${parameter}`]: value, ...(!this.isStuck && { [`1.${parameter}`]: value }) });
  }

  protected vanish() {
    return this.sendEvent(`${this.address}:0`, 'UNREACH', true);
  }
}

export class HmIpSwitch extends HmIpActuator {
  readonly model = 'HmIP-FSM';

  constructor(serial: string) {
    super(
      serial,
      { STATE: true },
      ['SWITCH_TRANSMITTER', { STATE: flag(REPORTED, 'SWITCH_TRANSMITTER.STATE') }],
      ['SWITCH_VIRTUAL_RECEIVER', { STATE: flag(SETTABLE, 'SWITCH.STATE'), ON_TIME: SECONDS }],
    );
  }
}

/** The transmitter's level has no unit, so the adapter leaves it a fraction and scales only the receiver's. */
export class HmIpDimmer extends HmIpActuator {
  readonly model = 'HmIP-FDT';

  constructor(serial: string) {
    super(
      serial,
      { LEVEL: 0.6 },
      ['DIMMER_TRANSMITTER', { LEVEL: level(REPORTED, 'DIMMER_REAL.LEVEL') }],
      ['DIMMER_VIRTUAL_RECEIVER', { LEVEL: percent(SETTABLE, 'DIMMER.LEVEL'), ON_TIME: SECONDS, RAMP_TIME: SECONDS }],
    );
  }
}

const blindLevels = (type: string, operations: number) => ({
  LEVEL: percent(operations, `${type}.LEVEL`),
  LEVEL_2: percent(operations, `${type}.LEVEL_2`),
});

/** `LEVEL_2` is held back until the next `LEVEL`: https://github.com/eq-3/occu/issues/104 */
export class HmIpBlind extends HmIpActuator {
  readonly model = 'HmIP-FBL';
  private heldBack?: SetValue;

  constructor(serial: string) {
    super(
      serial,
      { LEVEL: 0.4, LEVEL_2: 0.5 },
      ['BLIND_TRANSMITTER', blindLevels('BLIND_TRANSMITTER', REPORTED)],
      ['BLIND_VIRTUAL_RECEIVER', { ...blindLevels('BLIND_VIRTUAL_RECEIVER', SETTABLE), STOP: ACTION }],
    );
  }

  protected override async obey(command: SetValue) {
    if (command[1] === 'LEVEL_2') this.heldBack = command;
    if (command[1] !== 'LEVEL') return;
    if (this.heldBack) await super.obey(this.heldBack);
    await super.obey(command);
  }
}
