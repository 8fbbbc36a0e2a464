import { expect, it } from 'vitest';
import { sayIn } from '../../i18n/wording.js';
import { commandLabel, returnLabel } from '../../timers/label.js';
import { timerInWords } from './timer-words.js';

const inWords = (label: string, language: string) =>
  timerInWords(label, sayIn(language)).what.replaceAll('\u00a0', ' ');

it.each([
  [{ power: 'aus' }, 'switch off', 'ausschalten'],
  [{ locked: false }, 'unlock', 'entriegeln'],
  [{ position: 'zu' }, 'close', 'schließen'],
  [{ position: 30 }, '30 % open', '30 % offen'],
  [{ temperature: '21,5' }, 'set-point 21.5 °', 'Solltemperatur 21,5 °'],
  [
    { brightness: 40, fade: 600 },
    'brightness 40 %, fade 10 min',
    expect.stringMatching(/^Helligkeit 40 %, \S+ 10 Min/),
  ],
  [{ color: 'rot' }, 'colour rot', 'Farbe rot'],
  [{ action: 'Lüften' }, 'ventilate', 'lüften'],
  [{ toggle: true }, 'toggle', 'umschalten'],
])('says %j', (set, english, german) => {
  const label = commandLabel(['Lampe'], set);
  expect([inWords(label, 'en'), inWords(label, 'de')]).toEqual([english, german]);
});

it('keeps the order whole, however many devices there are and whatever they are called', () => {
  const names = ['Flur: {"links"}', ...Array.from({ length: 200 }, (_, index) => `Lampe ${index}`)];
  expect(inWords(commandLabel(names, { power: true }, '600s'), 'en')).toBe('switch on, for 10 min, then back');
  expect(inWords(returnLabel(names), 'de')).toBe('zurück, wie es war');
});
