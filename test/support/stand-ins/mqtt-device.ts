import { LOOPBACK } from '../../../src/demo/scratch/ports.js';
import { loadLibrary } from './libraries.js';
import { StandIn } from './stand-in.js';

export interface Broker {
  port: number;
  username?: string;
  password?: string;
}

/** An MQTT client with a last will. It keeps trying until the adapter's broker listens. */
export abstract class MqttDevice<Command> extends StandIn<Command> {
  protected abstract readonly will: { topic: string; payload: string };
  protected abstract readonly subscription: string;
  private client: any;

  connect(broker: Broker) {
    const options = { ...broker, host: LOOPBACK, clientId: this.address, will: this.will, reconnectPeriod: 250 };
    this.client = loadLibrary('mqtt')
      .connect(options)
      .on('error', () => {})
      .on('connect', () => this.client.subscribe(this.subscription, () => this.greet()))
      .on('message', (topic: string, payload: Buffer) => void this.hear(topic, payload.toString()));
  }

  /** Drops the connection without a DISCONNECT, which leaves the last will in force. */
  protected vanish() {
    this.client?.end(true);
  }

  protected publish(topic: string, payload: string | object) {
    this.client.publish(topic, typeof payload === 'string' ? payload : JSON.stringify(payload));
  }

  protected abstract greet(): void;
  protected abstract hear(topic: string, payload: string): Promise<void>;
}
