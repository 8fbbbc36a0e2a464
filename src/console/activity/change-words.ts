import { isDeepStrictEqual } from 'node:util';
import type { Catalog } from '../../catalog/catalog.js';
import { CORRECTIONS_KEY, nameOf } from '../../catalog/entry.js';
import { isRecord, jsonOrUndefined, type JsonRecord, textOf, textsOf } from '../../common/json.js';
import { memoized } from '../../common/memoized.js';
import { fold, LANGUAGES, translate } from '../../common/text.js';
import type { HomeView } from '../../devices/home-view.js';
import type { Device } from '../../devices/model/device.js';
import type { Value } from '../../devices/slots/slot.js';
import { valueInWords, type ValueWords } from '../../devices/value-words.js';
import { momentIn, numberIn } from '../../i18n/formats.js';
import { type Say, wordingIfAny } from '../../i18n/wording.js';
import type { ChangeSummary } from '../../journal/action-record.js';
import { timerInWords } from './timer-words.js';

export interface Subject {
  name: string;
  rooms?: string;
  device?: Device;
}

/** One thing that became different. Without `before`, `after` says what happened. */
export interface Shift {
  aspect?: string;
  before?: string;
  after: string;
}

export interface ChangeLine extends Subject {
  shifts: Shift[];
}

export function shiftInWords({ aspect, before, after }: Shift): string {
  return [aspect && `${aspect}:`, before !== undefined && `${before} →`, after].filter(Boolean).join(' ');
}

