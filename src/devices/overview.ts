import { Injectable } from '@nestjs/common';
import type { Caller } from '../access/caller.js';
import { jsonLength } from '../common/json.js';
import { memoized } from '../common/memoized.js';
import { TimeSlicer } from '../common/time-slicer.js';
import { localTime } from '../common/time.js';
import { type Climate, climateOf, withAiring } from './climate.js';
import type { HomeView } from './home-view.js';
import { Home } from './home.js';
import { type Outside, OutsideAir } from './outside-air.js';
import { type Condition, CONDITIONS, type DeviceStatus } from './status/device-status.js';
import { StatusCache } from './status/status-cache.js';

const CHARACTERS = 3800;
const SHORTEST_ITEM = '{"name":"A"},'.length;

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

function mentionOf(view: HomeView, status: DeviceStatus, condition: Condition): Mention {
  return {
    name: view.nameOf(status.device),
    room: view.roomOf(status.device),
    battery: condition === 'low_battery' ? status.number('battery') : undefined,
    tilted: (condition === 'open' && status.flag('tilted')) || undefined,
    jammed: (condition === 'unlocked' && status.flag('jammed')) || undefined,
  };
}

/** The rooms or floors one level below the one asked for. */
function areasOf(view: HomeView, roomIds: string[], within: string): string[] {
  const depth = within.split('.').length + 1;
  const areas = new Set(roomIds.map((id) => id.split('.').slice(0, depth).join('.')));
  return [...areas]
    .filter((id) => id !== within && view.sees(id))
    .slice(0, 30)
    .map((id) => view.labelOf(id));
}

@Injectable()
export class HomeOverview {
  constructor(
    private readonly home: Home,
    private readonly statuses: StatusCache,
    private readonly outsideAir: OutsideAir,
  ) {}

  async of(caller: Caller, room?: string): Promise<Overview> {
    const view = await this.home.viewFor(caller);
    const { id: within = 'enum.rooms', holds } = view.areaOf({ room });
    const statuses = await this.statuses.read(caller, view.select({ room }));
    const byRoom = new Map<string, DeviceStatus[]>();
    for (const status of statuses)
      for (const roomId of status.device.rooms) memoized(byRoom, roomId, (): DeviceStatus[] => []).push(status);
    const roomIds = [...byRoom.keys()]
      .filter((id) => view.sees(id) && (holds?.(id) ?? true))
      .sort((a, b) => a.localeCompare(b));
    const [outside, air] = await this.outsideAir.of(caller, view);
    const slicer = new TimeSlicer();
    const climates = await slicer.map(roomIds, (roomId) => climateOf(view, byRoom.get(roomId)!));
    const climate = climates.flatMap((found, index) => (found ? [{ roomId: roomIds[index]!, found }] : []));
    const lists = await slicer.map(
      CONDITIONS,
      (condition) => [condition, statuses.filter((status) => status.is(condition))] as const,
    );

    const cutTo = ([urgent, other]: [number, number]): Overview => ({
      time: localTime(Date.now()),
      devices: statuses.length,
      ...(Object.fromEntries(
        lists.map(([condition, all]) => [
          condition,
          all.slice(0, URGENT.has(condition) ? urgent : other).map((status) => mentionOf(view, status, condition)),
        ]),
      ) as Record<Condition, Mention[]>),
      climate: climate
        .slice(0, other * 2)
        .map(({ roomId, found }) =>
          withAiring({ room: view.labelOf(roomId), ...found }, view.rooms.isOutdoors(roomId) ? undefined : air),
        ),
      outside,
      ...(other !== Infinity && {
        counts: {
          ...Object.fromEntries(lists.map(([condition, all]) => [condition, all.length])),
          climate: climate.length,
        },
        rooms: areasOf(view, roomIds, within),
        more: 'The lists are cut; counts has their full lengths. Call home_overview with one of rooms, or find_devices with status.',
      }),
    });
    const items = lists.reduce((sum, [, all]) => sum + all.length, climate.length);
    for (const lengths of LIST_LENGTHS.slice(items * SHORTEST_ITEM > CHARACTERS ? 1 : 0)) {
      const overview = cutTo(lengths);
      if (jsonLength(overview) <= CHARACTERS) return overview;
    }
    return cutTo([0, 0]);
  }
}
