import { Injectable } from '@nestjs/common';
import { ReadGate } from '../../../access/read-gate.js';
import { type Entry, toEntry } from '../../../catalog/entry.js';
import { asFailure, Failure } from '../../../common/failure.js';
import { commonOf, isRecord, mapValues, textOf } from '../../../common/json.js';
import { LIMITS } from '../../../common/limits.js';
import { TimeSlicer } from '../../../common/time-slicer.js';
import type { HomeView } from '../../../devices/home-view.js';
import { Home } from '../../../devices/home.js';
import { couldReach } from '../../../references/ids-in-text.js';
import { References } from '../../../references/references.js';
import { isRule } from '../../../references/rule-references.js';
import { renameInScript } from '../../../references/script-renaming.js';
import { ruleOf } from '../../../rules/automation-request.js';
import { compileRule } from '../../../rules/compile-rule.js';
import { RulePlanner } from '../../../rules/planning/rule-planner.js';
import { RuleMemories } from '../../../rules/rule-memories.js';
import type { Rule } from '../../../rules/rule.js';
import { type Script, toScript } from '../../../rules/script.js';
import { statesOf } from '../parties.js';
import type { Replacement } from '../replacement.js';

function withTexts(part: unknown, retold: (text: string, key: string) => string, key: string = ''): unknown {
  if (Array.isArray(part)) return part.map((item) => withTexts(item, retold, key));
  if (isRecord(part)) return mapValues(part, (value, own) => withTexts(value, retold, own));
  return typeof part === 'string' ? retold(part, key) : part;
}

/** A rule is planned anew, for the new device. In any other script, only ids are swapped. */
@Injectable()
export class ScriptPlaces {
  constructor(
    private readonly readGate: ReadGate,
    private readonly references: References,
    private readonly home: Home,
    private readonly rules: RulePlanner,
    private readonly memories: RuleMemories,
  ) {}

  /** After all other objects, because a rule is planned for the home as those leave it. */
  async follow(replacement: Replacement): Promise<void> {
    const all = this.readGate.below(replacement.caller, 'script', 'script');
    const scripts = all.filter(({ extra }) => replacement.match.renaming.mayConcern(textOf(extra.source)));
    if (scripts.length > LIMITS.scriptsScanned)
      throw new Failure(
        'too_large',
        `${scripts.length} scripts name it; one call rewrites ${LIMITS.scriptsScanned}.`,
        'Replace its states one by one.',
      );
    const edited = [...replacement.objects].map(([id, { after }]) => toEntry(id, after));
    const view = await this.home.viewAfter(replacement.caller, edited);
    const slicer = new TimeSlicer();
    const { old, fresh } = replacement.match;
    const [olds, news] = [[old.id, ...statesOf(old).map(({ id }) => id)], statesOf(fresh).map(({ id }) => id)];
    for (const entry of all) {
      this.noteComputed(replacement, entry, olds, news);
      if (entry.extra.isEncrypted) replacement.gaps.add('Scripts', `${entry.id} is encrypted.`);
      const stored = !entry.extra.isEncrypted && scripts.includes(entry) && (await replacement.stored(entry.id));
      if (!stored) continue;
      const script = toScript(stored);
      if (script.stamp?.isEdited === false) await this.rule(replacement, view, entry, stored, script);
      else this.code(replacement, stored, script);
      await slicer.yieldIfDue();
    }
  }

  /** A pattern, or a branch above the old device, may lead there once the script runs. */
  private noteComputed(
    { match: { renaming }, left }: Replacement,
    script: Entry,
    olds: string[],
    news: string[],
  ): void {
    for (const text of isRule(script) ? [] : this.references.namedBy(script))
      if (!renaming.covers(text) && couldReach(text, olds) && !couldReach(text, news))
        left.add(script.id, `It names ${text}, from which it may come to the old device.`);
  }

  private code(replacement: Replacement, stored: ioBroker.Object, { id, source }: Script): void {
    let [line, counted] = [1, 0];
    const lineAt = (position: number): string => {
      [line, counted] = [line + source.slice(counted, position).split('\n').length - 1, position];
      return `line ${line}: `;
    };
    const engineType = textOf(commonOf(stored).engineType);
    const renamed = renameInScript(source, engineType, replacement.match.renaming, (old, position) =>
      replacement.swapAt(id, old, lineAt(position)),
    );
    if ('problem' in renamed) return replacement.giveUp(id, renamed.problem);
    if (renamed.source !== source) replacement.edit(stored, { common: { source: renamed.source } }, { swapsIds: true });
    const code = renamed.source.replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, '');
    if (!replacement.left.has(id) && replacement.match.renaming.in(code, () => '') !== code)
      replacement.left.add(id, 'It names the old device outside a string, as in a regular expression or a comment.');
  }

  private async rule(
    replacement: Replacement,
    view: HomeView,
    entry: Entry,
    stored: ioBroker.Object,
    script: Script,
  ): Promise<void> {
    const { caller, match } = replacement;
    const { renaming, pairs, fresh } = match;
    const { id } = script;
    const idsOf = (holder: Entry): string[] => [...new Set(this.references.in(holder).map((found) => found.id))];
    const [before, isOld] = [idsOf(entry), (one: string): boolean => renaming.covers(one)];
    const rule = withTexts(ruleOf({}, script), (text, key) => {
      const device = key === 'id' && pairs.byId.get(text) ? undefined : replacement.heirOfDevice(text);
      return device ?? renaming.in(text, (one) => replacement.swapAt(id, one));
    }) as Rule;
    // Planning takes care of polarity and scale, but a threshold is in the unit of its state.
    for (const pair of before.filter(isOld).flatMap((one) => pairs.byId.get(one) ?? [])) {
      replacement.used.add(pair);
      const isMeasured =
        pair.is.point.entry.valueType === 'number' &&
        !pair.is.link?.slot.codec.endsOf &&
        pair.capability !== 'colorTemperature';
      if (isMeasured && (pair.differs?.kind === 'unit' || pair.differs?.kind === 'unknown'))
        replacement.swapAt(id, pair.old);
    }
    if (replacement.left.has(id))
      return replacement.giveUp(id, 'The rule stays as it is. Change it with save_automation.');
    if (!before.some(isOld) && JSON.stringify(rule) === JSON.stringify(ruleOf({}, script))) return;

    const planned = await this.rules.plan(caller, rule, view).catch(asFailure);
    if (planned instanceof Failure)
      return replacement.giveUp(id, `The rule does not fit the new device: ${planned.message}`);
    const generation = await this.memories.generationFor(script);
    const source = compileRule(planned.rule, {
      ...planned.program,
      pausedUntil: script.program?.pausedUntil,
      generation,
    });
    const after = idsOf(toEntry(id, { ...stored, common: { ...stored.common, source } }));
    const [gained, lost] = [after.filter((one) => !before.includes(one)), before.filter((one) => !after.includes(one))];
    const successors = statesOf(fresh)
      .map((state) => view.owning(state.id))
      .filter(Boolean);
    const isNew = (one: string): boolean => one === fresh.id || successors.includes(view.owning(one));
    if (after.some(isOld) || (before.some(isOld) && !after.some(isNew) && gained.length === 0))
      return replacement.giveUp(
        id,
        "The rule's group would not hold the new device in place of the old. Change it with save_automation.",
      );
    replacement.edits.add(id, `planned anew: ${lost.join(', ') || '–'} → ${gained.join(', ') || '–'}`);
    replacement.edit(stored, { common: { source } }, { isCompiled: true });
  }
}
