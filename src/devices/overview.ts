import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { jsonLength } from '../common/json.js';
import { localTime } from '../common/time.js';
import { type Climate, climateOf, withAiring } from './climate.js';
import type { HomeView } from './home-view.js';
import { Home } from './home.js';
import { isOutdoors } from './names/places.js';
import { type Outside, OutsideAir } from './outside-air.js';
import { type Condition, CONDITIONS, type DeviceStatus } from './status/device-status.js';
import { StatusReader } from './status/status-reader.js';

const CHARACTERS = 3800;
// What matters most is cut last.
const LIST_LENGTHS: [urgent: number, other: number][] = [
  [Infinity, Infinity],
  [20, 20],
  [10, 10],
  [10, 5],
  [5, 3],
  [3, 0],
  [0, 0],
];
const URGENT = new Set<Condition>(['alarm', 'unlocked']);

interface Mention {
  name: string;
  room?: string;
  battery?: number;
  tilted?: true;
  jammed?: true;
}

export type Overview = Record<Condition, Mention[]> & {
  time: string;
  devices: number;
  climate: Climate[];
  /** The air that `airing` is judged by. */
  outside?: Outside;
  counts?: Record<string, number>;
  rooms?: string[];
  more?: string;
};

function mentionsOf(view: HomeView, statuses: DeviceStatus[], condition: Condition): Mention[] {
  return statuses
    .filter((status) => status.is(condition))
    .map((status) => ({
      name: view.nameOf(status.device),
      room: view.roomOf(status.device),
      battery: condition === 'low_battery' ? status.number('battery') : undefined,
      tilted: (condition === 'open' && status.flag('tilted')) || undefined,
      jammed: (condition === 'unlocked' && status.flag('jammed')) || undefined,
    }));
}

/** The rooms or floors one level below the one asked for. */
function areasOf(view: HomeView, roomIds: string[], within: string): string[] {
  const depth = within.split('.').length + 1;
  const areas = new Set(roomIds.map((id) => id.split('.').slice(0, depth).join('.')));
  return [...areas].filter((id) => id !== within && view.sees(id)).map((id) => view.labelOf(id));
}

@Injectable()
export class HomeOverview {
  constructor(
    private readonly home: Home,
    private readonly statuses: StatusReader,
    private readonly outsideAir: OutsideAir,
  ) {}

  async of(caller: Caller, room?: string): Promise<Overview> {
    const view = await this.home.viewFor(caller);
    const { id: within = 'enum.rooms', holds } = view.areaOf({ room });
    const statuses = await this.statuses.read(caller, view.select({ room }));
    const placed = statuses.flatMap((status) =>
      view.enumsOf(status.device, 'rooms').map((roomId) => ({ roomId, status })),
    );
    const byRoom = [...Map.groupBy(placed, ({ roomId }) => roomId)]
      .filter(([id]) => holds?.(id) ?? true)
      .sort(([a], [b]) => a.localeCompare(b));
    const [outside, air] = await this.outsideAir.of(caller, view);
    const climate = byRoom.flatMap(([roomId, group]) => {
      const found = climateOf(
        view,
        group.map(({ status }) => status),
      );
      const isIndoors = found?.humidity !== undefined && !isOutdoors(view.rooms.textOf(roomId));
      return found ? [withAiring({ room: view.labelOf(roomId), ...found }, isIndoors ? air : undefined)] : [];
    });
    const lists = CONDITIONS.map((condition) => [condition, mentionsOf(view, statuses, condition)] as const);

    const cutTo = ([urgent, other]: [number, number]): Overview => ({
      time: localTime(Date.now()),
      devices: statuses.length,
      ...(Object.fromEntries(
        lists.map(([condition, all]) => [condition, all.slice(0, URGENT.has(condition) ? urgent : other)]),
      ) as Record<Condition, Mention[]>),
      climate: climate.slice(0, other * 2),
      outside,
      ...(other !== Infinity && {
        counts: {
          ...Object.fromEntries(lists.map(([condition, all]) => [condition, all.length])),
          climate: climate.length,
        },
        rooms: areasOf(
          view,
          byRoom.map(([id]) => id),
          within,
        ).slice(0, 30),
        more: 'The lists are cut; counts has their full lengths. Call home_overview with one of rooms, or find_devices with status.',
      }),
    });
    for (const lengths of LIST_LENGTHS) {
      const overview = cutTo(lengths);
      if (jsonLength(overview) <= CHARACTERS) return overview;
    }
    return cutTo([0, 0]);
  }
}
