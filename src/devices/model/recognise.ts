import type { Entry } from '../../catalog/entry.js';
import { lastSegment } from '../../common/ids.js';
import type { Wording } from '../../journal/approvals.js';
import { SLOTS } from '../capabilities/index.js';
import { UPKEEP_SLOTS } from '../capabilities/upkeep.js';
import { type Claim, linksFrom, type Part } from './claims.js';
import { byPrecedence, classOf, type DeviceType, isGuardedType } from './device-types.js';
import type { Thing } from './device.js';
import type { Evidence } from './evidence.js';
import { isOwnTree, type Purpose } from './vocabulary.js';

type Verdict = Pick<Thing, 'type' | 'reason' | 'isGuess'>;

/** The slots that give a device its main state, most telling first. */
const MAIN_SLOTS = ['lock', 'gate', 'setpoint', 'position', 'power', 'brightness', 'volume'];
const DETECTORS = ['smoke', 'leak', 'contact', 'motion'];
const SWITCH_KEY = /^(?:state|switch|on|power|set|relay|command)(?:[_ ]?\w{0,6})?$/i;

/** What a bare switch is, by what it is for. A relay that is named after a door opens it, as far as anyone can tell. */
const SWITCHED: Partial<Record<Purpose, DeviceType>> = {
  light: 'light',
  socket: 'socket',
  gate: 'gate',
  lock: 'lock',
  door: 'lock',
  alarm_system: 'alarm_system',
};

function typeOf({ slot, side, type }: Claim): DeviceType | undefined {
  const { makes, reportsAlone } = SLOTS.get(slot)!;
  return type ?? (side === 'command' || reportsAlone ? makes : undefined);
}

function switchVerdict(claim: Claim, claims: Claim[], evidence: Evidence): Verdict {
  const { entry } = claim.point;
  const clue = evidence.clueTo(entry, (purpose) => purpose in SWITCHED);
  const type = clue && SWITCHED[clue.purpose];
  const byRole = { 'switch.light': 'light', 'switch.pump': 'pump' } as const;
  const declared = byRole[entry.role as keyof typeof byRole];
  if (type && (!declared || isGuardedType(type) !== (clue.purpose === 'door'))) return { type, reason: clue.reason };
  if (declared) return { type: declared, reason: claim.reason };
  if (/^(?:0_userdata|javascript)\./.test(entry.id)) return { type: 'variable', reason: OWN_STATE };
  const isMetered = claims.some(({ slot }) => slot === 'consumption');
  const isPlaced = evidence.pathOf(entry.id).some(({ id }) => evidence.isSingledOut(id));
  const isUnderstood =
    claim.isByDialect ??
    (isOwnTree(entry.id) ||
      evidence.isSingledOut(entry.id) ||
      (SWITCH_KEY.test(lastSegment(entry.id)) && (isMetered || isPlaced)));
  return { type: 'socket', reason: claim.reason, isGuess: isUnderstood ? undefined : true };
}

export const OWN_STATE: Wording = { en: "it is one of the owner's own states", de: 'es ist ein eigener Zustand' };

function verdictOn(claim: Claim, claims: Claim[], evidence: Evidence): Verdict {
  const type = typeOf(claim)!;
  if (type === 'socket') return switchVerdict(claim, claims, evidence);
  const closer: Partial<Record<DeviceType, Partial<Record<Purpose, DeviceType>>>> = {
    blind: { gate: 'gate' },
    contact: { window: 'window', door: 'door', gate: 'door' },
  };
  const { entry } = claim.point;
  // A door is guarded by its own name, even in the function "blinds".
  const clue =
    closer[type] &&
    evidence.clueTo(entry, (purpose) => purpose in closer[type]! || (type === 'blind' && purpose === 'light'));
  const byClue = clue && closer[type]![clue.purpose];
  if (byClue) return { type: byClue, reason: clue.reason };
  const byRole = type === 'contact' ? /\.(window|door)$/.exec(entry.role)?.[1] : undefined;
  return { type: (byRole as DeviceType | undefined) ?? type, reason: claim.reason };
}

function mainOf(claims: Claim[], telling: Claim): Entry {
  const commands = claims.filter(({ side }) => side === 'command');
  const main = MAIN_SLOTS.flatMap((name) => commands.find(({ slot }) => slot === name) ?? [])[0];
  return (main ?? telling).point.entry;
}

function thingFrom(part: Part, claims: Claim[], evidence: Evidence): Thing[] {
  const [telling] = claims.filter(typeOf).sort((a, b) => byPrecedence(typeOf(a)!, typeOf(b)!));
  if (!telling) return [];
  const main = mainOf(claims, telling);
  const decisive = claims.find(({ point, side }) => point.entry === main && side === 'command') ?? telling;
  const isByDialect = decisive.isByDialect ?? false;
  return [
    {
      ...verdictOn(telling, claims, evidence),
      main,
      slots: linksFrom(claims),
      partId: part.id,
      stem: part.stem,
      twinIds: part.twinIds ?? [],
      isByDialect,
      isAddOn: decisive.point.isAddOn,
      polarity: isByDialect ? 'known' : 'assumed',
    },
  ];
}

/** The things in one part: at most one that takes commands, a thing for each kind of detector, and one that measures. */
export function thingsIn(part: Part, evidence: Evidence): Thing[] {
  const claims = part.claims.filter(({ slot }) => !UPKEEP_SLOTS.has(slot));
  const isSensor = (claim: Claim): boolean => classOf(SLOTS.get(claim.slot)!.makes ?? 'other') === 'sensor';
  const groups = Map.groupBy(claims, (claim) =>
    DETECTORS.includes(claim.slot) ? claim.slot : isSensor(claim) ? 'measuring' : 'acting',
  );
  const acting = groups.get('acting') ?? [];
  // A switch is understood by the meter beside it.
  const metering = groups.get('measuring')?.filter(({ slot }) => slot === 'consumption') ?? [];
  if (acting.some(({ slot, side }) => slot === 'power' && side === 'command')) acting.push(...metering);
  return [...groups.values()].flatMap((group) => thingFrom(part, group, evidence));
}
