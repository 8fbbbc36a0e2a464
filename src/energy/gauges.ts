import type { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import type { Visibility } from '../catalog/enums.js';
import { adapterOf, instanceOf, isWithin, lastSegment, lineage, parentId } from '../common/ids.js';
import { fold } from '../common/text.js';
import type { HomeView } from '../devices/home-view.js';
import type { Device } from '../devices/model/device.js';
import { isMadeUpName, isOwnTree, keyWords } from '../devices/model/vocabulary.js';
import { kilowattHoursPer, kilowattsPer } from '../history/energy-units.js';
import type { EnergyMeterRow } from '../settings/energy-meters.js';
import { DIALECTS, type Register } from './dialects.js';
import { bothWays, type Flow, type Meaning } from './flows.js';
import * as words from './vocabulary.js';

/** Three phases, or a reading head: these mostly sit at the house connection. */
const LIKELY_MAIN = /^shelly\.\d+\.(?:SHEM-3|shellypro3em|shelly3em)|^homewizard\.\d+\.hwe-p1/i;
const PART_WORD = /^(?:\d\d?|[abclt]|ht|nt|phase|tarif)$/;
const ENERGY_ROLE = /^value\.(?:power|energy)(?:\.(?:consum\w+|produc\w+|active))?$/;

/** A state that counts energy or shows power, and what it is taken to measure. */
export interface Gauge extends Meaning, Pick<Register, 'isAfterBattery'> {
  entry: Entry;
  /** Undefined where the object has none, so that Wh cannot be told from kWh. */
  unit?: string;
  isCounter: boolean;
  restarts: boolean;
  /** It counts what flows back. Whether that or the other counter has a plant's yield depends on the wiring. */
  isReturned?: boolean;
  /** The physical meter, and the phase, tariff or output of it. A part is within the parts that it starts with. */
  meter: string;
  part: string;
  holder?: Entry;
  device?: Device;
  /** How it is known what it measures. */
  by: 'setting' | 'adapter' | 'name' | 'guess';
}

type Role = Pick<Gauge, 'meter' | 'part' | 'by' | 'isAfterBattery' | 'isReturned'> & { flow?: Flow; isNet?: boolean };

export function hasEnergyUnit(unit: string | undefined): boolean {
  return unit !== undefined && (kilowattHoursPer(unit) ?? kilowattsPer(unit)) !== undefined;
}

const asPart = (parts: string[]): string => parts.map((word) => `${word}.`).join('');

/** A device tells its outputs and phases by numbers and letters. In a folder, any word can name another thing. */
function wordsOfPlace(path: string, isOneDevice: boolean): [thing: string[], parts: string[]] {
  // A register's address is no number of a thing.
  const all = path
    .split('.')
    .flatMap((segment) => keyWords(segment.replace(/^(?:EM1|PM1)(?=:|Data)/, 'em').replace(/^\d{3,}_(?=\D)/, '')));
  const parts = all.filter((word) => (isOneDevice ? /^(?:\d+|[abc])$/ : PART_WORD).test(word));
  const thing = isOneDevice ? [] : all.filter((word) => !PART_WORD.test(word) && !words.GENERIC.has(word));
  // "Steckdose 2" is no part of "Steckdose".
  return thing.length > 0 && parts.every((word) => /^\d/.test(word)) ? [[...thing, ...parts], []] : [thing, parts];
}

function roleByAdapter({ path, flow, isNet, isAfterBattery }: Register, { id }: Entry): Role {
  const instance = instanceOf(id);
  const { meter = '', part } = path.exec(id.slice(instance.length + 1))?.groups ?? {};
  return { flow, isNet, isAfterBattery, meter: `${instance}.${meter}`, part: part ? `${part}.` : '', by: 'adapter' };
}

/** A row for a whole meter leaves its counters their directions. */
function corrected(role: Role, { measures }: EnergyMeterRow, isForThisState: boolean): Role {
  const goesOut = role.flow === 'feedIn' || (!role.flow && role.isReturned);
  const keepsDirection = goesOut && !isForThisState && measures !== 'production';
  const flow =
    measures === 'nothing' ? undefined : keepsDirection ? (measures === 'gridImport' ? 'feedIn' : undefined) : measures;
  return {
    ...role,
    flow,
    isNet: flow === role.flow && role.by !== 'guess' ? role.isNet : flow !== 'feedIn',
    by: 'setting',
  };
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
    const isForThisState = row?.id === entry.id || row?.id === target.id;
    const path = target.id.slice(instanceOf(target.id).length + 1);
    const dialect = DIALECTS.get(adapterOf(target.id));
    const register = dialect?.find((candidate) => candidate.path.test(path));
    const unit = entry.unit ?? (entry.alias?.readFormula ? undefined : (target.unit ?? register?.unit));
    const holder = this.holderOf(target);
    const isEnergy = unit ? hasEnergyUnit(unit) : ENERGY_ROLE.test(entry.role);
    if (!isForThisState && !(isEnergy && (dialect ? register : this.isMeasurement(entry, target, holder)))) return [];

    const isCounter = kilowattsPer(unit) === undefined;
    const device = this.view.owning(entry.id);
    const found = register
      ? roleByAdapter(register, target)
      : this.roleByNames(entry, target, { holder, device, isCounter }, mayGuessMain);
    const { flow, isNet, ...role } = row ? corrected(found, row, isForThisState) : found;
    if (!flow) return [];
    const meanings: Meaning[] =
      isNet && !isCounter && flow !== 'device' ? bothWays(flow) : [{ flow, sign: flow === 'device' ? 1 : undefined }];
    return meanings.map((meaning) => ({
      entry,
      unit: hasEnergyUnit(unit) ? unit : undefined,
      isCounter,
      restarts: words.RESTARTING.test(path),
      holder: holder && this.visible(holder) ? holder : undefined,
      device,
      ...role,
      ...meaning,
    }));
  }

  /** Some adapters put the device's name before each state's, and "PC Max" is no maximum. */
  private isMeasurement(entry: Entry, target: Entry, holder: Entry | undefined): boolean {
    const texts = [entry, target].map(({ id, nameText }) => `${keyWords(id).join(' ')}${nameText}`);
    const text = [...texts, keyWords(parentId(target.id)).join(' ')].join('|');
    const own = holder
      ? text.replaceAll(keyWords(holder.id).join(' '), '').replaceAll(fold(lastSegment(holder.id)), '')
      : text;
    return !words.NO_MEASUREMENT.test(own);
  }

  private roleByNames(
    entry: Entry,
    target: Entry,
    { holder, device, isCounter }: Pick<Gauge, 'holder' | 'device' | 'isCounter'>,
    mayGuessMain: boolean,
  ): Role {
    const own = [entry, target].map(({ id, nameText }) => `${keyWords(id).join(' ')}${nameText}`).join('');
    const parent = this.catalog.get(parentId(target.id));
    const names = [holder, parent, this.catalog.get(parentId(entry.id))]
      .map((named) => (named && this.visible(named) ? named.nameText : ''))
      .join('');
    const owner = `${device?.nameText ?? ''}${names || `|${fold(parentId(target.id).split('.').slice(2).join(' '))}|`}`;
    const base = holder?.id ?? parentId(target.id);
    const [thing, parts] = wordsOfPlace(target.id.slice(base.length + 1), holder !== undefined);
    const isUnnamed =
      !holder || isMadeUpName(holder) || holder.nameText.startsWith('|device ') || words.saysNothing(holder.nameText);
    const isGuess =
      mayGuessMain && isUnnamed && (LIKELY_MAIN.test(target.id) || parent?.extra.channelType === 'POWERMETER_IGL');
    // A folder "Zähler" holds all kinds of meters.
    const flow = words.flowNamed(own, owner, isGuess || (thing.length === 0 && words.namesMainMeter(owner)));
    const role = { meter: `${base}.${thing.join(' ')}`, part: asPart(parts), isReturned: words.isOutward(own) };
    // Each maker has a sign of its own for charging.
    if ((flow === 'device' || flow === 'production') && !isCounter && words.BATTERY.test(own))
      return { ...role, flow: 'batteryCharge', by: 'guess' };
    // A plant's total stands for the strings beside it.
    const ofPlant = {
      meter: `${base}.`,
      part: asPart([...thing.filter((word) => !words.ANY_PLANT.test(word)), ...parts]),
    };
    const isNet = flow === 'gridImport' && !/bezug|import/.test(own);
    return { ...role, ...(flow === 'production' && ofPlant), flow, isNet, by: isGuess ? 'guess' : 'name' };
  }

  /** The row that names a state most closely. */
  private rowFor(ids: string[]): EnergyMeterRow | undefined {
    return this.rows
      .filter((row) => ids.some((id) => isWithin(id, row.id)))
      .sort((a, b) => b.id.length - a.id.length)[0];
  }

  /** The object that is one physical thing. People fill their own channels as freely as folders. */
  private holderOf({ id }: Entry): Entry | undefined {
    if (isOwnTree(id)) return undefined;
    const above = this.catalog.entriesOf(lineage(parentId(id)).slice(0, -2));
    const holder = above.find(({ type }) => type === 'device') ?? above.findLast(({ type }) => type === 'channel');
    return holder && /^(?:mqtt|modbus)\./.test(id) && holder.type !== 'device' ? undefined : holder;
  }
}
