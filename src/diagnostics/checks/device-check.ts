import { Injectable } from '@nestjs/common';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import type { Entry } from '../../catalog/entry.js';
import { Enums } from '../../catalog/enums.js';
import { isVariable } from '../../catalog/special-states.js';
import { instanceOf } from '../../common/ids.js';
import { LIMITS } from '../../common/limits.js';
import { fold } from '../../common/text.js';
import { TimeSlicer } from '../../common/time-slicer.js';
import { DAY_MS, localTime } from '../../common/time.js';
import type { HomeView } from '../../devices/home-view.js';
import { Home } from '../../devices/home.js';
import type { Device } from '../../devices/model/device.js';
import type { DeviceStatus } from '../../devices/status/device-status.js';
import { StatusReader } from '../../devices/status/status-reader.js';
import { StatesDb } from '../../iobroker/states-db.js';
import type { Call, Finding } from './finding.js';

/** A device with such a slot reports by itself within so many days. A lamp may well say nothing for a month. */
const DAYS_OF_SILENCE = { temperature: 1, humidity: 1, co2: 1, battery: 7, lowBattery: 7 };
// They are no adapter's instances, or go by another name.
const OWN_NAMESPACES = /^(?:0_userdata|alias|scene|script|enum|system)\./;
const PLACELESS = ['variable', 'other', 'meter'];

const STATES_PER_READ = 500;

/** Devices that have gone quiet or have no room, and what removed instances have left. */
@Injectable()
export class DeviceCheck {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly readGate: ReadGate,
    private readonly home: Home,
    private readonly statuses: StatusReader,
    private readonly states: StatesDb,
  ) {}

  async run(caller: Caller): Promise<Finding[]> {
    const view = await this.home.viewFor(caller);
    const leftovers = await this.leftovers(caller);
    const isCutOff = await this.statuses.cutOff(view.devices.map(({ main }) => main));
    const devices = view.devices.filter(
      ({ main }) => !leftovers.some(({ subject }) => subject === instanceOf(main.id)),
    );
    // A stopped instance and a broken alias are findings of their own.
    const statuses = await this.statuses.read(
      caller,
      devices.filter(({ main }) => !isCutOff(main) && !isVariable(main.id)),
    );
    const rooms = this.enums
      .list('rooms')
      .filter(({ id }) => view.sees(id))
      .map(({ id }) => [id, fold(view.labelOf(id))] as const);
    return [
      ...leftovers,
      ...(await new TimeSlicer().map(statuses, (status) => this.silence(view, status))).flat(),
      ...devices
        .filter(({ rooms: own, type }) => own.length === 0 && !PLACELESS.includes(type))
        .map((device) => this.roomless(view, device, rooms)),
    ];
  }

  private silence(view: HomeView, status: DeviceStatus): Finding[] {
    const { device } = status;
    const days = Object.entries(DAYS_OF_SILENCE).find(([slot]) => device.slots[slot])?.[1] ?? Infinity;
    const heard = status.lastReport;
    if (!status.isOffline && !(heard && heard < Date.now() - days * DAY_MS)) return [];
    const since = status.isOffline
      ? `is offline${status.since ? ` since ${status.since}` : ''}`
      : `has not reported since ${localTime(heard!)}`;
    return [
      {
        severity: 'warning',
        kind: 'device_silent',
        subject: device.id,
        message: `${view.nameOf(device)} ${since}.`,
        advice: 'Check its battery, power and range. If it has been swapped, use replace_device.',
        calls: [['explain_state', { id: device.main.id }]],
      },
    ];
  }

  private roomless(view: HomeView, device: Device, rooms: (readonly [id: string, folded: string])[]): Finding {
    const name = ` ${fold(view.nameOf(device))} `;
    const [room, other] = rooms.filter(([, label]) => label && name.includes(` ${label} `));
    const placing: Call[] =
      room && !other ? [['organize_objects', { targets: [device.id], add_rooms: [room[0]] }]] : [];
    return {
      severity: 'info',
      kind: 'device_without_room',
      subject: device.id,
      message: `${view.nameOf(device)} is in no room, so a command to a room leaves it out.`,
      advice:
        placing.length > 0 ? 'Its name tells the room.' : 'Ask where it is, and put it there with organize_objects.',
      calls: [...placing, ['list_rooms']],
    };
  }

  /** A script or another system may write below a name that no instance has, so what is still written is not left over. */
  private async leftovers(caller: Caller): Promise<Finding[]> {
    const names = new Set<string>();
    await new TimeSlicer().map(this.catalog.blocks(), (block) => {
      for (const { id, type } of this.catalog.entriesOf(block))
        if (type !== 'meta' && !OWN_NAMESPACES.test(id)) names.add(instanceOf(id));
    });
    const findings: Finding[] = [];
    for (const name of [...names].filter((one) => one && !this.catalog.get(`system.adapter.${one}`))) {
      const objects = this.readGate.below(caller, name);
      if (objects.length === 0 || (await this.isStillWritten(objects))) continue;
      findings.push({
        severity: 'info',
        kind: 'leftover_objects',
        subject: name,
        message: `${objects.length} objects belong to an instance that no longer exists, and none was written within a day.`,
        advice: 'See with find_usages that nothing needs them, and then delete them.',
        calls: [
          ...(objects.length < LIMITS.objectsPerDelete
            ? [['delete_object', { id: name, recursive: true, dry_run: true }] as Call]
            : []),
          ['find_usages', { id: name }],
        ],
      });
    }
    return findings;
  }

  private async isStillWritten(objects: Entry[]): Promise<boolean> {
    const ids = objects.filter(({ type }) => type === 'state').map(({ id }) => id);
    for (let start = 0; start < ids.length; start += STATES_PER_READ) {
      const states = await this.states.getMany(ids.slice(start, start + STATES_PER_READ));
      if ([...states.values()].some(({ ts }) => ts > Date.now() - DAY_MS)) return true;
    }
    return false;
  }
}
