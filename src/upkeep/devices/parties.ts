import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { attempt, Failure } from '../../common/failure.js';
import { isWithin, parentId } from '../../common/ids.js';
import { quote } from '../../common/text.js';
import type { HomeView } from '../../devices/home-view.js';
import type { Device } from '../../devices/model/device.js';
import { HomeModel } from '../../devices/model/home-model.js';
import { statesIn } from '../../devices/slots/slot.js';

// Below an instance or the owner's variables. Nothing else in a script, such as an IP address, may pass for an id.
const DEVICE_ID = /^(?!(?:system|enum|script|scene|mcp)\.)(?:0_userdata|[a-z][\w-]*)\.\d+\.[^*"'`\\\n]+$/;

/** One side of a replacement: a state, or what is in one housing. With neither, it has been deleted. */
export interface Party {
  id: string;
  devices: Device[];
  state?: Entry;
  /** Of a deleted one that was named by an alias, the ids which that leads to. */
  aliased?: string[];
}

export const isDeleted = ({ devices, state }: Party): boolean => devices.length === 0 && !state;

export function statesOf({ devices, state }: Party): Entry[] {
  return state ? [state] : [...new Set(devices.flatMap(({ main, slots }) => [main, ...statesIn(slots)]))];
}

/** Finds what `old` and `new` mean. An alias stands for what is behind it. */
@Injectable()
export class Parties {
  constructor(
    private readonly catalog: Catalog,
    private readonly readGate: ReadGate,
    private readonly policy: Policy,
    private readonly model: HomeModel,
  ) {}

  /** As their adapters made them, with no alias standing in. */
  async realDevices(): Promise<Device[]> {
    return (await this.model.current()).flatMap(({ device, behind }) => (device.main.alias ? behind : [device]));
  }

  async resolve(caller: Caller, view: HomeView, typed: string): Promise<Party> {
    const text = typed.trim().replace(/\.\*?$/, '');
    const entry = this.readGate.find(caller, typed) ?? this.readGate.find(caller, text);
    if (entry?.type === 'state') return this.state(caller, entry.alias?.readId ?? entry.id);
    if (DEVICE_ID.test(text) && this.isGone(text)) return { id: text, devices: [] };
    const reals = (await this.realDevices()).filter(({ main }) => this.readGate.find(caller, main.id));
    const within = (id: string): Party =>
      this.checked({ id, devices: reals.filter(({ main }) => isWithin(main.id, id)) });
    const isHousing =
      entry && ['device', 'channel'].includes(entry.type) && reals.some(({ id }) => isWithin(id, entry.id));
    if (isHousing) return within(entry.id);

    const shown = attempt(() => view.resolve(entry?.id ?? text));
    if (shown instanceof Failure)
      throw new Failure(
        shown.code,
        shown.message,
        'Pass the id of a candidate, or look with find_devices.',
        shown.details,
      );
    const { alias } = shown.main;
    if (!view.devices.includes(shown)) return this.state(caller, shown.main.id);
    const behind = alias && this.readGate.find(caller, alias.writeId);
    const device = alias ? behind && this.model.deviceWith(behind) : shown;
    if (device)
      return device.id === device.main.id ? this.checked({ id: device.id, devices: [device] }) : within(device.id);
    const branch = parentId(alias!.readId);
    const aliased = statesIn(shown.slots).flatMap((state) =>
      state.alias ? [state.alias.readId, state.alias.writeId] : [],
    );
    return DEVICE_ID.test(branch) && this.isGone(branch)
      ? { id: branch, devices: [], aliased: aliased.filter((id) => DEVICE_ID.test(id) && this.isGone(id)) }
      : this.state(caller, alias!.readId);
  }

  private state(caller: Caller, id: string): Party {
    return this.checked({
      id,
      devices: [],
      state: this.isGone(id) ? undefined : this.readGate.readableState(caller, id),
    });
  }

  private isGone(id: string): boolean {
    return !this.catalog.get(id) && this.catalog.below(id).length === 0 && !this.policy.isHidden(id);
  }

  private checked(party: Party): Party {
    if (DEVICE_ID.test(party.devices[0]?.main.id ?? party.id)) return party;
    throw new Failure(
      'unsupported',
      `${quote(party.id)} belongs to no device or variable.`,
      'Pass a device, or a state of one.',
    );
  }
}
