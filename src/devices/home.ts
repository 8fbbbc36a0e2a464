import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { Enums } from '../catalog/enums.js';
import { HomeView } from './home-view.js';
import { type Device, pickSlots } from './model/device.js';
import { HomeModel } from './model/home-model.js';

/** Hands out the home with everything removed that the caller may not know of. */
@Injectable()
export class Home {
  constructor(
    private readonly model: HomeModel,
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly access: Access,
  ) {}

  async viewFor(caller: Caller, language?: string): Promise<HomeView> {
    const candidates = await this.model.current();
    const visible = this.access.listable(caller);
    const knows = (state: Entry): boolean => visible(state) && this.access.canReadState(caller, state);
    const shown = (device: Device): Device | undefined => {
      if (!knows(device.main) || !visible(device.namedBy)) return undefined;
      return Object.values(device.slots).every(knows)
        ? device
        : { ...device, slots: pickSlots(device.slots, (_, state) => knows(state)) };
    };
    const devices = this.access.seesEverything(caller)
      ? candidates.map(({ device }) => device)
      : candidates.flatMap(({ device, behind }) => shown(device) ?? behind.flatMap((real) => shown(real) ?? []));
    return new HomeView(devices, language ?? this.catalog.language, this.catalog, this.enums, visible);
  }
}
