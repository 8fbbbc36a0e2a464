export type Values = Record<string, boolean | number | string>;

/** A device on the far side of a real adapter. */
export abstract class StandIn<Command = unknown> {
  /** All that it was told to do, in its own protocol. */
  readonly commands: Command[] = [];
  private isSilent = false;

  constructor(
    /** What the adapter knows it by. */
    readonly address: string,
    /** Its physical condition, whatever ioBroker believes. */
    readonly values: Values,
  ) {}

  /** From now on it neither obeys nor answers, while its connection stays up. */
  fallSilent() {
    this.isSilent = true;
  }

  async losePower() {
    this.fallSilent();
    await this.vanish();
  }

  /** Changes its condition and reports that, as after a command or a press of its own button. */
  async change(values: Values) {
    Object.assign(this.values, values);
    await this.report();
  }

  async receive(command: Command) {
    this.commands.push(command);
    if (!this.isSilent) await this.obey(command);
  }

  abstract report(): Promise<void> | void;
  protected abstract obey(command: Command): Promise<void>;
  protected abstract vanish(): Promise<void> | void;
}
