import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { Policy } from '../access/policy.js';
import { Catalog } from '../catalog/catalog.js';
import { CORRECTIONS_KEY, type Entry, membersOf, toEntry } from '../catalog/entry.js';
import { lineage } from '../common/ids.js';
import { isRecord, type JsonRecord, textsOf } from '../common/json.js';
import { abbreviate, oneLine, quote, translate } from '../common/text.js';
import type { Wording } from '../i18n/wording.js';
import type { GuardedChange } from '../journal/approvals.js';
import { Settings } from '../settings/settings.js';
import type { Change, ObjectWrite, StateChange } from './change.js';
import { activeMembers, Reach } from './reach.js';

const GUARDED_ROLE = /^(?:switch|level|button|action)\.(?:[\w.]+\.)?(?:lock|gate|door|garage|alarm|security)\b/;
const GUARDED_ADAPTER = /^(?:alarm|ajax[\w-]*|lupusec|verisure|egardia|secvest|nuki[\w-]*|tedee|loqed|myq)\.\d+\./;
// In folded names and ids.
const GUARDED_NAME =
  /alarmanlag|alarm ?(?:system|panel)|security ?(?:system|zone)|\b(?:un)?scharf|\b(?:dis)?arm(?:ed|away|home|state)\b|turoffner|door ?opener/;

const NAMES_SHOWN = 10;

/** What the home model knows of a state that belongs to a lock or a gate. */
export interface GuardedDevice {
  name: unknown;
  meaningOf(state: Entry, value: unknown): Wording | undefined;
  /** Whether this command is known to do nothing but lock it. */
  isLockedBy(state: Entry, value: unknown): boolean;
  /** How an edit of one of its states corrects what it is, or which way it turns, if it does. */
  recastBy(was: Entry, is: Entry): Wording | undefined;
}

export type GuardedDevices = () => Promise<ReadonlyMap<string, GuardedDevice>>;
type Devices = ReadonlyMap<string, GuardedDevice>;

const both = (word: (language: 'en' | 'de') => string): Wording => ({ en: word('en'), de: word('de') });
const digest = (value: unknown): string => createHash('sha256').update(JSON.stringify(value)).digest('base64url');

function differsOnlyInCorrections(before: ioBroker.Object | undefined, after: ioBroker.Object): boolean {
  const rest = ({ type, common, native, acl }: ioBroker.Object): unknown[] => {
    const { custom, ...others } = common as JsonRecord;
    return [type, others, native, acl, { ...(isRecord(custom) && custom), [CORRECTIONS_KEY]: null }];
  };
  return before !== undefined && isDeepStrictEqual(rest(before), rest(after));
}

/** Finds the changes that need a person's approval: those that move a lock, a gate or an alarm system, or could. */
@Injectable()
export class Guard {
  private devices: GuardedDevices = () => Promise.resolve(new Map());

  constructor(
    private readonly catalog: Catalog,
    private readonly policy: Policy,
    private readonly reach: Reach,
    private readonly settings: Settings,
  ) {}

  /** The home model lies above this layer, and adds what only it can know. */
  learnFrom(devices: GuardedDevices): void {
    this.devices = devices;
  }

  async guards(entry: Entry): Promise<boolean> {
    return this.settings.guarding && this.isGuarded(entry, await this.devices());
  }

  async changesIn(changes: readonly Change[]): Promise<GuardedChange[]> {
    if (!this.settings.guarding) return [];
    const devices = await this.devices();
    const found = changes.map((change) => this.inChange(change, devices));
    const asked = new Set(
      changes.flatMap((change, index) =>
        change.kind === 'state' && found[index]!.length > 0 ? [change.target.id] : [],
      ),
    );
    // Whoever approves an unlocking must also see a locking that comes before or after it.
    return changes.flatMap((change, index) =>
      change.kind === 'state' && asked.has(change.target.id)
        ? this.inStateChange(change, devices, true)
        : found[index]!,
    );
  }

