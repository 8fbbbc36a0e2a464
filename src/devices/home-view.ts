import { type Entry, nameOf } from '../catalog/entry.js';
import type { EnumKind, Enums, Visibility } from '../catalog/enums.js';
import type { Catalog } from '../catalog/catalog.js';
import { Failure } from '../common/failure.js';
import { isWithin, lineage } from '../common/ids.js';
import { abbreviate, fold, quote } from '../common/text.js';
import { devicesNamed, devicesResembling, type Located } from './device-match.js';
import { DEVICE_TYPES, typeFilter } from './model/device-types.js';
import type { Device } from './model/device.js';

const CANDIDATES_SHOWN = 20;

export interface DeviceFilter {
  room?: string;
  function?: string;
  type?: string;
}

export interface DeviceCard {
  id: string;
  name: string;
  room?: string;
  type: string;
}

function stateIdsOf({ slots }: Device): string[] {
  return Object.values(slots).flatMap(({ id, alias }) => (alias ? [id, alias.readId, alias.writeId] : [id]));
}

/** The home as one caller sees it at one moment, and what their words for its devices mean. */
export class HomeView {
  private readonly labels = new Map<string, string>();
  private readonly roomTexts = new Map<string, string>();
  private owners?: Map<string, Device>;

  constructor(
    readonly devices: readonly Device[],
    readonly language: string,
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly visible: Visibility,
  ) {}

  nameOf({ namedBy, nameSuffix }: Device): string {
    return abbreviate(`${nameOf(namedBy, this.language)} ${nameSuffix}`.trim(), 200);
  }

  labelOf(enumId: string): string {
    const label = this.labels.get(enumId) ?? this.enums.label(this.catalog.get(enumId)!, this.language);
    this.labels.set(enumId, label);
    return label;
  }

  enumsOf(device: Device, kind: EnumKind): string[] {
    return device[kind].filter((id) => this.sees(id));
  }

  roomOf(device: Device): string | undefined {
    const [room] = this.enumsOf(device, 'rooms');
    return room && this.labelOf(room);
  }

  cardOf(device: Device): DeviceCard {
    return { id: device.id, name: this.nameOf(device), room: this.roomOf(device), type: device.type };
  }

  group(kind: EnumKind, typed: string): Entry {
    return this.enums.resolve(kind, typed, this.visible);
  }

  isIn(device: Device, kind: EnumKind, enumId: string): boolean {
    return device[kind].some((id) => isWithin(id, enumId));
  }

  select(filter: DeviceFilter): Device[] {
    const room = filter.room ? this.group('rooms', filter.room) : undefined;
    const purpose = filter.function ? this.group('functions', filter.function) : undefined;
    const isOfType = filter.type ? typeFilter(filter.type) : (): boolean => true;
    if (!isOfType) {
      throw new Failure(
        'invalid_argument',
        `There is no device type ${quote(filter.type)}.`,
        `Use one of ${DEVICE_TYPES.join(', ')}.`,
      );
    }
    return this.devices.filter(
      (device) =>
        (!room || this.isIn(device, 'rooms', room.id)) &&
        (!purpose || this.isIn(device, 'functions', purpose.id)) &&
        isOfType(device),
    );
  }

  search(query: string, filter: DeviceFilter): Device[] {
    const among = this.select(filter);
    const byId = this.withId(query.trim(), among);
    return byId.length > 0 ? byId : devicesResembling(query, this.located(among));
  }

  /** Exactly one device, or a failure with the candidates. */
  resolve(target: string, filter: DeviceFilter = {}): Device {
    const among = this.select(filter);
    const byId = this.withId(target.trim(), among);
    const found = byId.length > 0 ? byId : devicesNamed(fold(target), this.located(among));
    if (found.length === 1) return found[0]!;
    const shown =
      found.length > 0 ? found : devicesResembling(target, this.located([...this.devices]), false).slice(0, 5);
    const details = { candidates: shown.slice(0, CANDIDATES_SHOWN).map((device) => this.cardOf(device)) };
    const where = [filter.room, filter.function, filter.type].filter(Boolean).join(', ');
    throw found.length > 0
      ? new Failure(
          'ambiguous',
          `${quote(target)} fits ${found.length} devices.`,
          'Ask which is meant and pass its id, or use room and type for a whole group.',
          details,
        )
      : new Failure(
          'not_found',
          `There is no device ${quote(target)}${where && ` (${where})`}.`,
          'Ask whether a candidate is meant, or look with find_devices.',
          details,
        );
  }

  /** The device that a state belongs to, also where it is reached through an alias. */
  owning(stateId: string): Device | undefined {
    this.owners ??= new Map(this.devices.flatMap((device) => stateIdsOf(device).map((id) => [id, device] as const)));
    return this.owners.get(stateId);
  }

  private withId(id: string, among: Device[]): Device[] {
    if (!id.includes('.')) return [];
    const exact = among.filter((device) => device.id === id);
    if (exact.length > 0) return exact;
    return among.filter(
      (device) => device.scope.includes(id) || isWithin(device.main.id, id) || stateIdsOf(device).includes(id),
    );
  }

  private located(devices: Device[]): Located[] {
    return devices.map((device) => ({ device, roomText: device.rooms.map((id) => this.roomText(id)).join('') }));
  }

  private roomText(roomId: string): string {
    let text = this.roomTexts.get(roomId);
    if (text === undefined) {
      const rooms = lineage(roomId)
        .slice(0, -2)
        .filter((id) => this.sees(id));
      text = rooms.map((id) => `${this.catalog.get(id)!.nameText}${fold(this.labelOf(id))}|`).join('');
      this.roomTexts.set(roomId, text);
    }
    return text;
  }

  sees(id: string): boolean {
    const entry = this.catalog.get(id);
    return entry !== undefined && this.visible(entry);
  }
}
