import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { ReadGate } from '../../../access/read-gate.js';
import { coerceValue } from '../../../catalog/values/coerce-value.js';
import { attempt, Failure } from '../../../common/failure.js';
import { isRecord, type JsonRecord, mapValues, textOf, textsOf } from '../../../common/json.js';
import { quote } from '../../../common/text.js';
import type { Value } from '../../../devices/slots/slot.js';
import { copiedIdIn } from '../../../references/scene-references.js';
import { fitted } from '../formulas.js';
import type { Pair } from '../place.js';
import type { Replacement } from '../replacement.js';

const MEMBER_VALUES = ['setIfTrue', 'setIfFalse'];

const isUnset = (value: unknown): boolean => value === null || value === undefined || value === '';

/** The scenes adapter's editor stores some values as texts. */
function converted({ was, is, differs, forth }: Pair, value: unknown): Value | undefined {
  const old = was && attempt(() => coerceValue(value, { valueType: was.point.entry.valueType, role: '' }));
  return old instanceof Failure || old === null || old === undefined
    ? undefined
    : differs
      ? fitted(forth?.(old), is.point.entry)
      : old;
}

@Injectable()
export class ScenePlaces {
  constructor(private readonly readGate: ReadGate) {}

  async follow(replacement: Replacement): Promise<void> {
    for (const { id, extra } of this.readGate.below(replacement.caller, 'scene', 'state')) {
      const stored = replacement.match.renaming.mayConcern(JSON.stringify(extra)) && (await replacement.stored(id));
      if (!stored || !isRecord(stored.native)) continue;
      const native = mapValues(stored.native, (part, key) => {
        if (key === 'members' && Array.isArray(part)) return this.members(replacement, id, part, !extra.virtualGroup);
        if (!isRecord(part) || !isRecord(part.trigger)) return part;
        const comparesValues = ['==', '!='].includes(textOf(part.trigger.condition) || '==');
        return { ...part, trigger: this.moved(replacement, id, part.trigger, ['value'], comparesValues) };
      });
      if (!isDeepStrictEqual(native, stored.native)) replacement.edit(stored, { native });
    }
  }

  /** A lamp that its level no longer switches gets a member for its switch. */
  private members(replacement: Replacement, scene: string, members: unknown[], hasValues: boolean): unknown[] {
    const moved = members.map((member) =>
      isRecord(member) ? this.member(replacement, scene, member, hasValues) : member,
    );
    const switches = members.filter(isRecord).flatMap((member) => {
      const own = replacement.match.pairs.byId.get(textOf(member.id))?.switch;
      const id = own?.point.entry.id;
      const isSet = (one: unknown): boolean => isRecord(one) && one.id === id;
      if (!own || !hasValues || moved.some(isSet) || moved.some((one) => isRecord(one) && one.id === member.id))
        return [];
      replacement.edits.add(scene, `also sets ${id}`);
      const valueOf = (key: string): unknown =>
        isUnset(member[key]) ? null : own.link!.slot.codec.encode(own.point, Number(member[key]) > 0, own.sample);
      return {
        id,
        ...Object.fromEntries(MEMBER_VALUES.map((key) => [key, valueOf(key)])),
        delay: member.delay,
        disabled: member.disabled,
      };
    });
    return [...moved, ...(JSON.parse(JSON.stringify(switches)) as unknown[])];
  }

  private member(replacement: Replacement, scene: string, member: JsonRecord, hasValues: boolean): JsonRecord {
    const { renaming, pairs, fresh } = replacement.match;
    const result = this.moved(replacement, scene, member, MEMBER_VALUES, hasValues);
    for (const key of MEMBER_VALUES) {
      const source = copiedIdIn(member[key]) ?? '';
      const other = renaming.covers(source) && replacement.swapAt(scene, source);
      if (other) result[key] = `{{${other}}}`;
    }
    // The new device joins the old one's rooms, so it must be left out where that was.
    const excluded = isRecord(member.enums) ? textsOf(member.enums.exclude) : [];
    const more = excluded
      .filter((id) => renaming.covers(id))
      .map((id) => pairs.byId.get(id)?.is.point.entry.id ?? fresh.id);
    for (const id of more) replacement.edits.add(scene, `leaves out ${id} too`);
    return more.length > 0
      ? { ...result, enums: { ...(member.enums as JsonRecord), exclude: [...excluded, ...more] } }
      : result;
  }

  /** A part with an `id`, and values for it under `keys`. */
  private moved(
    replacement: Replacement,
    scene: string,
    part: JsonRecord,
    keys: string[],
    mayConvert: boolean,
  ): JsonRecord {
    const id = textOf(part.id);
    const pair = replacement.match.renaming.covers(id) ? replacement.pairAt(scene, id) : undefined;
    if (!pair) return { ...part };
    const values = keys.filter((key) => !isUnset(part[key])).map((key) => [key, converted(pair, part[key])] as const);
    if ((!pair.differs && !pair.switch) || !mayConvert || values.some(([, value]) => value === undefined))
      return { ...part, id: replacement.swapAt(scene, id) ?? id };
    const other = pair.is.point.entry.id;
    replacement.edits.add(
      scene,
      [`${id} → ${other}`, ...values.map(([key, value]) => `${quote(part[key])} → ${quote(value)}`)].join(', '),
    );
    const widths = keys.map((key) => `${key}Tolerance`).filter((key) => Number(part[key]) > 0 && !pair.listed);
    const widthOf = (key: string): number =>
      Math.abs(Number(converted(pair, part[key])) - Number(converted(pair, 0))) || Number(part[key]);
    return {
      ...part,
      ...Object.fromEntries([...values, ...widths.map((key) => [key, widthOf(key)] as const)]),
      id: other,
    };
  }
}
