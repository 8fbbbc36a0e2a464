import type { Catalog } from '../catalog/catalog.js';
import { type Entry, membersOf } from '../catalog/entry.js';
import { isRecord, type JsonRecord, textOf, textsOf } from '../common/json.js';
import type { PossibleValue, Reference } from './reference.js';

/** The members that a scene would set. */
export function activeMembers({ extra }: Entry): JsonRecord[] {
  return allMembers(extra).filter(({ disabled }) => !disabled);
}

function allMembers({ sceneMembers }: JsonRecord): JsonRecord[] {
  return Array.isArray(sceneMembers) ? sceneMembers.filter(isRecord) : [];
}

/** The state whose present value a member's value stands for, written `{{id}}`. */
export function copiedIdIn(value: unknown): string | undefined {
  return /^\s*{{([^}]*)}}\s*$/.exec(textOf(value))?.[1];
}

/** A member may be a choice of enums: what is both in a room and in a function, and all that is in the others. */
export function idsOfMember(catalog: Catalog, { id, enums }: JsonRecord): string[] {
  if (!isRecord(enums)) return [textOf(id)];
  const statesIn = (enumIds: unknown): string[] =>
    textsOf(enumIds)
      .flatMap((enumId) => catalog.get(enumId) ?? [])
      .flatMap(membersOf)
      .filter((member) => !textsOf(enums.exclude).includes(member))
      .flatMap((member) => {
        const entry = catalog.get(member);
        // In a device the adapter picks one state that takes commands. Any of them may be that one.
        return entry?.type === 'state'
          ? entry
          : catalog.below(member).filter(({ type, writable }) => type === 'state' && writable);
      })
      .map((state) => state.id);
  const [first = [], second] = [enums.rooms, enums.funcs].filter((ids) => textsOf(ids).length > 0).map(statesIn);
  const required = new Set(second ?? first);
  return [...new Set([...first.filter((state) => required.has(state)), ...statesIn(enums.others)])];
}

function valuesOf({ setIfTrue, setIfFalse }: JsonRecord, input: PossibleValue): PossibleValue[] {
  const isOff = !input || input === 'false' || input === '0';
  return (input === undefined ? [setIfTrue, setIfFalse] : [isOff ? setIfFalse : setIfTrue])
    .filter((value) => value !== null && value !== undefined)
    .map((value) =>
      typeof value === 'object' || copiedIdIn(value) !== undefined ? undefined : (value as PossibleValue),
    );
}

/** The adapter compares texts. Any condition but these two counts as met. */
function triggerOf(side: unknown, runsWith: boolean): Reference[] {
  if (!isRecord(side) || !isRecord(side.trigger) || !textOf(side.trigger.id)) return [];
  const { id, condition = '==', value } = side.trigger;
  const isMet = (given: ioBroker.StateValue): boolean =>
    typeof value === 'object' ||
    condition !== (String(given ?? '') === String((value as PossibleValue) ?? '') ? '!=' : '==');
  return [{ id: textOf(id), use: 'trigger', runsWith, firesOn: side.enabled === false ? undefined : isMet }];
}

export function runsByItself({ extra }: Entry): boolean {
  return [extra.sceneSides].flat().some((side) => isRecord(side) && (side.cron || triggerOf(side, true).length > 0));
}

export function sceneReferences(catalog: Catalog, { extra }: Entry): Reference[] {
  const inMembers = allMembers(extra).flatMap((member, index): Reference[] => {
    const copies = textsOf([member.setIfTrue, member.setIfFalse].map(copiedIdIn)).map((id): Reference => ({
      id,
      use: 'copies',
      member: index,
    }));
    if (member.disabled) return [{ id: textOf(member.id), use: 'disabled member' }, ...copies];
    const valuesFor = (input: PossibleValue): PossibleValue[] =>
      extra.virtualGroup ? [input] : valuesOf(member, input);
    const sets = {
      use: 'sets',
      valuesFor,
      member: index,
      isReport: Boolean(member.ackTrue),
      isByEnum: isRecord(member.enums),
    } as const;
    return [...idsOfMember(catalog, member).map((id) => ({ id, ...sets })), ...copies];
  });
  const [onTrue, onFalse] = [extra.sceneSides].flat() as unknown[];
  return [...inMembers, ...triggerOf(onTrue, true), ...triggerOf(onFalse, false)];
}
