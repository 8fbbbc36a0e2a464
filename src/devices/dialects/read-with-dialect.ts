import { LRUCache } from 'lru-cache';
import type { Entry } from '../../catalog/entry.js';
import { adapterOf, parentId } from '../../common/ids.js';
import { textOf } from '../../common/json.js';
import { memoized } from '../../common/memoized.js';
import { wording } from '../../i18n/wording.js';
import { SLOTS } from '../capabilities/index.js';
import type { Claim, Part } from '../model/claims.js';
import type { Evidence } from '../model/evidence.js';
import { storedFor } from '../slots/labels.js';
import type { Coding } from '../slots/slot.js';
import type { Dialect, Rule } from './dialect.js';

type Groups = Record<string, string | undefined>;
type Match = [Rule, Groups];

/** Homes hold many copies of few models, so the same keys come again and again. */
const matchesByKey = new LRUCache<string, Match[]>({ max: 20_000 });

function matchesOf(dialect: Dialect, key: string): Match[] {
  return memoized(matchesByKey, `${dialect.adapters[0]} ${key}`, () =>
    dialect.rules.flatMap((rule): Match[] => {
      const match = rule.key.exec(key);
      return match ? [[rule, match.groups ?? {}]] : [];
    }),
  );
}

function hasKey(pattern: RegExp, { part }: Groups, keys: string[]): boolean {
  if (!pattern.source.includes('<part>')) return keys.some((key) => pattern.test(key));
  const own = new RegExp(pattern.source.replace('<part>', part ? `_?${part.replace(/\W/g, '.')}` : ''), pattern.flags);
  return keys.some((key) => own.test(key));
}

function holderText(state: Entry, evidence: Evidence): string {
  const holder = evidence.entry(parentId(state.id));
  return `${holder?.role ?? ''} ${textOf(holder?.extra.channelType)}`;
}

function fits([rule, groups]: Match, state: Entry, keys: string[], evidence: Evidence): boolean {
  const { role, valueType, writable, holder, label, name, beside = [], without } = rule;
  return (
    (!role || role.test(state.role)) &&
    (!valueType || valueType === state.valueType) &&
    (writable === undefined || writable === state.writable) &&
    (!holder || holder.test(holderText(state, evidence))) &&
    (!label || Object.values(state.labels ?? {}).some((text) => label.test(text))) &&
    (!name || name.test(state.nameText)) &&
    [beside].flat().every((pattern) => hasKey(pattern, groups, keys)) &&
    (!without || !hasKey(without, groups, keys))
  );
}

function claimsOf(rule: Rule, entry: Entry, dialect: Dialect, evidence: Evidence): Claim[] {
  const {
    key: _key,
    role: _role,
    valueType: _type,
    writable: _writable,
    holder: _holder,
    label: _label,
    name: _name,
    ...outcome
  } = rule;
  const {
    beside: _beside,
    without: _without,
    part: _part,
    slot,
    side,
    presses = {},
    also = {},
    type,
    ...coding
  } = outcome;
  const adapter = adapterOf(entry.id);
  const reason = wording('reason.layout', { adapter });
  const claim = (name: string, own: Coding, ownSide: 'status' | undefined, state: Entry = entry): Claim => {
    const isCommand = !ownSide && state.writable && !(SLOTS.get(name)!.reportsAlone && !SLOTS.get(name)!.commandRole);
    return {
      slot: name,
      side: isCommand ? 'command' : 'status',
      point: { ...own, entry: state },
      type,
      reason,
      isByDialect: true,
    };
  };
  const status = slot && evidence.entry(dialect.statusOf?.(entry.id) ?? '');
  const { echoes } = coding;
  return [
    ...(slot ? [claim(slot, coding, side)] : []),
    ...(status ? [claim(slot, { ...coding, echoes: undefined }, 'status', status)] : []),
    ...Object.entries(presses)
      .filter(([, press]) => entry.writable && storedFor({ entry }, press) !== undefined)
      .map(([name, press]) => claim(name, { press, echoes }, undefined)),
    ...Object.entries(also).map(([name, { side: ownSide, ...own }]) => claim(name, own, ownSide)),
  ];
}

/** The parts that a dialect finds in one device's states, and the states of which it says nothing. */
export function readWithDialect(
  dialect: Dialect,
  states: Entry[],
  evidence: Evidence,
): { parts: Part[]; rest: Entry[] } {
  const { unitId } = evidence;
  const keyed = states.flatMap((state) => {
    const key = dialect.keyOf ? dialect.keyOf(state, evidence) : state.id.slice(unitId.length + 1);
    return key === undefined ? [] : [{ state, key }];
  });
  const keys = keyed.flatMap(({ key, state }) => [key, `${key}:${state.valueType}:${state.unit ?? ''}`]);
  const rest: Entry[] = [];
  const found: { rank: number; part: Part }[] = [];
  for (const { state, key } of keyed) {
    const [rule, { channel, part } = {}] =
      matchesOf(dialect, key).find((match) => fits(match, state, keys, evidence)) ?? [];
    const claims = rule ? claimsOf(rule, state, dialect, evidence) : [];
    // On a bus, what a rule leaves out may still open a door.
    if (!rule || (dialect.isBus && claims.length === 0)) rest.push(state);
    if (!rule || claims.length === 0) continue;
    const place = dialect.partOf?.(state, evidence) ?? {
      id: channel ? `${unitId}.${channel}` : unitId,
      stem: (rule.part ?? part) || undefined,
    };
    found.push({ rank: dialect.rules.indexOf(rule), part: { ...place, claims } });
  }
  // Where two states could fill a slot, the order of the rules decides, not that of the states.
  return { parts: found.sort((a, b) => a.rank - b.rank).map(({ part }) => part), rest };
}
