import { isRecord, type JsonRecord, textOf, textsOf } from '../common/json.js';
import { fold } from '../common/text.js';
import type { Delivery } from '../rule-engine/program.js';

export interface Recipient extends Delivery {
  /** Folded, between bars: all that it is called. */
  nameText: string;
  /** It gets a message that names nobody. */
  isDefault: boolean;
}

/** One way of reaching people: an instance of a messenger, or the speakers of one make. */
export interface Channel {
  id: string;
  /** Folded: what people call it. */
  words: string[];
  isSpoken: boolean;
  recipients: Recipient[];
}

type Found = Pick<Delivery, 'name' | 'address'> & { otherName?: string; isDefault: boolean };

interface TextAdapter {
  words: string;
  /** `users` is the value of telegram's state that lists them. */
  known(native: JsonRecord, users: JsonRecord): Found[];
  /** The form of an address on the owner's list that it takes. */
  takes?: RegExp;
}

// What a new instance of email holds until somebody sets it up.
const SAMPLE_ADDRESS = 'abcdef@googlemail.com';

const byAddress = (addresses: unknown[], isDefault: boolean): Found[] =>
  textsOf(addresses)
    .map((address) => address.trim())
    .filter((address) => address && address !== SAMPLE_ADDRESS)
    .map((address) => ({ name: address, address, isDefault }));

const byPhone = (words: string): TextAdapter => ({
  words,
  known: ({ defaultPhone }) => byAddress([defaultPhone], true),
  takes: /^\+\d+$/,
});

export const TEXT_ADAPTERS: Partial<Record<Delivery['adapter'], TextAdapter>> = {
  email: {
    words: 'email, e-mail, mail',
    known: ({ defaults }) => byAddress(textOf(isRecord(defaults) && defaults.to).split(/[,;]/), true),
    takes: /^[^\s@]+@[^\s@]+$/,
  },
  telegram: {
    words: 'telegram',
    known: (_, users) =>
      Object.entries(users).map(([address, user]) => {
        const [name = address, otherName] = textsOf(isRecord(user) ? [user.firstName, user.userName] : [user]).filter(
          Boolean,
        );
        return { name, otherName, address, isDefault: true };
      }),
    takes: /^-?\d+$/,
  },
  ntfy: {
    words: 'ntfy',
    known: ({ defaultTopic, presetTopics }) => [
      ...byAddress([defaultTopic], true),
      ...byAddress(
        [presetTopics].flat().map((preset) => isRecord(preset) && preset.presetTopicName),
        false,
      ),
    ],
  },
  pushover: { words: 'pushover', known: ({ user }) => (user ? [{ name: 'Pushover', isDefault: true }] : []) },
  'signal-cmb': byPhone('signal, signal-cmb'),
  'whatsapp-cmb': byPhone('whatsapp, whats app, whatsapp-cmb'),
};

export function nameTextOf(...names: (string | undefined)[]): string {
  return `|${textsOf(names).map(fold).join('|')}|`;
}
