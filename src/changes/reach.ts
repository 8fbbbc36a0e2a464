import { Injectable } from '@nestjs/common';
import { Catalog } from '../catalog/catalog.js';
import { type Entry, membersOf } from '../catalog/entry.js';
import { isRecord, type JsonRecord, textOf, textsOf } from '../common/json.js';

const SCRIPT_SWITCH = /^javascript\.\d+\.scriptEnabled\./;

/** The javascript adapter starts and stops a script, with full rights, when such a state is commanded. */
export function isScriptSwitch(id: string): boolean {
  return SCRIPT_SWITCH.test(id);
}

/** The members that a scene in the index would set. */
export function activeMembers({ extra }: Entry): JsonRecord[] {
  return Array.isArray(extra.sceneMembers)
    ? extra.sceneMembers.filter(isRecord).filter(({ disabled }) => !disabled)
    : [];
}

/** What a write sets off beyond the state itself, as far as objects tell. Scripts are beyond it. */
@Injectable()
export class Reach {
  constructor(private readonly catalog: Catalog) {}

  /** The state, an alias's target, a scene's members, and so on from each of them. */
  of(entry: Entry): Entry[] {
    const reached = new Map([[entry.id, entry]]);
    for (const state of reached.values()) {
      const next = state.alias ? [state.alias.writeId] : activeMembers(state).flatMap((member) => this.idsOf(member));
      for (const found of next.flatMap((id) => this.catalog.get(id) ?? []))
        if (!reached.has(found.id)) reached.set(found.id, found);
    }
    return [...reached.values()];
  }

  scriptSwitchedBy({ id }: Entry): Entry | undefined {
    return isScriptSwitch(id) ? this.catalog.get(id.replace(SCRIPT_SWITCH, 'script.js.')) : undefined;
  }

  /** A member may be a choice of enums: what is both in a room and in a function, and all that is in the others. */
  idsOf(member: JsonRecord): string[] {
    if (!isRecord(member.enums)) return [textOf(member.id)];
    const { rooms, funcs, others } = member.enums;
    const [first = [], ...rest] = [rooms, funcs]
      .map(textsOf)
      .filter((ids) => ids.length > 0)
      .map((ids) => this.statesIn(ids));
    const required = rest.map((ids) => new Set(ids));
    const inBoth = first.filter((id) => required.every((ids) => ids.has(id)));
    return [...new Set([...inBoth, ...this.statesIn(textsOf(others))])];
  }

  private statesIn(enumIds: string[]): string[] {
    const members = enumIds.flatMap((id) => this.catalog.get(id) ?? []).flatMap(membersOf);
    const entries = members.flatMap((id) => [this.catalog.get(id), ...this.catalog.below(id)]);
    return entries.flatMap((entry) => (entry?.type === 'state' && entry.writable ? [entry.id] : []));
  }
}
