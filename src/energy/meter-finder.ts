import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, nameOf } from '../catalog/entry.js';
import { Enums } from '../catalog/enums.js';
import { Failure } from '../common/failure.js';
import type { Gaps } from '../common/gaps.js';
import { adapterOf, instanceOf, isWithin } from '../common/ids.js';
import { LIMITS } from '../common/limits.js';
import { memoized } from '../common/memoized.js';
import { abbreviate } from '../common/text.js';
import { TimeSlicer } from '../common/time-slicer.js';
import type { HomeView } from '../devices/home-view.js';
import { hasHistory } from '../devices/logged.js';
import { SeriesNames } from '../history/series-names.js';
import { Settings } from '../settings/settings.js';
import { DIALECTS } from './dialects.js';
import type { Flow } from './flows.js';
import { type Gauge, Gauges, hasEnergyUnit } from './gauges.js';

const TRUST = ['guess', 'name', 'adapter', 'setting'];
const NAMES_SHOWN = 15;

/** One thing that is measured, with the states that could tell, best first. None are left if it is not logged. */
export interface Metered {
  flow: Flow;
  name: string;
  /** The folder, where `name` is only the key of a state. */
  device?: string;
  room?: string;
  meter: string;
  gauges: Gauge[];
  /** What it was recognised by, also where that is not logged. */
  best: Gauge;
}

export function listed(names: string[]): string {
  const more = names.length > NAMES_SHOWN ? ` and ${names.length - NAMES_SHOWN} more` : '';
  return `${names.slice(0, NAMES_SHOWN).join(', ')}${more}`;
}

export function obstacleTo({ unit, flow, by }: Gauge): string | undefined {
  if (!unit) return 'No unit';
  return flow === 'batteryCharge' && by === 'guess'
    ? 'Which sign is charging must be said in the setting energyMeters'
    : undefined;
}

const worthOf = ({ isCounter, restarts, by, entry }: Gauge): number =>
  (by === 'setting' ? 32 : 0) +
  (isCounter ? 16 : 0) +
  (restarts ? 0 : 8) +
  TRUST.indexOf(by) * 2 +
  (entry.alias ? 0 : 1);

/** Finds what the home meters, and each thing once. */
@Injectable()
export class MeterFinder {
  constructor(
    private readonly catalog: Catalog,
    private readonly enums: Enums,
    private readonly access: Access,
    private readonly settings: Settings,
    private readonly names: SeriesNames,
  ) {}

  async find(caller: Caller, view: HomeView, room: string | undefined, gaps: Gaps): Promise<Metered[]> {
    const { holds } = view.areaOf({ room });
    const gauges = await this.gauges(caller, view, gaps);

    const asked = holds
      ? gauges.filter((gauge) => gauge.flow === 'device' && this.roomsOf(view, gauge).some(holds))
      : gauges;
    const byMeter = Map.groupBy(asked, ({ flow, meter }) => `${flow} ${meter}`);
    const all = this.withOneMainMeter(
      [...byMeter.values()].flatMap((own) => this.partsOf(view, own)),
      gaps,
    );
    if (all.filter(({ gauges: logged }) => logged.length > 0).length <= LIMITS.energyMeters) return all;
    throw new Failure('too_large', `One report reads at most ${LIMITS.energyMeters} meters.`, 'Name a room or floor.');
  }

  private async gauges(caller: Caller, view: HomeView, gaps: Gaps): Promise<Gauge[]> {
    const visible = this.access.listable(caller);
    const rows = this.settings.energyMeters;
    const units = new Map<string, boolean>();
    const mayMeasure = (entry: Entry): boolean =>
      entry.type === 'state' &&
      entry.valueType !== 'boolean' &&
      (entry.unit
        ? memoized(units, entry.unit, hasEnergyUnit)
        : /^value\.(?:power|energy)/.test(entry.role) ||
          DIALECTS.has(adapterOf(entry.id)) ||
          entry.alias !== undefined ||
          rows.some(({ id }) => id === entry.id)) &&
      visible(entry) &&
      this.access.canReadState(caller, entry);
    const slicer = new TimeSlicer();
    const states = await this.catalog.filter(mayMeasure);
    const reader = new Gauges(this.catalog, view, visible, rows);
    const read = async (mayGuessMain: boolean): Promise<Gauge[]> =>
      (await slicer.map(states, (entry) => reader.of(entry, mayGuessMain))).flat();
    for (const { id } of this.access.seesEverything(caller) ? rows : [])
      if (!states.some((state) => isWithin(state.id, id)))
        gaps.add('Setting energyMeters', `${id} has no energy or power.`);
    const known = await read(false);
    if (known.some(({ flow }) => flow === 'gridImport' || flow === 'consumption')) return known;
    const guessed = await read(true);
    const mains = new Set(guessed.filter(({ flow }) => flow === 'gridImport').map(({ meter }) => meter));
    return mains.size === 1 ? guessed : known;
  }

