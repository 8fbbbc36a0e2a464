import { Injectable } from '@nestjs/common';
import { Access } from '../../access/access.js';
import type { Caller } from '../../access/caller.js';
import { ReadGate } from '../../access/read-gate.js';
import { Catalog } from '../../catalog/catalog.js';
import { type Entry, nameOf } from '../../catalog/entry.js';
import { Failure } from '../../common/failure.js';
import { lineage } from '../../common/ids.js';
import { LIMITS } from '../../common/limits.js';
import { fold, quote } from '../../common/text.js';
import type { HomeView } from '../home-view.js';
import { Home } from '../home.js';
import { isGuardedType } from '../model/device-types.js';
import type { Device } from '../model/device.js';
import { BUTTON } from '../slots/codecs.js';
import { type Link, linksIn, type Point, pointsOf } from '../slots/slot.js';

/**
 * What an id is wanted for. To `read`, `compare` or `write` is to mean a state. An `object` may be a whole device, and
 * one to `replace` or delete is found only by its very name.
 */
export type IdUse = 'read' | 'compare' | 'write' | 'object' | 'replace';

const LIKE_AN_ID = /\*|^iob\w+:|^(?:[\w-]+\.\d+|system|enum|script)(?:\.|$)/i;

/** The words by which a name points to one value of a device, folded. */
const VALUE_WORDS: [slot: string, words: RegExp][] = [
  ['setpoint', /soll(?:temperatur|wert)?\b|target temperature|set ?point/],
  ['temperature', /temperature?\b/],
  ['humidity', /(?:luft)?feucht(?:e|igkeit)\b|humidity/],
  ['brightness', /helligkeit|brightness/],
  ['illuminance', /helligkeit|illuminance/],
  ['position', /\bposition\b/],
  ['tilt', /lamellen|\btilt\b|\bslats\b/],
  ['volume', /lautstarke|\bvolume\b/],
  ['consumption', /leistung\b|\bconsumption\b/],
  ['energy', /\benerg(?:y|ie)\b|zahlerstand/],
  ['battery', /batter(?:y|ie)\b/],
];

function mainLink({ main, slots }: Device): Link | undefined {
  return linksIn(slots).find(([, link]) => pointsOf(link).some(({ entry }) => entry === main))?.[1];
}

/** Whether a stored value means what a person would take it for: true is on or open, and 100 is open. */
function isPlain({ inverted, flipped, yes, no, press, toStored, fromStored }: Point): boolean {
  return !inverted && !flipped && [yes, no, press, toStored, fromStored].every((coding) => coding === undefined);
}

function stateOf(view: HomeView, device: Device, link: Link | undefined, use: IdUse): string {
  const isSameScale = link?.command?.entry.readable && link.command.entry.max !== link.status?.entry.max;
  const point = use === 'write' || (use === 'compare' && isSameScale) ? link?.command : (link?.status ?? link?.command);
  if (!point) return device.main.id;
  const isUnclear =
    !isPlain(point) || (isGuardedType(device.type) && !point.entry.labels) || link?.slot.codec === BUTTON;
  if (use === 'read' || !(isUnclear || (use === 'write' && isGuardedType(device.type)))) return point.entry.id;
  const meanings = [true, false, 0, 100]
    .filter((stored) => typeof stored === point.entry.valueType)
    .map((stored) => {
      const value = link!.slot.codec.decode(point, stored);
      return `${stored} means ${value === undefined ? 'nothing known' : (link!.slot.meaning?.(value).en ?? value)}`;
    });
  throw new Failure(
    'ambiguous',
    `${view.nameOf(device)} is stored in ${point.entry.id}, whose values may not mean what they seem to${device.polarity === 'unknown' || meanings.length === 0 ? '' : `: ${meanings.join(', ')}`}.`,
    use === 'write' ? 'Use control_device, or set with target.' : 'Pass that id, with a value as it is stored.',
  );
}

