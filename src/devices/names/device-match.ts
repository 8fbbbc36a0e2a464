import { wordsOf } from '../common/text.js';
import { wordsFor } from './model/device-types.js';
import type { Device } from './model/device.js';

const FILLERS = new Set([
  'der',
  'die',
  'das',
  'den',
  'dem',
  'im',
  'in',
  'am',
  'vom',
  'the',
  'of',
  'at',
  'my',
  'mein',
  'meine',
]);
// Shorter words occur inside others by chance: "tor" in "Aktor".
const SHORTEST_COMPOUND_PART = 4;

/** A device with the folded names of its rooms and the floors above them, between bars. */
export interface Located {
  device: Device;
  roomText: string;
}

const namesIn = (barred: string): string[] => barred.split('|').filter(Boolean);
const wordsIn = (barred: string): string[] => barred.split(/[| ]/).filter(Boolean);

function isNameWithRoom(phrase: string, { device, roomText }: Located): boolean {
  const rooms = namesIn(roomText);
  return namesIn(device.nameText).some((name) =>
    rooms.some((room) => phrase === `${name} ${room}` || phrase === `${room} ${name}`),
  );
}

function fitsWord(word: string, names: string[]): boolean {
  return names.some(
    (name) =>
      name === word || (word.length >= SHORTEST_COMPOUND_PART && (name.startsWith(word) || name.endsWith(word))),
  );
}

/** Every word is part of its name, its type or its room, and not all of them only of its room. */
function fitsWords(words: string[], { device, roomText }: Located): boolean {
  const names = wordsIn(device.nameText + device.otherNameText);
  const unexplained = words.filter((word) => !fitsWord(word, names) && !wordsFor(device.type).includes(word));
  return unexplained.length < words.length && unexplained.every((word) => wordsIn(roomText).includes(word));
}

function meaningfulWords(text: string): string[] {
  const words = wordsOf(text).slice(0, 20);
  const meaningful = words.filter((word) => !FILLERS.has(word));
  return meaningful.length > 0 ? meaningful : words;
}

/** The devices that a name means, by the strictest rule that finds any. An exact name wins. */
export function devicesNamed(folded: string, all: Located[]): Device[] {
  const words = meaningfulWords(folded);
  const bare = folded
    .split(' ')
    .filter((word) => !FILLERS.has(word))
    .join(' ');
  const rules: ((located: Located) => boolean)[] = [
    ({ device }): boolean => device.nameText.includes(`|${folded}|`),
    (located): boolean =>
      located.device.nameText.includes(`|${bare}|`) || isNameWithRoom(folded, located) || isNameWithRoom(bare, located),
    ({ device }): boolean => device.otherNameText.includes(`|${folded}|`),
    (located): boolean => fitsWords(words, located),
  ];
  if (words.length === 0) return [];
  for (const rule of rules) {
    const found = all.filter(rule);
    if (found.length > 0) return found.map(({ device }) => device);
  }
  return [];
}

/** For looking, not for switching: any part of a word counts. Best match first. */
export function devicesResembling(query: string, all: Located[], needsEveryWord: boolean = true): Device[] {
  const words = meaningfulWords(query);
  const scoreOf = ({ device, roomText }: Located): number => {
    const scores = words.map((word): number => {
      if (device.nameText.includes(word)) return device.nameText.includes(`|${words.join(' ')}|`) ? 10 : 3;
      const isOwn =
        device.otherNameText.includes(word) ||
        wordsFor(device.type).includes(word) ||
        device.main.idText.includes(word);
      const isInCompound =
        !needsEveryWord &&
        wordsIn(device.nameText + roomText).some(
          (name) => name.length >= SHORTEST_COMPOUND_PART && word.includes(name),
        );
      return isOwn ? 2 : roomText.includes(word) || isInCompound ? 1 : 0;
    });
    return needsEveryWord && scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, 0);
  };
  return all
    .map((located) => ({ device: located.device, score: scoreOf(located) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ device }) => device);
}
