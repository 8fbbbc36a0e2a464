import { MqttDevice } from './mqtt-device.js';

/** What the sonoff adapter talks to. A command is the last part of its topic with its payload. */
export class Tasmota extends MqttDevice<[name: string, payload: string]> {
  protected readonly will = { topic: `tele/${this.address}/LWT`, payload: 'Offline' };
  protected readonly subscription = `cmnd/${this.address}/#`;

  static plug(address: string) {
    return new Tasmota(address, { POWER: 'ON' });
  }

  static bulb(address: string) {
    return new Tasmota(address, { POWER: 'ON', Dimmer: 70, CT: 370 });
  }

  report() {
    this.publish(`stat/${this.address}/RESULT`, this.values);
    this.publish(`stat/${this.address}/POWER`, String(this.values.POWER));
  }

  protected greet() {
    this.publish(this.will.topic, 'Online');
    this.publish(`tele/${this.address}/STATE`, this.values);
  }

  protected async hear(topic: string, payload: string) {
    const name = topic.slice(topic.lastIndexOf('/') + 1);
    // Both `Status` and a command without a payload are questions.
    if (payload && name !== 'Status') await this.receive([name, payload]);
  }

  protected obey([name, payload]: [string, string]) {
    if (name === 'POWER') return this.change({ POWER: payload });
    return this.change({ [name]: Number(payload), POWER: name === 'Dimmer' && payload === '0' ? 'OFF' : 'ON' });
  }
}
