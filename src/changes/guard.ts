import { MASK } from '../access/secrets.js';
import type { Entry } from '../catalog/entry.js';
import { hashOf } from '../common/hash.js';
import { isRecord, textOf } from '../common/json.js';
import { abbreviate, oneLine, quote, translate } from '../common/text.js';
import { inEachLanguage, type Language, type Wording } from '../i18n/wording.js';
import type { GuardedChange } from '../journal/approvals.js';
import { headOfRule } from '../references/rule-references.js';
import type { StateChange } from './change.js';
import { type Effect, effectsOf, type Impact, type StateEffect } from './effect.js';
import type { KnownDevices } from './known-devices.js';
import type { Protection } from './protection.js';

const NAMES_SHOWN = 10;
const RULE_LINES_SHOWN = 40;

const digest = (value: unknown): string => hashOf(JSON.stringify(value));

/** Whoever approves a rule that unlocks must see when it will. */
function ruleIn(saved: unknown): string {
  const [, common] = Array.isArray(saved) ? (saved as unknown[]) : [];
  const [name, ...lines] = (isRecord(common) && headOfRule(textOf(common.source))) || [];
  const shown = lines.slice(0, RULE_LINES_SHOWN).map((line) => oneLine(abbreviate(line.trim(), 200)));
  return [name && quote(name), ...shown, lines.length > shown.length && '…'].filter(Boolean).join(' ');
}

/** Finds what needs a person's approval: whatever moves a lock, a gate or an alarm system, or could come to. */
export class Guard {
  constructor(
    private readonly protection: Protection,
    private readonly known: KnownDevices,
  ) {}

  questionsOn(impacts: Impact[]): GuardedChange[] {
    const writtenBy = ({ cause }: Impact): string | undefined =>
      cause && 'command' in cause ? cause.command.target.id : undefined;
    const needing = new Set(impacts.filter(({ effects }) => this.needsApproval(effects)));
    // Whoever approves an unlocking must also see a locking that comes before or after it.
    const asked = new Set([...needing].flatMap((impact) => writtenBy(impact) ?? []));
    return impacts
      .filter((impact) => needing.has(impact) || asked.has(writtenBy(impact)!))
      .map(({ effects, cause }) =>
        'command' in cause! ? this.onCommand(cause.command, cause.when, effects) : this.onObject(cause!, effects),
      );
  }

  private needsApproval(effects: Effect[]): boolean {
    const writes = effectsOf(effects, 'write');
    const onlyLocks = ({ state, value, isReport }: StateEffect): boolean => {
      if (!state.alias) return !isReport && value !== undefined && this.protection.isLockedBy(state, value);
      const behind = writes.filter((write) => !write.state.alias && write.state.id === state.alias!.writeId);
      return behind.length > 0 && behind.every(onlyLocks);
    };
    return this.guardedWrites(effects).some((write) => !onlyLocks(write)) || this.concerned(effects).length > 0;
  }

  private guardedWrites(effects: Effect[]): StateEffect[] {
    return effectsOf(effects, 'write').filter(({ state }) => this.protection.isGuarded(state));
  }

  /** Nicknames and the like leave a guarded device what it is. */
  private concerned(effects: Effect[]): Entry[] {
    const { catalog, devices } = this.protection;
    return effectsOf(effects, 'concern').flatMap(({ id, edit }) => {
      if (edit && devices.get(id)?.recastBy(edit.was, edit.is)) return [edit.is];
      if (edit?.onlyCorrects && devices.has(id)) return [];
      return [catalog.get(id) ?? [], catalog.below(id)].flat().filter((entry) => this.protection.isGuarded(entry));
    });
  }

  private onCommand(
    { entry, target, value, write }: StateChange,
    when: Wording | undefined,
    effects: Effect[],
  ): GuardedChange {
    const { devices } = this.protection;
    const reached = [...new Set(effectsOf(effects, 'write').map(({ state }) => state))];
    const guarded = reached.filter((state) => this.protection.isGuarded(state));
    // A scene may be edited between the question and the answer, so what it sets is part of what is approved. Timers
    // store these keys.
    const key = `${target.id} ${digest([write, guarded.map(({ id }) => id), reached.map(({ extra }) => extra.sceneMembers)])}`;
    const isDirect = guarded.includes(entry) || guarded.includes(target);
    const meaning = devices.has(entry.id)
      ? devices.get(entry.id)!.meaningOf(entry, value)
      : devices.get(target.id)?.meaningOf(target, write.val);
    const others = this.guardedWrites(effects).filter(({ state }) => state !== entry && state !== target);
    const wording = inEachLanguage((say, language) => {
      const becomes = isDirect ? ` → ${meaning?.[language] ?? this.inWords(entry, value, language)}` : '';
      // Two doors can bear the same name.
      const own = `${this.nameOf(entry, language)} (${entry.id})${becomes}`;
      const line =
        others.length > 0 ? say('guard.switches', { subject: own, names: this.namesOf(others, language) }) : own;
      return when ? `${say(when)}: ${line}` : line;
    });
    return { key, when: when?.en, wording };
  }

  private onObject({ id, saved, isRun }: Extract<Impact['cause'], { id: string }>, effects: Effect[]): GuardedChange {
    const affected = [
      ...this.guardedWrites(effects),
      ...this.concerned(effects).map((state) => ({ state, value: undefined })),
    ];
    const [recast] = effectsOf(effects, 'concern').flatMap(
      ({ edit }) => (edit && this.protection.devices.get(id)?.recastBy(edit.was, edit.is)) ?? [],
    );
    const rule = isRun ? '' : ruleIn(saved);
    const wording = inEachLanguage((say, language) => {
      const line = say(isRun ? 'guard.run' : saved ? 'guard.save' : 'guard.delete', {
        id,
        names: this.namesOf(affected, language),
      });
      return [recast ? `${line} (${say(recast)})` : line, rule].filter(Boolean).join('. ');
    });
    return { key: `${id} ${digest([saved, affected.map(({ state, value }) => [state.id, value])])}`, wording };
  }

  private nameOf(entry: Entry, language: string): string {
    if (this.protection.policy.isHidden(entry.id)) return MASK;
    const name = this.protection.devices.get(entry.id)?.name ?? this.known.nameOf(entry, language) ?? entry.name;
    return oneLine(abbreviate(translate(name, language), 80));
  }

  /** A text keeps its quotes, so that it cannot pose as a part of the question. */
  private inWords(state: Entry, value: unknown, language: Language): string {
    const isPlain =
      (typeof value === 'number' || typeof value === 'boolean') && !this.protection.policy.isHidden(state.id);
    return isPlain ? oneLine(abbreviate(this.known.valueInWords(state, value, language), 200)) : quote(value);
  }

  /** With the values that they get, since a scene's name may say the opposite. */
  private namesOf(writes: Pick<StateEffect, 'state' | 'value'>[], language: Language): string {
    const names = [...Map.groupBy(writes, ({ state }) => state)].map(([state, own]) => {
      const values = own.flatMap(({ value }) =>
        value === undefined
          ? []
          : (this.protection.devices.get(state.id)?.meaningOf(state, value)?.[language] ??
            this.inWords(state, value, language)),
      );
      return [this.nameOf(state, language) || state.id, ...new Set(values)].join(' → ');
    });
    const shown = [...new Set(names)];
    return shown.slice(0, NAMES_SHOWN).join(', ') + (shown.length > NAMES_SHOWN ? `, … (${shown.length})` : '');
  }
}
