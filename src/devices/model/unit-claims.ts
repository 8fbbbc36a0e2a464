import type { Entry } from '../../catalog/entry.js';
import { parentId } from '../../common/ids.js';
import { dialectOf } from '../dialects/index.js';
import { readWithDialect } from '../dialects/read-with-dialect.js';
import { type Claim, type Part, partKey } from './claims.js';
import type { Evidence } from './evidence.js';
import { partsOf } from './parts.js';
import { claimsBySigns, isGuardedRole, isOfGuardedAdapter } from './signs.js';
import { stemOf } from './vocabulary.js';

const EXPLAINING = new Set(['position', 'brightness', 'setpoint']);
const NUMERIC_ORDER = new Intl.Collator('en', { numeric: true });

/** What the dialect says comes first, then the roles, and the signs of a lock last. */
export function partsIn(states: Entry[], evidence: Evidence): Part[] {
  const dialect = dialectOf(evidence.unitId);
  const { parts: spoken, rest } = dialect ? readWithDialect(dialect, states, evidence) : { parts: [], rest: states };
  const isClosed = (state: Entry): boolean =>
    dialect ? !dialect.hasOpenRoles : isOfGuardedAdapter(state) && state.role === 'switch';
  const byRole = partsOf(
    rest.filter((state) => !state.writable || !isClosed(state) || evidence.isSingledOut(state.id)),
    evidence,
  );
  const parts = new Map<string, Part>();
  const add = (part: Part): void => {
    const known = parts.get(partKey(part));
    if (known) known.claims.push(...part.claims);
    else parts.set(partKey(part), part);
  };
  // In a closed dialect, a state with a telling role beside a command is no status of it: a remote's last action has one too.
  const commanded = new Set(spoken.flatMap((part) => part.claims.map(({ slot }) => `${partKey(part)} ${slot}`)));
  const isFree = (part: Part, { slot }: Claim): boolean =>
    dialect?.hasOpenRoles ?? !commanded.has(`${partKey(part)} ${slot}`);
  for (const part of spoken) add(part);
  for (const part of byRole) add({ ...part, claims: part.claims.filter((claim) => isFree(part, claim)) });
  const homes = new Map(byRole.flatMap((part) => part.claims.map(({ point }) => [point.entry, part] as const)));
  const isHousing = evidence.entry(evidence.unitId)?.type === 'device';
  // A lamp's or a blind's own buttons are no signs, whatever door it is named after.
  const isExplained = (state: Entry): boolean =>
    !isGuardedRole(state) &&
    (homes.get(state)?.claims.some(({ slot, side }) => side === 'command' && EXPLAINING.has(slot)) ?? false);
  for (const claim of claimsBySigns(
    rest.filter((state) => !isExplained(state)),
    evidence,
  )) {
    const state = claim.point.entry;
    const { id, stem } = homes.get(state) ?? {
      id: parentId(state.id),
      stem: isHousing ? undefined : stemOf(state) || undefined,
    };
    add({ id, stem, claims: [claim] });
  }
  return [...parts.values()].sort((a, b) => NUMERIC_ORDER.compare(a.id, b.id));
}
