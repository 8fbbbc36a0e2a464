import { LRUCache } from 'lru-cache';
import type { Entry } from '../../catalog/entry.js';
import { lastSegment } from '../../common/ids.js';
import { memoized } from '../../common/memoized.js';
import { wording } from '../../i18n/wording.js';
import { SLOTS } from '../capabilities/index.js';
import type { Claim } from './claims.js';
import type { Evidence } from './evidence.js';

type Place = Pick<Claim, 'slot' | 'side' | 'reason' | 'type'>;

const SUCTION = /cleanup|suction/;
const STATUS_KEY = /^(?:actual|on_actual|state|status)$/i;
const UPKEEP_KEYS: [slot: string, valueType: string, key: RegExp][] = [
  ['unreachable', 'boolean', /^(?:unreach|offline)$/i],
  ['reachable', 'boolean', /^(?:available|online|reachable|alive|present)$/i],
  ['lowBattery', 'boolean', /^(?:low_?bat|battery_?low|low_?battery)$/i],
  ['battery', 'number', /^battery(?:_?(?:level|percent))?$/i],
];

const places = new LRUCache<string, Place[]>({ max: 4000 });

function placeOf(role: string, state: Entry): Place | undefined {
  const { valueType, writable } = state;
  return memoized(places, `${role} ${state.role} ${valueType} ${writable}`, () => {
    const reason = wording('reason.role', { role: state.role });
    return [...SLOTS].flatMap(([slot, { codec, commandRole, statusRole }]): Place[] => {
      const isCommand = commandRole?.test(role) ?? false;
      if (!codec.takes(state) || !(isCommand || statusRole?.test(role))) return [];
      return [
        {
          slot,
          side: isCommand && writable ? 'command' : 'status',
          reason,
          type: SUCTION.test(role) ? 'vacuum' : undefined,
        },
      ];
    });
  })[0];
}

function switchRole(state: Entry, roles: string[]): string {
  // A thermostat's plain switch may be a valve test or a display; only "power" turns it off.
  if (roles.includes('level.temperature')) return /^(?:power|on)$/i.test(lastSegment(state.id)) ? 'switch' : '';
  return 'switch';
}

function levelRole(state: Entry, roles: string[], evidence: Evidence): string {
  // On a thermostat it is the valve.
  if (roles.includes('level.temperature')) return '';
  const purpose = evidence.clueTo(state)?.purpose;
  const canStop = roles.includes('button.stop') && !roles.some((role) => role.startsWith('media.'));
  if (purpose === 'blind' || purpose === 'window' || purpose === 'gate' || canStop) return 'level.blind';
  return purpose === 'light' ? 'level.dimmer' : 'level';
}

/** A read-only flag without a telling role reports for the lock or switch beside it, or is a contact by its name. */
function flagRole(state: Entry, roles: string[], evidence: Evidence): string {
  const key = lastSegment(state.id);
  if (STATUS_KEY.test(key) && roles.some((role) => role.startsWith('switch.lock'))) return 'sensor.lock';
  if (STATUS_KEY.test(key) && roles.some((role) => /^switch(?:\.(?:light|power))?$/.test(role))) return 'sensor.switch';
  const mayBeContact = state.role === 'sensor' || /^(?:state|actual|opened|open)$/i.test(key);
  const isContact = mayBeContact && evidence.clueTo(state, (purpose) => /^(?:window|door|gate)$/.test(purpose));
  return isContact ? 'sensor.contact' : state.role;
}

/** Vague roles are sharpened from all the evidence there is. `roles` are those of the state's whole part. */
function sharpenedRole(state: Entry, roles: string[], evidence: Evidence): string {
  const { role, valueType, writable, unit } = state;
  if (valueType === 'boolean' && writable && /^(?:switch|state)$/.test(role)) return switchRole(state, roles);
  if (valueType === 'boolean' && !writable && /^(?:state|sensor|indicator)$/.test(role))
    return flagRole(state, roles, evidence);
  if (valueType === 'number' && writable && role === 'level') return levelRole(state, roles, evidence);
  const isBesideLock = roles.some((other) => other.startsWith('switch.lock'));
  if (role === 'button' && isBesideLock && /open|latch/i.test(lastSegment(state.id))) return 'button.open';
  if (role === 'level.temperature' && !writable) return 'value.temperature';
  // Apparent and reactive power, and a battery's voltage, borrow these roles.
  return /^(?:VA|var|m?V)$/i.test(unit ?? '') ? '' : role;
}

/** Whether a thing can be reached and how its battery is. Many adapters tell that by a key, not by a role. */
function upkeepPlace({ id, valueType, unit }: Entry): Place | undefined {
  const slot = UPKEEP_KEYS.find(([, type, key]) => type === valueType && key.test(lastSegment(id)))?.[0];
  return slot && !/^m?V$/.test(unit ?? '') ? { slot, side: 'status', reason: wording('reason.itsKey') } : undefined;
}

/** What the roles of a part's states say, for any adapter. */
export function claimsByRole(states: Entry[], evidence: Evidence): Claim[] {
  const roles = [...new Set(states.map(({ role }) => role))];
  return states.flatMap((entry): Claim[] => {
    // A sticky flag stays set after the device is back; a cloud or MQTT link is not the device's own reachability.
    if (/sticky|(?:unreach|bat)_ALARM$|\.(?:cloud|mqtt)\.[^.]+$/i.test(entry.id)) return [];
    const place = placeOf(sharpenedRole(entry, roles, evidence), entry) ?? upkeepPlace(entry);
    return place ? [{ ...place, point: { entry, ...SLOTS.get(place.slot)!.convention } }] : [];
  });
}
