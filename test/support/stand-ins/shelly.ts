import { MqttDevice } from './mqtt-device.js';

const CHIP_TEMPERATURE = { tC: 45, tF: 113 };

interface Call {
  method: string;
  params: Record<string, any>;
}

/**
 * A Shelly of the second generation. It never tells an IP address, because the adapter would then poll port 80 there.
 * Nor does the adapter take the connection's own address, which it mistakes for a router's as it ends in `.1`.
 */
abstract class Shelly extends MqttDevice<Call> {
  protected readonly will = { topic: `${this.address}/online`, payload: 'false' };
  protected readonly subscription = `${this.address}/#`;
  protected abstract readonly component: string;
  protected readonly profile?: string;

  report() {
    this.publishStatus(this.values);
  }

  protected publishStatus(status: object) {
    this.publish(`${this.address}/status/${this.component}:0`, { id: 0, temperature: CHIP_TEMPERATURE, ...status });
  }

  protected greet() {
    this.publish(this.will.topic, 'true');
  }

  protected async hear(topic: string, payload: string) {
    if (topic === `${this.address}/command` && payload === 'status_update') this.report();
    if (topic !== `${this.address}/rpc`) return;
    const { id, src, method, params } = JSON.parse(payload);
    if (method === 'Shelly.GetDeviceInfo') {
      this.publish(`${src}/rpc`, { id, src: this.address, dst: src, result: { gen: 2, profile: this.profile } });
    } else if (!method.includes('.Get')) await this.receive({ method, params });
  }
}

export class ShellyPlug extends Shelly {
  protected readonly component = 'switch';

  constructor(serial: string) {
    super(`shellyplusplugs-${serial}`, { output: true });
  }

  protected async obey({ method, params }: Call) {
    if (method === 'Switch.Set') await this.change({ output: params.on });
  }
}

/** Tells its target only while it moves. */
export class ShellyCover extends Shelly {
  protected readonly component = 'cover';
  protected override readonly profile = 'cover';

  constructor(serial: string) {
    super(`shellyplus2pm-${serial}`, { state: 'stopped', current_pos: 80 });
  }

  protected async obey({ method, params }: Call) {
    const targets: Record<string, number> = { 'Cover.GoToPosition': params.pos, 'Cover.Open': 100, 'Cover.Close': 0 };
    const target = targets[method];
    if (target === undefined) return;
    const state = target > Number(this.values.current_pos) ? 'opening' : 'closing';
    this.publishStatus({ ...this.values, state, target_pos: target });
    await this.change({ state: { 0: 'closed', 100: 'open' }[target] ?? 'stopped', current_pos: target });
  }
}
