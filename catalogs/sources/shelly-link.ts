import type { Values } from '../model.js';
import type { Message, Send } from './messages.js';

type Convert = (value: unknown, client: object) => unknown;

/** One row of the adapter's table for a device. */
export interface Datapoint {
  common: { role?: string; type?: string; write?: boolean };
  device_mode?: string;
  mqtt?: {
    mqtt_publish?: string;
    mqtt_publish_funct?: Convert;
    mqtt_cmd?: string;
    mqtt_cmd_funct?: Convert;
    http_cmd?: string;
    http_cmd_funct?: Convert;
  };
}

const SAMPLES: Record<string, ioBroker.StateValue> = { boolean: true, number: 1, string: '#010101' };

const isAsync = (convert?: Convert) => convert?.constructor.name === 'AsyncFunction';
const partsOf = (component: string, parts: object): Message[] =>
  Object.entries(parts).map(([name, value]) => [`${component}.${name}`, value]);

function fromCall(text: string): Message[] {
  const { method, params = {} } = JSON.parse(text) as { method: string; params?: Record<string, unknown> };
  const [service, action] = method.toLowerCase().split('.');
  const { id, role, owner: _, ...parts } = params;
  const component = `${service}:${String(id ?? role)}`;
  return action === 'set' || action === 'gotoposition' ? partsOf(component, parts) : [[`${component}.${action}`, true]];
}

function fromTopic(component: string, ending: string, text: string): Message[] {
  if (ending === 'set') {
    const { turn, ...parts } = JSON.parse(text) as { turn?: string };
    return partsOf(component, turn ? { ...parts, on: turn === 'on' } : parts);
  }
  if (ending === 'command/pos') return [[`${component}.pos`, text]];
  return text === 'on' || text === 'off' ? [[`${component}.on`, text === 'on']] : [[`${component}.${text}`, true]];
}

/**
 * Carries values between the states of one Shelly and its MQTT and HTTP messages, through the adapter's converters.
 * A message's property is a component and a parameter, such as `cover:0.pos`, in either generation.
 */
export class ShellyLink {
  private readonly idsByProperty = new Map<string, string[]>();

  constructor(
    private readonly deviceId: string,
    private readonly table: Record<string, Datapoint>,
    private readonly client: object,
  ) {
    for (const [key, { common }] of Object.entries(table).filter(([, row]) => row.common.write)) {
      const id = `${deviceId}.${key}`;
      for (const [property] of this.send([id, SAMPLES[common.type!] ?? null]))
        this.idsByProperty.set(property, [...this.idsOf(property), id]);
    }
  }

  get components(): string[] {
    return [...new Set([...this.idsByProperty.keys()].flatMap((property) => /^\w+:\w+/.exec(property) ?? []))];
  }

  idsOf(...properties: string[]): string[] {
    return [...new Set(properties.flatMap((property) => this.idsByProperty.get(property) ?? []))];
  }

  readonly send: Send = ([id, value]) => {
    try {
      const messages = this.messagesFor(id.slice(this.deviceId.length + 1), value);
      if (messages.length > 0) return messages;
    } catch {
      // The converter rejects the value, so the device gets nothing that it understands.
    }
    return [[id, value]];
  };

  /** The values that the adapter stores when the device publishes these, by the end of each topic. */
  receive(published: Record<string, string | object>): Values {
    const values = Object.entries(published).flatMap(([ending, payload]) => {
      const text = typeof payload === 'string' ? payload : JSON.stringify(payload);
      return Object.entries(this.table)
        .filter(([, { mqtt }]) => mqtt?.mqtt_publish?.endsWith(`>/${ending}`) && !isAsync(mqtt.mqtt_publish_funct))
        .map(([key, row]) => [`${this.deviceId}.${key}`, this.valueIn(text, row)]);
    });
    return Object.fromEntries(values.filter(([, value]) => value !== undefined && value !== null)) as Values;
  }

  private valueIn(text: string, { mqtt, common }: Datapoint): unknown {
    try {
      const value = mqtt?.mqtt_publish_funct ? mqtt.mqtt_publish_funct(text, this.client) : text;
      return common.type === 'number' && typeof value === 'string' ? Number(value) : value;
    } catch {
      // It reads a field that this report lacks.
      return undefined;
    }
  }

  private messagesFor(key: string, value: unknown): Message[] {
    const {
      mqtt_cmd: topic,
      mqtt_cmd_funct: convert,
      http_cmd: path,
      http_cmd_funct: toQuery,
    } = this.table[key]?.mqtt ?? {};
    if (!topic) {
      const [, service, index] = /^\/(?:settings\/)?(thermostat)s?\/(\d)/.exec(path ?? '') ?? [];
      return service && toQuery && !isAsync(toQuery)
        ? partsOf(`${service}:${index}`, toQuery(value, this.client) as object)
        : [];
    }
    const [, service, index, ending] = />\/(\w+)\/(\d)\/(.+)$/.exec(topic) ?? [];
    // These send all of a lamp's states at once, of which only the written one has changed.
    if (isAsync(convert)) return service ? [[`${service}:${index}.${key.split('.').at(-1)}`, value]] : [];
    const text = String(convert ? convert(value, this.client) : value);
    if (topic.endsWith('/rpc')) return fromCall(text);
    return service ? fromTopic(`${service}:${index}`, ending!, text) : [];
  }
}
