import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { Enums } from '../catalog/enums.js';
import { AddOns } from './add-ons.js';
import { HomeView } from './home-view.js';
import type { Device } from './model/device.js';
import { HomeModel } from './model/home-model.js';
import { Owners } from './owners.js';
import { type Link, type Links, linksIn, statesIn } from './slots/slot.js';

function knownLinks(slots: Links, knows: (state: Entry) => boolean): Links {
  const links = linksIn(slots).map(([name, link]): [string, Link] => {
    const [command, status] = [link.command, link.status].map((point) =>
      point && knows(point.entry) ? point : undefined,
    );
    return [name, { ...link, command, status, further: link.further?.filter(({ entry }) => knows(entry)) }];
  });
  return Object.fromEntries(links.filter(([, { command, status }]) => command ?? status));
}

/** Hands out the home with everything removed that the caller may not know of. */
@Injectable()
export class Home {
  private readonly owners = new Owners();
  private readonly unfilteredOwners = new Owners();

  constructor(
    private readonly model: HomeModel,
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly access: Access,
    private readonly addOns: AddOns,
  ) {}

  viewFor(caller: Caller, language?: string): Promise<HomeView> {
    return this.view(caller, language, ({ corrections }) => !corrections.ignored);
  }

  /** Also with the devices that the owner has told it to ignore, so that this can be taken back. */
  wholeViewFor(caller: Caller, language?: string): Promise<HomeView> {
    return this.view(caller, language, () => true);
  }

  /** With what is hidden from assistants, for the owner's journal alone. */
  async unfilteredView(language: string): Promise<HomeView> {
    const devices = (await this.model.current()).map(({ device }) => device);
    return new HomeView(devices, language, this.catalog, this.enums, () => true, this.unfilteredOwners);
  }

  /** As it would be once these objects are stored. */
  async viewAfter(caller: Caller, edited: Entry[]): Promise<HomeView> {
    await this.model.current();
    const catalog = this.catalog.fork();
    const enums = new Enums(catalog);
    const later = new Home(this.model.fork(catalog, enums), catalog, enums, this.access, this.addOns);
    for (const entry of edited) catalog.put(entry.id, entry);
    return later.viewFor(caller);
  }

  private async view(
    caller: Caller,
    language: string | undefined,
    counts: (device: Device) => boolean,
  ): Promise<HomeView> {
    const candidates = await this.model.current();
    const isPresent = await this.addOns.presentAmong(candidates);
    const visible = this.access.listable(caller);
    const knows = (state: Entry): boolean => visible(state) && this.access.canReadState(caller, state);
    const shown = (device: Device): Device | undefined => {
      if (!knows(device.main) || !visible(device.namedBy)) return undefined;
      return statesIn(device.slots).every(knows) ? device : { ...device, slots: knownLinks(device.slots, knows) };
    };
    const devices = this.access.seesEverything(caller)
      ? candidates.map(({ device }) => device)
      : candidates.flatMap(({ device, behind }) => shown(device) ?? behind.flatMap((real) => shown(real) ?? []));
    return new HomeView(
      devices.filter((device) => counts(device) && isPresent(device)),
      language ?? this.catalog.language,
      this.catalog,
      this.enums,
      visible,
      this.owners,
    );
  }
}