  private inChange(change: Change, devices: Devices): GuardedChange[] {
    switch (change.kind) {
      case 'state':
        return this.inStateChange(change, devices);
      case 'object':
        return this.inObjectWrite(change, devices);
      case 'object-delete':
        return this.affectedBy(change.entry, undefined, devices).length > 0
          ? [this.about(change.entry.id, 'delete', { en: 'delete', de: 'löschen' })]
          : [];
      case 'timer':
        return change.writes
          .flatMap((write) => this.inStateChange(write, devices))
          .map(({ key, wording }) => ({
            key: `${key} ${change.when?.en}`,
            wording: both((language) => `${change.when?.[language]}: ${wording[language]}`),
          }));
      default:
        return [];
    }
  }

  private inStateChange(change: StateChange, devices: Devices, showsLocking: boolean = false): GuardedChange[] {
    const { entry, target, value, write } = change;
    const written = this.reach.of(entry);
    const started = written
      .filter(({ id }) => id !== target.id || write.val)
      .flatMap((state) => this.reach.scriptSwitchedBy(state) ?? []);
    const reached = [...written, ...started.flatMap((script) => this.mentionedBy(script))];
    const guarded = reached.filter((state) => this.isGuarded(state, devices));
    if (guarded.every((state) => !showsLocking && this.isOnlyLocked(state, change, devices))) return [];
    const isDirect = guarded.includes(entry) || guarded.includes(target);
    // A scene or its rooms may be edited between the question and the answer, so what it sets is part of what is approved.
    const key = `${target.id} ${digest([write, guarded.map(({ id }) => id), reached.map(({ extra }) => extra.sceneMembers)])}`;
    const device = devices.get(entry.id) ?? devices.get(target.id);
    const meaning = isDirect
      ? device?.meaningOf(devices.has(entry.id) ? entry : target, devices.has(entry.id) ? value : write.val)
      : undefined;
    const wording = both((language) => {
      const subject = `${this.nameOf(entry, devices, language)} (${entry.id})`;
      if (isDirect) return `${subject} → ${meaning?.[language] ?? quote(value)}`;
      return `${subject}, ${{ en: 'which switches', de: 'schaltet' }[language]} ${this.namesOf(guarded, devices, language, write.val === true ? target : undefined)}`;
    });
    return [{ key, wording }];
  }

  /** Locking needs no approval, unless the owner has listed the lock. A value that expires or only poses as a report is no locking. */
  private isOnlyLocked(state: Entry, { entry, target, write }: StateChange, devices: Devices): boolean {
    if (write.ack || write.expire || this.policy.lists('guarded', state.id)) return false;
    if (state === entry || state === target) return devices.get(target.id)?.isLockedBy(target, write.val) ?? false;
    const members = activeMembers(target);
    const isPlainScene =
      write.val === true &&
      !target.extra.virtualGroup &&
      members.every(({ id, enums }) => !enums && !/^(?:scene|alias|javascript)\./.test(String(id)));
    const own = members.filter(({ id }) => id === state.id);
    return (
      isPlainScene &&
      own.length > 0 &&
      own.every(({ setIfTrue }) => typeof setIfTrue !== 'string' && devices.get(state.id)?.isLockedBy(state, setIfTrue))
    );
  }

  private inObjectWrite({ before, after, generated }: ObjectWrite, devices: Devices): GuardedChange[] {
    const [was, is] = [before && toEntry(after._id, before), toEntry(after._id, after)];
    const writes = (generated?.writes ?? []).flatMap((write) => this.inStateChange(write, devices));
    const recast = was && devices.get(is.id)?.recastBy(was, is);
    const isHarmless = generated !== undefined || (devices.has(is.id) && differsOnlyInCorrections(before, after));
    const isNativeChanged = !isDeepStrictEqual(before?.native, after.native);
    const affected = recast ? [is] : isHarmless ? [] : this.affectedBy(is, was, devices, isNativeChanged);
    if (writes.length + affected.length === 0) return [];
    const what = both((language) => {
      const lead = { en: 'save, which concerns', de: 'speichern, betrifft' }[language];
      return `${lead} ${writes.length > 0 ? writes.map(({ wording }) => wording[language]).join('; ') : this.namesOf(affected, devices, language, is)}${recast ? ` (${recast[language]})` : ''}`;
    });
    return [this.about(after._id, digest([after.type, after.common, after.native]), what)];
  }