  /** A total that is logged stands for its phases or tariffs, and else they stand for it. */
  private partsOf(view: HomeView, gauges: Gauge[]): Metered[] {
    const isUsable = (gauge: Gauge): boolean => !obstacleTo(gauge) && hasHistory(this.catalog, gauge.entry);
    const byPart = [
      ...Map.groupBy(
        gauges.toSorted((a, b) => worthOf(b) - worthOf(a)),
        ({ part }) => part,
      ),
    ];
    const logged = byPart.filter(([, own]) => own.some(isUsable)).map(([part]) => part);
    const isWithinOne = (part: string, among: string[]): boolean =>
      among.some((whole) => whole !== part && part.startsWith(whole));
    const kept = byPart.filter(
      ([part]) =>
        !isWithinOne(part, logged) && (logged.includes(part) || !logged.some((other) => other.startsWith(part))),
    );
    const outermost = kept.filter(
      ([part]) =>
        !isWithinOne(
          part,
          kept.map(([other]) => other),
        ),
    );
    return outermost.map(([part, own]) => {
      const best = own.find(isUsable) ?? own[0]!;
      const named = own.find(({ entry }) => entry.alias) ?? own.find(({ device }) => device) ?? best;
      const name = this.nameOf(view, named);
      const isOneOfSeveral = outermost.some(
        ([other, theirs]) => other !== part && this.nameOf(view, theirs[0]!) === name,
      );
      const [room] = this.roomsOf(view, named);
      return {
        flow: best.flow,
        name: abbreviate(isOneOfSeveral ? `${name} ${part.replaceAll('.', ' ').trim()}` : name, 100),
        device:
          named.by === 'adapter' ? undefined : this.names.folderOf(view, named.device ?? named.holder ?? named.entry),
        room: room && view.labelOf(room),
        meter: best.meter,
        gauges: own.filter(isUsable),
        best,
      };
    });
  }

  /** A reading head, a tariff's own reader and an inverter's meter all count the same connection. */
  private withOneMainMeter(all: Metered[], gaps: Gaps): Metered[] {
    const worth = ({ gauges, best }: Metered): number => (gauges.length > 0 ? 100 : 0) + worthOf(best);
    return [...Map.groupBy(all, ({ flow }) => flow)].flatMap(([flow, own]) => {
      if (flow === 'device' || flow === 'production') return own;
      const [main] = own.toSorted((a, b) => worth(b) - worth(a));
      const counts = ({ meter, best }: Metered): boolean => meter === main!.meter || best.by === 'setting';
      const others = own.filter((metered) => !counts(metered) && metered.gauges.length > 0);
      if (others.length > 0)
        gaps.add(
          `Taken for the same ${flow} as ${main!.best.entry.id}`,
          `${listed(others.map(({ best }) => best.entry.id))}. The setting energyMeters can add them.`,
        );
      return own.filter(counts);
    });
  }

  private nameOf(view: HomeView, { device, holder, entry, by, flow }: Gauge): string {
    if (by === 'adapter' && flow === 'device') return instanceOf(entry.id);
    return device ? view.nameOf(device) : nameOf(holder ?? entry, view.language);
  }

  private roomsOf(view: HomeView, { device, entry }: Gauge): string[] {
    const rooms = device?.rooms.length ? device.rooms : this.enums.nearest(entry.id, 'rooms').map(({ id }) => id);
    return rooms.filter((id) => view.sees(id));
  }
}
