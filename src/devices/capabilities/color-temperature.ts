import { Failure } from '../../common/failure.js';
import { canonicalUnit } from '../../common/typed-input.js';
import { flag } from '../slots/flag.js';
import type { Codec, Point } from '../slots/slot.js';
import type { Capability, Setting } from './capability.js';
import { kelvinForWord } from './color-names.js';
import { switchingOn } from './power.js';
import { type Amount, amountOf, clamp, resolve } from './typed-values.js';

const SLOT = 'colorTemperature';

/** The same formula converts in both directions. */
const swapKelvinAndMired = (value: number): number => Math.round(1_000_000 / value);

const rangeOf = ({ entry, range }: Point): (number | undefined)[] => range ?? [entry.min, entry.max];

/** Kelvin and mired never overlap for lamps, so the range or a value tells where the unit is missing. */
function countsMired(point: Point, sample: unknown): boolean {
  const unit = canonicalUnit(point.unit ?? point.entry.unit ?? '');
  if (unit === 'mired' || unit === 'K') return unit === 'mired';
  const telling = rangeOf(point)[1] ?? sample;
  return typeof telling === 'number' && telling > 0 && telling <= 1000;
}

const KELVIN: Codec = {
  takes: ({ valueType }) => valueType === 'number',
  decode(point, stored) {
    if (typeof stored !== 'number' || stored <= 0) return undefined;
    // Some adapters take either unit, and keep whichever was written last.
    return stored <= 1000 && countsMired(point, stored) ? Math.round(swapKelvinAndMired(stored) / 10) * 10 : stored;
  },
  encode(point, kelvin, sample) {
    const stored = countsMired(point, sample) ? swapKelvinAndMired(Number(kelvin)) : Math.round(Number(kelvin));
    return clamp(stored, ...rangeOf(point));
  },
  agrees: (_, asked, reported) => Math.abs(Number(reported) / Number(asked) - 1) <= 0.02,
};

const setting: Setting<Amount> = {
  help: 'Kelvin',
  types: ['number', 'string'],
  parse: (typed, name) => amountOf(typed, name, 'K', kelvinForWord),
  // Some lamps count colour temperature in percent of a range that they do not state.
  isOffered({ [SLOT]: link }) {
    const point = link?.command;
    return point !== undefined && point.entry.unit !== '%' && (rangeOf(point)[1] ?? 500) > 255;
  },
  plan(amount, now, requested, planned) {
    const point = now.device.slots[SLOT]!.command!;
    const range = rangeOf(point);
    const ends = countsMired(point, now.storedIn(point.entry))
      ? range.toReversed().map((end) => end && swapKelvinAndMired(end))
      : range;
    const [warmest, coldest] = [ends[0] || 1500, ends[1] || 10_000];
    const kelvin = resolve('color_temperature', amount, now.stepBase(SLOT), warmest, coldest);
    if (kelvin < warmest * 0.99 || kelvin > coldest * 1.01) {
      throw new Failure(
        'invalid_value',
        `${kelvin} K is outside the range ${warmest} to ${coldest} K.`,
        'Send a value within the range.',
      );
    }
    return [...(requested.brightness ? [] : switchingOn(now, planned)), now.write(SLOT, kelvin)];
  },
};

export const colorTemperature: Capability = {
  slots: {
    [SLOT]: { codec: KELVIN, commandRole: /^level\.color\.temp(?:erature)?$/, makes: 'light' },
    showsWhite: { codec: flag('ct, color_temp', 'hs, xy'), statusRole: /^(?:sensor\.)?colormode$/ },
  },
  settings: { color_temperature: setting },
  read: (now) => ({ color_temperature: now.number(SLOT) }),
  units: { color_temperature: 'K' },
};
