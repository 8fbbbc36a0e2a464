import { type Entry, smartNamesOf } from '../../catalog/entry.js';
import type { EnumKind } from '../../catalog/enums.js';
import { isWithin, lastSegment, lineage, parentId } from '../../common/ids.js';
import { fold, translationsOf } from '../../common/text.js';
import { typeOf } from './device-types.js';
import type { Device, Fragment } from './device.js';
import type { Evidence } from './evidence.js';
import { isMadeUpName, stemOf } from './vocabulary.js';

const POSITION_WORD = /^(?:l ?)?\d*$|^(?:left|right|center|top|bottom)$/;

interface Identity {
  id: string;
  namedBy: Entry;
  nameSuffix: string;
}

const isChosenName = (entry: Entry): boolean =>
  !isMadeUpName(entry) && !translationsOf(entry.name).every((name) => /:\d+$/.test(name));

/** The only thing in its branch goes by the branch's name, unless only its channel has a real one. */
function identityOfWhole({ main }: Fragment, evidence: Evidence): Identity {
  const holders = evidence.pathOf(main.id).slice(1).reverse();
  const isThing = holders.some(({ type }) => type === 'device' || type === 'channel');
  const isNamedState = !isThing && (holders.length === 0 || !POSITION_WORD.test(stemOf(main)));
  if (isNamedState) return { id: main.id, namedBy: main, nameSuffix: '' };
  return { id: holders[0]!.id, namedBy: holders.find(isChosenName) ?? holders[0]!, nameSuffix: '' };
}

function identityOfPart({ main, partId, stem }: Fragment, evidence: Evidence): Identity {
  const part = evidence.entry(partId);
  const id = stem === undefined && part && partId !== evidence.unitId ? partId : main.id;
  const isRenamed =
    fold(lastSegment(main.id)) !== main.nameText.split('|')[1] && evidence.isSingledOut(main.id) && stem !== undefined;
  if (!POSITION_WORD.test(stemOf(main)) || isRenamed) return { id: main.id, namedBy: main, nameSuffix: '' };
  const namedBy = evidence.pathOf(partId).find(isChosenName) ?? evidence.pathOf(main.id).at(-1) ?? main;
  const suffixes = [namedBy === part || partId === evidence.unitId ? '' : lastSegment(partId), stem ?? ''];
  return { id, namedBy, nameSuffix: suffixes.filter(Boolean).join(' ') };
}

function enumIds(ids: string[], kind: EnumKind, evidence: Evidence): string[] {
  return [...new Set(ids.flatMap((id) => evidence.enums.assignedTo(id, kind).map((group) => group.id)))];
}

/** The assignment nearest to the state that is switched decides; a floor named beside one of its rooms adds nothing. */
function roomsOf(ownIds: string[][], evidence: Evidence): string[] {
  const rooms = ownIds.map((ids) => enumIds(ids, 'rooms', evidence)).find((found) => found.length > 0) ?? [];
  return rooms.filter((room) => !rooms.some((other) => other !== room && isWithin(other, room)));
}

const barred = (names: string[]): string => ['', ...new Set(names.map(fold).filter(Boolean)), ''].join('|');

/** Gives a fragment its id, names, rooms and functions. `wholeUnit` holds all states if it is alone in its branch. */
export function describeDevice(fragment: Fragment, wholeUnit: Entry[] | undefined, evidence: Evidence): Device {
  const { detected, main, slots, others, twinIds } = fragment;
  const identity = wholeUnit ? identityOfWhole(fragment, evidence) : identityOfPart(fragment, evidence);
  const isWhole = wholeUnit !== undefined && identity.id !== main.id;
  const ownStates = Object.values(slots).filter(
    ({ id }) => isWhole || [fragment.partId, ...twinIds].includes(parentId(id)),
  );
  const path = lineage(main.id);
  const ownPath = path.filter((id) => isWithin(id, identity.id));
  const sideIds = [...ownStates.map(({ id }) => id), ...twinIds];
  const restIds = isWhole ? wholeUnit.flatMap(({ id }) => [id, parentId(id)]) : [];
  const scope = [...new Set([...ownPath, ...sideIds, ...restIds])];
  const nearestFirst = [
    ...ownPath.slice(0, -1).map((id) => [id]),
    sideIds,
    ownPath.slice(-1),
    restIds,
    ...path.slice(ownPath.length).map((id) => [id]),
  ];

  const scopeEntries = scope.flatMap((id) => evidence.entry(id) ?? []);
  const spokenNames = [...new Set(scopeEntries.flatMap(({ extra }) => smartNamesOf(extra.smartName)))];
  const ownNames = translationsOf(identity.namedBy.name).concat(
    identity.namedBy.name ? [] : [lastSegment(identity.namedBy.id)],
  );
  const partNames = scopeEntries
    .filter((entry) => entry.type !== 'state' && isChosenName(entry))
    .flatMap(({ name }) => translationsOf(name));
  return {
    ...identity,
    detected,
    main,
    slots,
    others,
    spokenNames,
    type: typeOf(detected),
    nameText: barred([...ownNames.map((name) => `${name} ${identity.nameSuffix}`), ...spokenNames]),
    otherNameText: barred(partNames),
    scope: scope.filter((id) => id === identity.id || id === main.id || evidence.enums.assignedTo(id).length > 0),
    rooms: roomsOf(nearestFirst, evidence),
    functions: enumIds([...path, ...scope], 'functions', evidence),
  };
}
