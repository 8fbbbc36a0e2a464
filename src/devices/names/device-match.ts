import { fold, wordsOf } from '../../common/text.js';
import { isOneTypoAway } from '../../common/typos.js';
import { typeNamed, wordsFor } from '../model/device-types.js';
import type { Device } from '../model/device.js';

const wordSet = (words: string): Set<string> => new Set(fold(words).split(' '));

const FILLERS = wordSet('der die das den dem im in am vom auf the of at on my mein meine meinen');
const ALL = wordSet('alle sämtliche all every both beide');
const PLURALS = wordSet(`
  lights lamps lichter lampen leuchten sockets plugs outlets switches steckdosen blinds shutters covers rollos jalousien
  thermostats thermostate heizungen heaters radiators fans ventilatoren speakers locks schlösser türschlösser gates tore
  garagentore windows doors türen valves ventile pumps pumpen sirens sirenen`);
// Shorter words occur inside others by chance: "tor" in "Aktor".
const SHORTEST_COMPOUND_PART = 4;

/** A device with the folded names of its rooms and the floors above them, between bars. */
export interface Located {
  device: Device;
  roomText: string;
}

export interface Match {
  devices: Device[];
  /** How closely the words were met. A guess rests on part of a word, or on a typing error. */
  by: 'name' | 'words' | 'guess';
  /** The words ask for all that fit, not for one of them. */
  isPlural: boolean;
}

type Test = (located: Located) => boolean;

const namesIn = (barred: string): string[] => barred.split('|').filter(Boolean);
const wordsIn = (barred: string): string[] => barred.split(/[| ]/).filter(Boolean);

function isNameWithRoom(phrase: string, { device, roomText }: Located): boolean {
  return namesIn(device.nameText).some(
    (name) =>
      (phrase.startsWith(`${name} `) && roomText.includes(`|${phrase.slice(name.length + 1)}|`)) ||
      (phrase.endsWith(` ${name}`) && roomText.includes(`|${phrase.slice(0, -name.length - 1)}|`)),
  );
}

type WordTest = (word: string, name: string) => boolean;

const isSame: WordTest = (word, name) => word === name;
const isPartOf: WordTest = (word, name) =>
  word === name || (word.length >= SHORTEST_COMPOUND_PART && (name.startsWith(word) || name.endsWith(word)));

/** Every word is part of its name, its type or its room, and not all of them only of its room. */
function hasWords(words: string[], fits: WordTest): Test {
  return ({ device, roomText }) => {
    const text = device.nameText + device.otherNameText;
    let isOwn = false;
    for (const word of words) {
      if (
        wordsFor(device.type).includes(word) ||
        (text.includes(word) && wordsIn(text).some((name) => fits(word, name)))
      )
        isOwn = true;
      else if (!roomText.includes(word) || !wordsIn(roomText).includes(word)) return false;
    }
    return isOwn;
  };
}

function meaningfulWords(text: string): string[] {
  const words = wordsOf(text).slice(0, 20);
  const meaningful = words.filter((word) => !FILLERS.has(word) && !ALL.has(word));
  return meaningful.length > 0 ? meaningful : words;
}

/** "Badlicht" is the light in the bathroom, and "Küchenlampe" the kitchen's. Each reading, with and without the joint. */
function compoundReadings(words: string[]): string[][] {
  return words.flatMap((word, index) =>
    Array.from({ length: Math.max(0, Math.min(word.length, 40) - 4) }, (_, offset) => offset + 2).flatMap((cut) => {
      const [head, tail] = [word.slice(0, cut), word.slice(cut)];
      if (!typeNamed(tail)) return [];
      return [...new Set([head, head.replace(/[ns]$/, '')])].map((start) => words.toSpliced(index, 1, start, tail));
    }),
  );
}

function singularsOf(phrase: string): string[] {
  const words = phrase.split(' ');
  return words.flatMap((word, index) =>
    [/n$/, /s$/, /e$/, /e[nrs]$/]
      .filter((ending) => word.length > 4 && ending.test(word))
      .map((ending) => words.with(index, word.replace(ending, '')).join(' ')),
  );
}

function hasTypo(phrase: string): Test {
  return ({ device, roomText }) =>
    namesIn(device.nameText).some(
      (name) =>
        isOneTypoAway(phrase, name) ||
        (phrase.length > name.length + 2 &&
          namesIn(roomText).some(
            (room) => isOneTypoAway(phrase, `${name} ${room}`) || isOneTypoAway(phrase, `${room} ${name}`),
          )),
    );
}

/** The devices that a name means, by the strictest rule that finds any. An exact name wins. */
export function devicesNamed(typed: string, all: Located[]): Match | undefined {
  const [folded, words] = [fold(typed), meaningfulWords(typed)];
  if (words.length === 0) return undefined;
  const bare = folded
    .split(' ')
    .filter((word) => words.includes(word))
    .join(' ');
  const saysAll = wordsOf(typed).some((word) => ALL.has(word));
  // Folded, "Rollläden" and "Rollladen" are one word.
  const hasPlural = (among: string[]): boolean =>
    among.some((word) => PLURALS.has(word)) || /l(?:ä|ae)den\b/i.test(typed.normalize());
  const isCalled =
    (phrase: string): Test =>
    (located) =>
      located.device.nameText.includes(`|${phrase}|`) || isNameWithRoom(phrase, located);
  const rules: [Test, Match['by'], isPlural: boolean][] = [
    [({ device }): boolean => device.nameText.includes(`|${folded}|`) && !/läden/i.test(typed), 'name', false],
    [
      (located): boolean =>
        !saysAll && !/läden/i.test(typed) && (isCalled(bare)(located) || isNameWithRoom(folded, located)),
      'name',
      false,
    ],
    [({ device }): boolean => device.otherNameText.includes(`|${folded}|`), 'name', false],
    [hasWords(words, isSame), 'words', hasPlural(words)],
    ...singularsOf(bare).map((singular): [Test, 'words', boolean] => [isCalled(singular), 'words', true]),
    [hasWords(words, isPartOf), 'guess', hasPlural(words)],
    ...compoundReadings(words).flatMap((reading): [Test, Match['by'], boolean][] => [
      [hasWords(reading, isSame), 'words', hasPlural(reading)],
      [hasWords(reading, isPartOf), 'guess', hasPlural(reading)],
    ]),
    [hasTypo(bare), 'guess', false],
  ];
  for (const [fits, by, isPlural] of rules) {
    const devices = all.filter(fits).map(({ device }) => device);
    if (devices.length > 0) return { devices, by, isPlural: isPlural || saysAll };
  }
  return undefined;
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
