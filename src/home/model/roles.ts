import type { Entry } from '../../catalog/entry.js';
import { lastSegment } from '../../common/ids.js';
import type { Evidence } from './evidence.js';

const LAMP_ROLE = /^level\.(?:dimmer|brightness|color\.)/;

function switchRole(state: Entry, roles: string[], evidence: Evidence): string {
  // A thermostat's plain switch may be a valve test or a display; only "switch.power" turns it off.
  if (roles.includes('level.temperature')) return /^(?:power|on)$/i.test(lastSegment(state.id)) ? 'switch.power' : '';
  if (roles.some((role) => LAMP_ROLE.test(role))) return 'switch.light';
  const purpose = evidence.purposeOf(state);
  return purpose === 'light' ? 'switch.light' : purpose === 'gate' ? 'switch.gate' : 'switch';
}

function levelRole(state: Entry, roles: string[], evidence: Evidence): string {
  // On a thermostat it is the valve.
  if (roles.includes('level.temperature')) return '';
  const purpose = evidence.purposeOf(state);
  const canStop = roles.includes('button.stop') && !roles.some((role) => role.startsWith('media.'));
  if (purpose === 'blind' || purpose === 'window' || canStop) return 'level.blind';
  return purpose === 'light' ? 'level.dimmer' : 'level';
}

function contactRole(state: Entry, evidence: Evidence): string {
  const isContact = state.role !== 'state' || /^(?:state|actual|opened|open)$/i.test(lastSegment(state.id));
  const purpose = isContact ? evidence.purposeOf(state) : undefined;
  if (purpose === 'window') return 'sensor.window';
  return purpose === 'door' || purpose === 'gate' ? 'sensor.door' : state.role;
}

/**
 * The role to show the detector. It knows purposes only from a few words in the ids of function enums, so vague
 * roles are sharpened here from all the evidence there is. `roles` are those of the state's whole part.
 */
export function sharpenedRole(state: Entry, roles: string[], evidence: Evidence): string {
  const { role, valueType, writable } = state;
  if (valueType === 'boolean' && writable && /^(?:switch|state)$/.test(role)) return switchRole(state, roles, evidence);
  if (valueType === 'boolean' && !writable && /^(?:state|sensor|sensor\.contact)$/.test(role))
    return contactRole(state, evidence);
  if (valueType === 'number' && writable && role === 'level') return levelRole(state, roles, evidence);
  if (role === 'level.brightness') return writable ? 'level.dimmer' : '';
  if (role === 'level.shutter' || role === 'level.curtain') return 'level.blind';
  if (
    role === 'switch.power' &&
    !roles.some((other) => /^(?:level|mode|media)\./.test(other) || other === 'button.home')
  ) {
    return roles.includes('switch.pause') ? role : switchRole(state, roles, evidence);
  }
  return /^value\.energy(?:\.(?:consumed|active))?$/.test(role)
    ? 'value.power.consumption'
    : role.replace(/^value\.power\.active$/, 'value.power');
}
