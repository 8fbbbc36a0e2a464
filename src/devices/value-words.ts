import type { Entry } from '../catalog/entry.js';
import { agrees } from '../catalog/values/agreement.js';
import { valueForTarget, valueThrough } from '../catalog/values/alias.js';
import { attempt, Failure } from '../common/failure.js';
import { canonicalUnit } from '../common/typed-input.js';
import { numberIn } from '../i18n/formats.js';
import { type Say, wordingIfAny } from '../i18n/wording.js';
import { WORDS } from './capabilities/index.js';
import type { Device } from './model/device.js';
import { BUTTON } from './slots/codecs.js';
import { labelAt } from './slots/labels.js';
import { type Order, orderIn } from './slots/orders.js';
import { statesIn, type Value } from './slots/slot.js';

/** The slots whose words need no label, each with the name of its value in a status. */
const SELF_EXPLAINING: Record<string, string> = { power: 'power', lock: 'locked', gate: 'open', playing: 'playing' };

/** What a value in a state means to a resident. */
export interface ValueWords {
  /** What of the device it is about, where the text does not tell. */
  aspect?: string;
  text: string;
  /** It is an order that leaves nothing behind, so there is no value before it. */
  isPress?: boolean;
}

/** What an alias was given when its target got this value. A formula may allow no way back. */
function asAliasHasIt(alias: Entry, target: Entry, stored: Value): Value | undefined {
  const guesses = [
    attempt(() => valueThrough(alias, target, stored)),
    ...(alias.valueType === 'boolean' ? [true, false] : []),
  ];
  return guesses.find((guess): guess is Value => {
    const written = guess instanceof Failure ? guess : attempt(() => valueForTarget(alias, target, guess));
    return guess !== null && !(written instanceof Failure) && agrees(target, stored, written as Value);
  });
}

function orderOf({ slots, polarity }: Device, state: Entry, stored: Value): Order | undefined {
  const orders = statesIn(slots).flatMap((entry) => {
    const isAlias = entry.alias?.writeId === state.id;
    const value = entry.id === state.id ? stored : isAlias ? asAliasHasIt(entry, state, stored) : undefined;
    return (value !== undefined && orderIn(slots, { entry, value })) || [];
  });
  // Where nothing says which way a lock turns, "unlocked" would be a guess.
  return orders.find(({ name }) => name !== 'opaque' && (polarity !== 'unknown' || name === 'power'));
}

const withUnit = (digits: string, unit: string = ''): string =>
  [digits, canonicalUnit(unit)].filter(Boolean).join('\u00a0');

function ofOrder({ name, link: { slot, command }, value }: Order, say: Say): ValueWords {
  const label = say(wordingIfAny(`slot.${name}`) ?? { en: name });
  if (slot.codec === BUTTON)
    return { text: say(slot.meaning?.(value) ?? wordingIfAny(`action.${name}`) ?? { en: label }), isPress: true };
  if (typeof value === 'string') return { aspect: label, text: value };
  if (typeof value === 'number') {
    const unit = slot.codec.endsOf?.(command!)
      ? '%'
      : name === 'colorTemperature'
        ? 'K'
        : (command!.unit ?? command!.entry.unit);
    const digits = numberIn(say, value, unit === '%' || unit === 'K' ? 0 : 2);
    return {
      aspect: label,
      text: name === 'position' ? say('value.percentOpen', { percent: digits }) : withUnit(digits, unit),
    };
  }
  const words = WORDS.get(SELF_EXPLAINING[name] ?? '');
  if (words && 'yes' in words) return { text: say(value ? words.yes : words.no!) };
  return { aspect: label, text: say(value ? 'common.on' : 'common.off') };
}

function ofState(state: Entry, stored: Value, say: Say): string {
  const label = labelAt({ entry: state }, stored);
  if (label !== undefined || typeof stored === 'string') return label ?? String(stored);
  if (typeof stored === 'number') return withUnit(numberIn(say, stored), state.unit);
  if (/^switch(?:\.(?:light|power|enable))?$/.test(state.role)) return say(stored ? 'common.on' : 'common.off');
  return say(stored ? 'common.yes' : 'common.no');
}

/** `name` is the state's own, for one that its device has no slot for. */
export function valueInWords(
  device: Device | undefined,
  state: Entry,
  name: string,
  stored: Value,
  say: Say,
): ValueWords {
  const order = device && orderOf(device, state, stored);
  if (order && device.type !== 'variable') return ofOrder(order, say);
  return { aspect: device && device.type !== 'variable' ? name : undefined, text: ofState(state, stored, say) };
}
