import type { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import type { Visibility } from '../catalog/enums.js';
import { adapterOf, instanceOf, isWithin, lineage, parentId } from '../common/ids.js';
import { fold } from '../common/text.js';
import type { HomeView } from '../devices/home-view.js';
import type { Device } from '../devices/model/device.js';
import { isOwnTree, keyWords } from '../devices/model/vocabulary.js';
import { kilowattHoursPer, kilowattsPer } from '../history/energy-units.js';
import type { EnergyMeterRow } from '../settings/energy-meters.js';
import { DIALECTS } from './dialects.js';
import { bothWays, type Flow, type Meaning } from './flows.js';
import { flowNamed, GENERIC, namesMainMeter, NO_MEASUREMENT, RESTARTING } from './vocabulary.js';

/** Three phases, or a reading head: these mostly sit at the house connection. */
const LIKELY_MAIN = /^shelly\.\d+\.(?:SHEM-3|shellypro3em|shelly3em)|^homewizard\.\d+\.hwe-p1/i;
const PART_WORD = /^(?:\d+|[abclt]|ht|nt|phase|tarif)$/;
const ENERGY_ROLE = /^value\.(?:power|energy)(?:\.(?:consum\w+|produc\w+|active))?$/;

/** A state that counts energy or shows power, and what it is taken to measure. */
export interface Gauge extends Meaning {
  entry: Entry;
  /** Undefined where the object has none, so that Wh cannot be told from kWh. */
  unit?: string;
  isCounter: boolean;
  restarts: boolean;
  /** The physical meter, and the phase, tariff or output of it. A part is within the parts that it starts with. */
  meter: string;
  part: string;
  holder?: Entry;
  device?: Device;
  /** How it is known what it measures. */
  by: 'setting' | 'adapter' | 'name' | 'guess';
}

export function hasEnergyUnit(unit: string | undefined): boolean {
  return unit !== undefined && (kilowattHoursPer(unit) ?? kilowattsPer(unit)) !== undefined;
}

/** A device tells its outputs and phases by numbers and letters. In a folder, any word can name another thing. */
function placeOf(path: string, isOneDevice: boolean): { thing: string; part: string } {
  const words = path.split('.').flatMap((segment) => keyWords(segment.replace(/^(?:EM1|PM1)(?=:|Data)/, 'em')));
  const parts = words.filter((word) => (isOneDevice ? /^(?:\d+|[abc])$/ : PART_WORD).test(word));
  const others = isOneDevice ? [] : words.filter((word) => !PART_WORD.test(word) && !GENERIC.has(word));
  // "Steckdose 2" is no part of "Steckdose".
  const isNumbered = others.length > 0 && parts.every((word) => /^\d/.test(word));
  return isNumbered
    ? { thing: [...others, ...parts].join(' '), part: '' }
    : { thing: others.join(' '), part: parts.map((word) => `${word}.`).join('') };
}

/** Says what a state measures: by the owner's setting, by its adapter, or by the names around it. */
export class Gauges {
  constructor(
    private readonly catalog: Catalog,
    private readonly view: HomeView,
    private readonly visible: Visibility,
    private readonly rows: EnergyMeterRow[],
  ) {}

  /** An alias is the same meter as its target. It lends it its name, and its unit where the target has none. */
  of(entry: Entry, mayGuessMain: boolean): Gauge[] {
    const target = (entry.alias && this.catalog.get(entry.alias.readId)) ?? entry;
    const row = this.rowFor([entry.id, target.id]);
    if (row?.measures === 'nothing') return [];
    const instance = instanceOf(target.id);
    const path = target.id.slice(instance.length + 1);
    const dialect = DIALECTS.get(adapterOf(target.id));
    const register = dialect?.find((candidate) => candidate.path.test(path));
    const own = [entry, target].map(({ id, nameText }) => `${keyWords(id).join(' ')}${nameText}`).join('');
    const isNamed = row && [entry.id, target.id].includes(row.id);
    const unit = entry.unit ?? (entry.alias?.readFormula ? undefined : (target.unit ?? register?.unit));
    const isMeasurement =
      register ??
      (!dialect && !NO_MEASUREMENT.test(`${own}|${fold(path.split('.').at(-2) ?? '')}`.replaceAll('|', ' ')));
    if (!isNamed && !(isMeasurement && (unit ? hasEnergyUnit(unit) : ENERGY_ROLE.test(entry.role)))) return [];

    const holder = this.holderOf(target);
    const device = this.view.owning(entry.id);
    const names = [holder, this.catalog.get(parentId(target.id)), this.catalog.get(parentId(entry.id))]
      .map((named) => (named && this.visible(named) ? named.nameText : ''))
      .join('');
    const owner = `${device?.nameText ?? ''}${names || `|${fold(parentId(path))}|`}`;
    const isGuess =
      mayGuessMain &&
      (LIKELY_MAIN.test(target.id) || this.catalog.get(parentId(target.id))?.extra.channelType === 'POWERMETER_IGL');
    const base = holder?.id ?? parentId(target.id);
    const { thing, part } = placeOf(target.id.slice(base.length + 1), holder !== undefined);
    // A folder "Zähler" holds all kinds of meters.
    const isMain = isGuess || (row?.measures === 'gridImport' && !isNamed) || (!thing && namesMainMeter(owner));
    const named = register?.flow ?? flowNamed(own, owner, isMain);
    const flow = this.flowOf(row, isNamed, named);
    if (!flow) return [];
    const isCounter = kilowattsPer(unit) === undefined;
    const groups = register?.path.exec(path)?.groups ?? {};
    const gauge = {
      entry,
      unit: hasEnergyUnit(unit) ? unit : undefined,
      isCounter,
      restarts: RESTARTING.test(path),
      meter: register ? `${instance}.${groups.meter ?? ''}` : `${base}.${thing}`,
      part: register ? (groups.part ? `${groups.part}.` : '') : part,
      holder: holder && this.visible(holder) ? holder : undefined,
      device,
      by: row ? 'setting' : register ? 'adapter' : isGuess ? 'guess' : 'name',
    } as const;
    const isNet = !isCounter && (register ? register.isNet : flow === 'gridImport' && !/bezug|import/.test(own));
    const meanings: Meaning[] = isNet ? bothWays(flow) : [{ flow, sign: flow === 'device' ? 1 : undefined }];
    return meanings.map((meaning) => ({ ...gauge, ...meaning }));
  }

  /** The row that names a state most closely. */
  private rowFor(ids: string[]): EnergyMeterRow | undefined {
    return this.rows
      .filter((row) => ids.some((id) => isWithin(id, row.id)))
      .sort((a, b) => b.id.length - a.id.length)[0];
  }

  /** A row for a whole meter leaves its counters their directions. */
  private flowOf(
    row: EnergyMeterRow | undefined,
    isNamed: boolean | undefined,
    named: Flow | undefined,
  ): Flow | undefined {
    if (!row || row.measures === 'nothing') return named;
    if (isNamed || row.measures === 'production') return row.measures;
    return named === 'feedIn' || !named ? (row.measures === 'gridImport' ? named : undefined) : row.measures;
  }

  /** The object that is one physical thing. People fill their own channels as freely as folders. */
  private holderOf({ id }: Entry): Entry | undefined {
    if (isOwnTree(id)) return undefined;
    const above = lineage(parentId(id))
      .slice(0, -2)
      .flatMap((ancestor) => this.catalog.get(ancestor) ?? []);
    const holder = above.find(({ type }) => type === 'device') ?? above.findLast(({ type }) => type === 'channel');
    return holder && /^(?:mqtt|modbus)\./.test(id) && holder.type !== 'device' ? undefined : holder;
  }
}