/** The one place where a name becomes an id, for every tool that takes ids. */
@Injectable()
export class StateNames {
  constructor(
    private readonly catalog: Catalog,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly home: Home,
  ) {}

  /** A function for one call. It leaves alone an id, and a text that names nothing, for the tool to report. */
  resolverFor(caller: Caller): (typed: string, use: IdUse) => Promise<string> {
    let view: HomeView | undefined;
    let names = 0;
    return async (typed, use) => {
      const isId = LIKE_AN_ID.test(typed.trim()) || fold(typed) === '' || this.readGate.find(caller, typed);
      if (isId || ++names > LIMITS.namesPerCall) return typed;
      view ??= await this.home.viewFor(caller);
      return (
        (use === 'object' || use === 'replace'
          ? this.objectNamed(caller, view, typed, use)
          : this.stateNamed(caller, view, typed, use)) ?? typed
      );
    };
  }

  private stateNamed(caller: Caller, view: HomeView, typed: string, use: IdUse): string | undefined {
    const slots = VALUE_WORDS.filter(([, words]) => words.test(fold(typed)));
    const linkIn = (device: Device): Link | undefined =>
      slots.map(([slot]) => device.slots[slot]).find((link) => link && (use !== 'write' || link.command));
    const whole = view.match(typed);
    const exact = whole?.by === 'name' ? undefined : this.bearing(caller, typed, 'state');
    if (exact) return exact.id;
    const rest = slots[0] && !whole ? fold(typed).replace(slots[0][1], '').trim() : '';
    const inRoom = rest && view.rooms.find(rest) ? view.select({ room: rest }).filter(linkIn) : [];
    const match =
      whole ??
      (inRoom.length > 0
        ? { devices: inRoom, by: 'words' as const, isPlural: false }
        : rest
          ? view.match(rest)
          : undefined);
    if (!match) return undefined;
    const device = view.theOne(
      match,
      typed,
      {},
      slots.length > 0 ? (candidate): boolean => linkIn(candidate) !== undefined : undefined,
    );
    if (!whole && !linkIn(device)) return undefined;
    return stateOf(view, device, (match.by === 'name' && whole ? undefined : linkIn(device)) ?? mainLink(device), use);
  }

  private objectNamed(caller: Caller, view: HomeView, typed: string, use: IdUse): string | undefined {
    const match = view.match(typed);
    if (use === 'object')
      return (
        (match?.by === 'name' ? undefined : this.bearing(caller, typed)?.id) ??
        (match && view.theOne(match, typed, {}).id)
      );
    const exact = this.bearing(caller, typed);
    if (exact || !match) return exact?.id;
    const candidates = match.devices.slice(0, 20).map((device) => view.cardOf(device));
    throw new Failure(
      'not_found',
      `No object is named exactly ${quote(typed)}.`,
      'Ask whether a candidate is meant, and pass its id.',
      { candidates },
    );
  }

  /** The one object that has this very name. Where a device and its parts share one, it is the device. */
  private bearing(caller: Caller, typed: string, type?: string): Entry | undefined {
    const [name, listable] = [`|${fold(typed)}|`, this.access.listable(caller)];
    const all = [...this.catalog.all()].filter(
      (entry) => entry.nameText.includes(name) && (!type || entry.type === type) && listable(entry),
    );
    const ids = new Set(all.map(({ id }) => id));
    const found = all.filter(
      ({ id }) =>
        !lineage(id)
          .slice(1)
          .some((above) => ids.has(above)),
    );
    if (found.length <= 1) return found[0];
    const candidates = found
      .slice(0, 20)
      .map((entry) => ({ id: entry.id, name: nameOf(entry, this.catalog.language), type: entry.type }));
    throw new Failure('ambiguous', `${quote(typed)} is the name of ${found.length} objects.`, 'Pass the id of one.', {
      candidates,
    });
  }
}
