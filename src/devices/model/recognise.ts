import type { Entry } from '../../catalog/entry.js';
import { SLOTS } from '../capabilities/index.js';
import { UPKEEP_SLOTS } from '../capabilities/upkeep.js';
import { type Claim, linksFrom, type Part } from './claims.js';
import { byPrecedence, classOf, type DeviceType } from './device-types.js';
import type { Thing } from './device.js';
import type { Evidence } from './evidence.js';
import { verdictOn } from './verdict.js';

/** The slots that give a device its main state, most telling first. */
const MAIN_SLOTS = ['lock', 'gate', 'setpoint', 'position', 'power', 'brightness', 'volume'];
const DETECTORS = ['smoke', 'leak', 'contact', 'motion'];

function typeOf({ slot, side, type }: Claim): DeviceType | undefined {
  const { makes, reportsAlone } = SLOTS.get(slot)!;
  return type ?? (side === 'command' || reportsAlone ? makes : undefined);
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
      ...verdictOn(telling, typeOf(telling)!, claims, evidence),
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
