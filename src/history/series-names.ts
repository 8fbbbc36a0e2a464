import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { Enums } from '../catalog/enums.js';
import { isWithin, lastSegment, lineage } from '../common/ids.js';
import { abbreviate } from '../common/text.js';
import type { HomeView } from '../devices/home-view.js';
import { type Device, isNamedByObject } from '../devices/model/device.js';
import { isMadeUpName, isOwnTree } from '../devices/model/vocabulary.js';
import { type Link, linksIn, type Point } from '../devices/slots/slot.js';
import { sayIn, type Wording, wordingIfAny } from '../i18n/wording.js';
import { ON_WHEN } from './history-subjects.js';

const NAME_CHARACTERS = 100;
const GENERIC_NAME =
  /^(?:temperature?|humidity|(?:luft)?feuchte|luftfeuchtigkeit|power|leistung|energy|energie|verbrauch|switch|schalter|state|status|value|wert)$/i;
/** All outputs of a device share these. */
const OF_THE_HOUSING = ['reachable', 'unreachable', 'battery', 'lowBattery'];

/** Where a state belongs, since its own name is mostly the adapter's key. */
export interface Place {
  /** Or the channel or folder that holds it. */
  device?: string;
  room?: string;
  /** What it measures, in the installation's language. */
  measured?: string;
}

/** What a state is to its device. */
export interface Meaning {
  measure?: Wording;
  /** The device's name alone says what it shows, as with a lamp's switch. */
  isMain?: boolean;
  /** What a boolean tells, such as open, and the stored value that says so. */
  flag?: { of: string; when: boolean };
}

/** Such as ACTUAL, switch_1 or Temperatur: it does not say of what. */
function isNamedByKey(entry: Entry, language: string): boolean {
  const [name, key] = [nameOf(entry, language), lastSegment(entry.id)];
  // Adapters capitalise their keys, while an owner who writes "Garden" means it as a name.
  return (
    (isOwnTree(entry.id) ? name === key : name.toLowerCase() === key.toLowerCase()) ||
    /^\w+_\w+$/.test(name) ||
    GENERIC_NAME.test(name)
  );
}

/** The ids between an id and its instance, the nearest first. */
const above = (id: string): string[] => lineage(id).slice(1, -2);

function flagOf(device: Device, slot: string, link: Link, point: Point): Meaning['flag'] {
  const [of, on] = ON_WHEN[slot] ?? [];
  if (!of || point.entry.valueType !== 'boolean' || (slot === 'lock' && device.polarity === 'unknown'))
    return undefined;
  const meaningOfTrue = link.slot.codec.decode(point, true);
  return meaningOfTrue === undefined ? undefined : { of, when: meaningOfTrue === on };
}

function meaningIn(device: Device, { id }: Entry): Meaning & { slot?: string } {
  const uses = linksIn(device.slots).flatMap(([slot, link]) => {
    const point = [link.status, link.command].find((one) => one?.entry.id === id || one?.entry.alias?.readId === id);
    return point && slot !== 'opaque' ? [{ slot, link, point }] : [];
  });
  // A dimmer's level also serves as its switch.
  const use = uses.find(({ slot }) => slot !== 'power') ?? uses[0];
  if (!use) return {};
  const { slot, link, point } = use;
  return {
    slot,
    measure: wordingIfAny(`chart.measure.${slot}`) ?? wordingIfAny(`slot.${slot}`) ?? wordingIfAny(`measure.${slot}`),
    isMain: slot in ON_WHEN && [link.command, link.status].some((one) => one?.entry.id === device.main.id),
    // An alias may turn its target's value round.
    flag: point.entry.id === id || !point.entry.alias?.readFormula ? flagOf(device, slot, link, point) : undefined,
  };
}

/** Tells which device and room a state belongs to, from what the caller may see. */
@Injectable()
export class SeriesNames {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
  ) {}

  of(view: HomeView, entry: Entry): Place & Meaning {
    const { device, ...rest } = this.found(view, entry);
    const measured = rest.measure && sayIn(view.language)(rest.measure);
    return { device: device && abbreviate(device, NAME_CHARACTERS), measured, ...rest };
  }

  /** For a thing that goes by the name of one state, where that is a bare key such as "temperature". */
  folderOf(view: HomeView, named: Device | Entry): string | undefined {
    if ('namedBy' in named) return isNamedByObject(named) ? this.folderOf(view, named.namedBy) : undefined;
    const [parent] = above(named.id);
    if (!parent || named.type !== 'state' || !isNamedByKey(named, view.language)) return undefined;
    const folder = view.sees(parent) ? nameOf(this.catalog.get(parent)!, view.language) : lastSegment(parent);
    return abbreviate(this.holderOf(view, named) ?? folder, NAME_CHARACTERS);
  }

  private found(view: HomeView, entry: Entry): Place & Meaning {
    const target = entry.alias && view.sees(entry.alias.readId) ? this.catalog.get(entry.alias.readId) : undefined;
    const ofTarget = target && !target.alias ? this.found(view, target) : undefined;
    const owner = view.owning(entry.id);
    const around = owner ?? this.deviceAround(view, entry);
    const [assigned] = this.enums.nearest(entry.id, 'rooms').filter(({ id }) => view.sees(id));
    const room = (around && view.roomOf(around)) ?? (assigned && view.labelOf(assigned.id)) ?? ofTarget?.room;
    if (!owner) {
      const device = this.holderOf(view, entry) ?? ofTarget?.device ?? this.folderOf(view, entry);
      return { device, room, measure: isNamedByKey(entry, view.language) ? ofTarget?.measure : undefined };
    }
    const { slot = '', ...meaning } = meaningIn(owner, entry);
    const isOnePart = owner.nameSuffix !== '' || owner.namedBy.type === 'state';
    if (isOnePart && OF_THE_HOUSING.includes(slot) && this.holdersOf(view, entry).some(({ type }) => type === 'device'))
      return { device: this.holderOf(view, entry), room, ...meaning };
    const folder = this.folderOf(view, owner);
    if (folder) return { device: ofTarget?.device ?? folder, room, flag: meaning.flag };
    return { device: view.nameOf(owner), room, ...meaning, isMain: meaning.isMain || owner.namedBy.id === entry.id };
  }

  private holdersOf(view: HomeView, { id }: Entry): Entry[] {
    const isHolder = (one: Entry): boolean => (one.type === 'device' || one.type === 'channel') && view.sees(one.id);
    return this.catalog.entriesOf(above(id)).filter(isHolder);
  }

  /** For a state that a device has beside those that it is recognised by, such as a voltage. */
  private deviceAround(view: HomeView, entry: Entry): Device | undefined {
    return this.holdersOf(view, entry)
      .filter((holder) => holder.type === 'device' || !isMadeUpName(holder))
      .flatMap((holder) => view.devices.find(({ id, namedBy }) => [id, namedBy.id].includes(holder.id)) ?? [])[0];
  }

  /** An adapter's channels are parts of a thing, while people make a channel for each thing. */
  private holderOf(view: HomeView, entry: Entry): string | undefined {
    const around = this.deviceAround(view, entry);
    if (around) return isWithin(entry.id, around.id) ? view.nameOf(around) : nameOf(around.namedBy, view.language);
    const holders = this.holdersOf(view, entry);
    const holder = isOwnTree(entry.id) ? holders[0] : (holders.find(({ type }) => type === 'device') ?? holders.at(-1));
    return holder && nameOf(holder, view.language);
  }
}
