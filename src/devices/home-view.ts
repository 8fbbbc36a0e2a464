import type { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import type { EnumKind, Enums, Visibility } from '../catalog/enums.js';
import { isVariable } from '../catalog/special-states.js';
import { Failure } from '../common/failure.js';
import { isWithin, lastSegment } from '../common/ids.js';
import { memoized } from '../common/memoized.js';
import { quote } from '../common/text.js';
import { typeFilter } from './detector-types.js';
import { DEVICE_TYPES, isGuardedType } from './model/device-types.js';
import { type Device, deviceName } from './model/device.js';
import { variableOf } from './model/variables.js';
import { devicesNamed, devicesResembling, type Located, type Match } from './names/device-match.js';
import { type Area, LIST_SEPARATOR, Rooms, union } from './names/rooms.js';
import { type Owners, stateIdsOf } from './owners.js';

const CANDIDATES_SHOWN = 20;

export interface DeviceFilter {
  room?: string;
  rooms?: string[];
  function?: string;
  type?: string;
  types?: string[];
}

export interface DeviceCard {
  id: string;
  name: string;
  room?: string;
  type: string;
}

export function given(one: string | undefined, several: string[] = []): string[] {
  return [one ?? '', ...several].filter((text) => text.trim() !== '');
}

function testForType(typed: string): (device: Device) => boolean {
  const test = typeFilter(typed);
  if (test) return test;
  const parts = typed.split(LIST_SEPARATOR).filter(Boolean);
  if (parts.length < 2)
    throw new Failure(
      'invalid_argument',
      `There is no device type ${quote(typed)}.`,
      `Use one of ${DEVICE_TYPES.join(', ')}.`,
    );
  const tests = parts.map(testForType);
  return (device) => tests.some((fits) => fits(device));
}

/** The home as one caller sees it at one moment, and what their words for its devices mean. */
export class HomeView {
  readonly rooms: Rooms;
  private readonly labels = new Map<string, string>();
  private byState?: ReadonlyMap<string, Device>;
  private ownStates?: Device[];

  constructor(
    readonly devices: readonly Device[],
    readonly language: string,
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly visible: Visibility,
    private readonly owners: Owners,
  ) {
    this.rooms = new Rooms(catalog, enums, visible, (id) => this.labelOf(id));
  }

  nameOf(device: Device): string {
    return deviceName(device, this.language);
  }

  labelOf(enumId: string): string {
    return memoized(this.labels, enumId, () => {
      const group = this.catalog.get(enumId);
      // It may have been deleted since the view was taken.
      return group ? this.enums.label(group, this.language) : lastSegment(enumId);
    });
  }

  enumsOf(device: Device, kind: EnumKind): string[] {
    return device[kind].filter((id) => this.sees(id));
  }

  /** Without a floor or wing that it is in only through one of these rooms. */
  roomsOf(device: Device): string[] {
    const rooms = this.enumsOf(device, 'rooms');
    return rooms.filter((id) => !rooms.some((inner) => inner !== id && isWithin(inner, id)));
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

  areaOf({ room, rooms }: DeviceFilter): Area {
    return union(given(room, rooms).map((typed) => this.rooms.resolve(typed)));
  }

  isIn(device: Device, kind: EnumKind, enumId: string): boolean {
    return device[kind].some((id) => isWithin(id, enumId));
  }

  select(filter: DeviceFilter): Device[] {
    const { holds } = this.areaOf(filter);
    const purpose = filter.function ? this.group('functions', filter.function) : undefined;
    const types = given(filter.type, filter.types).map(testForType);
    const wantsVariables = types.some((fits) => fits({ type: 'variable', slots: {} } as Device));
    return (wantsVariables ? [...this.devices, ...this.variables()] : this.devices).filter(
      (device) =>
        (!holds || device.rooms.some(holds)) &&
        (!purpose || this.isIn(device, 'functions', purpose.id)) &&
        (types.length === 0 || types.some((fits) => fits(device))),
    );
  }

  search(query: string, filter: DeviceFilter): Device[] {
    const among = this.select(filter);
    const byId = this.withId(query.trim(), among);
    const found = byId.length > 0 ? byId : devicesResembling(query, this.located(among));
    return found.length > 0 ? found : (this.match(query, filter)?.devices ?? []);
  }

  /** What an id or a name means. One of the owner's variables that bears the very name outranks a looser match. */
  match(typed: string, filter: DeviceFilter = {}): Match | undefined {
    const among = this.select(filter);
    const byId = this.withId(typed.trim(), among);
    if (byId.length > 0) return { devices: byId, by: 'name', isPlural: false };
    const found = devicesNamed(typed, this.located(among));
    if (found?.by === 'name' || among.length < this.devices.length) return found;
    const own = this.variables().filter(({ id }) => id === typed.trim());
    if (own.length > 0) return { devices: own, by: 'name', isPlural: false };
    const variable = devicesNamed(typed, this.located(this.variables()));
    const isBetter = variable?.by === 'name' && !found?.isPlural && (found?.by !== 'words' || found.devices.length > 1);
    return isBetter || !found ? variable : found;
  }

  /** Exactly one device, or a failure with the candidates. Of several, `suits` may leave one. */
  resolve(target: string, filter: DeviceFilter = {}, suits?: (device: Device) => boolean): Device {
    return this.theOne(this.match(target, filter), target, filter, suits);
  }

  theOne(match: Match | undefined, target: string, filter: DeviceFilter, suits?: (device: Device) => boolean): Device {
    const all = match?.devices ?? [];
    const suitable = suits && all.length > 1 && match?.by !== 'guess' ? all.filter(suits) : [];
    const found = suitable.length > 0 ? suitable : all;
    const isGuess = match?.by === 'guess' || this.areaOf(filter).isGuess;
    if (found.length === 1 && !(isGuess && isGuardedType(found[0]!.type))) return found[0]!;
    const shown =
      found.length > 0 ? found : devicesResembling(target, this.located([...this.devices]), false).slice(0, 5);
    const details = { candidates: shown.slice(0, CANDIDATES_SHOWN).map((device) => this.cardOf(device)) };
    const where = [
      ...given(filter.room, filter.rooms),
      ...given(filter.function),
      ...given(filter.type, filter.types),
    ].join(', ');
    throw found.length > 1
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
    this.byState ??= this.owners.among(this.devices);
    return this.byState.get(stateId);
  }

  sees(id: string): boolean {
    const entry = this.catalog.get(id);
    return entry !== undefined && this.visible(entry);
  }

  private variables(): Device[] {
    if (this.ownStates) return this.ownStates;
    const taken = new Set(this.devices.filter(({ main }) => isVariable(main.id)).flatMap(stateIdsOf));
    const states = [...this.catalog.below('0_userdata'), ...this.catalog.below('javascript')].filter(
      (entry) =>
        entry.type === 'state' &&
        isVariable(entry.id) &&
        !/\.(?:scriptProblem|debug|variables)\./.test(entry.id) &&
        !taken.has(entry.id) &&
        this.visible(entry),
    );
    return (this.ownStates = states.map(variableOf));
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
    return devices.map((device) => ({ device, roomText: device.rooms.map((id) => this.rooms.textOf(id)).join('') }));
  }
}