const parsed = (text: string): unknown => (/^[[{]/.test(text) && jsonOrUndefined(text)) || text;

/** The journal's changes as a resident would say them, in one language. It knows the devices as they are now. */
export class ChangeWords {
  private readonly subjects = new Map<string, Subject | null>();
  private devices?: Map<string, Device>;
  private byName?: Map<string, { device: Device }[]>;

  constructor(
    private readonly catalog: Catalog,
    private readonly home: HomeView,
    private readonly say: Say,
  ) {}

  /** A state goes by its device. `noted` is the name that the journal kept, for what has gone since. */
  subjectOf(id: string, noted?: string): Subject {
    const found = memoized(this.subjects, id, (): Subject | null => {
      const { home } = this;
      this.devices ??= new Map(home.devices.map((device) => [device.id, device]));
      const entry = this.catalog.get(id);
      const device = home.owning(id) ?? this.devices.get(id) ?? (entry ? undefined : this.deviceCalled(id));
      if (entry?.type === 'instance') return { name: id.replace('system.adapter.', '') };
      if (!device) return entry ? { name: nameOf(entry, home.language) } : null;
      const rooms = home.roomsOf(device).map((room) => home.labelOf(room));
      return { name: home.nameOf(device), rooms: rooms.join(', '), device };
    });
    return found ?? { name: noted ?? id };
  }

  /** Of a timer, the journal has only the names of its devices, in the home's language. */
  ofTimerLabel(label: string, aspect?: string): ChangeLine {
    const { names, what } = timerInWords(label, this.say);
    const subjects = names.split(', ').map((name) => this.subjectOf(name));
    const rooms = new Set(subjects.flatMap((subject) => subject.rooms?.split(', ') ?? []));
    return {
      name: subjects.map(({ name }) => name).join(', '),
      rooms: [...rooms].filter(Boolean).join(', '),
      shifts: [{ aspect, after: what }],
    };
  }

  lineOf(change: ChangeSummary): ChangeLine {
    const { kind, target, name, before, after } = change;
    if (kind === 'timer') return this.ofTimer(change);
    if (kind === 'switch') return this.ofSwitch(change);
    const subject = target === 'log' ? { name: this.say('change.log') } : this.subjectOf(target, name);
    const shifts = (): Shift[] => {
      if (kind === 'state') return [this.ofState(change, subject.device)];
      if (kind === 'event') return [{ after: typeof after === 'string' ? after : this.say('change.run') }];
      if (kind === 'membership') return this.ofMembers([textOf(before)], []);
      if (!before || !after) return [{ after: this.say(before ? 'change.deleted' : 'change.created') }];
      if (this.catalog.get(target)?.type === 'instance' && isDeepStrictEqual(after, {}))
        return [{ after: this.say('change.restarted') }];
      return kind === 'object' ? this.ofFields(before, after) : [{ after: this.say('change.changed') }];
    };
    return { ...subject, shifts: shifts() };
  }

  private ofState({ target, before, after }: ChangeSummary, device: Device | undefined): Shift {
    const entry = this.catalog.get(target);
    const inWords = (value: unknown): ValueWords => {
      if (!entry || value === null || value === undefined || typeof value === 'object')
        return { text: this.spelled(value) };
      const words = valueInWords(device, entry, nameOf(entry, this.home.language), value as Value, this.say);
      // A device may take its orders as JSON. The owner's own text stays as it is.
      return { ...words, text: this.spelled(words.aspect ? parsed(words.text) : words.text) };
    };
    const [was, is] = [inWords(before), inWords(after)];
    const isKnown = !is.isPress && !was.isPress && before !== null && before !== undefined;
    return { aspect: is.aspect, before: isKnown && was.text !== is.text ? was.text : undefined, after: is.text };
  }

  private ofFields(before: unknown, after: unknown): Shift[] {
    const [was = {}, is = {}] = [before, after].filter(isRecord);
    const shifts = Object.keys({ ...was, ...is }).flatMap((key): Shift[] => {
      const sides = [was[key], is[key]];
      const aspect = this.say(wordingIfAny(`field.${key}`) ?? { en: key.replace(/^(?:common|native)\./, '') });
      const isCut = sides.some((side) => typeof side === 'string' && /^[[{].*…$/s.test(side));
      if (isCut || key === 'common.source' || key === 'acl') return [{ aspect, after: this.say('change.changed') }];
      if (key === 'common.custom') return this.ofCustom(was[key], is[key]);
      if (key === 'common.members') return this.ofMembers(textsOf(was[key]), textsOf(is[key]));
      return [{ aspect, before: this.spelled(was[key]), after: this.spelled(is[key]) }];
    });
    return shifts.length > 0 ? shifts : [{ after: this.say('change.changed') }];
  }

  /** The owner's corrections, beside what other adapters keep there. */
  private ofCustom(before: unknown, after: unknown): Shift[] {
    const [was, is] = [before, after].map((side) => {
      const { [CORRECTIONS_KEY]: own, ...others } = isRecord(side) ? side : {};
      const { enabled: _enabled, version: _version, ...corrections } = isRecord(own) ? own : {};
      const type = wordingIfAny(`type.${textOf(corrections.type)}`);
      return { ...others, ...corrections, type: type && this.say(type) } as JsonRecord;
    });
    const changed = Object.keys({ ...was, ...is }).filter((key) => !isDeepStrictEqual(was![key], is![key]));
    return changed.map((key): Shift => {
      const aspect = this.say(wordingIfAny(`field.${key}`) ?? { en: key });
      const sides = [was![key], is![key]];
      if (!sides.some(isRecord)) return { aspect, before: this.spelled(sides[0]), after: this.spelled(sides[1]) };
      const [wasOn, isOn] = sides.map((side) => isRecord(side) && side.enabled === true);
      return { aspect, after: this.say(wasOn === isOn ? 'change.changed' : isOn ? 'common.on' : 'common.off') };
    });
  }

  private ofMembers(before: string[], after: string[]): Shift[] {
    const namesOf = (ids: string[], others: string[]): string =>
      [...new Set(ids.filter((id) => !others.includes(id)).map((id) => this.subjectOf(id).name))].join(', ');
    return [
      { aspect: this.say('change.added'), after: namesOf(after, before) },
      { aspect: this.say('change.takenOut'), after: namesOf(before, after) },
    ].filter(({ after: names }) => names);
  }

  private ofTimer({ before, after }: ChangeSummary): ChangeLine {
    const [, label = '', at = ''] = /^(.*) at (\S+)$/s.exec(textOf(after ?? before)) ?? [];
    const aspect = this.say(after ? 'change.timerSet' : 'change.timerDeleted', { time: momentIn(this.say, at) });
    return this.ofTimerLabel(label, aspect);
  }

  /** The one device that bears this very name, in any language. */
  private deviceCalled(name: string): Device | undefined {
    this.byName ??= Map.groupBy(
      this.home.devices.flatMap((device) =>
        [...new Set(device.nameText.split('|'))].map((folded) => ({ folded, device })),
      ),
      ({ folded }) => folded,
    );
    const found = fold(name) ? this.byName.get(fold(name)) : undefined;
    return found?.length === 1 ? found[0]!.device : undefined;
  }

  private ofSwitch({ target, after }: ChangeSummary): ChangeLine {
    const { say } = this;
    return target.endsWith('.readOnly')
      ? { name: say('activity.changes'), shifts: [{ after: say(after ? 'activity.stopped' : 'activity.allowed') }] }
      : { name: say('common.endpoint'), shifts: [{ after: say(after ? 'common.on' : 'common.off') }] };
  }

  private spelled(value: unknown): string {
    if (typeof value === 'boolean') return this.say(value ? 'common.yes' : 'common.no');
    if (typeof value === 'number') return numberIn(this.say, value);
    if (Array.isArray(value)) return value.map((item) => this.spelled(item)).join(', ') || '–';
    if (!isRecord(value)) return textOf(value) || '–';
    const keys = Object.keys(value);
    if (keys.length > 0 && keys.every((key) => (LANGUAGES as readonly string[]).includes(key)))
      return translate(value, this.home.language);
    const label = (key: string): string => this.say(wordingIfAny(`field.${key}`) ?? { en: key });
    return keys.map((key) => `${label(key)} ${this.spelled(value[key])}`).join(', ') || '–';
  }
}
