import type { Entry } from '../../catalog/entry.js';
import { lastSegment, parentId } from '../../common/ids.js';
import type { Part } from './claims.js';
import type { Evidence } from './evidence.js';
import { claimsByRole } from './roles.js';
import { isSetting, stemOf } from './vocabulary.js';

interface Branch extends Pick<Part, 'id' | 'stem'> {
  states: Entry[];
}

const COLOR_COMPONENT = /^level\.color\.(?:red|green|blue|white|hue|saturation|x|y)$/;
const FORECAST = /forecast|hourly|daily|next(?:hours|days)|vorhersage/i;

const KINDS: [kind: string, holds: (state: Entry) => boolean][] = [
  [
    'switch',
    ({ role, valueType, writable }): boolean =>
      writable &&
      (role === 'state' ? valueType === 'boolean' : /^switch(?:\.(?:light|power|active|lock|gate|pump))?$/.test(role)),
  ],
  ['level', ({ role, writable }): boolean => writable && /^level(?:\.(?:dimmer|brightness|blind))?$/.test(role)],
  ['setpoint', ({ role }): boolean => role === 'level.temperature'],
  ['thermometer', ({ role }): boolean => role === 'value.temperature'],
  ['contact', ({ role }): boolean => /^(?:sensor|value)\.(?:window|door|contact)$/.test(role)],
];

/** A writable flag with the role `state` may be anything, so it operates the device only if it is named like a switch. */
function operatesDevice(state: Entry, evidence: Evidence): boolean {
  if (evidence.isSingledOut(state.id)) return true;
  const isVagueFlag = state.role === 'state' && state.valueType === 'boolean' && state.writable;
  const isNamedLikeSwitch = /^(?:state|switch|on|power|set|relay)(?:[_ ]?(?:l?\d+|left|right|center))?$/i.test(
    lastSegment(state.id),
  );
  return !(isSetting(state) || FORECAST.test(state.id) || (isVagueFlag && !isNamedLikeSwitch));
}

/** Two switches or two thermometers with different keys are two things, and pairing their states by role would mix them up. */
function isCrowded(states: Entry[]): boolean {
  return KINDS.some(([, holds]) => new Set(states.filter(holds).map(stemOf)).size > 1);
}

function split(id: string, states: Entry[]): Branch[] {
  if (!isCrowded(states)) return [{ id, states }];
  const byStem = Map.groupBy(states, stemOf);
  const isThing = (group: Entry[]): boolean => KINDS.some(([, holds]) => group.some(holds));
  const named = [...byStem].filter(([stem, group]) => stem !== '' && isThing(group));
  const taken = new Set(named.flatMap(([, group]) => group));
  const rest = states.filter((state) => !taken.has(state));
  return [{ id, states: rest }, ...named.map(([stem, group]) => ({ id, stem, states: group }))];
}

/** The parts of a thing, and what their roles say. */
export function partsOf(states: Entry[], evidence: Evidence): Part[] {
  const byBranch = Map.groupBy(
    states.filter((state) => operatesDevice(state, evidence)),
    ({ id }) => parentId(id),
  );
  for (const [id, branch] of byBranch) {
    // Some adapters keep each colour model in a channel of its own below the lamp.
    const lamp = byBranch.get(parentId(id));
    if (!lamp || !branch.every(({ role }) => COLOR_COMPONENT.test(role))) continue;
    for (const component of branch) lamp.push(component);
    byBranch.delete(id);
  }
  return [...byBranch]
    .flatMap(([id, branch]) => split(id, branch))
    .map(({ states: own, ...part }) => ({ ...part, claims: claimsByRole(own, evidence) }));
}
