import { expect, it } from 'vitest';
import { deliveriesFor } from './addressing.js';
import { type Channel, nameTextOf } from './channel.js';

function channel(adapter: any, recipients: [name: string, address: string, isDefault?: true][]): Channel {
  const instance = `${adapter}.0`;
  return {
    id: instance,
    words: [adapter],
    isSpoken: adapter === 'alexa2',
    recipients: recipients.map(([name, address, isDefault = false]) => ({
      adapter,
      instance,
      name,
      address,
      nameText: nameTextOf(name),
      isDefault,
    })),
  };
}

const email = channel('email', [
  ['a.b@example.org', 'a.b@example.org', true],
  ['Jörg', 'j@example.org'],
]);
const telegram = channel('telegram', [
  ['Jörg', '11', true],
  ['Anna', '12', true],
  ['Anna', '13', true],
]);
const signal = channel('signal-cmb', [['+491701234', '+491701234', true]]);
const echo = channel('alexa2', [['Küche', 'echo', true]]);
const reached = (channels: Channel[], address: object, usual = '') =>
  deliveriesFor(channels, address, usual).map((to) => to.address);

it.each<[Channel[], object, string, string[]]>([
  [[email], {}, '', ['a.b@example.org']],
  [[email, echo], {}, '', ['a.b@example.org']],
  [[email, telegram], {}, 'Telegram', ['11', '12', '13']],
  [[email, telegram], { via: 'EMAIL.0', to: 'joerg' }, 'telegram', ['j@example.org']],
  [[email, telegram], { to: 'A.B@example.org und 12' }, '', ['a.b@example.org', '12']],
  [[email, signal], { to: '+49 170 12-34' }, '', ['+491701234']],
  [[email, echo], { to: 'kueche' }, '', ['echo']],
])('finds the recipients, case %#', (channels, address, usual, expected) => {
  expect(reached(channels, address, usual)).toEqual(expected);
});

it.each<[Channel[], object, string]>([
  [[], {}, 'No adapter that sends messages'],
  [[email, telegram], {}, 'several messengers: email.0, telegram.0'],
  [[email, telegram], { to: 'Jörg' }, 'several messengers'],
  [[telegram], { to: 'Anna' }, 'fits 2 recipients'],
  [[email], { via: 'telegram' }, 'no enabled messenger'],
  [[email], { to: 'a@b.example.org' }, 'not a known recipient'],
  [[email], { to: 'a.b@example.org, stranger@example.org' }, 'not a known recipient'],
  [[email], { to: 'Jörg <stranger@example.org>' }, 'not a known recipient'],
  [[telegram], { to: '1' }, 'not a known recipient'],
])('reaches nobody, case %#', (channels, address, message) => {
  expect(() => reached(channels, address)).toThrow(message);
});
