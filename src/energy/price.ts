import { Injectable } from '@nestjs/common';
import { Access } from '../access/access.js';
import type { Caller } from '../access/caller.js';
import { ReadGate } from '../access/read-gate.js';
import { Catalog } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { attempt, Failure } from '../common/failure.js';
import type { Gaps } from '../common/gaps.js';
import { numberOf } from '../common/json.js';
import { quote } from '../common/text.js';
import { parseQuantity } from '../common/typed-input.js';
import { hasHistory } from '../devices/logged.js';
import { Settings } from '../settings/settings.js';
import { StateValues } from '../states/state-values.js';
import { type Reading, UsageReader } from './usage-reader.js';
import { HeldRecorder, type Recorder } from './usage.js';

const PRESENT_PRICE = /^tibberlink\.\d+\.Homes\.[^.]+\.CurrentPrice\.total$|^evcc\.\d+\.status\.tariffGrid$/;
const PER_ENERGY = /\/\s*[km]wh$/i;
const PRICE_UNIT = /^[\p{L}\p{Sc}]{0,6}\.?(?: ?(?:\/|pro|per) ?[km]wh)?$/iu;
const ANOTHER_PRICE =
  /einspeis|vergut|feed ?in|gas|warme|heiz|heat|pellet|netto|\b(?:net|tax|min|max|average|tomorrow|morgen|co2|prices|pricestoday|marketprice)\b/;
/** Where a kWh costs less than one unit, so that 32 can only be cents. */
const HAS_CENTS = /^(?:€|eur|euro|\$|usd|£|gbp|chf|fr\.?)$/i;

export interface Price {
  /** For each slot, in the currency's main unit for one kWh. */
  perSlot: Float64Array;
  /** "setting", or the id of a state. */
  source: string;
}

type PriceSetting = 'energyPrice' | 'feedInPrice';

export function perKilowattHour(amount: number, unit: string, currency: string): number {
  if (/mwh/i.test(unit)) return amount / 1000;
  const isBare = !/[^\s/]/.test(unit.replace(/kwh/i, ''));
  return /ct\b|cent|rp\b|rappen|^p\b|[øö]re/i.test(unit) ||
    (isBare && Math.abs(amount) >= 3 && HAS_CENTS.test(currency))
    ? amount / 100
    : amount;
}

/** What a kWh cost at each time: by the owner's setting, or else by a tariff state that the home has. */
@Injectable()
export class Prices {
  constructor(
    private readonly catalog: Catalog,
    private readonly settings: Settings,
    private readonly access: Access,
    private readonly readGate: ReadGate,
    private readonly values: StateValues,
    private readonly reader: UsageReader,
  ) {}

  async of(reading: Reading, setting: PriceSetting, gaps: Gaps): Promise<Price | undefined> {
    const typed = this.settings[setting];
    const quantity = attempt(() => parseQuantity(typed.replace(/^([€$£])\s*([\d.,]+)/, '$2 $1')));
    if (quantity && !(quantity instanceof Failure) && PRICE_UNIT.test(quantity.unit)) {
      const price = perKilowattHour(quantity.number, quantity.unit, this.catalog.currency);
      return { perSlot: reading.slots.empty().fill(price), source: 'setting' };
    }
    const entry = typed
      ? this.readGate.find(reading.caller, typed)
      : setting === 'energyPrice'
        ? await this.tariffState(reading.caller, gaps)
        : undefined;
    if (entry?.type === 'state') return gaps.tolerate('Cost', () => this.ofState(reading, entry, gaps));
    const shown = this.access.seesEverything(reading.caller) ? ` ${quote(typed)}` : '';
    if (typed)
      gaps.add('Cost', `The setting ${setting}${shown} is neither a price, such as 0.32 or 32 ct, nor a state.`);
    else if (setting === 'energyPrice')
      gaps.add('Cost', 'No price is known. The owner can enter one as the setting energyPrice.');
    return undefined;
  }

  private async ofState(reading: Reading, entry: Entry, gaps: Gaps): Promise<Price> {
    const { slots, caller } = reading;
    const present = numberOf((await this.values.readKnown(caller, [entry])).get(entry.id)?.val);
    // A price near 0 does not show whether it is in cents, so the largest of all decides.
    const scaleFor = (largest: number): number =>
      perKilowattHour(largest || 1, entry.unit ?? '', this.catalog.currency) / (largest || 1);
    if (hasHistory(this.catalog, entry)) {
      const [sums, times] = [new HeldRecorder(slots, (price) => price), new HeldRecorder(slots, () => 1)];
      const both: Recorder = {
        add: (sample) => [sums, times].forEach((recorder) => recorder.add(sample)),
        finish: () => sums.finish(),
      };
      const { kWh: weighted, total, coverage } = await this.reader.record(reading, entry, both);
      const { kWh: knownMs, total: allMs } = times.finish();
      if (coverage > 0) {
        if (coverage < 0.99)
          gaps.add(
            'Cost',
            `${entry.id} is known for ${Math.floor(coverage * 100)} % of the time. Its mean stands in for the rest.`,
          );
        const stored = weighted.map((sum, slot) => (knownMs[slot]! > 0 ? sum / knownMs[slot]! : total / allMs));
        const scale = scaleFor(stored.reduce((largest, price) => Math.max(largest, price), 0));
        return { perSlot: stored.map((price) => price * scale), source: entry.id };
      }
    }
    if (present === undefined) throw new Failure('not_found', `${entry.id} holds no price.`, '');
    gaps.add('Cost', `${entry.id} has no logged values for this time, so its present price was used throughout.`);
    return { perSlot: slots.empty().fill(present * scaleFor(present)), source: entry.id };
  }

  private async tariffState(caller: Caller, gaps: Gaps): Promise<Entry | undefined> {
    const listable = this.access.listable(caller);
    const isLogged = (entry: Entry): boolean => hasHistory(this.catalog, entry);
    const isTariff = (entry: Entry): boolean =>
      PRESENT_PRICE.test(entry.id) ||
      (entry.unit !== undefined &&
        PER_ENERGY.test(entry.unit) &&
        !/^k?g/.test(entry.unit) &&
        isLogged(entry) &&
        !ANOTHER_PRICE.test(`${entry.idText} ${entry.nameText}`));
    const found = await this.catalog.filter(
      (entry) => isTariff(entry) && listable(entry) && this.access.canReadState(caller, entry),
    );
    const worth = (entry: Entry): number =>
      (isLogged(entry) ? 4 : 0) +
      (PRESENT_PRICE.test(entry.id) ? 2 : 0) +
      Number(/strom|electric/.test(entry.idText + entry.nameText));
    const [best, other] = found.sort((a, b) => worth(b) - worth(a));
    if (best && other)
      gaps.add('Cost', `Of several prices, ${best.id} was used. The setting energyPrice can name another.`);
    return best;
  }
}
