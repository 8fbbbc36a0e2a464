import { type Entry, smartNamesOf } from '../../catalog/entry.js';
import type { EnumKind } from '../../catalog/enums.js';
import { isWithin, lastSegment, lineage, parentId } from '../../common/ids.js';
import { fold, translationsOf } from '../../common/text.js';
import { type Wording, wording } from '../../i18n/wording.js';
import { statesIn } from '../slots/slot.js';
import type { Corrections } from './corrections.js';
import type { Device, Thing } from './device.js';
import type { Evidence } from './evidence.js';
import { isAppliance, isMadeUpName, keyWords, mayBeDoorDrive, stemOf } from './vocabulary.js';

const POSITION_WORD = /^(?:l ?)?\d*$|^(?:left|right|center|top|bottom)$/;

interface Identity {
  id: string;
  namedBy: Entry;
  nameSuffix: string;
}

const isChosenName = (entry: Entry): boolean =>
  !isMadeUpName(entry) && !translationsOf(entry.name).every((name) => /:\d+$/.test(name));

/** The only thing in its branch goes by the branch's name, unless only its channel has a real one. */
function identityOfWhole({ main, isByDialect }: Thing, evidence: Evidence): Identity {
  const holders = evidence.pathOf(main.id).slice(1).reverse();
  const isThing = isByDialect || holders.some(({ type }) => type === 'device' || type === 'channel');
  const isNamedState = holders.length === 0 || (!isThing && !POSITION_WORD.test(stemOf(main)));
  if (isNamedState) return { id: main.id, namedBy: main, nameSuffix: '' };
  return { id: holders[0]!.id, namedBy: holders.find(isChosenName) ?? holders[0]!, nameSuffix: '' };
}

function identityOfPart({ main, partId, stem, isByDialect, isBuiltIn, type }: Thing, evidence: Evidence): Identity {
  const part = evidence.entry(partId);
  const id = stem === undefined && !isBuiltIn && part && partId !== evidence.unitId ? partId : main.id;
  const isRenamed =
    fold(lastSegment(main.id)) !== main.nameText.split('|')[1] && evidence.isSingledOut(main.id) && stem !== undefined;
  const holders = evidence.pathOf(partId);
  const isOwnName = !isByDialect && !isBuiltIn && !POSITION_WORD.test(stemOf(main));
  if (isOwnName || isRenamed || holders.length === 0) return { id: main.id, namedBy: main, nameSuffix: '' };
  const namedBy = holders.find(isChosenName) ?? holders.at(-1)!;
  const suffixes = [
    namedBy === part || partId === evidence.unitId ? '' : lastSegment(partId),
    stem ? keyWords(stem).join(' ') : isBuiltIn && type.replace('_alarm', ''),
  ];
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

export const NOT_UNDERSTOOD = wording('reason.nothingSaysWhatSwitches');

function groupExemption(thing: Thing, { ungrouped, type }: Corrections, names: string): Wording | undefined {
  if (ungrouped !== undefined) return ungrouped ? wording('reason.ownerKeepsOutGroups') : undefined;
  if (thing.isGuess) return NOT_UNDERSTOOD;
  if (!type && ['socket', 'blind'].includes(thing.type) && mayBeDoorDrive(names)) return wording('reason.mayDriveDoor');
  const keepsRunning = ['socket', 'thermostat'].includes(thing.type) && isAppliance(names);
  return keepsRunning ? wording('reason.mustKeepRunning') : undefined;
}

/** Gives a thing its id, names, rooms and functions. `wholeUnit` holds all states if it is alone in its branch. */
export function describeDevice(
  thing: Thing,
  corrections: Corrections,
  wholeUnit: Entry[] | undefined,
  evidence: Evidence,
): Device {
  const { type, reason, polarity, main, slots, twinIds } = thing;
  const identity = wholeUnit ? identityOfWhole(thing, evidence) : identityOfPart(thing, evidence);
  const isWhole = wholeUnit !== undefined && identity.id !== main.id;
  const ownStates = statesIn(slots).filter(({ id }) => isWhole || [thing.partId, ...twinIds].includes(parentId(id)));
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
  const smartNames = scopeEntries.flatMap(({ extra }) => smartNamesOf(extra.smartName));
  const spokenNames = [...new Set([...(corrections.nicknames ?? []), ...smartNames])];
  const ownNames = translationsOf(identity.namedBy.name).concat(
    identity.namedBy.name ? [] : [lastSegment(identity.namedBy.id)],
  );
  const partNames = scopeEntries
    .filter((entry) => entry.type !== 'state' && isChosenName(entry))
    .flatMap(({ name }) => translationsOf(name));
  const shownNames = corrections.name ? [corrections.name] : ownNames.map((name) => `${name} ${identity.nameSuffix}`);
  const nameText = barred([...shownNames, ...spokenNames]);
  return {
    ...identity,
    type,
    reason,
    polarity,
    isAddOn: thing.isAddOn,
    main,
    slots,
    corrections,
    spokenNames,
    nameText,
    ungrouped: groupExemption(thing, corrections, `${nameText}${thing.isByDialect ? '' : main.nameText}${main.idText}`),
    otherNameText: barred(partNames),
    scope: scope.filter((id) => id === identity.id || id === main.id || evidence.enums.assignedTo(id).length > 0),
    rooms: roomsOf(nearestFirst, evidence),
    functions: enumIds([...path, ...scope], 'functions', evidence),
  };
}
