import type { Entry } from '../../catalog/entry.js';
import { isVariable } from '../../catalog/special-states.js';
import { lastSegment } from '../../common/ids.js';
import { type Wording, wording } from '../../i18n/wording.js';
import { dialectOf } from '../dialects/index.js';
import type { Claim } from './claims.js';
import { classOf, type DeviceType, isGuardedType } from './device-types.js';
import type { Thing } from './device.js';
import type { Clue, Evidence } from './evidence.js';
import { isOwnTree, type Purpose, speaksOfHeating } from './vocabulary.js';

export type Verdict = Pick<Thing, 'type' | 'reason' | 'isGuess'>;

export const OWN_STATE: Wording = wording('reason.ownState');

const SWITCH_KEY = /^(?:state|switch|on|power|set|relay|command)(?:[_ ]?\w{0,6})?$/i;
const ROOM_SET_POINT_TOPS = [20, 45] as const;
const DECLARED: Record<string, DeviceType | undefined> = { 'switch.light': 'light', 'switch.pump': 'pump' };

/** What a bare switch is, by what it is for. A relay that is named after a door opens it, as far as anyone can tell. */
const SWITCHED: Partial<Record<Purpose, DeviceType>> = {
  light: 'light',
  socket: 'socket',
  gate: 'gate',
  lock: 'lock',
  door: 'lock',
  alarm_system: 'alarm_system',
};

const CLOSER: Partial<Record<DeviceType, Partial<Record<Purpose, DeviceType>>>> = {
  // A door is guarded by its own name, even in the function "blinds".
  blind: { gate: 'gate' },
  contact: { window: 'window', door: 'door', gate: 'door' },
};

const isPlaced = ({ id }: Entry, evidence: Evidence): boolean =>
  evidence.pathOf(id).some((holder) => evidence.isSingledOut(holder.id));

/** The function "sockets" does not make a gate's relay harmless. Beside any sign of a light, a door is only a place. */
function switchClue(entry: Entry, evidence: Evidence): Clue | undefined {
  const first = evidence.clueTo(entry, (purpose) => purpose in SWITCHED);
  const clue =
    first?.purpose === 'socket'
      ? (evidence.clueTo(entry, (purpose) => isGuardedType(SWITCHED[purpose])) ?? first)
      : first;
  return clue?.purpose === 'door' ? (evidence.clueTo(entry, (purpose) => purpose === 'light') ?? clue) : clue;
}

function switchVerdict(claim: Claim, claims: Claim[], evidence: Evidence): Verdict {
  const { entry } = claim.point;
  const clue = switchClue(entry, evidence);
  const [type, declared] = [clue && SWITCHED[clue.purpose], DECLARED[entry.role]];
  if (clue && type && (!declared || (isGuardedType(type) && clue.purpose !== 'door')))
    return { type, reason: clue.reason };
  if (declared) return { type: declared, reason: claim.reason };
  if (isVariable(entry.id)) return { type: 'variable', reason: OWN_STATE };
  const isMetered = claims.some(({ slot }) => slot === 'consumption');
  const isUnderstood =
    (claim.isByDialect && !dialectOf(entry.id)?.isBus) ||
    isOwnTree(entry.id) ||
    evidence.isSingledOut(entry.id) ||
    (SWITCH_KEY.test(lastSegment(entry.id)) && (isMetered || isPlaced(entry, evidence)));
  return { type: 'socket', reason: claim.reason, isGuess: isUnderstood ? undefined : true };
}

/** A fridge, a printer and a car have set-points too. */
function isRoomThermostat({ isByDialect, point: { entry } }: Claim, evidence: Evidence): boolean {
  if (isByDialect) return true;
  const [lowest, highest] = ROOM_SET_POINT_TOPS;
  if (entry.max !== undefined && !/F/.test(entry.unit ?? ''))
    return entry.max >= lowest && entry.max <= highest ? true : isHeatingByName(entry, evidence);
  return isOwnTree(entry.id) || isPlaced(entry, evidence) || isHeatingByName(entry, evidence);
}

function isHeatingByName(entry: Entry, evidence: Evidence): boolean {
  return speaksOfHeating([entry.idText, ...evidence.pathOf(entry.id).map(({ nameText }) => nameText)].join(' '));
}

function typeVerdict(claim: Claim, type: DeviceType, evidence: Evidence): Verdict {
  const { entry } = claim.point;
  const closer = CLOSER[type];
  const clue = closer && evidence.clueTo(entry, (purpose) => purpose in closer);
  if (clue) return { type: closer[clue.purpose]!, reason: clue.reason };
  const byRole = type === 'contact' ? /\.(window|door)$/.exec(entry.role)?.[1] : undefined;
  const isGuess = type === 'thermostat' && !isRoomThermostat(claim, evidence);
  return { type: (byRole as DeviceType | undefined) ?? type, reason: claim.reason, isGuess: isGuess || undefined };
}

/** What a thing is whose most telling claim suggests `type`, and whether that is enough to switch it with a group. */
export function verdictOn(claim: Claim, type: DeviceType, claims: Claim[], evidence: Evidence): Verdict {
  const { entry } = claim.point;
  const verdict = type === 'socket' ? switchVerdict(claim, claims, evidence) : typeVerdict(claim, type, evidence);
  // Most of the owner's own states that sound like a device are a script's settings for one.
  const isLoose = isVariable(entry.id) && classOf(verdict.type) === 'actuator' && !isPlaced(entry, evidence);
  return isLoose ? { ...verdict, isGuess: true } : verdict;
}
