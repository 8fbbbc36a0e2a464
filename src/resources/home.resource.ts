import { auditTime, concatMap, filter, merge } from 'rxjs';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { Enums } from '../catalog/enums.js';
import { Failure } from '../common/failure.js';
import { parentId } from '../common/ids.js';
import { pageOf } from '../common/paging.js';
import { percentDecode, quote } from '../common/text.js';
import { DeviceFinder } from '../devices/device-finder.js';
import { Home } from '../devices/home.js';
import { statesIn } from '../devices/slots/slot.js';
import { StateFeed } from '../iobroker/state-feed.js';
import { type ListedResource, Resource, type ResourceHandler, type Watch } from '../mcp/resources/resource.js';
import { Scenes } from '../scenes/scenes.js';
import { containing } from '../search/suggestions.js';

const REFRESH_MS = 500;
const LISTS = [
  { name: 'rooms', title: 'Rooms', description: 'Every room, with its floor and the number of its devices' },
  { name: 'devices', title: 'Devices', description: 'Every device, with its room, capabilities and present values' },
  { name: 'scenes', title: 'Scenes', description: 'Every scene, with what it sets' },
];

interface Address {
  list: string;
  room?: string;
  cursor?: string;
}

function addressOf(path: string): Address {
  const [, list = '', room, cursor] =
    /^(rooms|devices|scenes)(?:(?<=rooms)\/([^?]+))?(?:\?cursor=(\d+))?$/i.exec(path) ?? [];
  if (list) return { list: list.toLowerCase(), room: room && percentDecode(room), cursor };
  throw new Failure('not_found', `There is no resource ${quote(`iobhome://${path}`)}.`, 'Use one from resources/list.');
}

@Resource({
  scheme: 'iobhome',
  variable: '+path',
  name: 'home',
  title: 'Home',
  description: 'rooms, devices, scenes, or rooms/<room> for the devices in one. Append ?cursor=<nextCursor> for more.',
})
export class HomeResource implements ResourceHandler {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly access: Access,
    private readonly home: Home,
    private readonly finder: DeviceFinder,
    private readonly scenes: Scenes,
    private readonly feed: StateFeed,
  ) {}

  list(caller: Caller): ListedResource[] {
    const rooms = this.enums.list('rooms').filter(this.access.listable(caller));
    const perRoom = rooms.map((room) => {
      const name = `rooms/${encodeURIComponent(room.id.replace('enum.rooms.', ''))}`;
      return {
        name,
        title: this.enums.label(room, this.catalog.language),
        description: 'The devices in this room, with their present values',
      };
    });
    return [...LISTS, ...perRoom].map((resource) => ({ uri: `iobhome://${resource.name}`, ...resource }));
  }

  complete(caller: Caller, typed: string): string[] {
    return containing(
      typed,
      this.list(caller).map(({ name }) => name),
    );
  }

  read(caller: Caller, path: string): Promise<object> {
    const { list, room, cursor } = addressOf(path);
    if (list === 'scenes') return this.scenes.list(caller, cursor);
    return list === 'rooms' && !room
      ? this.rooms(caller, cursor)
      : this.finder.find(caller, { room: this.roomId(room), cursor });
  }

  async watch(caller: Caller, path: string): Promise<Watch> {
    const { list, room } = addressOf(path);
    const concerns = (id: string): boolean => (list === 'scenes' ? id.startsWith('scene.') : !id.startsWith('system.'));
    const objects = this.catalog.changes.pipe(
      filter(({ id, before, after }) => concerns(id) && this.access.canSee(caller, (after ?? before)!)),
    );
    if (list === 'rooms' && !room) return { changes: objects };
    let shown = list === 'scenes' ? new Set<string>() : await this.statesShown(caller, room);
    const refresh = async (): Promise<void> => {
      if (list !== 'scenes') shown = await this.statesShown(caller, room).catch(() => shown);
    };
    const isShown = (id: string): boolean => {
      const entry = list === 'scenes' ? concerns(id) && this.catalog.get(id) : shown.has(id) && this.catalog.get(id);
      return entry ? this.access.canReadState(caller, entry) : false;
    };
    return {
      changes: merge(
        objects.pipe(auditTime(REFRESH_MS), concatMap(refresh)),
        this.feed.all.pipe(filter(({ id }) => isShown(id))),
      ),
      flowing: () => this.feed.flowing(),
    };
  }

  /** These lists have no time of their own, so a client that was away had better read them again. */
  changedAt(): Promise<number> {
    return Promise.resolve(Date.now());
  }

  private async statesShown(caller: Caller, room: string | undefined): Promise<Set<string>> {
    const devices = (await this.home.viewFor(caller)).select({ room: this.roomId(room) });
    return new Set(devices.flatMap(({ slots }) => statesIn(slots).map(({ id, alias }) => alias?.readId ?? id)));
  }

  private roomId(room: string | undefined): string | undefined {
    return room && this.catalog.get(`enum.rooms.${room}`) ? `enum.rooms.${room}` : room;
  }

  private async rooms(caller: Caller, cursor?: string): Promise<object> {
    const view = await this.home.viewFor(caller);
    const [rooms, info] = pageOf(
      this.enums.list('rooms').filter(({ id }) => view.sees(id)),
      { cursor },
      ({ id }) => ({
        id,
        name: view.labelOf(id),
        floor: id.split('.').length > 3 && view.sees(parentId(id)) ? view.labelOf(parentId(id)) : undefined,
        devices: view.devices.filter((device) => view.isIn(device, 'rooms', id)).length,
      }),
    );
    return { rooms, ...info };
  }
}
