import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import type { Entry } from '../catalog/entry.js';
import { isWithin } from '../common/ids.js';
import { type PageInfo, pageOf } from '../common/paging.js';
import { fold } from '../common/text.js';
import type { HomeView } from './home-view.js';
import { Home } from './home.js';
import { type Device, type Slot, slotEntries } from './model/device.js';

const NO_ROOM = 'No room';

/** The names under which `list_devices` has always given these controls. Any other slot goes by its own name. */
const CONTROL_TYPES: Partial<Record<Slot, string>> = {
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
  watts: 'ELECTRIC_POWER',
  energy: 'CONSUMPTION',
  battery: 'BATTERY',
  lowBattery: 'LOWBAT',
  unreachable: 'UNREACH',
  powerActual: 'ON_ACTUAL',
  brightnessActual: 'ACTUAL',
  positionActual: 'ACTUAL',
  lockActual: 'ACTUAL',
  playing: 'STATE',
};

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
  ) {}

  async list(caller: Caller, request: { room?: string; language?: string; cursor?: string }): Promise<DeviceList> {
    this.access.require(caller, 'object.list', 'list devices');
    const view = await this.home.viewFor(caller, request.language);
    const wantsRoomless = fold(request.room ?? '') === fold(NO_ROOM);
    const wanted = request.room && !wantsRoomless ? view.group('rooms', request.room).id : 'enum.rooms';
    const among =
      wanted === 'enum.rooms' ? view.devices : view.devices.filter((device) => view.isIn(device, 'rooms', wanted));
    const rows: { device: Device; roomId: string }[] = [];
    for (const device of among) {
      const rooms = view.enumsOf(device, 'rooms');
      if (rooms.length === 0 && wanted === 'enum.rooms') rows.push({ device, roomId: '~' });
      for (const roomId of rooms) if (!wantsRoomless && isWithin(roomId, wanted)) rows.push({ device, roomId });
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
    const others = Object.entries(device.others).filter(
      ([, entry]) => this.access.canSee(caller, entry) && this.access.canReadState(caller, entry),
    );
    const named = [
      ...others,
      ...slotEntries(device.slots).map(([slot, entry]) => [CONTROL_TYPES[slot] ?? slot, entry] as const),
    ];
    const [functionality] = view.enumsOf(device, 'functions');
    return {
      id: device.id,
      deviceName: view.nameOf(device),
      deviceType: device.detected,
      friendlyDeviceNames: device.spokenNames,
      room,
      functionality: functionality && view.labelOf(functionality),
      controls: Object.fromEntries(named.map(([name, entry]) => [name, controlOf(name, entry)])),
    };
  }
}
