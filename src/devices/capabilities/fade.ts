import { lastSegment } from '../../common/ids.js';
import { LIMITS } from '../../common/limits.js';
import { quote } from '../../common/text.js';
import { parseDuration } from '../../common/time.js';
import { NUMBER, TEXT } from '../slots/codecs.js';
import type { Readings } from '../slots/readings.js';
import type { Write } from '../slots/slot.js';
import { type Capability, type Setting, takes } from './capability.js';
import { invalid } from './typed-values.js';

/** Hue takes a transition only inside one command for all of a lamp's states, in tenths of a second. */
function inOneCommand(seconds: number, now: Readings, writes: Write[]): Write[] {
  const parts = Object.fromEntries(writes.map(({ entry, value }) => [lastSegment(entry.id), value]));
  const order = JSON.stringify({ ...parts, transitiontime: Math.round(seconds * 10) });
  return [{ ...now.write('fadeCommand', order), carries: writes }];
}

const setting: Setting<number> = {
  help: 'Seconds that a light takes',
  types: ['number', 'string'],
  parse(typed, name) {
    const text = String(typed).trim().replace(',', '.');
    const seconds = /^\d+(?:\.\d+)?$/.test(text) ? Number(text) : (parseDuration(text) ?? Number.NaN) / 1000;
    if (seconds <= LIMITS.fadeSeconds) return seconds || undefined;
    throw invalid(`${name} is ${quote(typed)}.`, `Send up to ${LIMITS.fadeSeconds} seconds, or a span such as "2min".`);
  },
  isOffered: takes('fade', 'fadeCommand'),
  plan: () => [],
  wrap(seconds, now, writes) {
    if (!now.takes('fade')) return inOneCommand(seconds, now, writes);
    const { entry, resetTo } = now.device.slots.fade!.command!;
    const reset = resetTo === undefined ? [] : [{ entry, value: now.storedIn(entry) ?? resetTo }];
    return [now.write('fade', seconds), ...writes, ...reset];
  },
};

export const fade: Capability = {
  slots: { fade: { codec: NUMBER, isQualifier: true }, fadeCommand: { codec: TEXT, setsAll: true } },
  settings: { fade: setting },
};
