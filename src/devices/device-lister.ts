import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { type PageInfo, pageOf } from '../common/paging.js';
import { fold } from '../common/text.js';
import { detectorControls } from './detector-controls.js';
import { detectorTypeOf } from './detector-types.js';
import type { HomeView } from './home-view.js';
import { Home } from './home.js';
import type { Device } from './model/device.js';
import { linksIn, pointOf } from './slots/slot.js';

const NO_ROOM = 'No room';

/** The names under which `list_devices` has always given these controls. Any other slot goes by its own name. */
const CONTROL_TYPES: Record<string, string> = {
  brightness: 'dimmer',
  rgb: 'color',
  rgbw: 'color',
  hue: 'color',
  cie: 'color',
  red: 'colorRed',
  green: 'colorGreen',
  blue: 'colorBlue',
  white: 'colorWhite',
  position: 'blindPosition',
  gate: 'openClose',
  setpoint: 'targetTemperature',
  temperature: 'actualTemperature',
  boost: 'boostMode',
  contact: 'openedClosed',
  motion: 'alarm',
  fill: 'fillLevel',
  mode: 'MODE',
  smoke: 'alarm',
  leak: 'alarm',
  latch: 'open',
  consumption: 'ELECTRIC_POWER',
  energy: 'CONSUMPTION',
  battery: 'BATTERY',
  lowBattery: 'LOWBAT',
  unreachable: 'UNREACH',
  playing: 'STATE',
};

/** Where the detector has a name for the state of one of these slots, it has always gone by that. */
const NAMED_BY_DETECTOR =
  /^(?:tilt|muted|play|pause|next|previous|title|artist|fanSpeed|heating|moving|fade|start|dock|flow|weather|weatherIcon)$/;
const UNLISTED = /^(?:tilted|jammed|showsWhite|fadeCommand|colorMode|homing|cleaning|opaque)$/;

function controlsOf(device: Device, detected: [string, Entry][]): [string, Entry][] {
  const own = linksIn(device.slots).flatMap(([slot, link]): [string, Entry][] => {
    const { entry } = pointOf(link);
    if (UNLISTED.test(slot) || (NAMED_BY_DETECTOR.test(slot) && detected.some(([, state]) => state === entry)))
      return [];
    const actual: [string, Entry][] =
      link.command && link.status
        ? [[slot === 'power' ? 'ON_ACTUAL' : slot === 'tilt' ? 'TILT_ACTUAL' : 'ACTUAL', link.status.entry]]
        : [];
    const name =
      slot === 'position' && !link.command
        ? 'ACTUAL'
        : slot === 'stop' && device.type === 'media'
          ? 'STOP'
          : CONTROL_TYPES[slot];
    return [[name ?? slot, entry], ...actual];
  });
  const pause = device.type === 'media' ? device.slots.pause?.command?.entry : undefined;
  const others = detected.filter(([, state]) => !own.some(([, entry]) => entry === state));
  return [...others, ...(pause ? [['stop', pause] as [string, Entry]] : []), ...own];
}

interface Control extends Pick<Entry, 'writable' | 'readable' | 'min' | 'max' | 'unit' | 'role'> {
  stateId: string;
  controlType: string;
  ioBrokerValueType?: string;
  states?: Record<string, string>;
}

interface ListedDevice {
  id: string;
  deviceName: string;
  deviceType: string;
  friendlyDeviceNames: string[];
  room: string;
  functionality?: string;
  controls: Record<string, Control>;
}

export interface DeviceList extends PageInfo {
  rooms: { roomName: string; devicesInRoom: ListedDevice[] }[];
}

function controlOf(
  controlType: string,
  { id, valueType, writable, readable, min, max, unit, labels, role }: Entry,
): Control {
  return {
    stateId: id,
    controlType,
    ioBrokerValueType: valueType,
    writable,
    readable,
    min,
    max,
    unit,
    states: labels,
    role,
  };
}

@Injectable()
export class DeviceLister {
  constructor(
    private readonly home: Home,
    private readonly access: Access,
    private readonly catalog: Catalog,
  ) {}

  async list(caller: Caller, request: { room?: string; language?: string; cursor?: string }): Promise<DeviceList> {
    this.access.require(caller, 'object.list', 'list devices');
    const view = await this.home.viewFor(caller, request.language);
    const wantsRoomless = fold(request.room ?? '') === fold(NO_ROOM);
    const { holds } = view.areaOf(wantsRoomless ? {} : request);
    const among = holds ? view.devices.filter(({ rooms }) => rooms.some(holds)) : view.devices;
    const rows: { device: Device; roomId: string }[] = [];
    for (const device of among) {
      const rooms = view.enumsOf(device, 'rooms');
      if (rooms.length === 0 && !holds) rows.push({ device, roomId: '~' });
      for (const roomId of rooms) if (!wantsRoomless && (holds?.(roomId) ?? true)) rows.push({ device, roomId });
    }
    rows.sort((a, b) => (a.roomId === b.roomId ? 0 : a.roomId < b.roomId ? -1 : 1));
    const [listed, info] = pageOf(rows, request, ({ device, roomId }) => {
      const roomName = roomId === '~' ? NO_ROOM : view.labelOf(roomId);
      return { roomName, devicesInRoom: [this.present(caller, view, device, roomName)] };
    });
    const rooms = [...Map.groupBy(listed, ({ roomName }) => roomName)];
    return {
      rooms: rooms.map(([roomName, group]) => ({ roomName, devicesInRoom: group.flatMap((row) => row.devicesInRoom) })),
      ...info,
    };
  }

  private present(caller: Caller, view: HomeView, device: Device, room: string): ListedDevice {
    const others = detectorControls(device, this.catalog).filter(
      ([, entry]) => this.access.canSee(caller, entry) && this.access.canReadState(caller, entry),
    );
    const named = controlsOf(device, others);
    const [functionality] = view.enumsOf(device, 'functions');
    return {
      id: device.id,
      deviceName: view.nameOf(device),
      deviceType: detectorTypeOf(device),
      friendlyDeviceNames: device.spokenNames,
      room,
      functionality: functionality && view.labelOf(functionality),
      controls: Object.fromEntries(named.map(([name, entry]) => [name, controlOf(name, entry)])),
    };
  }
}
