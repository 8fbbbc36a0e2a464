import { Failure } from '../common/failure.js';
import type { JsonRecord } from '../common/json.js';
import { fold, quote } from '../common/text.js';
import { LIST_SEPARATOR } from '../devices/names/rooms.js';
import type { Delivery } from '../rule-engine/program.js';
import type { Channel, Recipient } from './channel.js';

export interface Address {
  to?: string;
  via?: string;
}

const SHOWN = 20;

const cardsOf = (channels: Channel[]): JsonRecord => ({
  messengers: channels.map(({ id, recipients }) => ({
    via: id,
    to: recipients.slice(0, SHOWN).map(({ name }) => name),
  })),
});
const idsOf = (channels: Channel[]): string => channels.map(({ id }) => id).join(', ');

function named(channels: Channel[], typed: string): Channel[] {
  const word = fold(typed).replace(/^system adapter /, '');
  return channels.filter(({ id, words }) => fold(id) === word || words.includes(word));
}

/** An address counts only letter for letter: folding would make one of a.b@c and a@b.c. */
function recipientsNamed({ recipients, isSpoken }: Channel, typed: string): Recipient[] {
  const spelling = (text: string = ''): string => text.toLowerCase().replace(/[\s()/]|(?<=\d)-(?=\d)/g, '');
  const byAddress = recipients.filter(({ address }) => address && spelling(address) === spelling(typed));
  if (byAddress.length > 0 || /.@/.test(typed)) return byAddress;
  const byName = recipients.filter(({ nameText }) => fold(typed) && nameText.includes(`|${fold(typed)}|`));
  if (byName.length <= 1 || isSpoken) return byName;
  throw new Failure(
    'ambiguous',
    `${quote(typed)} fits ${byName.length} recipients.`,
    'Pass the address of one as to.',
    {
      candidates: byName.slice(0, SHOWN).map(({ name, address }) => ({ name, address })),
    },
  );
}

/** A speaker talks to whoever is in the room, so it is never taken for granted beside a messenger. */
function theOne(channels: Channel[], usual: string): Channel {
  const choices = [named(channels, usual), channels.filter(({ isSpoken }) => !isSpoken), channels];
  const found = choices.find((some) => some.length > 0)!;
  if (found.length === 1) return found[0]!;
  throw new Failure(
    'ambiguous',
    `There are several messengers: ${idsOf(channels)}.`,
    'Pass one as via. The owner can choose a default, with the setting defaultMessenger.',
    cardsOf(channels),
  );
}

function channelsFor(all: Channel[], via: string | undefined): Channel[] {
  if (all.length === 0)
    throw new Failure(
      'unavailable',
      'No adapter that sends messages is installed and enabled.',
      'The owner can set up email, telegram, ntfy, pushover, signal-cmb, whatsapp-cmb, sayit or alexa2 in ioBroker admin.',
    );
  const found = via ? named(all, via) : all;
  if (found.length > 0) return found;
  const hint = /sonos/i.test(via!)
    ? 'Sonos speaks only through a sayit instance that has a web instance set.'
    : 'Use one of them.';
  throw new Failure(
    'not_found',
    `There is no enabled messenger ${quote(via)}, only ${idsOf(all)}.`,
    hint,
    cardsOf(all),
  );
}

/** Whom a message reaches, and through what. Nobody is reached whom the channels do not hold. */
export function deliveriesFor(all: Channel[], { to, via }: Address, usual: string): Delivery[] {
  const channels = channelsFor(all, via);
  const reach = (typed: string): Recipient[] => {
    const knowing = channels.filter((channel) => recipientsNamed(channel, typed).length > 0);
    if (knowing.length > 0) return recipientsNamed(theOne(knowing, usual), typed);
    const parts = typed.split(LIST_SEPARATOR).filter(Boolean);
    if (parts.length > 1 && parts.length <= SHOWN) return parts.flatMap(reach);
    throw new Failure(
      'forbidden',
      `${quote(typed)} is not a known recipient of ${idsOf(channels)}. Nothing was sent.`,
      'Use one that is listed. Only the owner can add one, in the adapter or with the setting messageRecipients.',
      cardsOf(channels),
    );
  };
  const usable = channels.filter(({ recipients }) => recipients.length > 0);
  const recipients = to
    ? reach(to)
    : theOne(usable.length > 0 ? usable : channels, usual).recipients.filter(({ isDefault }) => isDefault);
  if (recipients.length === 0)
    throw new Failure(
      usable.length > 0 ? 'ambiguous' : 'unavailable',
      'It is not clear who is to get it: the messenger has no default recipient.',
      usable.length > 0 ? 'Pass one as to.' : 'The owner can set one in the adapter.',
      cardsOf(channels),
    );
  return [...new Set(recipients)].map(({ nameText: _names, isDefault: _isDefault, ...delivery }) => delivery);
}
