import { Injectable } from '@nestjs/common';
import { ReadGate } from '../../../access/read-gate.js';
import type { Entry } from '../../../catalog/entry.js';
import { valueForTarget, valueThrough } from '../../../catalog/values/alias.js';
import { attempt, Failure } from '../../../common/failure.js';
import { commonOf, type JsonRecord } from '../../../common/json.js';
import type { Value } from '../../../devices/slots/slot.js';
import { asItIs, formulaAfter, formulaBefore, readFormula, unscaledFormula, writeFormula } from '../formulas.js';
import { type Pair, placeOf } from '../place.js';
import type { Replacement } from '../replacement.js';
import { type Convert, type Translation, translationBetween } from '../translation.js';

type Direction = 'read' | 'write';

function tolerant(convert: (value: Value) => unknown): Convert {
  return (value) => {
    const result = attempt(() => convert(value));
    return result instanceof Failure || typeof result === 'object' ? undefined : (result as Value);
  };
}

/** An alias goes on showing and taking the values that it did, so that all which uses it is right as it is. */
@Injectable()
export class AliasPlaces {
  constructor(private readonly readGate: ReadGate) {}

  async follow(replacement: Replacement): Promise<void> {
    const { renaming } = replacement.match;
    for (const entry of this.readGate.below(replacement.caller, 'alias', 'state')) {
      const { readId, writeId } = entry.alias!;
      const stored = [readId, writeId].some((id) => renaming.covers(id)) && (await replacement.stored(entry.id));
      if (!stored) continue;
      const read = this.wired(replacement, entry, 'read', readId);
      const write =
        entry.writable || writeId !== readId ? this.wired(replacement, entry, 'write', writeId) : { id: read?.id };
      if (!read || !write?.id) {
        replacement.edits.drop(entry.id);
        continue;
      }
      const id = read.id === write.id ? read.id : { read: read.id, write: write.id };
      const formulas = {
        ...('formula' in read && { read: read.formula }),
        ...('formula' in write && { write: write.formula }),
      };
      const alias = JSON.parse(
        JSON.stringify({ ...(commonOf(stored).alias as JsonRecord), id, ...formulas }),
      ) as JsonRecord;
      replacement.edit(stored, { common: { alias } }, { isCompiled: true });
    }
  }

  private wired(
    replacement: Replacement,
    alias: Entry,
    direction: Direction,
    id: string,
  ): { id: string; formula?: string } | undefined {
    if (!replacement.match.renaming.covers(id)) return { id };
    const pair = replacement.pairAt(alias.id, id);
    if (!pair) return undefined;
    const target = (direction === 'read' ? pair.reporter : undefined) ?? pair.is.point.entry;
    const made =
      pair.differs || this.isScaledOtherwise(alias, pair) ? this.formulaFor(replacement, alias, pair, direction) : {};
    if (!made) return replacement.swapAt(alias.id, id) ? { id: target.id } : undefined;
    replacement.edits.add(alias.id, `${id} → ${target.id}${made.formula ? `, ${direction}: ${made.formula}` : ''}`);
    if (pair.switch && direction === 'write')
      replacement.edits.add(
        alias.id,
        `to switch the lamp, what writes this now also needs ${pair.switch.point.entry.id}`,
      );
    return { id: target.id, ...made };
  }

  /** Without a formula, the controller scales by the target's unit and range, which may differ where the values do not. */
  private isScaledOtherwise(alias: Entry, { was, is }: Pair): boolean {
    const shownOf = (target: Entry): unknown => tolerant((value) => valueThrough(alias, target, value))(1);
    return was?.point.entry.valueType === 'number' && shownOf(was.point.entry) !== shownOf(is.point.entry);
  }

  private formulaFor(
    { match }: Replacement,
    alias: Entry,
    pair: Pair,
    direction: Direction,
  ): { formula?: string } | undefined {
    const own = placeOf(match.around, alias);
    const target = pair.is.point.entry;
    const formulaOf = (translation: Translation, shown: Convert, stored: Convert): { formula: string } | undefined => {
      const formula =
        direction === 'read'
          ? readFormula(translation, shown, alias)
          : writeFormula(translation, shown, stored, target);
      return formula === undefined ? undefined : { formula };
    };
    // With the old state gone, the alias's role is all that tells what its values mean.
    if (!pair.was) {
      if (!own.slot || own.slot !== pair.capability || ['lock', 'gate'].includes(own.slot)) return undefined;
      const translation = translationBetween(own, pair.is);
      if (translation.differs) return formulaOf(translation, asItIs, asItIs);
      return { formula: unscaledFormula(alias, target) };
    }
    const old = pair.was.point.entry;
    // An alias with a formula is read by its role. One that had none may have shown an odd coding under that role.
    const isPlain = !alias.alias!.readFormula && !alias.alias!.writeFormula && own.slot === pair.capability;
    if (isPlain && own.slot && translationBetween(own, pair.was).differs?.kind === 'polarity') return undefined;
    const formula = direction === 'read' ? alias.alias!.readFormula : alias.alias!.writeFormula;
    // A few values can all be tried. A formula on numbers may bend anywhere, so it is kept.
    if (formula && !pair.listed) {
      const around = direction === 'read' ? formulaAfter(pair, formula, old) : formulaBefore(pair, formula, target);
      return around === undefined ? undefined : { formula: around };
    }
    const shown = tolerant((value) => valueThrough(alias, old, value));
    return formulaOf(
      pair.differs ? pair : { forth: asItIs, back: asItIs },
      shown,
      tolerant((value) => valueForTarget(alias, old, value)),
    );
  }
}