  /** An edit can hand a guarded state to something that runs unasked, or make it look like a harmless one. */
  private affectedBy(is: Entry, was: Entry | undefined, devices: Devices, isNativeChanged: boolean = false): Entry[] {
    const guardedIn = (ids: string[]): Entry[] =>
      ids
        .flatMap((id) => [this.catalog.get(id) ?? [], this.catalog.below(id)].flat())
        .filter((entry) => this.isGuarded(entry, devices));
    const exists = this.catalog.get(is.id) !== undefined;
    if (is.type === 'script')
      return (was || !exists) && is.extra.enabled
        ? this.mentionedBy(is).filter((entry) => this.isGuarded(entry, devices))
        : [];
    if (is.id.startsWith('enum.functions.')) {
      const [old, now] = [new Set(membersOf(was ?? is)), new Set(was?.nameText === is.nameText ? membersOf(is) : [])];
      return exists ? guardedIn([...old, ...now].filter((id) => old.has(id) !== now.has(id))) : [];
    }
    const isArmed = Boolean(is.extra.enabled) && (!was?.extra.enabled || was.extra.engine !== is.extra.engine);
    const isRewired =
      !isDeepStrictEqual(was?.alias, is.alias) || (is.id.startsWith('scene.') && (isNativeChanged || isArmed));
    const handedOver =
      isRewired && (was || !exists)
        ? this.reach
            .of(is)
            .slice(1)
            .filter((entry) => this.isGuarded(entry, devices))
        : [];
    return [...handedOver, ...(is.type === 'enum' || is.id.startsWith('system.') ? [] : guardedIn([is.id]))];
  }

  private mentionedBy({ extra }: Entry): Entry[] {
    const named = textsOf(extra.mentions).flatMap((id) =>
      id.includes('*') ? this.catalog.matching(id) : (this.catalog.get(id) ?? []),
    );
    return named.flatMap((entry) => this.reach.of(entry));
  }

  private isGuarded(entry: Entry, devices: Devices): boolean {
    if (entry.type !== 'state') return false;
    const isByNature = (state: Entry): boolean =>
      state.writable &&
      (devices.has(state.id) ||
        GUARDED_ROLE.test(state.role) ||
        GUARDED_ADAPTER.test(state.id) ||
        GUARDED_NAME.test(state.idText) ||
        lineage(state.id).some((id) => GUARDED_NAME.test(this.catalog.get(id)?.nameText ?? '')));
    return this.policy.lists('guarded', entry.id) || [entry, ...this.policy.aliasesOf(entry.id)].some(isByNature);
  }

  private about(id: string, key: string, what: Wording): GuardedChange {
    return { key: `${id} ${key}`, wording: both((language) => `${id}: ${what[language]}`) };
  }

  private nameOf(entry: Entry, devices: Devices, language: string): string {
    return oneLine(abbreviate(translate(devices.get(entry.id)?.name ?? entry.name, language), 80));
  }

  /** With the values that `scene` gives those that are its own members, since its name may say the opposite. */
  private namesOf(entries: Entry[], devices: Devices, language: keyof Wording, scene?: Entry): string {
    const members = scene && !scene.extra.virtualGroup ? activeMembers(scene) : [];
    const names = entries.map((entry) => {
      const values = members
        .filter(({ id }) => id === entry.id)
        .map(({ setIfTrue }) => {
          const isPlain = typeof setIfTrue === 'boolean' || typeof setIfTrue === 'number';
          return (isPlain && devices.get(entry.id)?.meaningOf(entry, setIfTrue)?.[language]) || quote(setIfTrue);
        });
      return [this.nameOf(entry, devices, language) || entry.id, ...values].join(' → ');
    });
    const shown = [...new Set(names)];
    return shown.slice(0, NAMES_SHOWN).join(', ') + (shown.length > NAMES_SHOWN ? `, … (${shown.length})` : '');
  }
}
