import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { Policy } from '../../access/policy.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { Failure } from '../../common/failure.js';
import { isWithin, lineage } from '../../common/ids.js';
import { quote } from '../../common/text.js';
import type { HomeView } from '../../devices/home-view.js';
import type { Device } from '../../devices/model/device.js';
import { HomeModel } from '../../devices/model/home-model.js';
import { statesIn } from '../../devices/slots/slot.js';

// Below an instance or the owner's variables. Nothing else in a script, such as an IP address, may pass for an id.
const DEVICE_ID = /^(?!(?:system|enum|script|scene|mcp)\.)(?:0_userdata|[a-z][\w-]*)\.\d+\.[^*"'`\\\n]+$/;

/** One side of a replacement. Without a device or a state, it has been deleted. */
export interface Party {
  id: string;
  device?: Device;
  state?: Entry;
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

  resolve(caller: Caller, view: HomeView, typed: string): Party {
    const text = typed.trim().replace(/\.\*?$/, '');
    const entry = this.readGate.find(caller, typed) ?? this.readGate.find(caller, text);
    if (entry?.type === 'state' && !entry.alias) return this.checked({ id: entry.id, state: entry });
    if (entry?.alias) return this.behindState(caller, entry.alias.readId);
    if (DEVICE_ID.test(text) && this.isGone(text)) return { id: text };
    const shown = view.resolve(entry?.id ?? text);
    if (shown.type === 'variable' && !view.devices.includes(shown))
      return this.checked({ id: shown.main.id, state: shown.main });
    if (!shown.main.alias) return this.checked({ id: shown.id, device: shown });
    // The id of a real device leads to its alias, which may stand for several.
    const reals = statesIn(shown.slots).flatMap((state) => this.realDeviceWith(caller, state) ?? []);
    const main = this.realDeviceWith(caller, shown.main);
    const device = reals.find(({ id }) => isWithin(id, text)) ?? main;
    return device ? this.checked({ id: device.id, device }) : this.behindDevice(caller, shown.main.alias.readId);
  }

  private realDeviceWith(caller: Caller, { id, alias }: Entry): Device | undefined {
    const state = this.readGate.find(caller, alias?.writeId ?? id);
    return state && this.model.deviceWith(state);
  }

  private behindState(caller: Caller, id: string): Party {
    return this.checked(this.isGone(id) ? { id } : { id, state: this.readGate.readableState(caller, id) });
  }

  /** Of a deleted device, only the largest branch that is gone tells where it began. */
  private behindDevice(caller: Caller, stateId: string): Party {
    const root = lineage(stateId).findLast((id) => DEVICE_ID.test(id) && this.isGone(id));
    return root ? { id: root } : this.behindState(caller, stateId);
  }

  private isGone(id: string): boolean {
    return !this.catalog.get(id) && this.catalog.below(id).length === 0 && !this.policy.isHidden(id);
  }

  private checked(party: Party): Party {
    if (DEVICE_ID.test(`${party.id}${party.device ? '.x' : ''}`)) return party;
    throw new Failure(
      'unsupported',
      `${quote(party.id)} belongs to no device or variable.`,
      'Pass a device, or a state of one.',
    );
  }
}
